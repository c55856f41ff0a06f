% Chooses unknown cards so that stacks reach given sums. games/tarologic.pl runs backwards with it.
%
% Trying every stack would never end: there are 311,875,200 of five cards alone. So a card is
% chosen only if the rest can still be completed. That question is far smaller, because the order
% of the rest does not matter, and because the best and worst cards left bound every sum.
%
% These terms are used throughout:
%
%   worth(Card, Points, Sort)  A card of the deck. Points is an integer, and Sort is `figures`
%                              or `mixed`: what a stack of this card alone would be.
%   aim(Sort, Low, High)       What is asked of one stack: that it be `empty`, only `figures`,
%                              `mixed` or `any` of these, and that its sum be from Low to High.
%   tally(Sort, Sum)           What the cards chosen so far make of one stack.
%   Unknown-Times              A place for a card, or for any_number(Tail) of them at an open end.
%                              Times counts how often each stack holds that very term: [1, 0] is
%                              once in the first stack, and not in the second.

:- dynamic(settled/3).

%!  choose_cards(?Stacks, +Deck, +Ways) is nondet.
%
%   Stacks meet one of Ways, each of which is a list with an aim for each stack. The fewest cards
%   come first, and then the order is that of Deck.
choose_cards(Stacks, Deck, Ways) :-
    search_order(Deck, Ordered),
    choose_lengths(Stacks, Ordered, Ways),
    position(Stacks, Ordered, Places, Free, Tallies),
    choose_each(Places, Deck, Free, Tallies, Ways).

choose_lengths(Stacks, Deck, Ways) :-
    (   maplist(is_list, Stacks)
    ->  true
    ;   is_possible(Stacks, Deck, Ways),
        foldl(add_needed_places(Deck, Ways), Stacks, 1, _),
        open_ends(Stacks, Ends),
        between(0, 52, Count),
        length(Added, Count),
        append(Ends, Added)
    ).

% An open stack is at least as long as it would have to be if it were the only one.
add_needed_places(Deck, Ways, Stack, Number, Next) :-
    Next is Number + 1,
    setof([Aim], Aims^( member(Aims, Ways), nth1(Number, Aims, Aim) ), OwnWays),
    parts(Stack, _, _, Ends),
    (   Ends = [End],
        \+ ( End = [], is_possible([Stack], Deck, OwnWays) )
    ->  End = [_|_],
        add_needed_places(Deck, Ways, Stack, Number, _)
    ;   true
    ).

open_ends(Stacks, Ends) :-
    maplist(parts, Stacks, _, _, EachEnds),
    term_variables(EachEnds, Ends).

is_possible(Stacks, Deck, Ways) :-
    position(Stacks, Deck, Places, Free, Tallies),
    can_complete(Places, Free, Tallies, Ways).

choose_each([], _, _, Tallies, Ways) :-
    once(( member(Aims, Ways), maplist(meets, Tallies, Aims) )).
choose_each([Card-Times|Places], Deck, Free0, Tallies0, Ways) :-
    (   any_cards_will_do([Card-Times|Places], Free0, Ways)
    ->  true
    ;   can_complete([Card-Times|Places], Free0, Tallies0, Ways)
    ),
    Worth = worth(Card, _, _),
    member(Worth, Deck),
    selectchk(Worth, Free0, Free),
    maplist(add(Worth), Times, Tallies0, Tallies),
    choose_each(Places, Deck, Free, Tallies, Ways).

any_cards_will_do(Places, Free, [Aims]) :-
    forall(member(Aim, Aims), Aim = aim(any, -inf, inf)),
    forall(member(Card-_, Places), var(Card)),
    same_length(Places, Enough),
    prefix(Enough, Free).

add(worth(_, Points, CardSort), Times, tally(Sort0, Sum0), tally(Sort, Sum)) :-
    Sum is Sum0 + Times * Points,
    (   ( Times =:= 0 ; Sort0 == mixed )
    ->  Sort = Sort0
    ;   Sort = CardSort
    ).

meets(tally(Sort, Sum), aim(Wanted, Low, High)) :-
    memberchk(Wanted, [any, Sort]),
    Low =< Sum,
    Sum =< High.


% ---------------------------------------------------------------- What is known already

% Stacks have Places for cards. Their known cards make Tallies, and leave Free.
position(Stacks, Deck, Places, Free, Tallies) :-
    maplist(parts, Stacks, Knowns, Unknowns, _),
    append(Unknowns, All),
    list_to_set(All, Distinct),
    maplist(place(Unknowns), Distinct, Places),
    append(Knowns, Known),
    exclude(is_one_of(Known), Deck, Free),
    maplist(tally(Deck), Knowns, Tallies).

parts(Stack, Known, Unknown, Ends) :-
    (   var(Stack)
    ->  Known = [], Unknown = [any_number(Stack)], Ends = [Stack]
    ;   Stack = [Card|Rest]
    ->  parts(Rest, Known0, Unknown0, Ends),
        (   ground(Card)
        ->  Known = [Card|Known0], Unknown = Unknown0
        ;   Known = Known0, Unknown = [Card|Unknown0]
        )
    ;   Known = [], Unknown = [], Ends = []
    ).

