
% A search that was still going when the record was full: a cycle of goals, a counter that has
% run past its base case, or goals that only grow.

loop(Mistake) :-
    ended(limit),
    \+ has_state,
    deepest_chain(Chain),
    last(Chain, link(_, _, Newest)),
    \+ finds_new_answers(Newest),
    (   cycle(Chain, Found) -> true
    ;   include(calls_same_predicate(Newest), Chain, Links),
        length(Links, Count), Count >= 30,
        ( runaway_counter(Links, Found) -> true ; growing_goals(Links, Found) )
    ),
    Found = mistake(Kind, Title, Labels, Notes0, Helps),
    (   has_answer -> Notes = ["the loop starts when another answer is asked for"|Notes0]
    ;   Notes = Notes0
    ),
    Mistake = mistake(Kind, Title, Labels, Notes, Helps).

% The calls of the user's predicates that lead to the deepest recursion, as link(Call, Place, Goal).
deepest_chain(Chain) :-
    aggregate_all(max(Depth, Call), caller(Call, _, Depth), max(_, Deepest)),
    callers(Deepest, [], Links),
    % The last few calls may be to predicates that do not recurse.
    once(( append(Front, [Last|Leaves], Links), length(Leaves, Count), Count < 8,
           Last = link(_, _, Goal),
           \+ ( member(Leaf, Leaves), recurs_in(Links, Leaf) ),
           include(calls_same_predicate(Goal), Front, [_, _|_]) )),
    append(Front, [Last], Chain).

recurs_in(Links, link(_, _, Goal)) :- include(calls_same_predicate(Goal), Links, [_, _, _|_]).

callers(Call, Links0, Links) :-
    (   caller(Call, Caller, _)
    ->  ( called(Call, _, Place, clauses, Goal) -> Links1 = [link(Call, Place, Goal)|Links0] ; Links1 = Links0 ),
        callers(Caller, Links1, Links)
    ;   Links = Links0
    ).

calls_same_predicate(Goal, link(_, _, Other)) :- same_predicate(Goal, Other).

% A generator such as `nat/1` is meant to go on for ever.
finds_new_answers(Goal) :-
    last_call(Last),
    findall(Exit-Answer, ( exited(Exit, _, _, Answer), same_predicate(Answer, Goal) ), Exits),
    member(Exit-Answer, Exits),
    Exit * 2 > Last,
    \+ ( member(Earlier-Other, Exits), Earlier < Exit, Other =@= Answer ),
    !.

% A goal that comes round to itself does so again and again.
cycle(Chain, mistake(loop(certain), Title, [Place-Label], [Note], Helps)) :-
    ( length(Start, 120), append(Start, _, Chain) -> true ; Start = Chain ),
    append(_, [link(_, _, Goal)|Later], Start),
    once(( append(Between, [link(_, Place, Again)|Rest], Later), Again =@= Goal )),
    once(( member(link(_, _, Third), Rest), Third =@= Goal )),
    !,
    findall(Other, member(link(_, _, Other), Between), Others),
    (   Others == []
    ->  (   Place = _-Path, written(Place, Clause, _, _), neighbours(Clause, Path, [2], [], _)
        ->  Note = "the call comes first in its rule, with nothing changed: this is left recursion"
        ;   Note = "nothing has changed between the two calls"
        )
    ;   append([Goal|Others], [Again], Round), abridged(Round, Shown),
        Note = "the cycle is ~w"-[terms(Shown)]
    ),
    Title = "~w leads back to itself, for ever"-[term(Goal)],
    Label = "this calls ~w again"-[term(Again)],
    findall(Help, ( cycle_help(Place, Goal, Others, Help) ; table_help(Goal, Help) ), Helps).

abridged(Goals, Shown) :-
    (   Goals = [A, B, C, D, E, _, _, _|_] -> last(Goals, Last), Shown = [A, B, C, D, E, '...', Last]
    ;   Shown = Goals
    ).

