
% Mistakes in the base case of a recursion, and in the step that leads to it.

% A rule that the run has used, its head, and a call in it of its own predicate.
recursive_step(Source-Path, Clause, Names, Head, Call) :-
    used_clause(Source, Clause, Names),
    Clause = (Head :- _),
    recursive_call(Clause, Path, Call).

base_case(Goal, Source, Clause) :-
    clause_for(Goal, Source, Clause),
    Source \== none,
    \+ is_recursive(Clause).

was_used(Source) :- \+ \+ used(_, _, Source).

% The result that the steps have built up is not handed back.
dropped_accumulator(mistake(logic, Title, [(Source-[1])-Label, Step-Built], [], [Help])) :-
    recursive_step(Step, Rule, _, Head, Call),
    argument(Store, Head, Old), argument(Store, Call, New),
    is_built_from(Old, New, Rule),
    argument(Result, Head, Passed), argument(Result, Call, Same),
    var(Passed), Passed == Same, occurrences_of_var(Passed, Rule, 2),
    forall(base_case(Head, _, (Base :- Body)), ( argument(Store, Base, Ignored), is_single(Ignored, Base-Body) )),
    base_case(Head, Source, _),
    clause_of(Source, Clause, Names),
    Clause = (Base :- _),
    argument(Result, Base, Given),
    ( atomic(Given) ; is_single(Given, Clause) ),
    replaced([1, Store], Clause, Total, Half),
    replaced([1, Result], Half, Total, Changed),
    alters([Source-[Changed]], Proof),
    fresh_name('Acc', Names, Name),
    Changed = (Fixed :- _),
    Title = "the base case drops the accumulator",
    Label = "argument ~w is ignored, and the result is ~w"-[Store, term(Given)],
    Built = "argument ~w is built up here"-[Store],
    proved("hand it back as the result: ~w"-[term(Fixed, [Name=Total|Names])], Proof, Help).

is_built_from(Old, New, Rule) :-
    var(Old), New \== Old,
    (   mentions(New, Old) -> true
    ;   var(New), body_goal(Rule, _, Goal), \+ recursive_call(Rule, _, Goal),
        mentions(Goal, Old), mentions(Goal, New), !
    ).

% The result grows on the way down, where nothing can hand it back.
built_in_the_call(mistake(logic, Title, [Step-Label, (Base-[1])-Ends], [], [Help])) :-
    recursive_step(Step, Rule, Names, Head, Call),
    argument(Position, Head, Result), var(Result),
    argument(Position, Call, Longer), is_list_cell(Longer), Longer = [_|Tail], Tail == Result,
    Step = Source-Path,
    \+ \+ ( used(_, First, Source), called(First, _, _, _, Goal), argument(Position, Goal, Open), var(Open) ),
    base_case(Head, Base, BaseClause),
    part_at([1, Position], BaseClause, Given),
    ( Given == [] ; is_single(Given, BaseClause) ),
    replaced([1, Position], BaseClause, [], NewBase),
    replaced([Position], Head, Longer, NewHead),
    replaced([Position], Call, Result, NewCall),
    replaced([1], Rule, NewHead, Half),
    replaced(Path, Half, NewCall, NewRule),
    alters([Source-[NewRule], Base-[NewBase]], Proof),
    NewBase = (BaseHead :- _),
    Title = "the result is built in the recursive call, and never comes back",
    Label = "this passes ~w down, and gives ~w no value"-[term(Longer, Names), term(Result, Names)],
    Ends = "what was built is lost here",
    proved("build it in the head, as in ~w with the call ~w, and end with ~w"-
           [term(NewHead, Names), term(NewCall, Names), term(BaseHead)], Proof, Help).

open_base_case(mistake(logic, Title, [(Source-[1])-Label], [], [Help])) :-
    once(( in_answer(Part), var(Part) ; raises(instantiation_error, _, _, _) )),
    exited(_, _, Use, Goal),
    last_argument(Goal, Position, Open), var(Open),
    used(Use, _, Source),
    clause_of(Source, Clause, Names),
    \+ is_recursive(Clause),
    Clause = (Head :- _),
    argument(Position, Head, Result), is_single(Result, Clause),
    once(( clause_for(Goal, _, Rule), is_recursive(Rule) )),
    (   argument(Other, Head, Value), Other < Position, is_single(Value, Clause),
        argument(Other, Goal, Known), is_list(Known), passes_on_unread(Goal, Other)
    ;   part_at([1, Position], Rule, Pattern), is_list_cell(Pattern), Value = []
    ;   \+ has_answer, body_goal(Rule, _, Step), Step = (_ is Sum), is_operation(Sum),
        ( Sum = _ * _ -> Value = 1 ; Value = 0 )
    ;   part_at([1, _|_], Clause, Value), is_single(Value, Clause), Value \== Result,
        \+ ( clause_for(Goal, _, (AnyHead :- _)), argument(Position, AnyHead, Any), is_list_cell(Any) )
    ),
    replaced([1, Position], Clause, Value, Changed),
    alters([Source-[Changed]], [Answer|_], Proof),
    ground(Answer),
    Changed = (Fixed :- _),
    ( var(Value) -> with_some_name(Value, Names, AllNames) ; AllNames = Names ),
    Title = "the base case leaves the result without a value",
    Label = "this succeeds as ~w"-[term(Goal)],
    proved("say what the result is in this case, such as ~w"-[term(Fixed, AllNames)], Proof, Help).

