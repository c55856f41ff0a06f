% Lists.
%
% Where a worker takes a list's head and tail as two arguments, it is looking one element
% ahead, so that the last solution leaves no choice point.

%!  member(?Element, ?List) is nondet.
%
%   Element is in List.
member(Element, [Head|Tail]) :- member(Tail, Element, Head).

member(_, Element, Element).
member([Head|Tail], Element, _) :- member(Tail, Element, Head).

%!  append(?Front, ?Back, ?Whole) is nondet.
%
%   Whole is Front followed by Back.
append([], Back, Back).
append([Head|Front], Back, [Head|Whole]) :- append(Front, Back, Whole).

%!  append(+Lists, ?Whole) is nondet.
%
%   Whole is the lists in Lists, one after another.
append(Lists, Whole) :- '$must_be_list'(Lists), join(Lists, Whole).

join([], []).
join([List|Lists], Whole) :- append(List, Rest, Whole), join(Lists, Rest).

%!  prefix(?Front, ?Whole) is nondet.
%
%   Whole starts with Front.
prefix(Front, Whole) :- append(Front, _, Whole).

%!  select(?Element, ?List, ?Rest) is nondet.
%
%   Rest is List without one occurrence of Element.
select(Element, [Head|Tail], Rest) :- pick(Tail, Head, Element, Rest).

pick(Tail, Element, Element, Tail).
pick([Next|Tail], Head, Element, [Head|Rest]) :- pick(Tail, Next, Element, Rest).

%!  selectchk(?Element, ?List, ?Rest) is semidet.
%
%   Rest is List without the first element that unifies with Element.
selectchk(Element, List, Rest) :- select(Element, List, Remaining), !, Rest = Remaining.

%!  select(?Old, ?OldList, ?New, ?NewList) is nondet.
%
%   NewList is OldList with one Old replaced by New.
select(Old, [Old|Tail], New, [New|Tail]).
select(Old, [Head|Olds], New, [Head|News]) :- select(Old, Olds, New, News).

%!  selectchk(?Old, ?OldList, ?New, ?NewList) is semidet.
%
%   The first solution of select/4.
selectchk(Old, OldList, New, NewList) :- select(Old, OldList, New, NewList), !.

%!  delete(+List, @Unwanted, -Rest) is det.
%
%   Rest is List without any element that could unify with Unwanted.
delete([], _, []).
delete([Head|Tail], Unwanted, Rest) :-
    ( Head \= Unwanted -> Rest = [Head|More] ; Rest = More ),
    delete(Tail, Unwanted, More).

%!  nextto(?Left, ?Right, ?List) is nondet.
%
%   Right comes straight after Left in List.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Tail]) :- nextto(Left, Right, Tail).

%!  nth0(?Index, ?List, ?Element) is nondet.
%
%   Element is at Index in List, counted from 0.
nth0(Index, List, Element) :-
    (   var(Index)
    ->  List = [Head|Tail], positions(Tail, Head, Element, 0, Index)
    ;   '$nth'(0, Index, List, Element)
    ).

%!  nth1(?Index, ?List, ?Element) is nondet.
%
%   Element is at Index in List, counted from 1.
nth1(Index, List, Element) :-
    (   var(Index)
    ->  List = [Head|Tail], positions(Tail, Head, Element, 1, Index)
    ;   '$nth'(1, Index, List, Element)
    ).

positions(_, Element, Element, Index, Index).
positions([Head|Tail], _, Element, Here, Index) :-
    Next is Here + 1,
    positions(Tail, Head, Element, Next, Index).

%!  nth0(?Index, ?List, ?Element, ?Rest) is nondet.
%
%   Element is at Index in List, counted from 0, and Rest holds the other elements.
nth0(Index, List, Element, Rest) :-
    (   var(Index) -> take_any(List, Element, Rest, 0, Index)
    ;   integer(Index), Index >= 0 -> take_at(Index, List, Element, Rest)
    ;   must_be(nonneg, Index)
    ).

%!  nth1(?Index, ?List, ?Element, ?Rest) is nondet.
%
%   Element is at Index in List, counted from 1, and Rest holds the other elements.
nth1(Index, List, Element, Rest) :-
    (   var(Index) -> take_any(List, Element, Rest, 1, Index)
    ;   integer(Index), Index >= 1 -> Skip is Index - 1, take_at(Skip, List, Element, Rest)
    ;   must_be(positive_integer, Index)
    ).

