% The observed solver. It runs a goal as the machine would, and tells an observer of each event.
% The tracer, why/1, search_tree/1 and call_with_depth_limit/3 are all observers.
%
% The user's clauses are interpreted here. A library predicate runs as it is, while the machine
% hands each call that it makes into the user's code to '$trace'/1.
%
% An observer is called as call(Observer, Event, State0, State). Its state is a term, so
% backtracking takes it back. It may fail, throw, or leave choice points of its own.
%
%   call(Step, How)          A goal starts, and State is the state inside it. The observer binds
%                            How to `followed`, to `guarded` if it also wants the exceptions, or to
%                            `compiled` if it wants nothing from inside the goal.
%   clause(Clause, More)     A head has matched. More is `more` if clauses are left, or else `last`.
%   exit(Step, Inner, More)  The goal has succeeded. Inner is the state that its inside ended in.
%   fail(Step, Inner)        It has no more answers. Inner is the state that its inside began in.
%   exception(Ball)          An error leaves it.
%   refuted                  The goal inside a negation has succeeded.
%   reads_table              A tabled goal takes an answer from a table that is being shown. If the
%                            observer fails this event, it is shown how that answer follows too.
%   cut(Site)                A cut has run.
%   either(Goal, Site)       A disjunction starts, with its left side.
%   or(Site)                 Its right side starts.
%   if(Goal, Site)           The condition of `->` or `*->` starts.
%   then(Goal)               The condition has succeeded.
%   else(Condition, Site)    It has failed, and the else branch starts.
%
% A Step is step(Module:Goal, Kind, Site), where Kind is one of
%   clauses(Head)            a predicate of the user's
%   tabled                   one that has a table, which is never bypassed
%   negation(Goal)           \+/1 or not/1
%   unfolds(Goal)            call/N, once/1 or phrase/2,3, which amount to another goal
%   meta, plain              any other of the system's, with or without `:` arguments
%
% A Site is site(Clause, Path, Rest). Clause is clause(Head, Body, Source), query(Goal) or `none`.
% Path lists the argument positions that lead from `Head :- Body` to the goal, the last one first,
% which gives its span in the source. Rest lists the goals that follow it in that body, with
% '$then'(Goal) for a branch that waits for its condition.

%!  '$observe'(:Goal, :Observer/3, +State0, -State) is nondet.
%
%   Runs Goal as call/1 does, and tells Observer of each event.
'$observe'(Module:Goal, Observer, S0, S) :-
    '$must_be_callable'(Goal),
    opaque(Goal, Module, site(query(Goal), [2], []), Observer, S0, S).

%!  '$observe_callbacks'(:Observer/3, +State) is det.
%
%   Gives Observer the calls that compiled code makes from here on, unless they have an observer.
'$observe_callbacks'(Observer, State) :-
    ( watch(none) -> b_setval('$watch', watch(Observer, none, State)) ; true ).

%!  '$trace'(+Goal) is nondet.
%
%   Runs a call that the machine has intercepted.
'$trace'(Goal) :-
    (   watch(watch(Observer, Caller, S0))
    ->  callback_site(Caller, Goal, Site),
        step(Goal, Site, Observer, S0, S),
        b_setval('$watch', watch(Observer, Caller, S))
    ;   '$tracer_is_idle'
    ->  '$intercept'(false),
        call(Goal)
    ;   '$tracer'(Observer, Frame),
        step(Goal, site(none, [], []), Observer, Frame, _)
    ).

watch(Watch) :-
    ( '$compound_global'('$watch', Value) -> Watch = Value ; Watch = none ).

%!  '$goal_variables'(+Goal, -Names) is det.
%
%   Lists Name=Variable for those variables of Goal that the running query names. If it names none
%   of them, as in a directive, each gets a letter.
'$goal_variables'(Goal, Names) :-
    '$query_variables'(Given),
    term_variables(Goal, Variables),
    convlist(query_name(Given), Variables, Named),
    ( Named == [] -> foldl(lettered, Variables, Names, 0, _) ; Names = Named ).

query_name(Given, Variable, Name=Variable) :- member(Name=Other, Given), Other == Variable, !.

lettered(Variable, Name=Variable, Index, Next) :-
    format(atom(Name), '~W', ['$VAR'(Index), [numbervars(true)]]),
    Next is Index + 1.

%!  '$domains'(+Goal, -Domains) is det.
%
%   Lists Variable-Domain for the variables of Goal that library(clpfd) constrains.
'$domains'(Goal, Domains) :-
    term_variables(Goal, Variables),
    convlist(with_domain, Variables, Domains).

with_domain(Variable, Variable-Domain) :- get_attr(Variable, '$clpfd', _), fd_dom(Variable, Domain).

% Goals

