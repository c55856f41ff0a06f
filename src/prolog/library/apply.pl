% Calling a goal on the elements of lists. Each worker takes a list first, for indexing.

%!  maplist(:Goal/1, ?As) is nondet.
%
%   Goal holds for each element of As.
maplist(Goal, As) :- map(As, Goal).

%!  maplist(:Goal/2, ?As, ?Bs) is nondet.
%
%   Goal holds for the elements at each position of two lists.
maplist(Goal, As, Bs) :- map(As, Bs, Goal).

%!  maplist(:Goal/3, ?As, ?Bs, ?Cs) is nondet.
%
%   As maplist/3, for three lists.
maplist(Goal, As, Bs, Cs) :- map(As, Bs, Cs, Goal).

%!  maplist(:Goal/4, ?As, ?Bs, ?Cs, ?Ds) is nondet.
%
%   As maplist/3, for four lists.
maplist(Goal, As, Bs, Cs, Ds) :- map(As, Bs, Cs, Ds, Goal).

%!  maplist(:Goal/5, ?As, ?Bs, ?Cs, ?Ds, ?Es) is nondet.
%
%   As maplist/3, for five lists.
maplist(Goal, As, Bs, Cs, Ds, Es) :- map(As, Bs, Cs, Ds, Es, Goal).

%!  maplist(:Goal/6, ?As, ?Bs, ?Cs, ?Ds, ?Es, ?Fs) is nondet.
%
%   As maplist/3, for six lists.
maplist(Goal, As, Bs, Cs, Ds, Es, Fs) :- map(As, Bs, Cs, Ds, Es, Fs, Goal).

map([], _).
map([A|As], Goal) :- call(Goal, A), map(As, Goal).

map([], [], _).
map([A|As], [B|Bs], Goal) :- call(Goal, A, B), map(As, Bs, Goal).

map([], [], [], _).
map([A|As], [B|Bs], [C|Cs], Goal) :- call(Goal, A, B, C), map(As, Bs, Cs, Goal).

map([], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :- call(Goal, A, B, C, D), map(As, Bs, Cs, Ds, Goal).

map([], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E),
    map(As, Bs, Cs, Ds, Es, Goal).

map([], [], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], Goal) :-
    call(Goal, A, B, C, D, E, F),
    map(As, Bs, Cs, Ds, Es, Fs, Goal).

%!  foldl(:Goal/3, ?As, +Start, -End) is nondet.
%
%   Carries a value from Start to End, by `call(Goal, A, Before, After)` for each element.
foldl(Goal, As, Start, End) :- fold(As, Goal, Start, End).

%!  foldl(:Goal/4, ?As, ?Bs, +Start, -End) is nondet.
%
%   As foldl/4, for two lists.
foldl(Goal, As, Bs, Start, End) :- fold(As, Bs, Goal, Start, End).

%!  foldl(:Goal/5, ?As, ?Bs, ?Cs, +Start, -End) is nondet.
%
%   As foldl/4, for three lists.
foldl(Goal, As, Bs, Cs, Start, End) :- fold(As, Bs, Cs, Goal, Start, End).

%!  foldl(:Goal/6, ?As, ?Bs, ?Cs, ?Ds, +Start, -End) is nondet.
%
%   As foldl/4, for four lists.
foldl(Goal, As, Bs, Cs, Ds, Start, End) :- fold(As, Bs, Cs, Ds, Goal, Start, End).

fold([], _, End, End).
fold([A|As], Goal, Old, End) :- call(Goal, A, Old, New), fold(As, Goal, New, End).

fold([], [], _, End, End).
fold([A|As], [B|Bs], Goal, Old, End) :- call(Goal, A, B, Old, New), fold(As, Bs, Goal, New, End).

fold([], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], Goal, Old, End) :-
    call(Goal, A, B, C, Old, New),
    fold(As, Bs, Cs, Goal, New, End).

fold([], [], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Old, End) :-
    call(Goal, A, B, C, D, Old, New),
    fold(As, Bs, Cs, Ds, Goal, New, End).

%!  scanl(:Goal/3, ?As, +Start, -Values) is nondet.
%
%   As foldl/4, and Values lists Start and every value after it.
scanl(Goal, As, Start, [Start|Values]) :- fold(As, Values, scan(Goal), Start, _).

%!  scanl(:Goal/4, ?As, ?Bs, +Start, -Values) is nondet.
%
%   As scanl/4, for two lists.
scanl(Goal, As, Bs, Start, [Start|Values]) :- fold(As, Bs, Values, scan(Goal), Start, _).

%!  scanl(:Goal/5, ?As, ?Bs, ?Cs, +Start, -Values) is nondet.
%
%   As scanl/4, for three lists.
scanl(Goal, As, Bs, Cs, Start, [Start|Values]) :- fold(As, Bs, Cs, Values, scan(Goal), Start, _).

%!  scanl(:Goal/6, ?As, ?Bs, ?Cs, ?Ds, +Start, -Values) is nondet.
%
%   As scanl/4, for four lists.
scanl(Goal, As, Bs, Cs, Ds, Start, [Start|Values]) :- scan_four(As, Bs, Cs, Ds, Values, Goal, Start).

