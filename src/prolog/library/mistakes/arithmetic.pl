
% Arithmetic that is never worked out, and variables that are given a second value.

is_operation(Term) :-
    compound(Term),
    indicator(Term, Name/2),
    memberchk(Name, [+, -, *, /, //, mod, rem, **, ^]).

% An expression over numbers alone.
is_sum(Term) :-
    is_operation(Term),
    forall(argument(_, Term, Operand), ( number(Operand) ; is_sum(Operand) )).

% The answer shows an expression of this kind, and the query gave it none to work on.
% `3-4` and `3/4` inside an answer are more often pairs.
answers_with_sum(Written) :-
    indicator(Written, Operator),
    (   answer(Values, _), member(_=Sum, Values), is_sum(Sum)
    ;   \+ memberchk(Operator, [(-)/2, (/)/2]), in_answer(Sum), is_sum(Sum)
    ),
    sub_term(Part, Sum), indicator(Part, Operator),
    stored_query(_, (_ :- Query), _),
    \+ ( sub_term(Given, Query), is_operation(Given) ),
    !.

uncomputed_goal(mistake(logic, Title, [Place-Label], [], [Help])) :-
    called(_, _, Place, plain, Goal),
    Goal =.. [Name, Left, Right],
    memberchk(Name-Comparison, [(=)-(=:=), (==)-(=:=), (\=)-(=\=), (\==)-(=\=)]),
    member(Sum-Other-Side, [Right-Left-2, Left-Right-1]),
    is_sum(Sum),
    written(Place, Clause, Names, Written),
    argument(Side, Written, Expression),
    is_operation(Expression),
    Opposite is 3 - Side,
    argument(Opposite, Written, Result),
    (   var(Other)
    ->  Name == (=), ( has_answer -> answers_with_sum(Expression) ; true ),
        Fixed = (Result is Expression)
    ;   number(Other),
        (   Name == (=), var(Result), Side == 2 -> Fixed = (Result is Expression)
        ;   Written =.. [_|Sides], Fixed =.. [Comparison|Sides]
        )
    ),
    Place = Source-Path,
    replaced(Path, Clause, Fixed, Changed),
    ( alters([Source-[Changed]], Proof) -> true ; number(Other), alters_or_fails([Source-[Changed]], Proof) ),
    Title = "`~w` does no arithmetic"-[Name],
    Label = "this is the term ~w, and not a number"-[term(Sum)],
    proved("to work it out, write ~w"-[term(Fixed, Names)], Proof, Help).

uncomputed_argument(mistake(logic, Title, [Place-Label], [], [Help])) :-
    called(_, _, Place, Kind, Goal),
    ( Kind == clauses ; indicator(Goal, Name/_), memberchk(Name, [assert, asserta, assertz]) ),
    argument(Position, Goal, Argument),
    ( Sum = Argument, Inner = [] ; is_list_cell(Argument), Argument = [Sum|_], Inner = [1] ),
    is_sum(Sum),
    written(Place, Clause, Names, Written),
    part_at([Position|Inner], Written, Expression),
    is_operation(Expression),
    ( has_answer -> answers_with_sum(Expression) ; \+ takes_apart(Goal, Expression) ),
    replaced([Position|Inner], Written, Result, Plain),
    Place = Source-Path,
    replaced(Path, Clause, (Result is Expression, Plain), Changed),
    alters([Source-[Changed]], Proof),
    fresh_name('Value', Names, Fresh),
    Title = "~w is passed on without being worked out"-[term(Expression, Names)],
    Label = "this calls ~w"-[term(Goal)],
    proved("only `is` and the comparisons do arithmetic: write ~w"-
           [term((Result is Expression, Plain), [Fresh=Result|Names])], Proof, Help).

% Some clause has a pattern for this operator, so the expression is meant as data.
takes_apart(Goal, Expression) :-
    clause_for(Goal, _, (Head :- _)),
    sub_term(Part, Head),
    same_predicate(Part, Expression).

uncomputed_head(mistake(logic, Title, [(Source-[1])-Label], [], [Help])) :-
    (   has_answer -> used_clause(Source, _, _)
    ;   clash(_, _, Number, Pattern, Source-_), number(Number), is_operation(Pattern)
    ),
    \+ '$is_grammar_rule'(Source),
    clause_of(Source, (Head :- Body), Names),
    argument(Position, Head, Argument),
    ( Expression = Argument, Inner = [] ; is_list_cell(Argument), Argument = [Expression|_], Inner = [1] ),
    is_operation(Expression),
    ( has_answer -> answers_with_sum(Expression) ; true ),
    replaced([Position|Inner], Head, Result, Plain),
    ( Body == true -> Changed = (Plain :- Result is Expression)
    ; Changed = (Plain :- Body, Result is Expression)
    ),
    alters([Source-[Changed]], Proof),
    fresh_name('Result', Names, Fresh),
    Title = "~w in a head is never worked out"-[term(Expression, Names)],
    Label = "it stays a term, and is not a number",
    proved("to get the number, write ~w"-[term(Changed, [Fresh=Result|Names])], Proof, Help).

% A goal fails because its result is a variable that it, or an assignment before it, has used.
reused_variable(mistake(logic, Title, [Place-Label], [], [Help])) :-
    fails,
    failed_call(_, _, Place, _, Goal),
    written(Place, Clause, Names, Written),
    result_position(Written, Position),
    argument(Position, Written, Variable),
    var(Variable),
    argument(Position, Goal, Value),
    nonvar(Value),
    Place = Source-Path,
    neighbours(Clause, Path, Root, Before, After),
    replaced([Position], Written, New, Fixed),
    (   mentions(Fixed, Variable), ( Position =:= 1 ; indicator(Written, _/Arity), Arity >= 3
                                   ; \+ clause_for(Written, _, _), \+ is_test(Written) )
    ;   Written = (_ is _), member(_-Earlier, Before), Earlier = (Assigned is _), Assigned == Variable
    ),
    substituted(Variable, New, After, Renamed),
    with_goals(Clause, Root, [Before, [_-Fixed], Renamed], Changed0),
    (   mentions(Renamed, New), Changed = Changed0, Shown = Fixed
    ;   Changed0 = (Head :- Body), Source \== query, last_argument(Head, Last, Result),
        Result == Variable, replaced([Last], Head, New, NewHead),
        Changed = (NewHead :- Body), Shown = Changed
    ),
    cures([Source-[Changed]], Proof),
    name_of(Variable, Names, Name),
    fresh_name(Name, Names, Fresh),
    Title = "`~w` cannot be given a new value"-[Name],
    Label = "`~w` is already ~w, so this is a test, and it fails"-[Name, term(Value)],
    proved("use a new variable for the result, from here on: ~w"-
           [term(Shown, [Fresh=New|Names])], Proof, Help).

% A comma between two values for one variable, where "or" is meant.
both_values(mistake(logic, Title, [Place-Label], [], [Help])) :-
    fails,
    failed_call(_, _, Place, plain, _),
    written(Place, Clause, Names, Second),
    Second =.. [Name, Variable, Value], memberchk(Name, [=, ==, =:=]),
    var(Variable), atomic(Value),
    Place = Source-Path,
    neighbours(Clause, Path, Root, Before, After),
    (   append(Front, [_-First], Before), Back = After, Either = (First ; Second)
    ;   After = [_-First|Back], Front = Before, Either = (Second ; First)
    ),
    First =.. [Name, Same, Other], Same == Variable, atomic(Other), Other \== Value,
    with_goals(Clause, Root, [Front, [_-Either], Back], Changed),
    cures([Source-[Changed]], Proof),
    Title = "~w cannot be both ~w and ~w"-[term(Variable, Names), term(Other), term(Value)],
    Label = "a comma means \"and\"",
    proved("for \"or\", write ~w"-[term(Either, Names)], Proof, Help).

result_position(Goal, Position) :-
    ( ( Goal = (_ is _) ; Goal = (_ = _) ) -> Position = 1 ; last_argument(Goal, Position, _) ).