step(Goal, Site, Observer, S0, S) :-
    kind(Goal, Kind),
    Step = step(Goal, Kind, Site),
    '$mark'(Outside),
    call(Observer, call(Step, How), S0, Inner0),
    '$mark'(Before),
    (   (   '$compound_global'('$showing', _) -> run_harmlessly(How, Step, Observer, Inner0, Inner)
        ;   run(How, Step, Observer, Inner0, Inner)
        ),
        '$mark'(After),
        % A goal that leaves no choice point of its own gets none from here.
        (   After =:= Before + 1
        ->  call(Observer, exit(Step, Inner, last), S0, S),
            '$cut'(Outside)
        ;   call(Observer, exit(Step, Inner, more), S0, S)
        )
    ;   call(Observer, fail(Step, Inner0), S0, _),
        fail
    ).

kind(Module:Goal, Kind) :-
    '$goal_kind'(Module:Goal, Found),
    ( Found == meta, control(Goal, Module, Control) -> Kind = Control ; Kind = Found ).

control(\+ Goal, Module, negation(Module:Goal)) :- callable(Goal).
control(not(Goal), Module, negation(Module:Goal)) :- callable(Goal).
control(once(Goal), Module, unfolds(Module:Goal)) :- callable(Goal).
control(phrase(Rule, List), Module, Kind) :- control(phrase(Rule, List, []), Module, Kind).
control(phrase(Rule, List, Rest), Module, unfolds(Module:Goal)) :-
    is_of_type(list_or_partial_list, List),
    is_of_type(list_or_partial_list, Rest),
    extended(Module:Rule, [List, Rest], Module:Goal),
    '$goal_kind'(Module:Goal, Kind),
    ( Kind = clauses(_) ; Kind = tabled ),
    !.
control(Call, Module, unfolds(Goal)) :-
    Call =.. [call, Closure|Arguments],
    extended(Module:Closure, Arguments, Goal).

extended(Closure, Arguments, Module:Goal) :-
    strip_module(Closure, Module, Plain),
    callable(Plain),
    Plain \= _:_,
    Plain =.. Parts,
    append(Parts, Arguments, AllParts),
    Goal =.. AllParts.

run(compiled, step(Goal, _, _), _, S, S) :- unobserved(Goal).
run(followed, Step, Observer, S0, S) :-
    Step = step(_, Kind, _),
    follow(Kind, Step, Observer, S0, S).
run(guarded, Step, Observer, S0, S) :-
    catch(run(followed, Step, Observer, S0, S), Ball,
          ( call(Observer, exception(Ball), S0, _), throw(Ball) )).

follow(clauses(Head), _, Observer, S0, S) :- resolve(Head, Observer, S0, S).
follow(negation(Module:Goal), step(_, _, Site), Observer, S, S) :-
    inside(Site, Inner),
    \+ ( opaque(Goal, Module, Inner, Observer, S, S1), call(Observer, refuted, S1, _) ).
follow(unfolds(Module:Goal), step(_:Whole, _, Site), Observer, S0, S) :-
    inside(Site, Inner),
    (   Whole = once(_)
    ->  ( condition((Goal -> true), Goal, Module, Inner, Inner, Observer, S0, S) -> true )
    ;   opaque(Goal, Module, Inner, Observer, S0, S)
    ).
follow(tabled, step(Goal, _, _), Observer, S0, S) :- follow_tabled(Goal, Observer, S0, S).
follow(meta, Step, Observer, S0, S) :- with_callbacks(Step, Observer, S0, S).
follow(plain, Step, Observer, S0, S) :- with_callbacks(Step, Observer, S0, S).

inside(site(Clause, Path, _), site(Clause, [1|Path], [])).

resolve(Head, Observer, S0, S) :-
    '$mark'(Mark),
    '$clause'(Head, Body, Module:Source),
    '$mark'(After),
    ( After > Mark -> More = more ; More = last ),
    Head = _:Plain,
    Clause = clause(Plain, Body, Source),
    call(Observer, clause(Clause, More), S0, S1),
    ( Body == true -> S = S1 ; walk(Body, Module, site(Clause, [2], []), Mark, Observer, S1, S) ).

% The library

with_callbacks(Step, Observer, S0, S) :-
    Step = step(Goal, _, _),
    watch(Outer),
    b_setval('$watch', watch(Observer, Step, S0)),
    '$mark'(Before),
    '$intercept'(true),
    '$pass'(Goal),
    call(Goal),
    '$mark'(After),
    ( After > Before -> on_backtracking('$intercept'(true)) ; true ),
    b_getval('$watch', watch(_, _, S)),
    b_setval('$watch', Outer).

% Runs Goal at full speed, also when it is backtracked into.
unobserved(Goal) :-
    (   '$pause_interception'
    ->  watch(Outer),
        b_setval('$watch', none),
        '$mark'(Before),
        call_cleanup(Goal, '$intercept'(true)),
        '$mark'(After),
        b_setval('$watch', Outer),
        (   After > Before
        ->  '$intercept'(true),
            on_backtracking('$pause_interception')
        ;   true
        )
    ;   call(Goal)
    ).

on_backtracking(_).
on_backtracking(Goal) :- call(Goal), fail.