cycle_help(Source-Path, Goal, Others, Help) :-
    written(Source-Path, Clause, _, Call),
    Clause = (Head :- _),
    neighbours(Clause, Path, Root, Before, After),
    (   Before == [], After = [NextPath-Next|Later], \+ is_grammar_goal(Goal),
        with_goals(Clause, Root, [[_-Next, _-Call], Later], Changed),
        ends_with([Source-[Changed]], [_|_], Proof)
    ->  proved("take a step first: put ~w before the call"-[goal(Source-NextPath)], Proof, Help)
    ;   Before == [], is_grammar_goal(Goal)
    ->  Help = "make the rule read something before it calls itself"
    ;   Before == [], After == [], ( Others \== [] ; Call =@= Head )
    ->  Help = "give the facts a name of their own, and let the rules call only that"
    ;   Others \== [], member(_-Step, Before), clause_for(Step, _, _)
    ->  Help = "the data has a cycle: carry a list of what has been visited, and keep out of it"
    ;   Help = "each call has to be nearer to a base case than the one before"
    ).

table_help(Goal, Help) :-
    indicator(Goal, Name/Arity),
    stored_query(_, (Head :- Query), _),
    ends_with([query-[(Head :- table(Name/Arity), Query)]], _, Proof),
    (   is_grammar_goal(Goal) -> Visible is Arity - 2, Shown = Name//Visible
    ;   Shown = Name/Arity
    ),
    '$named_text'(Shown, [], 999, Text),
    proved("or add `:- table ~w.`, which makes it remember its calls"-[Text], Proof, Help).

% An integer argument moves steadily, away from every value that could end the recursion.
runaway_counter(Links, mistake(loop(certain), Title, Labels, [Note], [Help])) :-
    last(Links, link(_, Place, Newest)),
    argument(Position, Newest, Value), integer(Value),
    maplist(argument_of_link(Position), Links, Values),
    maplist(integer, Values),
    ( sort(0, @<, Values, Values) -> Direction = 1 ; sort(0, @>, Values, Values), Direction = -1 ),
    \+ ( argument(Other, Newest, _), shrinks(Links, Other) ),
    only_counts(Links),
    findall(End-Base, counter_end(Newest, Position, End, Base), Ends),
    \+ ( member(End-_, Ends), ( End - Value ) * Direction >= 0 ),
    % An accumulator moves as well, but no base case waits for it.
    \+ ( Ends == [], argument(Other, Newest, _), counter_end(Newest, Other, _, _) ),
    !,
    Place = Source-_,
    indicator(Newest, Name),
    (   msort(Ends, Sorted), ( Direction > 0 -> last(Sorted, End-Base) ; Sorted = [End-Base|_] )
    ->  Title = "~w counts on past its base case, for ever"-[term(Name)],
        (   memberchk(End, Values) -> Why = "this clause applies to ~w too, and to all beyond it"
        ;   Values = [First|_], ( End - First ) * Direction > 0 -> Why = "this clause steps over ~w"
        ;   Why = "this clause counts away from ~w"
        ),
        Labels = [(Source-[1])-(Why-[End]), Base-("the recursion should end at ~w"-[End])],
        around(End, Direction, Position, Links, Shown),
        counter_help(Source, Position, Direction, End, Values, Help)
    ;   Title = "~w counts on for ever"-[term(Name)],
        Labels = [Place-"nothing stops this call"],
        first_goals(Links, Shown),
        Help = "add a base case, and a test that keeps this clause from going past it"
    ),
    Note = "the calls go ~w, ..."-[terms(Shown)].

argument_of_link(Position, link(_, _, Goal), Value) :- argument(Position, Goal, Value).

size_at(Position, Link, Size) :-
    argument_of_link(Position, Link, Value),
    aggregate_all(count, sub_term(_, Value), Size).

shrinks(Links, Position) :- size_change(Links, Position, <).

size_change(Links, Position, Order) :-
    length(Links, Count), Half is Count // 2,
    nth1(Half, Links, Middle), last(Links, Last),
    size_at(Position, Middle, Before), size_at(Position, Last, After),
    compare(Order, After, Before).