place(Lists, Unknown, Unknown-Times) :-
    maplist(times(Unknown), Lists, Times).

times(Unknown, List, Times) :-
    include(==(Unknown), List, Same),
    length(Same, Times).

is_one_of(Cards, worth(Card, _, _)) :-
    memberchk(Card, Cards).

tally(Deck, Cards, Tally) :-
    foldl(add_known(Deck), Cards, tally(empty, 0), Tally).

add_known(Deck, Card, Tally0, Tally) :-
    Worth = worth(Card, _, _),
    memberchk(Worth, Deck),
    add(Worth, 1, Tally0, Tally).

% The search settles first the cards that say most about a sum: the largest. But if all except
% a few are multiples of some number, those few go ahead, since they fix the sum's remainder.
search_order(Deck, Ordered) :-
    map_list_to_pairs(size, Deck, Pairs),
    sort(1, @>=, Pairs, Sorted),
    (   member(Size1-_, Sorted),
        Size1 > 0,
        member(Size2-_, Sorted),
        Size2 =< Size1,
        Factor is gcd(Size1, Size2),
        partition(is_multiple(Factor), Sorted, Multiples, Few),
        length(Few, Count),
        between(1, 13, Count)
    ->  append(Few, Multiples, Keyed)
    ;   Keyed = Sorted
    ),
    pairs_values(Keyed, Ordered).

size(worth(_, Points, _), Size) :-
    Size is abs(Points).

is_multiple(Factor, Size-_) :-
    Size mod Factor =:= 0.


% ---------------------------------------------------------------- Can the rest be completed?

% Free cards can fill Places in one of Ways.
can_complete(Places, Free, Tallies, Ways) :-
    gaps(Places, Free, AllGaps),
    once(( member(Aims, Ways),
           maplist(keep_admitted(Aims), AllGaps, Gaps),
           retractall(settled(_, _, _)),
           fill(Free, Gaps, Tallies, Aims)
         )),
    % Gaps do not know that card(Rank, hearts) and card(Rank, clubs) must agree on Rank.
    (   shared_variable(Places, Card, Variable)
    ->  setof(Variable, Card^Points^Sort^member(worth(Card, Points, Sort), Free), Values),
        \+ \+ ( member(Variable, Values), can_complete(Places, Free, Tallies, Ways) )
    ;   true
    ).

shared_variable([First-_|Places], Card, Variable) :-
    (   term_variables(First, Variables),
        member(Variable, Variables),
        contains_var(Variable, Places)
    ->  Card = First
    ;   shared_variable(Places, Card, Variable)
    ).

