
% Arguments that should be lists and are not, and arguments in the wrong order.

list_positions(append(_, _, _), [1, 2]).
list_positions(member(_, _), [2]).
list_positions(memberchk(_, _), [2]).
list_positions(select(_, _, _), [2]).
list_positions(nth0(_, _, _), [2]).
list_positions(nth1(_, _, _), [2]).
list_positions(nextto(_, _, _), [3]).
list_positions(last(_, _), [1]).
list_positions(reverse(_, _), [1]).
list_positions(permutation(_, _), [1, 2]).

is_no_list(Term) :- nonvar(Term), \+ looks_like_list(Term).

item_for_list(mistake(logic, Title, [Place-Label], [], [Help])) :-
    called(_, _, Place, _, Goal),
    Goal = append(_, _, _),
    member(Position, [2, 1]),
    argument(Position, Goal, Value),
    is_no_list(Value),
    written(Place, Clause, Names, Written),
    argument(Position, Written, Item),
    replaced([Position], Written, [Item], Wrapped),
    Place = Source-Path,
    replaced(Path, Clause, Wrapped, Changed),
    alters([Source-[Changed]], Proof),
    Title = "`append` joins two lists, but is given ~w"-[term(Value)],
    Label = "~w is not a list"-[term(Item, Names)],
    proved("to add one element, write ~w"-[term(Wrapped, Names)], Proof, Help).

structure_for_list(mistake(logic, Title, [Origin-Label, Place-Failure], [], [Help])) :-
    fails,
    (   clash(Place, Goal, Value, Theirs, _), is_list_cell(Theirs)
    ;   failed_call(_, _, Place, plain, Goal),
        ( list_positions(Goal, Positions), member(Position, Positions) ; Goal = append(_, _, _), Position = 3 ),
        argument(Position, Goal, Value)
    ),
    compound(Value), is_no_list(Value),
    ( Source = query, clause_of(query, Clause, Names) ; used_clause(Source, Clause, Names) ),
    ( Path = [1], Clause = (Written :- _), Source \== query ; body_goal(Clause, Path, Written) ),
    part_at([_|_], Written, Structure),
    compound(Structure),
    subsumes_term(Structure, Value),
    ( Structure = (_, _) -> conjuncts(Structure, [], Placed), pairs_values(Placed, Items)
    ; Structure =.. [_|Items]
    ),
    substituted(Structure, Items, Clause, Changed),
    cures([Source-[Changed]], Proof),
    Origin = Source-Path,
    Title = "~w is not a list, but is used as one"-[argument(Structure, Names)],
    Label = "it is made here",
    Failure = "~w fails"-[term(Goal)],
    proved("write it as the list ~w"-[term(Items, Names)], Proof, Help).

swapped_arguments(mistake(logic, Title, [Place-Label|Labels], [], [Help])) :-
    fails,
    failed_call(Call, _, Place, Kind, Goal),
    \+ used(_, Call, _),
    swapped(Goal, One, Other, Turned),
    fits_when_swapped(Kind, Place, Goal, One, Other, Turned, Labels),
    written(Place, Clause, Names, Written),
    swapped(Written, One, Other, Fixed),
    Place = Source-Path,
    replaced(Path, Clause, Fixed, Changed),
    cures([Source-[Changed]], Proof),
    Title = "~w fails, but would match with its arguments in another order"-[term(Goal)],
    Label = "",
    proved("if the query should succeed, write ~w"-[term(Fixed, Names)], Proof, Help).

swapped(Goal, One, Other, Swapped) :-
    compound(Goal),
    argument(One, Goal, First), argument(Other, Goal, Second),
    One < Other,
    replaced([One], Goal, Second, Half),
    replaced([Other], Half, First, Swapped).

fits_when_swapped(plain, _, Goal, One, Other, Turned, []) :-
    list_positions(Goal, [Position]),
    memberchk(Position, [One, Other]),
    argument(Position, Goal, Wrong), is_no_list(Wrong),
    argument(Position, Turned, List), is_list_cell(List).
fits_when_swapped(clauses, Caller-_, Goal, One, Other, Turned, [(Source-[1])-"this has the other order"]) :-
    once(( clause_for(Goal, Source, (Head :- _)), \+ Head \= Turned )),
    (   is_table(Goal)
    ->  ( columns_meet(Goal, One, Other) -> never_succeeds(Caller) ; true )
    ;   member(Position, [One, Other]),
        argument(Position, Goal, Wrong), is_no_list(Wrong),
        argument(Position, Turned, List), looks_like_list(List),
        forall(clause_for(Goal, _, (Any :- _)), ( argument(Position, Any, Pattern), looks_like_list(Pattern) ))
    ).

is_table(Goal) :-
    \+ \+ clause_for(Goal, _, _),
    forall(clause_for(Goal, _, (Head :- Body)), ( Body == true, ground(Head) )).

% The clause only looks things up in tables, and has no answer whatever it is asked.
never_succeeds(Source) :-
    Source \== query,
    clause_of(Source, (_ :- Body), _),
    forall(goal_inside(Body, _, Goal), ( is_table(Goal) ; Goal = (_ \= _) )),
    outcome([query-[('$query'([]) :- Body)]], []-exhausted).

