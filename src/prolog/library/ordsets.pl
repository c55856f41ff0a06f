% Ordered sets: lists in the standard order of terms, without duplicates.
% The merges that these are built from are in Rust.

%!  is_ordset(@Term) is semidet.
%
%   Term is an ordered set.
is_ordset(Term) :- is_list(Term), sort(Term, Sorted), Sorted == Term.

%!  list_to_ord_set(+List, -Set) is det.
%
%   Set is the ordered set of the elements of List.
list_to_ord_set(List, Set) :- sort(List, Set).

%!  ord_empty(?Set) is semidet.
%
%   Set is the empty set.
ord_empty([]).

%!  ord_seteq(+Set, +Other) is semidet.
%
%   The two sets have the same elements.
ord_seteq(Set, Other) :- Set == Other.

%!  ord_add_element(+Set, +Element, -Larger) is det.
%
%   Larger is Set with Element.
ord_add_element(Set, Element, Larger) :- ord_union(Set, [Element], Larger).

%!  ord_del_element(+Set, +Element, -Smaller) is det.
%
%   Smaller is Set without Element.
ord_del_element(Set, Element, Smaller) :- ord_subtract(Set, [Element], Smaller).

%!  ord_selectchk(+Element, ?Set, ?Rest) is semidet.
%
%   Element is in Set, and Rest holds the other elements.
ord_selectchk(Element, Set, Rest) :-
    (   is_list(Set)
    ->  ord_memberchk(Element, Set), ord_del_element(Set, Element, Rest)
    ;   \+ ord_memberchk(Element, Rest), ord_add_element(Rest, Element, Set)
    ).

%!  ord_subset(+Some, +All) is semidet.
%
%   Every element of Some is in All.
ord_subset(Some, All) :- ord_subtract(Some, All, []).

%!  ord_disjoint(+Set, +Other) is semidet.
%
%   The two sets have no element in common.
ord_disjoint(Set, Other) :- ord_intersection(Set, Other, []).

%!  ord_intersect(+Set, +Other) is semidet.
%
%   The two sets have an element in common.
ord_intersect(Set, Other) :- ord_intersection(Set, Other, [_|_]).

%!  ord_intersect(+Set, +Other, -Common) is det.
%
%   The old name of ord_intersection/3.
ord_intersect(Set, Other, Common) :- ord_intersection(Set, Other, Common).

%!  ord_intersection(+Sets, -Common) is semidet.
%
%   Common has the elements that are in every one of Sets.
ord_intersection(Sets, Common) :-
    '$must_be_list'(Sets),
    Sets = [First|Others],
    foldl(ord_intersection, Others, First, Common).

%!  ord_intersection(+Set, +Other, -Common, -OnlyOther) is det.
%
%   Common has the elements of Other that are in Set, and OnlyOther the rest of them.
ord_intersection(Set, Other, Common, OnlyOther) :-
    ord_intersection(Set, Other, Common),
    ord_subtract(Other, Set, OnlyOther).

%!  ord_union(+Sets, -Union) is det.
%
%   Union has the elements of all of Sets.
ord_union(Sets, Union) :- append(Sets, All), !, sort(All, Union).

%!  ord_union(+Set, +Other, -Union, -New) is det.
%
%   As ord_union/3, and New has the elements that only Other brought.
ord_union(Set, Other, Union, New) :- ord_union(Set, Other, Union), ord_subtract(Other, Set, New).

%!  merge_set(+Set, +Other, -Union) is det.
%
%   The old name of ord_union/3.
merge_set(Set, Other, Union) :- ord_union(Set, Other, Union).

%!  merge(+Sorted, +Other, -Merged) is det.
%
%   Merged has all the elements of two sorted lists, in order, with their duplicates.
merge(Sorted, Other, Merged) :- '$must_be_list'(Sorted), append(Sorted, Other, All), msort(All, Merged).