scan(Goal, A, New, Old, New) :- call(Goal, A, Old, New).
scan(Goal, A, B, New, Old, New) :- call(Goal, A, B, Old, New).
scan(Goal, A, B, C, New, Old, New) :- call(Goal, A, B, C, Old, New).

scan_four([], [], [], [], [], _, _).
scan_four([A|As], [B|Bs], [C|Cs], [D|Ds], [New|Values], Goal, Old) :-
    call(Goal, A, B, C, D, Old, New),
    scan_four(As, Bs, Cs, Ds, Values, Goal, New).

%!  include(:Test/1, +List, -Included) is det.
%
%   Included has the elements of List that pass Test.
include(Test, List, Included) :- split(List, Test, Included, _).

%!  exclude(:Test/1, +List, -Excluded) is det.
%
%   Excluded has the elements of List that fail Test.
exclude(Test, List, Excluded) :- split(List, Test, _, Excluded).

%!  partition(:Test/1, +List, -Included, -Excluded) is det.
%
%   Included has the elements of List that pass Test, and Excluded the others.
partition(Test, List, Included, Excluded) :- split(List, Test, Included, Excluded).

split([], _, [], []).
split([Head|Tail], Test, Included, Excluded) :-
    (   call(Test, Head)
    ->  Included = [Head|More], split(Tail, Test, More, Excluded)
    ;   Excluded = [Head|More], split(Tail, Test, Included, More)
    ).

%!  partition(:Compare/2, +List, -Less, -Equal, -Greater) is nondet.
%
%   Divides List by whether `call(Compare, Element, Order)` gives `<`, `=` or `>`.
partition(Compare, List, Less, Equal, Greater) :- split(List, Compare, Less, Equal, Greater).

split([], _, [], [], []).
split([Head|Tail], Compare, Less, Equal, Greater) :-
    call(Compare, Head, Order),
    (   Order == (<) -> Less = [Head|More], split(Tail, Compare, More, Equal, Greater)
    ;   Order == (=) -> Equal = [Head|More], split(Tail, Compare, Less, More, Greater)
    ;   Order == (>) -> Greater = [Head|More], split(Tail, Compare, Less, Equal, More)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%!  convlist(:Goal/2, +List, -Results) is det.
%
%   As maplist/3, leaving out the elements for which Goal fails.
convlist(Goal, List, Results) :- convert(List, Goal, Results).

convert([], _, []).
convert([Head|Tail], Goal, Results) :-
    ( call(Goal, Head, Result) -> Results = [Result|More] ; Results = More ),
    convert(Tail, Goal, More).

%!  checklist(:Goal/1, ?List) is nondet.
%
%   The old name of maplist/2.
checklist(Goal, List) :- map(List, Goal).

%!  sublist(:Test/1, +List, -Included) is det.
%
%   The old name of include/3.
sublist(Test, List, Included) :- split(List, Test, Included, _).

%!  predsort(:Compare/3, +List, -Sorted) is nondet.
%
%   Sorts by `call(Compare, Order, A, B)`. Of two elements that compare `=`, the second is dropped.
predsort(Compare, List, Sorted) :-
    '$must_be_list'(List),
    length(List, Length),
    ( Length =:= 0 -> Result = [] ; sort_front(Length, List, _, Compare, Result) ),
    Sorted = Result.

% Sorts the first Count elements of List, which leaves Rest.
sort_front(Count, List, Rest, Compare, Sorted) :-
    (   Count =:= 1
    ->  List = [Only|Rest], Sorted = [Only]
    ;   Count =:= 2
    ->  List = [A, B|Rest], call(Compare, Order, A, B), ordered_pair(Order, A, B, Sorted)
    ;   Half is Count // 2,
        Others is Count - Half,
        sort_front(Half, List, Middle, Compare, [A|As]),
        sort_front(Others, Middle, Rest, Compare, Bs),
        merge_right(Bs, A, As, Compare, Sorted)
    ).

ordered_pair(<, A, B, [A, B]).
ordered_pair(=, A, _, [A]).
ordered_pair(>, A, B, [B, A]).

% As in SWI-Prolog, a merge takes only the first answer of each comparison.
merge_right([], A, As, _, [A|As]).
merge_right([B|Bs], A, As, Compare, Merged) :-
    call(Compare, Order, A, B),
    !,
    merge_by(Order, A, As, B, Bs, Compare, Merged).

merge_left([], B, Bs, _, [B|Bs]).
merge_left([A|As], B, Bs, Compare, Merged) :-
    call(Compare, Order, A, B),
    !,
    merge_by(Order, A, As, B, Bs, Compare, Merged).

merge_by(>, A, As, B, Bs, Compare, [B|Merged]) :- merge_right(Bs, A, As, Compare, Merged).
merge_by(=, A, As, _, Bs, Compare, Merged) :- merge_right(Bs, A, As, Compare, Merged).
merge_by(<, A, As, B, Bs, Compare, [A|Merged]) :- merge_left(As, B, Bs, Compare, Merged).
