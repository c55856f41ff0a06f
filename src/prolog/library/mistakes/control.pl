
% Mistakes in the order of goals, and with the cut, negation and the collecting of answers.

% A negation or an inequality that ran before its variable had a value.
early_test(mistake(logic, Title, [Place-Label], [Note], Helps)) :-
    called(Call, _, Place, _, Goal),
    misjudges(Goal, Call, Note),
    written(Place, Clause, Names, Test),
    member(Name=Variable, Names),
    mentions(Test, Variable),
    value_in(Test, Goal, Variable, Value),
    var(Value),
    Place = Source-Path,
    neighbours(Clause, Path, Root, Before, After),
    % The tests that follow it directly have the same fault.
    once(( append(Tests, Others, After), \+ ( Others = [_-Next|_], is_test(Next) ) )),
    (   binders(Others, [_-Test|Tests], Between, Later),
        last(Between, BinderPath-_),
        with_goals(Clause, Root, [Before, Between, [_-Test|Tests], Later], Moved),
        alters([Source-[Moved]], Proof)
    ->  ( Tests == [] -> Which = "it" ; Which = "it and the tests that follow it" ),
        proved("move ~w after ~w"-[Which, goal(Source-BinderPath)], Proof, Help),
        Helps = [Help]
    ;   fails,
        Clause = (Head :- _),
        mentions(Head, Variable),
        with_goals(Clause, Root, [Before, After], Without),
        cures([Source-[Without]], _),
        value_first(Place, Clause, Test, Name=Variable, Names, Helps)
    ),
    Title = "~w ran while `~w` had no value"-[goal(Place), Name],
    Label = "`~w` has no value yet"-[Name].

% Binders starts Goals, and ends with a goal that may give a variable of the tests its value.
binders(Goals, Tests, Binders, Later) :-
    pairs_values(Tests, Checks),
    term_variables(Checks, Variables),
    append(Binders, Later, Goals),
    last(Binders, _-Binder),
    once(( member(Variable, Variables), mentions(Binder, Variable) )).

misjudges(Goal, Call, Note) :-
    (   ( Goal = (\+ Inner) ; Goal = not(Inner) )
    ->  Inner \= (\+ _), failed(Call),
        Note = "a negation gives no variable a value: it fails if any value at all fits its goal"
    ;   Goal = (_ \= _)
    ->  failed(Call),
        Note = "`\\=` fails if its sides can be made equal, and a variable with no value can be"
    ;   Goal = (_ \== _)
    ->  \+ failed(Call),
        Note = "`\\==` succeeds for a variable with no value, whatever value it gets later"
    ).

% No later goal of the clause gives the variable a value.
value_first(Source-Path, Clause, Test, Name=Variable, Names, [Help]) :-
    (   Test = (Left \= Right),
        replaced(Path, Clause, dif(Left, Right), Changed),
        cures([Source-[Changed]], Proof)
    ->  proved("~w waits until there are values"-[term(dif(Left, Right), Names)], Proof, Help)
    ;   argument(1, Test, Negated),
        generator(Negated, Variable, Generator),
        replaced(Path, Clause, (Generator, Test), Changed),
        cures([Source-[Changed]], Proof)
    ->  proved("first choose `~w` with a goal such as ~w"-[Name, term(Generator, Names)], Proof, Help)
    ;   Help = "put a goal before it that gives `~w` each possible value in turn"-[Name]
    ).

% A table of one column, which holds a value that the negated goal has for the variable.
generator(Negated, Variable, Generator) :-
    copy_term(Negated-Variable, Fact-Value),
    clause_for(Fact, _, (Fact :- true)),
    atomic(Value),
    stored(_, Name/1, (Head :- true)),
    argument(1, Head, Listed),
    Listed == Value,
    \+ same_predicate(Head, Fact),
    Generator =.. [Name, Variable].