% Arithmetic is given a value of the wrong kind, by an earlier goal whose arguments are swapped.
swapped_before_error(mistake(logic, Title, [(Source-Path)-Label, Place-Raises], [], [Help])) :-
    raises(type_error(_, _), Use, Place, Raising),
    written(Place, Clause, Names, Sum),
    Place = Source-_,
    exited(_, Call, _, Answer),
    called(Call, Use, Source-Path, clauses, _),
    part_at(Path, Clause, Written),
    argument(One, Written, Variable), var(Variable), mentions(Sum, Variable),
    argument(One, Answer, Value), nonvar(Value), \+ number(Value),
    argument(Other, Answer, Number), ( number(Number) ; var(Number) ),
    ( One < Other -> swapped(Written, One, Other, Fixed) ; swapped(Written, Other, One, Fixed) ),
    replaced(Path, Clause, Fixed, Changed),
    cures([Source-[Changed]], Proof),
    Title = "~w gets ~w, where a number is needed"-[term(Variable, Names), term(Value)],
    Label = "this succeeds as ~w"-[term(Answer)],
    Raises = "then ~w raises the error"-[term(Raising)],
    proved("the arguments may be in the wrong order: write ~w"-[term(Fixed, Names)], Proof, Help).

% An element after the `|` of a list, where the rest of the list belongs.
item_for_tail(mistake(logic, Title, [Place-Label], [], [Help])) :-
    once(( in_answer(Part), is_list_cell(Part), Part = [_|End], is_no_list(End) )),
    exited(_, Call, Use, Answer),
    ( used(Use, _, Source) -> Place = Source-[1] ; called(Call, _, Place, _, _) ),
    written(Place, _, Names, Written),
    sub_term(Cell, Written), is_list_cell(Cell), Cell = [Front|Tail], var(Tail),
    value_in(Written, Answer, Front-Tail, List-Value),
    is_no_list(Value), looks_like_list(List),
    Title = "~w is not a list, since what follows its `|` is ~w"-[term(Cell, Names), term(Value)],
    Label = "this succeeds as ~w"-[term(Answer)],
    Help = "~w puts an element in front of a list, and `append/3` with ~w puts it at the end"-
           [term([Tail|Front], Names), term([Tail], Names)].

% A base case has its arguments in another order than the rest of its predicate.
swapped_base_case(mistake(logic, Title, [(Source-[1])-Label], [], [Help])) :-
    fails,
    failed_call(Call, _, Caller-_, clauses, Goal),
    \+ used(_, Call, _),
    clause_of(Caller, (Calling :- _), _),
    same_predicate(Calling, Goal),
    base_case(Goal, Source, _),
    clause_of(Source, (Head :- Body), Names),
    swapped(Head, _, _, Fixed),
    \+ Fixed \= Goal,
    argument(Position, Fixed, Empty), Empty == [],
    argument(Position, Calling, Pattern), is_list_cell(Pattern),
    argument(Position, Head, Misplaced), is_no_list(Misplaced),
    cures([Source-[(Fixed :- Body)]], Proof),
    Title = "the base case has its arguments in another order than the rule",
    Label = "~w does not match this"-[term(Goal)],
    proved("write ~w"-[term(Fixed, Names)], Proof, Help).

% Some value is found in both places, so that the kind of a value does not tell where it belongs.
columns_meet(Goal, One, Other) :-
    (   clause_for(Goal, _, (Head :- _)), argument(One, Head, Value), nonvar(Value),
        clause_for(Goal, _, (OtherHead :- _)), argument(Other, OtherHead, OtherValue), nonvar(OtherValue),
        ( \+ Value \= OtherValue ; number(Value), number(OtherValue) )
    ->  true
    ;   aggregate_all(count, clause_for(Goal, _, _), 1)
    ).

% Two goals of a rule are proved by one fact, which makes two variables of its head the same.
same_fact_twice(mistake(logic, Title, [Second-Label, First-""], [], [Help|Helps])) :-
    answer(_, Proof),
    append(_, [FirstExit|Later], Proof),
    fact_step(FirstExit, Use, First, Fact, Proved),
    member(SecondExit, Later),
    fact_step(SecondExit, Use, Second, Fact, _),
    First = Source-FirstPath, Second = Source-SecondPath,
    Source \== query,
    clause_of(Source, Clause, Names),
    part_at(FirstPath, Clause, One), part_at(SecondPath, Clause, Other),
    Clause = (Head :- Body),
    argument(Position, One, X), argument(Position, Other, Y),
    X \== Y,
    forall(member(Variable, [X, Y]), ( var(Variable), mentions(Head, Variable) )),
    alters_or_fails([Source-[(Head :- Body, X \= Y)]], Differing),
    !,
    argument(Position, Proved, Value),
    Title = "~w and ~w are both ~w"-[term(X, Names), term(Y, Names), term(Value)],
    Label = "this and the goal before are proved by the same fact, ~w"-[term(Proved)],
    proved("if they should differ, add ~w at the end"-[term(X \= Y, Names)], Differing, Help),
    (   indicator(Other, _/2),
        swapped(Other, 1, 2, Turned),
        replaced(SecondPath, Clause, Turned, Chained),
        alters([Source-[Chained]], Chain)
    ->  proved("if one goal should lead on from the other, the arguments are swapped: write ~w"-
               [term(Turned, Names)], Chain, Swap),
        Helps = [Swap]
    ;   Helps = []
    ).

fact_step(Exit, Use, Place, Fact, Proved) :-
    exited(Exit, Call, FactUse, Proved),
    used(FactUse, _, Fact),
    once(stored(Fact, _, (Head :- true))), ground(Head),
    called(Call, Use, Place, _, _).

alters_or_fails(Changes, Proof) :-
    ends_with(Changes, Answers, Proof),
    answers(Old),
    Answers \=@= Old.
