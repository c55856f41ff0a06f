% The less common ways to call a goal.

%!  apply(:Goal/N, +Arguments) is nondet.
%
%   Runs Goal with the elements of a list added as its last arguments.
apply(Module:Goal, Arguments) :-
    extended(Goal, Arguments, Whole),
    call(Module:Whole).

extended(Goal, Arguments, Whole) :-
    '$must_be_callable'(Goal),
    must_be(list, Arguments),
    Goal =.. Parts,
    append(Parts, Arguments, AllParts),
    Whole =.. AllParts.

%!  ^(?Variable, :Goal) is nondet.
%
%   Runs Goal. Variable matters only inside bagof/3 and setof/3.
_ ^ Goal :- call(Goal).

%!  catch_with_backtrace(:Goal, ?Catcher, :Recovery) is nondet.
%
%   As catch/3, and the message for the error can show where it was raised.
catch_with_backtrace(Goal, Catcher, Recovery) :- '$catch_to_report'(Goal, Catcher, Recovery).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%
%   As setup_call_cleanup/3, but Cleanup runs only if Catcher unifies with the way that Goal
%   ended: `exit`, `fail`, `!` or `exception(Ball)`.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    '$must_be_callable'(Cleanup),
    functor(Ending, ending, 1),
    nb_setarg(1, Ending, !),
    setup_call_cleanup(Setup, watch(Goal, Ending), ( arg(1, Ending, Catcher), call(Cleanup) )).

watch(Goal, Ending) :-
    '$mark'(Outside),
    (   catch(Goal, Ball, ( nb_setarg(1, Ending, exception(Ball)), throw(Ball) )),
        '$mark'(After),
        % The one choice point that may be left is this disjunction's.
        ( After =:= Outside + 1 -> !, nb_setarg(1, Ending, exit) ; true )
    ;   nb_setarg(1, Ending, fail), fail
    ).

%!  call_cleanup(:Goal, ?Catcher, :Cleanup) is nondet.
%
%   As setup_call_catcher_cleanup/4, with nothing to set up.
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%
%   Runs Goal, failing any call more than Limit levels deep. Result is the deepest level tried,
%   or `depth_limit_exceeded` if Goal failed after meeting the limit.
call_with_depth_limit(Module:Goal, Limit, Result) :-
    '$must_be_integer'(Limit),
    '$must_be_callable'(Goal),
    duplicate_term(search(Limit, 0), Search),
    ( is_control(Goal) -> Level = 2 ; Level = 1 ),
    (   descend(Goal, Module, Level, Search),
        arg(2, Search, Deepest),
        ( Result is max(1, Deepest) ; nb_setarg(2, Search, 0), fail )
    ;   arg(2, Search, Deepest), Deepest > Limit, Result = depth_limit_exceeded
    ).

is_control(Goal) :- functor(Goal, Name, 2), memberchk(Name, [',', ;, ->, *->]).

descend(Body, Module, Level, Search) :-
    '$mark'(Mark),
    '$walk'(Body, Module, Mark, visit(Search), Level, _).

visit(Search, Event, Level, Level) :- ( Event = goal(Goal) -> step(Goal, Level, Search) ; true ).

step(Module:Goal, Level, Search) :-
    (   Goal = (\+ Negated) -> \+ descend(Negated, Module, Level, Search)
    ;   Level > 1, is_inline(Goal) -> call(Module:Goal)
    ;   Search = search(Limit, Deepest),
        ( Level > Deepest -> nb_setarg(2, Search, Level) ; true ),
        Level =< Limit,
        Next is Level + 1,
        (   '$goal_kind'(Module:Goal, clauses(Head))
        ->  '$mark'(Mark),
            '$clause'(Head, Body, Home:_),
            '$walk'(Body, Home, Mark, visit(Search), Next, _)
        ;   Goal =.. [Name, Inner|Extra], memberchk(Name-Extra, [call-_, once-[], not-[]])
        ->  follow(Name, Module:Inner, Extra, Next, Search)
        ;   call(Module:Goal)
        )
    ).

% SWI-Prolog compiles these into the clause, so they take no level.
is_inline(Goal) :-
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, [true/0, fail/0, (=)/2, (==)/2, (\==)/2, var/1, nonvar/1, atom/1,
                           atomic/1, number/1, integer/1, compound/1]).

follow(once, Goal, _, Level, Search) :- once(follow(call, Goal, [], Level, Search)).
follow(not, Goal, _, Level, Search) :- \+ follow(call, Goal, [], Level, Search).
follow(call, Closure, Extra, Level, Search) :-
    strip_module(Closure, Module, Plain),
    extended(Plain, Extra, Goal),
    descend(Goal, Module, Level, Search).
