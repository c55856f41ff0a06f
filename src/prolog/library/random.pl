% Random choices. All come from the one generator that set_random/1 and `--seed` set.

%!  random(-Float) is det.
%
%   Float is a random number between 0.0 and 1.0.
random(Float) :- Float is random_float.

%!  random(+Low, +High, -Number) is det.
%
%   Number is at least Low and less than High. It is an integer if both of those are.
random(Low, High, Number) :-
    (   integer(Low), integer(High)
    ->  Size is High - Low,
        ( Size >= 1 -> Number is Low + random(Size) ; domain_error(not_less_than_one, Size) )
    ;   must_be(number, Low),
        must_be(number, High),
        Number is Low + (High - Low) * random_float
    ).

%!  random_between(+Low, +High, -Integer) is semidet.
%
%   Integer is a random integer from Low to High, both included.
random_between(Low, High, Integer) :-
    '$must_be_integer'(Low),
    '$must_be_integer'(High),
    Low =< High,
    Integer is Low + random(High - Low + 1).

%!  random_member(-Element, +List) is semidet.
%
%   Element is chosen at random from List.
random_member(Element, List) :- random_index(List, Index), nth0(Index, List, Element).

%!  random_select(?Element, ?List, ?Rest) is semidet.
%
%   Takes a random Element out of List, or puts Element into Rest at a random place.
random_select(Element, List, Rest) :-
    ( \+ is_list(List), is_list(Rest) -> Whole = [Element|Rest] ; Whole = List ),
    random_index(Whole, Index),
    nth0(Index, List, Element, Rest).

random_index(List, Index) :-
    '$must_be_list'(List),
    length(List, Length),
    Length > 0,
    Index is random(Length).

%!  random_permutation(?List, ?Shuffled) is det.
%
%   Shuffled has the elements of List in a random order.
random_permutation(List, Shuffled) :-
    (   \+ is_list(List), is_list(Shuffled)
    ->  '$shuffle'(Shuffled, List)
    ;   '$shuffle'(List, Shuffled)
    ).

%!  random_perm2(?A, ?B, ?X, ?Y) is semidet.
%
%   X and Y are A and B, in either order.
random_perm2(A, B, X, Y) :- ( maybe -> A-B = X-Y ; A-B = Y-X ).

%!  random_subseq(+List, -Chosen, -Rest) is det.
%
%   Each element of List goes to Chosen or to Rest, with an even chance.
random_subseq(List, Chosen, Rest) :-
    '$must_be_list'(List),
    partition(by_chance(0.5), List, Chosen, Rest).

%!  random_numlist(+Chance, +Low, +High, -Integers) is det.
%
%   Integers has each integer from Low to High with this Chance.
random_numlist(Chance, Low, High, Integers) :-
    findall(Integer, ( between(Low, High, Integer), maybe(Chance) ), Integers).

by_chance(Chance, _) :- maybe(Chance).

%!  randset(+Count, +Max, -Set) is semidet.
%
%   Set has Count different integers from 1 to Max, in ascending order.
randset(Count, Max, Set) :-
    must_be(nonneg, Count),
    '$must_be_integer'(Max),
    Count =< Max,
    length(Slots, Count),
    empty_assoc(None),
    First is Max - Count + 1,
    foldl(draw, Slots, First-None, _-Drawn),
    assoc_to_keys(Drawn, Set).

% Floyd's sampling takes one draw for each integer chosen, however large Max is.
draw(_, Top-Before, Next-After) :-
    Drawn is 1 + random(Top),
    ( get_assoc(Drawn, Before, _) -> New = Top ; New = Drawn ),
    put_assoc(New, Before, true, After),
    Next is Top + 1.

%!  randseq(+Count, +Max, -List) is semidet.
%
%   List has Count different integers from 1 to Max, in a random order.
randseq(Count, Max, List) :- randset(Count, Max, Set), '$shuffle'(Set, List).

%!  maybe is semidet.
%
%   Succeeds half of the time.
maybe :- random(2) =:= 0.

%!  maybe(+Chance) is semidet.
%
%   Succeeds with a Chance from 0.0 to 1.0.
maybe(Chance) :- must_be(between(0.0, 1.0), Chance), random_float < Chance.

%!  maybe(+Times, +OutOf) is semidet.
%
%   Succeeds so many Times in OutOf, on average.
maybe(Times, OutOf) :-
    must_be(nonneg, Times),
    must_be(nonneg, OutOf),
    ( Times =< OutOf -> random(OutOf) < Times ; domain_error(not_less_than_zero, OutOf-Times) ).

%!  getrand(-State) is det.
%
%   State lets setrand/1 repeat the random choices from here on.
getrand(State) :- Seed is random(1 << 59), set_random(seed(Seed)), State = Seed.

%!  setrand(+State) is det.
%
%   Goes back to a State that getrand/1 gave.
setrand(State) :- set_random(seed(State)).