% Late in the run there is only the recursion, arithmetic, output, and tests that never come closer
% to changing their minds. Anything else might be a search that ends when it finds something.
only_counts(Links) :-
    last(Links, link(_, _, Newest)),
    forall(late_call(_, _, _, Goal),
           (   same_predicate(Goal, Newest)
           ;   distance(Goal, _)
           ;   Goal = (Result is _), var(Result)
           ;   Goal = (Result = _), var(Result)
           ;   indicator(Goal, Name/_),
               memberchk(Name, [write, writeln, print, nl, format, tab, true, fail])
           )),
    findall(Place-Gap, ( late_call(_, Place, plain, Test), distance(Test, Gap) ), Gaps),
    keysort(Gaps, Sorted),
    group_pairs_by_key(Sorted, Groups),
    forall(member(_-Series, Groups), msort(Series, Series)).

distance(Test, Gap) :-
    Test =.. [Name, Left, Right],
    ( is_comparison(Test) -> true ; memberchk(Name, [=, \=, ==, \==]) ),
    number(Left), number(Right),
    Gap is abs(Left - Right).

% A value of the counter at which a clause would stop: one in its head, or in a test for equality.
counter_end(Goal, Position, End, Source-Path) :-
    replaced([Position], Goal, End, Pattern),
    clause_for(Goal, Source, Clause),
    Clause = (Pattern :- _),
    (   integer(End)
    ->  \+ is_recursive(Clause), Path = [1]
    ;   body_goal(Clause, Path, Test),
        Test =.. [Name, Counter, Value], Counter == End, integer(Value),
        memberchk(Name, [=, ==, =:=, \=, \==, =\=]),
        End = Value
    ).

around(End, Direction, Position, Links, Shown) :-
    (   append(_, [One, Two|Later], Links),
        argument_of_link(Position, Two, Value), ( Value - End ) * Direction >= 0
    ->  first_goals([One, Two|Later], Shown)
    ;   first_goals(Links, Shown)
    ).

first_goals(Links, Goals) :- findall(Goal, limit(4, member(link(_, _, Goal), Links)), Goals).

counter_help(Source, Position, Direction, End, [First|_], Help) :-
    (   ( End - First ) * Direction < 0
    ->  Help = "count towards the base case, or add a test that turns such values away"
    ;   clause_of(Source, (Head :- Body), Names),
        argument(Position, Head, Counter), var(Counter),
        guard_bound(Head, Position, End, Bound),
        ( Direction < 0 -> Guard = (Counter > Bound) ; Guard = (Counter < Bound) ),
        ends_with([Source-[(Head :- Guard, Body)]], _, Proof)
    ->  proved("start the clause with the test ~w"-[term(Guard, Names)], Proof, Help)
    ;   Help = "add a test that keeps this clause from going past the base case"
    ).

% The base case may end where the counter meets another argument.
guard_bound(Head, Position, End, Bound) :-
    (   base_case(Head, _, (Base :- _)), argument(Position, Base, Counter), var(Counter),
        argument(Other, Base, Same), Other =\= Position, Same == Counter
    ->  argument(Other, Head, Bound)
    ;   Bound = End
    ).

% An argument grows with each call, and the others only go round.
growing_goals(Links, mistake(loop(likely), Title, [Place-Label], [Note], [Help])) :-
    last(Links, link(_, Place, Newest)),
    \+ ( argument(Position, Newest, _), shrinks(Links, Position) ),
    findall(Position, ( argument(Position, Newest, _), size_change(Links, Position, >) ), Growing),
    Growing = [Grows|_],
    foldl(blanked, Growing, Newest, Pattern),
    include(has_pattern(Growing, Pattern), Links, [_, _, _|_]),
    first_goals(Links, Shown),
    indicator(Newest, Name),
    Title = "~w keeps calling itself, and gets no nearer to a base case"-[term(Name)],
    Label = "argument ~w only grows, and the others repeat"-[Grows],
    Note = "the calls go ~w, ..."-[terms(Shown)],
    Help = "make some argument smaller in each call, or test for what has been visited".

blanked(Position, Goal, Pattern) :- replaced([Position], Goal, [], Pattern).

has_pattern(Growing, Pattern, link(_, _, Goal)) :- foldl(blanked, Growing, Goal, Other), Other =@= Pattern.
