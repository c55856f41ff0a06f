% Counting, adding up and otherwise summing up the solutions of a goal.

%!  aggregate_all(+Summary, :Goal, -Result) is semidet.
%
%   Sums up the solutions of Goal by `count`, `sum(E)`, `max(E)`, `min(E)`, `max(N, Witness)`,
%   `min(N, Witness)`, `bag(X)`, `set(X)`, or a term with several of these as its arguments.
aggregate_all(Summary, Goal, Result) :-
    (   Summary == count
    ->  tally(Goal, count(0), Result)
    ;   nonvar(Summary), start(Summary, Start)
    ->  keep_running(Summary, Goal, so_far(Start), Result)
    ;   check(Summary),
        '$unmark'(Goal, Plain, _),
        collected(Summary, Item),
        findall(Item, Plain, Items),
        summarise(Summary, Items, Result)
    ).

% These two need no list of the solutions, so they run in constant memory.
tally(Goal, Counter, _) :- call(Goal), '$count'(Counter, _), fail.
tally(_, count(Count), Count).

keep_running(Summary, Goal, State, _) :-
    call(Goal),
    State = so_far(Old),
    step(Summary, Old, New),
    nb_setarg(1, State, New),
    fail.
keep_running(_, _, so_far(Last), Result) :- Last \== none, Result = Last.

%!  aggregate_all(+Summary, +Identity, :Goal, -Result) is semidet.
%
%   As aggregate_all/3, where solutions that agree on Identity and Summary count once.
aggregate_all(Summary, Identity, Goal, Result) :-
    check(Summary),
    '$unmark'(Goal, Plain, _),
    collected(Summary, Item),
    findall(Identity-Item, Plain, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Items),
    summarise(Summary, Items, Result).

%!  aggregate(+Summary, :Goal, -Result) is nondet.
%
%   As aggregate_all/3, for each group of solutions that bagof/3 gives.
aggregate(Summary, Goal, Result) :-
    check(Summary),
    collected(Summary, Item),
    bagof(Item, Goal, Items),
    summarise(Summary, Items, Result).

%!  aggregate(+Summary, +Identity, :Goal, -Result) is nondet.
%
%   As aggregate_all/4, for each group of solutions that setof/3 gives.
aggregate(Summary, Identity, Goal, Result) :-
    check(Summary),
    collected(Summary, Item),
    setof(Identity-Item, Goal, Pairs),
    pairs_values(Pairs, Items),
    summarise(Summary, Items, Result).

check(Summary) :-
    (   compound(Summary), \+ is_single(Summary)
    ->  Summary =.. [_|Parts], maplist(check_single, Parts)
    ;   check_single(Summary)
    ).

check_single(Summary) :-
    (   var(Summary) -> instantiation_error(Summary)
    ;   is_single(Summary) -> true
    ;   domain_error(aggregate_template, Summary)
    ).

is_single(bag(_)).
is_single(set(_)).
is_single(Summary) :- start(Summary, _).

% What is kept of each solution.
collected(Summary, Item) :-
    (   ( Summary = bag(Item) ; Summary = set(Item) ) -> true
    ;   is_single(Summary) -> Item = Summary
    ;   Summary =.. [Name|Parts], maplist(collected, Parts, Items), Item =.. [Name|Items]
    ).

summarise(bag(_), Items, Bag) :- !, Bag = Items.
summarise(set(_), Items, Set) :- !, sort(Items, Set).
summarise(Summary, Items, Result) :-
    start(Summary, Start),
    !,
    foldl(step, Items, Start, Last),
    Last \== none,
    Result = Last.
summarise(Summary, Items, Result) :-
    Summary =.. [Name|Parts],
    foldl(summarise_part(Items), Parts, Results, 1, _),
    Result =.. [Name|Results].

summarise_part(Items, Part, Result, Position, Next) :-
    maplist(arg(Position), Items, Column),
    summarise(Part, Column, Result),
    Next is Position + 1.

start(count, 0).
start(sum(_), 0).
start(max(_), none).
start(min(_), none).
start(max(_, _), none).
start(min(_, _), none).

% Fails if the summary stays as it is.
step(count, Old, New) :- New is Old + 1.
step(sum(X), Old, New) :- New is Old + X.
step(max(X), Old, New) :- ( Old == none -> New is X ; New is max(Old, X), New \== Old ).
step(min(X), Old, New) :- ( Old == none -> New is X ; New is min(Old, X), New \== Old ).
step(max(X, Witness), Old, max(Value, Witness)) :-
    Value is X,
    ( Old == none -> true ; Old = max(Best, _), \+ Best >= Value ).
step(min(X, Witness), Old, min(Value, Witness)) :-
    Value is X,
    ( Old == none -> true ; Old = min(Best, _), \+ Best =< Value ).

%!  foreach(:Generator, :Goal) is nondet.
%
%   Goal holds for all the solutions of Generator at once: unlike forall/2, it keeps its bindings.
foreach(Generator, Goal) :-
    '$other_variables'(Goal, Generator, Shared),
    '$other_variables'(Goal, Shared, Varying),
    findall(Varying, Generator, Solutions),
    maplist(call_instance(Shared-Varying-Goal), Solutions).

call_instance(Pattern, Solution) :-
    Pattern = Shared-_-_,
    copy_term_nat(Pattern, Shared-Solution-Goal),
    call(Goal).