passes_on_unread(Goal, Position) :-
    forall(( clause_for(Goal, _, Rule), is_recursive(Rule) ),
           ( part_at([1, Position], Rule, Variable), var(Variable), occurrences_of_var(Variable, Rule, 2) )).

zero_product(mistake(logic, Title, [(Base-[1])-Label, (Source-Path)-"this multiplies by it"], [], [Help])) :-
    recursive_step(Source-_, Rule, _, Head, Call),
    last_argument(Call, Position, Part), var(Part),
    body_goal(Rule, Path, Goal),
    Goal = (_ is Product), compound(Product), Product = One * Other,
    ( One == Part ; Other == Part ),
    base_case(Head, Base, Clause), was_used(Base),
    part_at([1, Position], Clause, Zero), Zero == 0,
    replaced([1, Position], Clause, 1, Changed),
    alters([Base-[Changed]], Proof),
    Title = "the base case gives 0, so every product is 0",
    Label = "the result starts as 0",
    proved("a product of nothing is 1, so give 1 here"-[], Proof, Help).

% `[X, Rest]` where the recursion shows that Rest is the rest of the list.
comma_for_bar(mistake(logic, Title, [Place-Label], [], [Help])) :-
    ( used_clause(Source, Rule, Names) ; clash(_, _, _, _, Source-_), clause_of(Source, Rule, Names) ),
    recursive_call(Rule, CallPath, Call),
    Rule = (Head :- _),
    member(Path-Whole-Other, [[1]-Head-Call, CallPath-Call-Head]),
    argument(Position, Whole, Pair), is_list(Pair), Pair = [First, Rest], var(Rest),
    argument(Position, Other, Same), Same == Rest,
    substituted(Pair, [First|Rest], Rule, Changed),
    % Pairs inside pairs are data if the query is given them.
    alters([Source-[Changed]], Proof),
    Place = Source-Path,
    Title = "~w is a list of exactly two elements"-[term(Pair, Names)],
    Label = "~w is an element here, but a whole list in the recursion"-[term(Rest, Names)],
    proved("for a first element and the rest, write ~w"-[term([First|Rest], Names)], Proof, Help).

missing_base_case(mistake(logic, Title, [(Source-[1])-Label], [], [Help])) :-
    fails,
    failed_call(Call, _, Source-_, clauses, Goal),
    \+ ( called(_, Use, _, clauses, _), used(Use, Call, _) ),
    clause_of(Source, (Head :- _), _),
    same_predicate(Head, Goal),
    forall(clause_for(Goal, _, Clause), ( body_goals(Clause, Goals), member(_-Own, Goals), same_predicate(Own, Goal) )),
    Title = "~w has no base case"-[term(Name)],
    indicator(Goal, Name),
    Label = "every clause calls itself again, so none can succeed",
    Help = "add a clause that says what holds for ~w, where the recursion ends"-[term(Goal)].

% A base case and a step that takes the list apart, but no call that goes on with what is left.
missing_recursion(mistake(logic, Title, [(Source-Path)-Label], [], [Help])) :-
    used_clause(Source, Rule, Names),
    fails,
    Rule = (Head :- Body),
    forall(clause_for(Head, _, Clause), \+ is_recursive(Clause)),
    argument(Input, Head, Pattern), is_list_cell(Pattern), Pattern = [_|Tail], var(Tail),
    once(( base_case(Head, Base, (BaseHead :- true)), Base \== Source,
           argument(Input, BaseHead, Short), is_list(Short) )),
    indicator(Head, _/2),
    Output is 3 - Input,
    argument(Output, Head, Result), var(Result),
    failed_call(_, _, Source-Path, _, _),
    part_at(Path, Rule, Goal), mentions(Goal, Result), mentions(Goal, Tail),
    substituted(Result, Rest, Body, NewBody),
    replaced([Input], Head, Rest, Call),
    cures([Source-[(Head :- NewBody, Call)]], Proof),
    fresh_name('Rest', Names, Fresh),
    indicator(Head, Name),
    Title = "~w takes one step, and never calls itself for the next"-[term(Name)],
    Label = "this takes what is left after one step to be the result",
    proved("go on with what is left: ~w"-[term((Head :- NewBody, Call), [Fresh=Rest|Names])], Proof, Help).