identity_for_unification(mistake(logic, Title, [Place-Label], [], [Help])) :-
    fails,
    failed_call(_, _, Place, plain, Left == Right),
    written(Place, Clause, Names, Test),
    Test = (One == Other),
    ( var(Left), nonvar(Right), Variable = One ; nonvar(Left), var(Right), Variable = Other ),
    name_of(Variable, Names, Name),
    Place = Source-Path,
    replaced(Path, Clause, One = Other, Changed),
    cures([Source-[Changed]], Proof),
    Title = "~w ran while `~w` had no value"-[goal(Place), Name],
    Label = "`==` only compares, and gives no value",
    proved("to give it one, write ~w"-[term(One = Other, Names)], Proof, Help).

% The cut commits to a clause whose test then fails.
early_cut(mistake(logic, Title, [Place-Label, (Source-TestPath)-Failure], [], [Help])) :-
    fails,
    cut(Use, Place, Open),
    failed_call(_, Use, Source-TestPath, Kind, Failed),
    written(Place, Clause, _, _),
    Place = Source-Path,
    neighbours(Clause, Path, Root, Before, After),
    % A cut after a test of its own was put there on purpose.
    ( Open \== [] -> true ; \+ ( member(_-Guard, Before), Guard \= (_ = _) ) ),
    append(Between, Later, After),
    last(Between, TestPath-Test),
    Clause = (Head :- _),
    (   ( is_test(Test) ; Open \== [], Kind == clauses ) -> true
    ;   ground(Failed), \+ same_predicate(Head, Test), ( Kind == clauses ; Test = member(_, _) )
    ),
    with_goals(Clause, Root, [Before, Between, [_-(!)], Later], Moved),
    cures([Source-[Moved]], Proof),
    ( Open == [] -> Lost = "the clauses after this one" ; Lost = "the other answers before it" ),
    Title = "the cut comes before the test, and throws away the wanted answer",
    Label = "this discards ~w"-[Lost],
    Failure = "then ~w fails, with nothing left to try"-[term(Failed)],
    proved("move the cut after ~w"-[goal(Source-TestPath)], Proof, Help).

% A result in the head keeps a clause from matching, so its cut does not stop the later ones.
skipped_cut(mistake(logic, Title, [HeadPlace-Label, LaterPlace-Taken], [], [Help])) :-
    exited(_, Call, Use, _),
    used(Use, Call, Later),
    called(Call, _, _, _, Goal),
    last_argument(Goal, Last, Given),
    Last >= 2,
    nonvar(Given),
    clause_for(Goal, Source, (Head0 :- _)),
    Source @< Later,
    Head0 \= Goal,
    clause_of(Source, Clause, Names),
    body_goals(Clause, Goals),
    once(append(Guard, [_-(!)|Rest], Goals)),
    (   ( Guard \== [] ; Last >= 3 ) -> true
    ;   clause_of(Later, (LaterHead :- true), _), argument(1, LaterHead, Any), var(Any)
    ),
    Clause = (Head :- _),
    argument(Last, Head, Result),
    replaced([Last], Head, Output, NewHead),
    \+ NewHead \= Goal,
    with_goals((NewHead :- _), [2], [Guard, [_-(!), _-(Output = Result)], Rest], Changed),
    ends_with([Source-[Changed]], Answers, Proof),
    answers(Old),
    length(Old, Had), length(Answers, Has), Has < Had,
    fresh_name('Result', Names, Name),
    head_place(Source, HeadPlace), head_place(Later, LaterPlace),
    Title = "~w gets past the cut, because its result is given"-[term(Goal)],
    Label = "the last argument does not match, so this clause's cut is never reached",
    Taken = "this clause answers in its place",
    proved("give the result after the cut: ~w"-[term(Changed, [Name=Output|Names])], Proof, Help).