% A goal that is called back is written in one of its caller's arguments.
callback_site(none, _, site(none, [], [])).
callback_site(step(Module:Caller, _, site(Clause, Path0, _)), _:Goal, site(Clause, Path, [])) :-
    '$called_arguments'(Module:Caller, Arguments),
    (   member(Position-0, Arguments),
        arg(Position, Caller, Body),
        path_to(Goal, Body, [Position|Path0], Found)
    ->  Path = Found
    ;   Arguments = [Position-_]
    ->  Path = [Position|Path0]
    ;   Path = Path0
    ).

path_to(Goal, Body, Path, Path) :- Goal == Body.
path_to(Goal, Body, Path0, Path) :-
    compound(Body),
    functor(Body, Name, 2),
    memberchk(Name, [',', ;, ->, *->, ^]),
    arg(Position, Body, Part),
    path_to(Goal, Part, [Position|Path0], Path).

% Bodies. Their cuts go back to Mark.

walk(Goal, Module, Site, _, Observer, S0, S) :- var(Goal), !,
    step(Module:call(Goal), Site, Observer, S0, S).
walk((First, Second), Module, site(Clause, Path, Rest), Mark, Observer, S0, S) :- !,
    walk(First, Module, site(Clause, [1|Path], [Second|Rest]), Mark, Observer, S0, S1),
    walk(Second, Module, site(Clause, [2|Path], Rest), Mark, Observer, S1, S).
walk(!, _, Site, Mark, Observer, S0, S) :- !,
    '$cut'(Mark),
    call(Observer, cut(Site), S0, S).
walk((Left ; Right), Module, Site, Mark, Observer, S0, S) :- !,
    branch(Left, Right, Module, Site, Observer, S0, S1, Branch, Inner),
    walk(Branch, Module, Inner, Mark, Observer, S1, S).
walk('|'(Left, Right), Module, Site, Mark, Observer, S0, S) :- !,
    walk((Left ; Right), Module, Site, Mark, Observer, S0, S).
walk((If -> Then), Module, Site, Mark, Observer, S0, S) :- !,
    conditional_sites(Site, Then, IfSite, ThenSite),
    (   condition((If -> Then), If, Module, Site, IfSite, Observer, S0, S1)
    ->  walk(Then, Module, ThenSite, Mark, Observer, S1, S)
    ).
walk((If *-> Then), Module, Site, Mark, Observer, S0, S) :- !,
    conditional_sites(Site, Then, IfSite, ThenSite),
    condition((If *-> Then), If, Module, Site, IfSite, Observer, S0, S1),
    walk(Then, Module, ThenSite, Mark, Observer, S1, S).
walk(Module:Body, _, site(Clause, Path, Rest), Mark, Observer, S0, S) :- atom(Module), !,
    walk(Body, Module, site(Clause, [2|Path], Rest), Mark, Observer, S0, S).
walk(Goal, Module, Site, _, Observer, S0, S) :-
    step(Module:Goal, Site, Observer, S0, S).

% Chooses the Branch of a disjunction or an if-then-else that is to run, which stands at Inner.
branch(Left, Right, Module, Site, Observer, S0, S, Branch, Inner) :-
    Site = site(Clause, Path, Rest),
    LeftSite = site(Clause, [1|Path], Rest),
    RightSite = site(Clause, [2|Path], Rest),
    (   nonvar(Left), Left = (If -> Then)
    ->  conditional_sites(LeftSite, Then, IfSite, ThenSite),
        call(Observer, if((Left ; Right), Site), S0, S1),
        (   opaque(If, Module, IfSite, Observer, S1, S2)
        ->  call(Observer, then((Left ; Right)), S2, S), Branch-Inner = Then-ThenSite
        ;   call(Observer, else(If, IfSite), S1, S), Branch-Inner = Right-RightSite
        )
    ;   nonvar(Left), Left = (If *-> Then)
    ->  conditional_sites(LeftSite, Then, IfSite, ThenSite),
        call(Observer, if((Left ; Right), Site), S0, S1),
        (   opaque(If, Module, IfSite, Observer, S1, S2)
        *-> call(Observer, then((Left ; Right)), S2, S), Branch-Inner = Then-ThenSite
        ;   call(Observer, else(If, IfSite), S1, S), Branch-Inner = Right-RightSite
        )
    ;   call(Observer, either((Left ; Right), Site), S0, S1),
        (   S = S1, Branch-Inner = Left-LeftSite
        ;   call(Observer, or(RightSite), S1, S), Branch-Inner = Right-RightSite
        )
    ).

conditional_sites(site(Clause, Path, Rest), Then,
                  site(Clause, [1|Path], ['$then'(Then)|Rest]), site(Clause, [2|Path], Rest)).

% The condition of a construct that has no else branch.
condition(Construct, If, Module, Site, IfSite, Observer, S0, S) :-
    call(Observer, if(Construct, Site), S0, S1),
    opaque(If, Module, IfSite, Observer, S1, S2),
    call(Observer, then(Construct), S2, S).

opaque(Body, Module, Site, Observer, S0, S) :-
    '$mark'(Mark),
    walk(Body, Module, Site, Mark, Observer, S0, S).
