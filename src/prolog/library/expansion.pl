% Rewriting terms and goals as they are read.

:- dynamic(own_function/3).

%!  expand_term(:Term, -Expanded) is det.
%
%   Expanded is what consulting would add for Term, after term_expansion/2, grammar rules and goal_expansion/2.
expand_term(Module:Term, Expanded) :-
    hook_modules(Module, Modules),
    foldl(rewritten_by, Modules, Term, New),
    (   is_list(New) -> maplist(finished(Module), New, Expanded)
    ;   finished(Module, New, Expanded)
    ).

hook_modules(Module, Modules) :- list_to_set([Module, user, system], Modules).

rewritten_by(Module, Term, New) :-
    (   is_list(Term), Term \== []
    ->  maplist(rewritten_by(Module), Term, Parts),
        foldl(spliced, Parts, New, [])
    ;   nonvar(Term), hook(Module, term_expansion, Term, Result) -> New = Result
    ;   New = Term
    ).

spliced(Part, List, Rest) :- ( is_list(Part) -> append(Part, Rest, List) ; List = [Part|Rest] ).

hook(Module, Name, Old, New) :-
    ( Hook =.. [Name, Old, _, New, _] ; Hook =.. [Name, Old, New] ),
    '$definition'(Module:Hook, clauses(Module, _, _)),
    Module:Hook.

finished(Module, Term, Clause) :-
    ( subsumes_term((_ --> _), Term) -> dcg_translate_rule(Term, Rule) ; Rule = Term ),
    (   nonvar(Rule), body_of(Rule, Body, Clause, New) -> expanded(Body, Module, [], New)
    ;   Clause = Rule
    ).

body_of((Head :- Body), Body, (Head :- New), New).
body_of((Head => Body), Body, (Head => New), New).
body_of((:- Body), Body, (:- New), New) :- \+ '$is_for_loader'(Body).

%!  expand_goal(:Goal, -Expanded) is det.
%
%   Expanded is Goal after goal_expansion/2 has been applied to it and to the goals inside it.
expand_goal(Module:Goal, Expanded) :- expanded(Goal, Module, [], Expanded).

% A goal that its own expansion brings back, as a wrapper does, is not expanded again.
expanded(Goal, Module, Seen, New) :-
    (   \+ callable(Goal) -> New = Goal
    ;   Goal = Other:Inner, atom(Other) -> New = Other:Rest, expanded(Inner, Other, Seen, Rest)
    ;   \+ ( member(Earlier, Seen), Earlier =@= Goal ),
        rewritten_goal(Module, Goal, Next)
    ->  expanded(Next, Module, [Goal|Seen], New)
    ;   compound(Goal), '$called_arguments'(Module:Goal, Pairs), Pairs \== []
    ->  Goal =.. [Name|Arguments],
        foldl(expanded_argument(Module, Seen, Pairs), Arguments, Changed, 1, _),
        New =.. [Name|Changed]
    ;   New = Goal
    ).

expanded_argument(Module, Seen, Pairs, Argument, New, Position, Next) :-
    Next is Position + 1,
    ( memberchk(Position-0, Pairs) -> expanded(Argument, Module, Seen, New) ; New = Argument ).

rewritten_goal(Module, Goal, New) :-
    hook_modules(Module, Modules),
    member(Home, Modules),
    hook(Home, goal_expansion, Goal, New).
rewritten_goal(_, Goal, New) :-
    once(own_function(_, _, _)),
    Goal =.. [Name, Left, Right],
    (   Name == (is) -> lifted(Right, Value, Calls, []), Plain = (Left is Value)
    ;   memberchk(Name, [<, >, =<, >=, =:=, =\=]),
        foldl(lifted, [Left, Right], [First, Second], Calls, []),
        Plain =.. [Name, First, Second]
    ),
    Calls \== [],
    conjunction(Calls, Plain, New).

%!  arithmetic_function(:Indicator) is det.
%
%   In the clauses below, arithmetic may use the function Name/Arity. Its predicate has one more argument, for the result.
arithmetic_function(Module:Indicator) :-
    must_be(ground, Indicator),
    (   Indicator = Name/Arity, atom(Name), integer(Arity) -> true
    ;   type_error(predicate_indicator, Indicator)
    ),
    retractall(own_function(Name, Arity, _)),
    assertz(own_function(Name, Arity, Module)),
    '$note_own_functions'.

% The calls that must come before an expression, which is left with their results.
lifted(Term, Value, Calls, Rest) :-
    (   callable(Term), Term \= [_|_]
    ->  Term =.. [Name|Arguments],
        foldl(lifted, Arguments, Values, Calls, Later),
        (   length(Arguments, Arity), own_function(Name, Arity, Module)
        ->  foldl(computed, Values, Inputs, Later, [Module:Call|Rest]),
            append(Inputs, [Value], All),
            Call =.. [Name|All]
        ;   Value =.. [Name|Values], Later = Rest
        )
    ;   Value = Term, Calls = Rest
    ).

computed(Term, Value, Calls, Rest) :-
    ( compound(Term), Term \= [_|_] -> Calls = [Value is Term|Rest] ; Value = Term, Calls = Rest ).

conjunction([], Last, Last).
conjunction([Goal|Goals], Last, (Goal, Rest)) :- conjunction(Goals, Last, Rest).
