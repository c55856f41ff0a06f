% Lists of Key-Value pairs.

%!  pairs_keys_values(?Pairs, ?Keys, ?Values) is nondet.
%
%   Pairs joins Keys and Values, position by position.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%!  pairs_keys(?Pairs, ?Keys) is nondet.
%
%   Keys are the keys of Pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%!  pairs_values(?Pairs, ?Values) is nondet.
%
%   Values are the values of Pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%!  group_pairs_by_key(+Pairs, -Groups) is det.
%
%   Groups has a Key-Values pair for each run of pairs with identical keys.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    group(Pairs, Key, Values, Groups).

group([], _, [], []).
group([Next-Value|Pairs], Key, Values, Groups) :-
    (   Next == Key
    ->  Values = [Value|More], group(Pairs, Key, More, Groups)
    ;   Values = [], Groups = [Next-[Value|More]|Later], group(Pairs, Next, More, Later)
    ).

%!  transpose_pairs(+Pairs, -Transposed) is det.
%
%   Transposed has each Key-Value of Pairs as Value-Key, sorted on the new keys.
transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Swapped, Values, Keys),
    keysort(Swapped, Transposed).

%!  map_list_to_pairs(:KeyOf/2, +Values, -Pairs) is nondet.
%
%   Pairs has Key-Value for each of Values, where `call(KeyOf, Value, Key)`.
map_list_to_pairs(KeyOf, Values, Pairs) :- with_keys(Values, KeyOf, Pairs).

with_keys([], _, []).
with_keys([Value|Values], KeyOf, [Key-Value|Pairs]) :-
    call(KeyOf, Value, Key),
    with_keys(Values, KeyOf, Pairs).