% The result is worked out before the cut, so a wrong one makes the clause fail before it commits.
late_cut(mistake(logic, Title, [Place-Label, (Later-[1])-Taken], [], [Help])) :-
    has_answer,
    failed_call(_, Use, Place, plain, Failed),
    used(Use, Call, Source),
    once(( exited(_, Call, LaterUse, Goal), LaterUse > Use )),
    used(LaterUse, _, Later),
    written(Place, Clause, _, Written),
    ( Written = (Result is _) ; Written = (Result = _) ),
    Clause = (Head :- _),
    last_argument(Head, _, Last), var(Result), Last == Result,
    Place = _-Path,
    neighbours(Clause, Path, [2], Before, [_-(!)|After]),
    Before \== [],
    with_goals(Clause, [2], [Before, [_-(!), _-Written], After], Changed),
    alters_or_fails([Source-[Changed]], Proof),
    Title = "~w gets past the cut, because its result is given"-[term(Goal)],
    Label = "~w fails, so the cut is never reached"-[term(Failed)],
    Taken = "this clause answers in its place",
    proved("put the cut before ~w"-[goal(Place)], Proof, Help).

% A cut in a predicate whose other answers are needed.
greedy_cut(mistake(logic, Title, [Place-Label], [], [Help])) :-
    cut(Use, Place, Open),
    once(exited(_, Call, Use, _)),
    called(Call, _, _, _, Goal),
    \+ ground(Goal),
    (   fails -> true
    ;   caller(Call, Caller, _), called(Caller, _, _, meta, Collector), indicator(Collector, Name/_),
        memberchk(Name, [findall, bagof, setof, aggregate_all])
    ),
    written(Place, Clause, _, _),
    Place = Source-Path,
    neighbours(Clause, Path, Root, Before, After),
    (   Open = [Exit|_]
    ->  exited(Exit, Chooser, _, _), called(Chooser, _, ChooserPlace, _, _),
        Label = "this discards the other answers of ~w"-[goal(ChooserPlace)]
    ;   Before == [], argument(1, Goal, First), var(First),
        Label = "this discards the clauses after this one"
    ),
    with_goals(Clause, Root, [Before, After], Changed),
    alters([Source-[Changed]], Proof),
    Title = "the cut leaves ~w only its first answer"-[term(Goal)],
    proved("if all are wanted, remove the cut"-[], Proof, Help).

