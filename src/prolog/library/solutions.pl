% Collecting, grouping and choosing among the solutions of a goal.

%!  bagof(+Template, :Goal, -Bag) is nondet.
%
%   Bag lists Template for each solution of Goal, and is never empty. There is one Bag for each
%   binding of Goal's other variables, except those marked as in `Variable^Goal`.
bagof(Template, Goal, Bag) :- check_result(Bag), bag(Template, Goal, Found), Bag = Found.

%!  setof(+Template, :Goal, -Set) is nondet.
%
%   As bagof/3, sorted and without duplicates.
setof(Template, Goal, Set) :- check_result(Set), bag(Template, Goal, Found), sort(Found, Set).

check_result(List) :- ( '$checks_strictly' -> '$must_be_partial_list'(List) ; true ).

bag(Template, Marked, Bag) :-
    '$unmark'(Marked, Goal, Bound),
    '$other_variables'(Goal, Template-Bound, Free),
    (   Free == []
    ->  findall(Template, Goal, Bag), Bag \== []
    ;   Witness =.. [v|Free],
        findall(Witness-Template, Goal, Pairs),
        share_variables(Pairs, _),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        member(Witness-Bag, Groups)
    ).

% Gives all witnesses the same first variable, the same second, and so on. Those that were
% variants are then identical, so sorting brings them together.
share_variables([], _).
share_variables([Witness-_|Pairs], Shared) :-
    term_variables(Witness, Variables),
    append(Variables, _, Shared),
    share_variables(Pairs, Shared).

%!  group_by(+Key, +Template, :Goal, -Bag) is nondet.
%
%   As bagof/3, with one Bag for each binding of the variables in Key only.
group_by(Key, Template, Goal, Bag) :-
    '$other_variables'(Goal, Key, Others),
    bagof(Template, Others^Goal, Bag).

%!  call_nth(:Goal, ?Position) is nondet.
%
%   Goal succeeds for the Position-th time, counted from 1.
call_nth(Goal, Position) :-
    (   var(Position) -> counted(Goal, count(0), Position)
    ;   '$must_be_integer'(Position), Position < 1 -> domain_error(not_less_than_one, Position)
    ;   counted(Goal, count(0), Position), !
    ).

counted(Goal, Counter, Position) :- call(Goal), '$count'(Counter, Position).

%!  call_with_inference_limit(:Goal, +Limit, -Result) is nondet.
%
%   Runs Goal, allowing Limit inferences for each solution. Result is `inference_limit_exceeded`,
%   or `!` after the last solution, or else `true`.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    '$swap_call_limit'(Outer, Outer),
    '$mark'(Before),
    catch(limited(Goal, Limit, Outer), Ball, '$swap_call_limit'(_, Outer)),
    '$mark'(After),
    (   var(Ball)
    ->  ( After == Before -> Result = ! ; Result = true )
    ;   Ball == inference_limit_exceeded, statistics(inferences, Now), Now < Outer
    ->  Result = Ball
    ;   throw(Ball)
    ).

% The limit holds inside Goal, and the outer one outside it, whichever way control passes.
limited(Goal, Limit, Outer) :-
    '$mark'(Entry),
    ( start_counting(Limit, Outer) ; '$swap_call_limit'(_, Outer), fail ),
    call(Goal),
    '$swap_call_limit'(_, Outer),
    '$mark'(Exit),
    (   Exit =:= Entry + 1 -> !
    ;   ( true ; start_counting(Limit, Outer), fail )
    ).

start_counting(Limit, Outer) :-
    statistics(inferences, Now),
    '$swap_call_limit'(_, min(Outer, Now + Limit + 2)).

%!  limit(+Count, :Goal) is nondet.
%
%   The first Count solutions of Goal. Count may be `infinite`.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        counted(Goal, count(0), Position),
        ( Position =:= Count -> ! ; true )
    ).

%!  offset(+Count, :Goal) is nondet.
%
%   The solutions of Goal after the first Count.
offset(Count, Goal) :-
    (   Count < 0 -> domain_error(not_less_than_zero, Count)
    ;   counted(Goal, count(0), Position), Position > Count
    ).

%!  order_by(+Orders, :Goal) is nondet.
%
%   The solutions of Goal, sorted by a list of `asc(Term)` and `desc(Term)`.
order_by(Orders, Goal) :-
    '$must_be_list'(Orders),
    ( Orders == [] -> domain_error(non_empty_list, Orders) ; true ),
    maplist(order, Orders, Keys, Directions),
    term_variables(Goal, Variables),
    append(Keys, [Variables], Columns),
    Row =.. [row|Columns],
    findall(Row, Goal, Rows),
    sort_rows(Directions, 1, Rows, Sorted),
    member(Row, Sorted).

order(Order, Key, Direction) :-
    (   var(Order) -> instantiation_error(Order)
    ;   Order = asc(Key) -> Direction = (@=<)
    ;   Order = desc(Key) -> Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ).

% The sorts are stable, so the most significant column goes last.
sort_rows([], _, Rows, Rows).
sort_rows([Direction|Directions], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_rows(Directions, Next, Rows, Partly),
    sort(Column, Direction, Partly, Sorted).

% kept(Hash, Owner, Term): what a running distinct/2 or findnsols/5 must remember.
:- dynamic(kept/3).

keeping(Owner, Goal) :-
    setup_call_cleanup('$unique_number'(Owner), Goal, retractall(kept(_, Owner, _))).

%!  distinct(:Goal) is nondet.
%
%   The solutions of Goal, without repeats.
distinct(Goal) :- term_variables(Goal, Variables), distinct(Variables, Goal).

%!  distinct(?Witness, :Goal) is nondet.
%
%   The solutions of Goal that give Witness a value that it has not had before.
distinct(Witness, Goal) :- keeping(Owner, unseen(Goal, Witness, Owner)).

unseen(Goal, Witness, Owner) :-
    call(Goal),
    '$variant_hash'(Witness, Hash),
    \+ ( kept(Hash, Owner, Seen), Seen =@= Witness ),
    assertz(kept(Hash, Owner, Witness)).

%!  findnsols(+Count, +Template, :Goal, -List) is nondet.
%
%   As findall/3 for at most Count solutions, and on backtracking for the next Count.
findnsols(Count, Template, Goal, List) :- findnsols(Count, Template, Goal, List, []).

%!  findnsols(+Count, +Template, :Goal, -List, ?Tail) is nondet.
%
%   As findnsols/4, with Tail at the end of List.
findnsols(Count, Template, Goal, List, Tail) :-
    ( nonvar(Count), Count = count(Size) -> true ; Size = Count ),
    '$must_be_integer'(Size),
    (   Size < 0 -> domain_error(not_less_than_zero, Size)
    ;   Size =:= 0 -> List = Tail
    ;   copy_term(Template-Goal, Item-Copy),
        keeping(Owner, batch(Size, Item, Copy, Owner, List, Tail))
    ).

batch(Size, Item, Goal, Owner, List, Tail) :-
    fill(Size, Item, Goal, Owner),
    findall(Kept, retract(kept(Owner, Owner, Kept)), List, Tail).

% Succeeds after each Size solutions, and after the last.
fill(Size, Item, Goal, Owner) :-
    '$mark'(Before),
    counted(Goal, count(0), Position),
    '$mark'(After),
    assertz(kept(Owner, Owner, Item)),
    ( After == Before -> ! ; Position mod Size =:= 0 ).
fill(_, _, _, _).