% gap(Count, Times, Fitting) stands for Count places that are alike, or for an `open` end, and
% lists the free cards that fit there.
gaps(Places, Free, Gaps) :-
    map_list_to_pairs(shape, Places, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(gap(Free), Groups, Gaps).

shape(Place, Copy-Constraints) :-
    copy_term(Place, Copy, Constraints),
    numbervars(Copy-Constraints, 0, _).

gap(Free, _-[Unknown-Times|Others], gap(Count, Times, Fitting)) :-
    (   subsumes_term(any_number(_), Unknown)
    ->  Count = open, Fitting = Free
    ;   length([Unknown|Others], Count),
        include(fits(Unknown), Free, Fitting)
    ).

fits(Unknown, worth(Card, _, _)) :-
    \+ Unknown \= Card.

keep_admitted(Aims, gap(Count, Times, All), gap(Count, Times, Fitting)) :-
    foldl(admit, Aims, Times, All, Fitting).

admit(aim(Sort, _, _), Times, All, Fitting) :-
    (   Times > 0,
        memberchk(Sort, [empty, figures])
    ->  include(subsumes_term(worth(_, _, Sort)), All, Fitting)
    ;   Fitting = All
    ).

% Each card in turn goes into a gap, or is left out. Many choices lead to the same state, so the
% outcome for each state is remembered.
fill(Free, Gaps, Tallies, Aims) :-
    (   maplist(meets, Tallies, Aims),
        forall(member(gap(Count, _, _), Gaps), memberchk(Count, [0, open]))
    ->  true
    ;   Free = [Next|_],
        findall(Count-Times, member(gap(Count, Times, _), Gaps), Room),
        State = state(Next, Room, Tallies),
        term_hash(State, Hash),
        (   settled(Hash, State, Outcome)
        ->  true
        ;   ( settle_next(Free, Gaps, Tallies, Aims) -> Outcome = filled ; Outcome = stuck ),
            assertz(settled(Hash, State, Outcome))
        ),
        Outcome == filled
    ).

settle_next([Worth|Free], Gaps0, Tallies0, Aims) :-
    within_reach([Worth|Free], Gaps0, Tallies0, Aims),
    each_can_alone([Worth|Free], Gaps0, Tallies0, Aims),
    (   put(Worth, Gaps0, Gaps1, Times),
        maplist(add(Worth), Times, Tallies0, Tallies)
    ;   Gaps1 = Gaps0, Tallies = Tallies0
    ),
    maplist(pass(Worth), Gaps1, Gaps),
    fill(Free, Gaps, Tallies, Aims).

% Without this, one stack's dead end would be found anew for every way to fill the other.
each_can_alone(Free, Gaps, Tallies, Aims) :-
    (   Tallies = [Tally1, Tally2],
        Aims = [Aim1, Aim2],
        partition(is_for([_, 0]), Gaps, [Gap1|Gaps1], [Gap2|Gaps2]),
        maplist(is_for([0, _]), [Gap2|Gaps2])
    ->  Any = aim(any, -inf, inf),
        fill(Free, [Gap1|Gaps1], [Tally1, tally(empty, 0)], [Aim1, Any]),
        fill(Free, [Gap2|Gaps2], [tally(empty, 0), Tally2], [Any, Aim2])
    ;   true
    ).

is_for(Pattern, gap(_, Times, _)) :-
    \+ Pattern \= Times.

put(Worth, [gap(Count0, Times, Fitting)|Gaps], [gap(Count, Times, Fitting)|Gaps], Times) :-
    Fitting = [Worth|_],
    (   Count0 == open
    ->  Count = open
    ;   succ(Count, Count0)
    ).
put(Worth, [Gap|Gaps0], [Gap|Gaps], Times) :-
    put(Worth, Gaps0, Gaps, Times).

pass(Worth, gap(Count, Times, Fitting0), gap(Count, Times, Fitting)) :-
    (   Fitting0 = [Worth|Rest]
    ->  Fitting = Rest
    ;   Fitting = Fitting0
    ).


% ---------------------------------------------------------------- Bounds

% Each stack can still meet its aim. Gaps compete for the same cards, so they are also checked
% as one, unless a place is repeated and its card would count twice.
within_reach(Free, Gaps, Tallies, Aims) :-
    maplist(reach, Gaps, Reaches),
    foldl(stack_needs(Gaps, Reaches), Tallies, Aims, needs(1, 0, 0), needs(_, Low, High)),
    (   Gaps = [_, _|_],
        forall(member(gap(_, Times, _), Gaps), sum_list(Times, 1))
    ->  maplist(arg(1), Gaps, Counts),
        ( memberchk(open, Counts) -> Count = open ; sum_list(Counts, Count) ),
        reach(gap(Count, _, Free), Reach),
        narrow(Reach, Low, High, _, _)
    ;   true
    ).

% The cards still to come must add from Low to High to the stacks before number Next.
stack_needs(Gaps, Reaches, tally(Sort, Sum), aim(Wanted, AimLow, AimHigh),
            needs(Stack, Low0, High0), needs(Next, Low, High)) :-
    (   memberchk(Wanted, [any, Sort])
    ->  true
    ;   Sort \== mixed,
        once(( member(gap(Count, Times, Fitting), Gaps),
               Count \== 0,
               \+ nth1(Stack, Times, 0),
               memberchk(worth(_, _, Wanted), Fitting)
             ))
    ),
    foldl(add_reach(Stack), Gaps, Reaches, reach(Sum, Sum, 0), Reach),
    narrow(Reach, AimLow, AimHigh, Least, Most),
    Next is Stack + 1,
    Low is Low0 + Least - Sum,
    High is High0 + Most - Sum.

% Whatever fills the gap sums to Least plus a multiple of Step, and to no more than Most.
reach(gap(Count, _, Fitting), reach(Least, Most, Step)) :-
    maplist(points_of, Fitting, Points),
    msort(Points, Rising),
    (   Count == open
    ->  partition(>(0), Points, Negative, Others),
        sum_list(Negative, Least),
        sum_list(Others, Most),
        foldl(common_step(0), Points, 0, Step)
    ;   Count =:= 0
    ->  Least = 0, Most = 0, Step = 0
    ;   Rising = [Lowest|_],
        reverse(Rising, Falling),
        sum_of_first(Count, Rising, Least),
        sum_of_first(Count, Falling, Most),
        foldl(common_step(Lowest), Points, 0, Step)
    ).

points_of(worth(_, Points, _), Points).

sum_of_first(Count, Numbers, Sum) :-
    length(First, Count),
    prefix(First, Numbers),
    sum_list(First, Sum).

common_step(Lowest, Points, Step0, Step) :-
    Step is gcd(Step0, Points - Lowest).

add_reach(Stack, gap(_, AllTimes, _), reach(Least1, Most1, Step1),
          reach(Least0, Most0, Step0), reach(Least, Most, Step)) :-
    nth1(Stack, AllTimes, Times),
    Least is Least0 + Times * Least1,
    Most is Most0 + Times * Most1,
    Step is gcd(Step0, Times * Step1).

% Of the sums within reach, some are from Low to High. The least is First, the greatest Last.
narrow(reach(Least, Most, Step), Low, High, First, Last) :-
    From is max(Least, Low),
    To is min(Most, High),
    First is From + (Least - From) mod max(1, Step),
    Last is To - (To - Least) mod max(1, Step),
    First =< Last.
