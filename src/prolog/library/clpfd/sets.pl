% Sets of integers as values. A set is `fdset(Domain)`, with Domain in its plainest form.

%!  in_set(?X, +Set) is semidet.
%
%   X is in Set.
X in_set Set :- fdset_to_range(Set, Domain), X in Domain.

%!  fd_set(@X, -Set) is det.
%
%   Set holds the values that X may still take.
fd_set(X, fdset(Domain)) :- '$fd_domain'(X, Domain).

%!  is_fdset(@Term) is semidet.
%
%   Term is a set.
is_fdset(Term) :-
    ground(Term),
    Term = fdset(Domain),
    catch(range_to_fdset(Domain, Term), error(domain_error(_, _), _), fail).

%!  empty_fdset(?Set) is semidet.
%
%   Set is empty.
empty_fdset(fdset(1..0)).

%!  range_to_fdset(+Domain, -Set) is det.
%
%   Set holds the values of Domain, which is written as for `in/2`.
range_to_fdset(Domain, fdset(Normal)) :- '$fd_set'(Domain, false, Normal, _).

%!  fdset_to_range(+Set, -Domain) is det.
%
%   Domain holds the values of Set, written as for `in/2`.
fdset_to_range(Set, Domain) :-
    (   var(Set) -> instantiation_error(Set)
    ;   Set = fdset(Own) -> Domain = Own
    ;   type_error(fdset, Set)
    ).

intervals(Set, Intervals) :- fdset_to_range(Set, Domain), '$fd_set'(Domain, false, _, Intervals).

%!  list_to_fdset(+Integers, -Set) is det.
%
%   Set holds Integers.
list_to_fdset(Integers, Set) :-
    must_be(list(integer), Integers),
    foldl(or, Integers, 1..0, Domain),
    range_to_fdset(Domain, Set).

or(Part, Others, Others \/ Part).

%!  fdset_to_list(+Set, -Integers) is det.
%
%   Integers are those of the finite Set, in ascending order.
fdset_to_list(Set, Integers) :- findall(X, fdset_member(X, Set), Integers).

%!  fdset_member(?X, +Set) is nondet.
%
%   X is an integer in Set, which must be finite if X is unbound.
fdset_member(X, Set) :- X in_set Set, indomain(X).

%!  fdset_parts(?Set, ?Min, ?Max, ?Rest) is semidet.
%
%   The first run of integers in Set is `Min..Max`, and the set Rest holds the others.
fdset_parts(Set, Min, Max, Rest) :-
    (   var(Set) -> fdset_interval(First, Min, Max), fdset_union(First, Rest, Set) ; true ),
    intervals(Set, [Min-Max|_]),
    fdset_subtract(Set, fdset(Min..Max), Rest).

%!  empty_interval(+Min, +Max) is semidet.
%
%   No integer lies in `Min..Max`.
empty_interval(Min, Max) :-
    ( ( Min == sup ; Max == inf ) -> true ; range_to_fdset(Min..Max, Set), empty_fdset(Set) ).

%!  fdset_interval(?Set, ?Min, ?Max) is semidet.
%
%   Set is `Min..Max`, and is not empty.
fdset_interval(Set, Min, Max) :-
    ( var(Set) -> \+ empty_interval(Min, Max), range_to_fdset(Min..Max, Set) ; true ),
    intervals(Set, [Min-Max]).

%!  fdset_singleton(?Set, ?X) is semidet.
%
%   Set holds X alone.
fdset_singleton(Set, X) :- fdset_interval(Set, X, X).

%!  fdset_min(+Set, -Min) is semidet.
%
%   Min is the least of Set, or `inf`.
fdset_min(Set, Min) :- intervals(Set, [Min-_|_]).

%!  fdset_max(+Set, -Max) is semidet.
%
%   Max is the greatest of Set, or `sup`.
fdset_max(Set, Max) :- intervals(Set, Intervals), last(Intervals, _-Max).

%!  fdset_size(+Set, -Size) is det.
%
%   Size is the number of integers in Set, or `sup`.
fdset_size(Set, Size) :- ( X in_set Set -> fd_size(X, Size) ; Size = 0 ).

%!  fdset_complement(+Set, -Others) is det.
%
%   Others holds the integers that are not in Set.
fdset_complement(Set, fdset(Others)) :-
    fdset_to_range(Set, Domain),
    '$fd_set'(Domain, true, Others, _).

%!  fdset_union(+Sets, -Union) is det.
%
%   Union holds the integers that are in any of Sets.
fdset_union(Sets, Union) :-
    must_be(list, Sets),
    maplist(fdset_to_range, Sets, Domains),
    foldl(or, Domains, 1..0, Domain),
    range_to_fdset(Domain, Union).

%!  fdset_union(+A, +B, -Union) is det.
%
%   Union holds the integers that are in A or in B.
fdset_union(A, B, Union) :- fdset_union([A, B], Union).

%!  fdset_subtract(+A, +B, -Rest) is det.
%
%   Rest holds the integers that are in A and not in B.
fdset_subtract(A, B, Rest) :-
    fdset_complement(A, Outside),
    fdset_union(Outside, B, Excluded),
    fdset_complement(Excluded, Rest).

%!  fdset_intersection(+A, +B, -Common) is det.
%
%   Common holds the integers that are in both A and B.
fdset_intersection(A, B, Common) :- fdset_complement(B, Outside), fdset_subtract(A, Outside, Common).

%!  fdset_add_element(+Set, +X, -Larger) is det.
%
%   Larger is Set with the integer X.
fdset_add_element(Set, X, Larger) :- list_to_fdset([X], One), fdset_union(Set, One, Larger).

%!  fdset_del_element(+Set, +X, -Smaller) is det.
%
%   Smaller is Set without the integer X.
fdset_del_element(Set, X, Smaller) :- list_to_fdset([X], One), fdset_subtract(Set, One, Smaller).

%!  fdset_disjoint(+A, +B) is semidet.
%
%   No integer is in both A and B.
fdset_disjoint(A, B) :- fdset_intersection(A, B, Common), empty_fdset(Common).

%!  fdset_intersect(+A, +B) is semidet.
%
%   Some integer is in both A and B.
fdset_intersect(A, B) :- \+ fdset_disjoint(A, B).

%!  fdset_subset(+A, +B) is semidet.
%
%   Every integer of A is in B.
fdset_subset(A, B) :- fdset_subtract(A, B, Rest), empty_fdset(Rest).

%!  fdset_eq(+A, +B) is semidet.
%
%   A and B hold the same integers.
fdset_eq(A, B) :- intervals(A, Intervals), intervals(B, Intervals).