% Every clause turns a value away, and one of them only just.
gap_between_tests(mistake(logic, Title, [Place-Label|Labels], [], [Help])) :-
    fails,
    failed_call(_, Use, Place, plain, Test),
    Test =.. [Name, Left, Right],
    memberchk(Name-Wider, [(<)-(=<), (>)-(>=), (@<)-(@=<), (@>)-(@>=)]),
    ( number(Left), number(Right) -> Left =:= Right ; Left == Right ),
    used(Use, Call, Source),
    failed(Call),
    called(Call, _, Caller-_, _, Goal),
    written(Place, Clause, Names, Written),
    (   used(OtherUse, Call, _), OtherUse \== Use,
        failed_call(_, OtherUse, OtherPlace, plain, Other),
        Other =.. [OtherName, OtherLeft, OtherRight],
        memberchk(OtherName, [<, >, @<, @>]),
        OtherLeft-OtherRight == Left-Right
    ->  Labels = [OtherPlace-("and so does ~w"-[term(Other)])]
    ;   % A counter stops one short of its base case.
        Caller == Source, is_recursive(Clause), argument(2, Written, Bound), integer(Bound),
        base_case(Goal, Base, (BaseHead :- _)), argument(Position, Goal, Value), Value == Left,
        argument(Position, BaseHead, End), integer(End), abs(End - Bound) =:= 1,
        Labels = [(Base-[1])-("and this is only for ~w"-[End])]
    ),
    Written =.. [_|Sides],
    Fixed =.. [Wider|Sides],
    Place = _-Path,
    replaced(Path, Clause, Fixed, Changed),
    cures([Source-[Changed]], Proof),
    Title = "no clause covers the case where the two values are equal",
    Label = "for ~w, ~w fails"-[term(Goal), term(Test)],
    proved("if this clause should take it, write ~w"-[term(Fixed, Names)], Proof, Help).

% A walk along a list has a clause for the elements that it is after, and none for the others.
missing_other_case(mistake(logic, Title, [(Source-[1])-Label], [], [Help])) :-
    fails,
    failed_call(Call, _, _, clauses, Goal),
    \+ ( used(Use, Call, _), called(_, Use, _, clauses, Inner), same_predicate(Inner, Goal) ),
    last_argument(Goal, Last, Open), var(Open),
    findall(Source, ( clause_for(Goal, Source, Clause), is_recursive(Clause) ), [Source]),
    clause_of(Source, Rule, Names),
    Rule = (Head :- _),
    argument(Input, Goal, List), is_list_cell(List), List = [Element|_],
    argument(Input, Head, Pattern), is_list_cell(Pattern), Pattern = [First|Tail],
    once(( base_case(Goal, _, (Base :- _)), argument(Input, Base, Empty), Empty == [] )),
    replaced([Input], Head, [], Elsewhere0), replaced([Last], Elsewhere0, [], Elsewhere),
    (   split_at_tests(Rule, [_-Test|_], _), mentions(Test, First)
    ->  Wanted = Test, Kept = First
    ;   var(First), argument(_, Elsewhere, Same), Same == First, Head \= Goal
    ->  Wanted = (Kept = First)
    ;   atomic(First), First \== Element, Wanted = (Kept = First)
    ),
    replaced([Input], Head, [Kept|Tail], Half), replaced([Last], Half, Result, Skipping),
    replaced([Input], Skipping, Tail, Rest),
    ( Wanted = (One = Other) -> Unwanted = (One \= Other) ; Unwanted = (\+ Wanted) ),
    New = (Skipping :- Unwanted, Rest),
    cures([Source-[Rule, New]], Proof),
    fresh_name('Result', Names, ResultName), fresh_name('Other', Names, OtherName),
    append(Names, [ResultName=Result, OtherName=Kept], AllNames),
    Title = "no clause covers ~w"-[term(Goal)],
    Label = "this is the only clause for a list with elements, and it turns ~w away"-[term(Element)],
    proved("if such elements should be passed over, add ~w"-[term(New, AllNames)], Proof, Help).