take_any([Element|Rest], Element, Rest, Index, Index).
take_any([Head|Tail], Element, [Head|Rest], Here, Index) :-
    Next is Here + 1,
    take_any(Tail, Element, Rest, Next, Index).

take_at(Skip, [Head|Tail], Element, Rest) :-
    (   Skip =:= 0
    ->  Element = Head, Rest = Tail
    ;   Rest = [Head|More], Fewer is Skip - 1, take_at(Fewer, Tail, Element, More)
    ).

%!  last(?List, ?Last) is nondet.
%
%   Last is the last element of List.
last([Head|Tail], Last) :- last(Tail, Head, Last).

last([], Last, Last).
last([Head|Tail], _, Last) :- last(Tail, Head, Last).

%!  proper_length(@List, -Length) is semidet.
%
%   List is a complete list of Length elements.
proper_length(List, Length) :- is_list(List), length(List, Count), Length = Count.

%!  same_length(?One, ?Other) is nondet.
%
%   The two lists have as many elements as each other.
same_length([], []).
same_length([_|One], [_|Other]) :- same_length(One, Other).

%!  reverse(?List, ?Reversed) is nondet.
%
%   Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    ( is_list(List) -> true ; same_length(List, Reversed) ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([Head|Tail], Seen, Reversed) :- reverse_onto(Tail, [Head|Seen], Reversed).

%!  permutation(?List, ?Permuted) is nondet.
%
%   Permuted has the elements of List in some order.
permutation(List, Permuted) :-
    '$must_be_partial_list'(List),
    '$must_be_partial_list'(Permuted),
    same_length(List, Permuted),
    permute(List, Permuted).

permute([], []).
permute([Head|Tail], [First|Others]) :- pick(Tail, Head, First, Rest), permute(Rest, Others).

%!  flatten(+Nested, -Flat) is det.
%
%   Flat holds, in order, whatever is not a list in the nested lists of Nested.
flatten(Nested, Flat) :- leaves(Nested, Leaves, []), Flat = Leaves.

leaves(Term, Leaves, More) :-
    (   var(Term) -> Leaves = [Term|More]
    ;   Term == [] -> Leaves = More
    ;   compound(Term), Term = [Head|Tail] -> leaves(Head, Leaves, Rest), leaves(Tail, Rest, More)
    ;   Leaves = [Term|More]
    ).

%!  clumped(+Items, -Counts) is det.
%
%   Counts has an Item-Count pair for each run of identical items.
clumped([], []).
clumped([Item|Items], Counts) :- clump(Items, Item, 1, Counts).

clump([], Item, Count, [Item-Count]).
clump([Next|Items], Item, Count, Counts) :-
    (   Next == Item
    ->  More is Count + 1, clump(Items, Item, More, Counts)
    ;   Counts = [Item-Count|Rest], clump(Items, Next, 1, Rest)
    ).

%!  sum_list(+Numbers, -Sum) is det.
%
%   Sum is the total of Numbers.
sum_list(Numbers, Sum) :-
    ( is_list(Numbers) -> add_up(Numbers, 0, Sum) ; no_rule(sum_list(Numbers, 0, Sum)) ).

add_up([], Sum, Sum).
add_up([Number|Numbers], SoFar, Sum) :- Next is SoFar + Number, add_up(Numbers, Next, Sum).

%!  sumlist(+Numbers, -Sum) is det.
%
%   The old name of sum_list/2.
sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).

%!  max_list(+Numbers, -Max) is semidet.
%
%   Max is the largest of Numbers.
max_list(Numbers, Max) :-
    ( is_list(Numbers) -> true ; no_rule(max_list(Numbers, Max)) ),
    Numbers = [First|Rest],
    largest(Rest, First, Max).

largest([], Max, Max).
largest([Number|Numbers], SoFar, Max) :- Next is max(SoFar, Number), largest(Numbers, Next, Max).

%!  min_list(+Numbers, -Min) is semidet.
%
%   Min is the smallest of Numbers.
min_list(Numbers, Min) :-
    ( is_list(Numbers) -> true ; no_rule(min_list(Numbers, Min)) ),
    Numbers = [First|Rest],
    smallest(Rest, First, Min).

