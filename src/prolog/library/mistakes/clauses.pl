
% The program as terms. Every clause has the form `Head :- Body`, and so has the query.

:- dynamic(stored/3).        % Source, Name/Arity, Clause
:- dynamic(stored_query/3).  % Module, Clause, Names

store_program(Module:Goal, Names) :-
    retractall(stored(_, _, _)),
    retractall(stored_query(_, _, _)),
    copy_term_nat(Goal-Names, Query-QueryNames),
    assertz(stored_query(Module, ('$query'(QueryNames) :- Query), QueryNames)),
    '$heads'(_, Heads),
    forall(( member(Home:Head, Heads),
             '$definition'(Home:Head, clauses(Home, _, _)),
             '$clause'(Home:Head, Body, _:Source)
           ),
           ( indicator(Head, Name), assertz(stored(Source, Name, (Head :- Body))) )).

% A fresh copy of a clause that is in the user's text, and the names of its variables.
clause_of(query, Clause, Names) :- stored_query(_, Clause, Names).
clause_of(source(File, Offset), (Head :- Body), Names) :-
    once(stored(source(File, Offset), _, (Head :- Body))),
    '$clause_variables'(clause(Head, Body, source(File, Offset)), Names).

% The clauses of the predicate that Goal calls, in order.
clause_for(Goal, Source, Clause) :- indicator(Goal, Name), stored(Source, Name, Clause).

% The clause at a Place, and the goal there as it is written.
written(Source-Path, Clause, Names, Goal) :-
    clause_of(Source, Clause, Names),
    part_at(Path, Clause, Goal).

indicator(Goal, Name/Arity) :- callable(Goal), functor(Goal, Name, Arity).

same_predicate(Goal, Other) :- indicator(Goal, Name), indicator(Other, Name).

is_defined(Name) :- \+ \+ stored(_, Name, _).

% Parts of terms

part_at([], Term, Term).
part_at([Position|Path], Term, Part) :-
    argument(Position, Term, Argument),
    part_at(Path, Argument, Part).

argument(Position, Term, Argument) :- compound(Term), arg(Position, Term, Argument).

replaced([], _, New, New).
replaced([Position|Path], Term, New, Changed) :-
    Term =.. [Name|Arguments],
    nth1(Position, Arguments, Argument, Others),
    replaced(Path, Argument, New, NewArgument),
    nth1(Position, NewArguments, NewArgument, Others),
    Changed =.. [Name|NewArguments].

% Changed is Term with New wherever Old stands.
substituted(Old, New, Term, Changed) :-
    (   Term == Old -> Changed = New
    ;   compound(Term)
    ->  Term =.. [Name|Arguments],
        maplist(substituted(Old, New), Arguments, NewArguments),
        Changed =.. [Name|NewArguments]
    ;   Changed = Term
    ).

last_argument(Term, Position, Argument) :-
    compound(Term),
    functor(Term, _, Position),
    arg(Position, Term, Argument).

mentions(Term, Part) :- \+ free_of_var(Part, Term).

is_single(Variable, Clause) :- var(Variable), occurrences_of_var(Variable, Clause, 1).

is_list_cell(Term) :- nonvar(Term), Term = [_|_].

looks_like_list(Term) :- ( Term == [] -> true ; is_list_cell(Term) ).

% What a Variable of a written goal was when the goal was called as Goal.
value_in(Written, Goal, Variable, Value) :- copy_term(Written-Variable, Goal-Value).

% A name that the clause does not use yet.
fresh_name(Wanted, Names, Name) :-
    (   memberchk(Wanted=_, Names) -> atom_concat(Wanted, 1, Next), fresh_name(Next, Names, Name)
    ;   Name = Wanted
    ).

name_of(Variable, Names, Name) :- member(Name=Other, Names), Other == Variable, !.

% Goals

% Each goal of a body that is not a control construct.
body_goal((_ :- Body), [2|Path], Goal) :- goal_inside(Body, Path, Goal).

goal_inside(Body, Path, Goal) :-
    (   compound(Body), functor(Body, Name, 2), memberchk(Name, [',', ;, ->, *->])
    ->  arg(Position, Body, Part),
        Path = [Position|Inner],
        goal_inside(Part, Inner, Goal)
    ;   Path = [], Goal = Body
    ).

% The conjunction that holds the goal at Path stands at Root. Before and After list its other
% goals, each as `Path-Goal`.
neighbours(Clause, Path, Root, Before, After) :-
    conjunction_root(Clause, Path, Root),
    part_at(Root, Clause, Conjunction),
    conjuncts(Conjunction, Root, Goals),
    append(Before, [Path-_|After], Goals),
    !.

conjunction_root(Clause, Path, Root) :-
    (   append(Outer, [_], Path), part_at(Outer, Clause, Part), Part = (_, _)
    ->  conjunction_root(Clause, Outer, Root)
    ;   Root = Path
    ).

conjuncts(Body, Path, Goals) :-
    (   nonvar(Body), Body = (First, Second)
    ->  append(Path, [1], Left), conjuncts(First, Left, Front),
        append(Path, [2], Right), conjuncts(Second, Right, Back),
        append(Front, Back, Goals)
    ;   Goals = [Path-Body]
    ).

conjunction([], true).
conjunction([Goal|Goals], Body) :-
    ( Goals == [] -> Body = Goal ; Body = (Goal, Rest), conjunction(Goals, Rest) ).

body_goals((_ :- Body), Goals) :-
    ( Body == true -> Goals = [] ; conjuncts(Body, [2], Goals) ).

% Puts the goals of several lists, each as `Path-Goal`, in place of the conjunction at Root.
with_goals(Clause, Root, Lists, Changed) :-
    append(Lists, Placed),
    pairs_values(Placed, Goals),
    conjunction(Goals, Body),
    replaced(Root, Clause, Body, Changed).

recursive_call(Clause, Path, Call) :-
    Clause = (Head :- _),
    body_goal(Clause, Path, Call),
    same_predicate(Head, Call).

is_recursive(Clause) :- \+ \+ recursive_call(Clause, _, _).

is_comparison(Goal) :- indicator(Goal, Name/2), memberchk(Name, [<, >, =<, >=, =:=, =\=]).

is_test(Goal) :-
    (   is_comparison(Goal)
    ;   Goal = (Value is _), nonvar(Value)
    ;   indicator(Goal, Name),
        memberchk(Name, [ (\=)/2, (==)/2, (\==)/2, (\+)/1, not/1, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2,
                          dif/2, var/1, nonvar/1, atom/1, number/1, integer/1, atomic/1,
                          compound/1, is_list/1, memberchk/2 ])
    ),
    !.

is_grammar_goal(Goal) :- once(clause_for(Goal, Source, _)), '$is_grammar_rule'(Source).
