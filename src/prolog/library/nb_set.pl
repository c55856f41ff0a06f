% Sets that keep their members on backtracking: nb_set(Buckets, Size), with a list in each bucket.

%!  empty_nb_set(?Set) is semidet.
%
%   Set is a set with no members, which add_nb_set/2 changes in place.
empty_nb_set(Set) :- ( var(Set) -> buckets(4, Buckets), Set = nb_set(Buckets, 0) ; size_nb_set(Set, 0) ).

buckets(Count, Buckets) :-
    length(Lists, Count),
    maplist(=([]), Lists),
    Buckets =.. [buckets|Lists].

%!  add_nb_set(+Key, +Set) is det.
%
%   Adds a copy of Key to Set, unless a variant of it is there.
add_nb_set(Key, Set) :- add_nb_set(Key, Set, _).

%!  add_nb_set(+Key, +Set, ?IsNew) is semidet.
%
%   As add_nb_set/2. IsNew is `true` if Key was added, and `false` if it was there.
add_nb_set(Key, Set, IsNew) :-
    Set = nb_set(Buckets, Size),
    bucket(Key, Buckets, Index, Keys),
    (   member(Old, Keys), Old =@= Key
    ->  IsNew = false
    ;   IsNew = true,
        nb_setarg(Index, Buckets, [Key|Keys]),
        Next is Size + 1,
        nb_setarg(2, Set, Next),
        ( functor(Buckets, _, Count), Next > Count -> grow(Set) ; true )
    ).

bucket(Key, Buckets, Index, Keys) :-
    '$variant_hash'(Key, Hash),
    functor(Buckets, _, Count),
    Index is Hash mod Count + 1,
    arg(Index, Buckets, Keys).

grow(Set) :-
    nb_set_to_list(Set, Keys),
    size_nb_set(Set, Size),
    Count is Size * 4 - 1,
    buckets(Count, Buckets),
    maplist(put(Buckets), Keys),
    nb_setarg(1, Set, Buckets).

put(Buckets, Key) :- bucket(Key, Buckets, Index, Keys), setarg(Index, Buckets, [Key|Keys]).

%!  size_nb_set(+Set, -Size) is det.
%
%   Set has Size members.
size_nb_set(nb_set(_, Size), Size).

%!  nb_set_to_list(+Set, -Keys) is det.
%
%   Keys lists the members of Set, in order.
nb_set_to_list(nb_set(Buckets, _), Keys) :- Buckets =.. [_|Lists], append(Lists, All), sort(All, Keys).

%!  gen_nb_set(+Set, -Key) is nondet.
%
%   Key is a member of Set.
gen_nb_set(Set, Key) :- nb_set_to_list(Set, Keys), member(Key, Keys).