smallest([], Min, Min).
smallest([Number|Numbers], SoFar, Min) :- Next is min(SoFar, Number), smallest(Numbers, Next, Min).

%!  max_member(-Max, +List) is semidet.
%
%   Max is the element of List that comes last in the standard order of terms.
max_member(Max, List) :-
    ( is_list(List) -> max_member(@=<, Max, List) ; no_rule(max_member(Max, List)) ).

%!  min_member(-Min, +List) is semidet.
%
%   Min is the element of List that comes first in the standard order of terms.
min_member(Min, List) :-
    ( is_list(List) -> min_member(@=<, Min, List) ; no_rule(min_member(Min, List)) ).

%!  max_member(:AtMost/2, -Max, +List) is semidet.
%
%   Max is the largest element of List, by an ordering such as `=<`.
max_member(AtMost, Max, [First|Rest]) :- foldl(keep_larger(AtMost), Rest, First, Max).

keep_larger(AtMost, New, Old, Kept) :- ( call(AtMost, New, Old) -> Kept = Old ; Kept = New ).

%!  min_member(:AtMost/2, -Min, +List) is semidet.
%
%   Min is the smallest element of List, by an ordering such as `=<`.
min_member(AtMost, Min, [First|Rest]) :- foldl(keep_smaller(AtMost), Rest, First, Min).

keep_smaller(AtMost, New, Old, Kept) :- ( call(AtMost, Old, New) -> Kept = Old ; Kept = New ).

%!  is_set(@List) is semidet.
%
%   List is a list with no two identical elements.
is_set(List) :- is_list(List), sort(List, Distinct), same_length(List, Distinct).

%!  list_to_set(+List, -Set) is det.
%
%   Set is List with only the first of any identical elements.
list_to_set(List, Set) :-
    '$must_be_list'(List),
    numbered(List, 0, Numbered),
    sort(2, @<, Numbered, Firsts),
    keysort(Firsts, InOrder),
    pairs_values(InOrder, Set).

numbered([], _, []).
numbered([Head|Tail], Here, [Here-Head|Pairs]) :- Next is Here + 1, numbered(Tail, Next, Pairs).

%!  intersection(+List, +Other, -Common) is det.
%
%   Common has the elements of List that unify with an element of Other.
intersection(List, Other, Common) :-
    ( is_list(List) -> shared(List, Other, Common) ; no_rule(intersection(List, Other, Common)) ).

shared([], _, []).
shared([Head|Tail], Other, Common) :-
    ( memberchk(Head, Other) -> Common = [Head|More] ; Common = More ),
    shared(Tail, Other, More).

%!  union(+List, +Other, -Union) is det.
%
%   Union has the elements of List that are not in Other, and then all of Other.
union(List, Other, Union) :-
    ( is_list(List) -> unshared(List, Other, Union, Other) ; no_rule(union(List, Other, Union)) ).

%!  subtract(+List, +Other, -Rest) is det.
%
%   Rest has the elements of List that unify with no element of Other.
subtract(List, Other, Rest) :-
    ( is_list(List) -> unshared(List, Other, Rest, []) ; no_rule(subtract(List, Other, Rest)) ).

unshared([], _, End, End).
unshared([Head|Tail], Other, Rest, End) :-
    ( memberchk(Head, Other) -> Rest = More ; Rest = [Head|More] ),
    unshared(Tail, Other, More, End).

%!  subset(+Some, +All) is semidet.
%
%   Each element of Some unifies with an element of All.
subset(Some, All) :- ( is_list(Some) -> all_in(Some, All) ; no_rule(subset(Some, All)) ).

all_in([], _).
all_in([Head|Tail], All) :- memberchk(Head, All), all_in(Tail, All).

% SWI-Prolog's error for these predicates, when the first list is not a complete list.
no_rule(Goal) :- existence_error(matching_rule, lists:Goal).

%!  transpose(+Rows, -Columns) is semidet.
%
%   Columns are those of the matrix whose Rows, all of one length, are given.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  maplist(same_length(First), Rows), foldl(take_column, First, Columns, Rows, _)
    ;   Columns = []
    ).

take_column(_, Column, Rows, Rests) :- maplist(first_and_rest, Rows, Column, Rests).

first_and_rest([First|Rest], First, Rest).