% One call is answered by a clause for a special case, and again by a more general one.
overlapping_clauses(mistake(logic, Title, [LaterPlace-Label, FirstPlace-Special], [], [Help])) :-
    exited(FirstExit, Call, FirstUse, FirstAnswer),
    called(Call, _, _, clauses, Goal),
    has_inputs(Goal, Inputs),
    exited(LaterExit, Call, LaterUse, LaterAnswer),
    LaterExit > FirstExit, LaterUse \== FirstUse,
    used(FirstUse, _, First), used(LaterUse, _, Later),
    clause_of(First, Specific, _), clause_of(Later, General, _),
    is_special_case(Specific, General, Inputs),
    cuts_before(Later, Goal, Changes),
    alters(Changes, Proof),
    head_place(First, FirstPlace), head_place(Later, LaterPlace),
    Title = "two clauses answer ~w"-[term(Goal)],
    Special = "this one gives ~w"-[term(FirstAnswer)],
    Label = "this one applies as well, and gives ~w"-[term(LaterAnswer)],
    proved("if it is meant only for the other cases, give it a test that says so, or put a cut \c
            after the tests of each clause before it"-[], Proof, Help).

% Only the last argument can be a result.
has_inputs(Goal, Inputs) :-
    Goal =.. [_|Arguments],
    append(Given, [_], Arguments),
    Given \== [],
    ground(Given),
    length(Given, Inputs).

is_special_case(Specific, General, Inputs) :-
    maplist(inputs_and_tests(Inputs), [Specific, General], [Narrow-Guards, Wide-Tests]),
    (   Tests == []
    ->  subsumes_term(Wide, Narrow),
        ( Guards \== [] -> true ; Wide \=@= Narrow ),
        % As in select/3, a fact that stops a walk along a list is meant to be passed too.
        \+ ( is_recursive(General), \+ is_recursive(Specific), \+ maplist(atomic_or_var, Narrow) )
    ;   maplist(only_compares, [Specific, General])
    ).

atomic_or_var(Term) :- \+ compound(Term).

inputs_and_tests(Count, Clause, Inputs-Tests) :-
    Clause = (Head :- _),
    Head =.. [_|Arguments],
    length(Inputs, Count),
    append(Inputs, _, Arguments),
    split_at_tests(Clause, Tests, _).

% The goals at the start of a body that only look at what the head was given.
split_at_tests(Clause, Tests, Rest) :-
    body_goals(Clause, Goals),
    append(Front, Back, Goals),
    \+ ( Back = [_-Next|_], is_guard(Clause, Next) ),
    !,
    Tests-Rest = Front-Back.

is_guard((Head :- _), Goal) :-
    (   is_test(Goal) -> true
    ;   ( Goal = member(_, _) ; indicator(Goal, _/1), clause_for(Goal, _, _) ; Goal = (_ = _) ),
        \+ same_predicate(Head, Goal),
        last_argument(Head, _, Result),
        term_variables(Goal, Variables),
        forall(member(Variable, Variables), ( mentions(Head, Variable), Variable \== Result )),
        !
    ).

only_compares(Clause) :-
    body_goals(Clause, [_-First|Others]),
    is_comparison(First),
    forall(member(_-Goal, Others), ( is_comparison(Goal) ; Goal = (_ = _) ; Goal = (_ is _) )).

% Puts a cut after the tests of each clause that comes before Later.
cuts_before(Later, Goal, Changes) :-
    findall(Source-[Changed],
            (   clause_for(Goal, Source, Clause), Source @< Later,
                split_at_tests(Clause, Tests, Rest),
                with_goals(Clause, [2], [Tests, [_-(!)], Rest], Changed)
            ),
            Changes).

% Asking for more sends a call that has had its answer on to a clause that is not meant for it.
error_on_backtracking(mistake(logic, Title, [LaterPlace-Label, FirstPlace-Special], [Note], [Help])) :-
    ended(error(Ball)),
    has_answer,
    last_call(Culprit),
    called(Culprit, Use, _, _, Raising),
    used(Use, Call, Later),
    once(( exited(_, Call, FirstUse, _), used(FirstUse, _, First), First \== Later )),
    called(Call, _, _, _, Goal),
    cuts_before(Later, Goal, Changes),
    ends_with(Changes, [_|_], Proof),
    head_place(First, FirstPlace), head_place(Later, LaterPlace),
    Title = "on backtracking, ~w goes on to a clause that is not meant for it"-[term(Goal)],
    Special = "this clause has already dealt with it",
    Label = "this one matches it too",
    ( Ball = error(Formal, _) -> true ; Formal = Ball ),
    Note = "there ~w raises ~w"-[term(Raising), term(Formal)],
    proved("give it a test that keeps the earlier cases out, or put a cut after the tests \c
            of each clause before it"-[], Proof, Help).

% A variable that only the goal of bagof/3 or setof/3 has splits the answers into groups.
ungrouped_bag(mistake(logic, Title, [Place-Label], [Note], [Help])) :-
    called(Call, _, Place, meta, Goal),
    Goal =.. [Name, _, _, _],
    memberchk(Name, [bagof, setof]),
    \+ failed(Call),
    written(Place, Clause, Names, Collector),
    Collector =.. [Name, Template, Generator, List],
    term_variables(Generator, Variables),
    include(splits_answers(Clause, Template, Generator), Variables, Free),
    Free = [First|_],
    foldl(quantified, Free, Generator, Quantified),
    Fixed =.. [Name, Template, Quantified, List],
    Place = Source-Path,
    replaced(Path, Clause, Fixed, Changed),
    alters([Source-[Changed]], Proof),
    foldl(with_some_name, Free, Names, AllNames),
    Title = "`~w` makes a separate list for each value of ~w"-[Name, term(First, Names)],
    Label = "~w is not in the template"-[term(First, Names)],
    Note = "`bagof` and `setof` group by every other variable of their goal, even by `_`",
    proved("for one list, write ~w"-[term(Fixed, AllNames)], Proof, Help).

splits_answers(Clause, Template, Generator, Variable) :-
    \+ mentions(Template, Variable),
    \+ ( sub_term(Part, Generator), nonvar(Part), Part = Hidden^_, mentions(Hidden, Variable) ),
    occurrences_of_var(Variable, Generator, Count),
    occurrences_of_var(Variable, Clause, Count).

quantified(Variable, Goal, Variable^Goal).

with_some_name(Variable, Names, AllNames) :-
    (   name_of(Variable, Names, _) -> AllNames = Names
    ;   fresh_name('Any', Names, Name), AllNames = [Name=Variable|Names]
    ).

empty_bag(mistake(logic, Title, [Place-"its goal has no answer"], [], [Help])) :-
    fails,
    failed_call(_, _, Place, meta, Goal),
    Goal =.. [Name, _, _, Result],
    memberchk(Name, [bagof, setof]),
    \+ Result \= [],
    written(Place, Clause, _, Collector),
    Collector =.. [Name|Arguments],
    Findall =.. [findall|Arguments],
    Place = Source-Path,
    Source \== query,
    replaced(Path, Clause, Findall, Changed),
    cures([Source-[Changed]], Proof),
    Title = "`~w` fails when there is nothing to collect"-[Name],
    proved("to get `[]` in that case, use `findall`"-[], Proof, Help).

% A result that is bound only inside forall/2 or a double negation.
lost_binding(mistake(logic, Title, [Place-Label], [], [Help])) :-
    called(Call, Use, Place, _, Goal),
    ( Goal = forall(_, _) -> What = "`forall`" ; Goal = (\+ \+ _) -> What = "`\\+`" ),
    \+ failed(Call),
    written(Place, (Head :- _), Names, Loop),
    member(Name=Variable, Names),
    mentions(Loop, Variable),
    once(exited(_, _, Use, Answer)),
    mentions(Head, Variable),
    value_in(Head, Answer, Variable, Value),
    var(Value),
    Title = "`~w` is left with no value, because ~w keeps no bindings"-[Name, What],
    Label = "whatever `~w` becomes in here is undone"-[Name],
    Help = "to build a result, use recursion, `foldl/4`, `findall/3` or `aggregate_all/3`".

missing_else(mistake(logic, Title, [Place-Label], [], [Help])) :-
    fails,
    failed_call(_, _, Place, _, Failed),
    Place = Source-Path,
    clause_of(Source, Clause, _),
    append(Outer, [1|_], Path),
    part_at(Outer, Clause, Conditional),
    Conditional = (_ -> _),
    neighbours(Clause, Outer, _, Before, After),
    Before-After \== []-[],
    replaced(Outer, Clause, (Conditional ; true), Changed),
    cures([Source-[Changed]], Proof),
    Title = "an if-then with no else fails when its condition does",
    Label = "~w fails, and so does the clause"-[term(Failed)],
    proved("to go on in that case, add `; true`"-[], Proof, Help).

% A loop that is driven by `fail`, and has no clause to succeed with when it is over.
failing_loop(mistake(logic, Title, [Place-"this makes every try fail"], [], [Help])) :-
    fails,
    failed_call(First, Use, Place, plain, fail),
    once(( failed_call(Second, Use, Place, plain, fail), Second > First )),
    written(Place, Clause, _, _),
    Place = Source-_,
    Clause = (Head :- _),
    indicator(Head, Name/Arity),
    functor(Last, Name, Arity),
    cures([Source-[Clause, Last]], Proof),
    Title = "~w does its work by backtracking, and fails at the end"-[term(Name/Arity)],
    proved("to succeed when the work is done, add the clause ~w after it"-[term(Last)], Proof, Help).
