% Association lists, as AVL trees: `t`, or `t(Key, Value, Balance, Left, Right)`.
% Balance is `<` if Left is the deeper side, `>` if Right is, and `-` if neither.

%!  empty_assoc(?Assoc) is semidet.
%
%   Assoc has no keys.
empty_assoc(t).

%!  is_assoc(@Term) is semidet.
%
%   Term is a balanced tree with its keys in order.
is_assoc(Term) :- acyclic_term(Term), depth(Term, _), assoc_to_keys(Term, Keys), is_ordset(Keys).

depth(Tree, Depth) :-
    nonvar(Tree),
    (   Tree == t
    ->  Depth = 0
    ;   Tree = t(_, _, Balance, Left, Right),
        depth(Left, LeftDepth),
        depth(Right, RightDepth),
        balance(LeftDepth, RightDepth, Expected, Depth),
        Balance == Expected
    ).

balance(Left, Right, Balance, Depth) :-
    (   Left =:= Right -> Balance = (-)
    ;   Left =:= Right + 1 -> Balance = (<)
    ;   Right =:= Left + 1, Balance = (>)
    ),
    Depth is max(Left, Right) + 1.

%!  list_to_assoc(+Pairs, -Assoc) is det.
%
%   Assoc holds the Key-Value pairs, whose keys must all differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    ( from_ordered(Sorted, Tree) -> Assoc = Tree ; domain_error(unique_key_pairs, Pairs) ).

%!  ord_list_to_assoc(+Pairs, -Assoc) is det.
%
%   As list_to_assoc/2, for pairs that are already in order.
ord_list_to_assoc(Pairs, Assoc) :-
    '$must_be_list'(Pairs),
    ( from_ordered(Pairs, Tree) -> Assoc = Tree ; domain_error(key_ordered_pairs, Pairs) ).

from_ordered(Pairs, Tree) :-
    pairs_keys(Pairs, Keys),
    is_ordset(Keys),
    length(Pairs, Count),
    build(Count, Pairs, [], Tree, _).

build(Count, Pairs, Rest, Tree, Depth) :-
    (   Count =:= 0
    ->  Rest = Pairs, Tree = t, Depth = 0
    ;   Before is Count // 2,
        After is Count - Before - 1,
        build(Before, Pairs, [Key-Value|Later], Left, LeftDepth),
        build(After, Later, Rest, Right, RightDepth),
        balance(LeftDepth, RightDepth, Balance, Depth),
        Tree = t(Key, Value, Balance, Left, Right)
    ).

%!  assoc_to_list(+Assoc, -Pairs) is det.
%
%   Pairs lists the Key-Value pairs of Assoc, in the order of the keys.
assoc_to_list(Assoc, Pairs) :- must_be_tree(Assoc), pairs(Assoc, Pairs, []).

pairs(t, Rest, Rest).
pairs(t(Key, Value, _, Left, Right), Pairs, Rest) :-
    pairs(Left, Pairs, [Key-Value|Later]),
    pairs(Right, Later, Rest).

%!  assoc_to_keys(+Assoc, -Keys) is det.
%
%   Keys lists the keys of Assoc, in order.
assoc_to_keys(Assoc, Keys) :- assoc_to_list(Assoc, Pairs), pairs_keys(Pairs, Keys).

%!  assoc_to_values(+Assoc, -Values) is det.
%
%   Values lists the values of Assoc, in the order of their keys.
assoc_to_values(Assoc, Values) :- assoc_to_list(Assoc, Pairs), pairs_values(Pairs, Values).

must_be_tree(Assoc) :-
    (   var(Assoc) -> instantiation_error(Assoc)
    ;   tree(Assoc) -> true
    ;   type_error(btree, Assoc)
    ).

tree(t).
tree(t(_, _, _, _, _)).

%!  gen_assoc(?Key, +Assoc, ?Value) is nondet.
%
%   Assoc gives Value for Key. The keys come in order.
gen_assoc(Key, Assoc, Value) :-
    ( ground(Key) -> get_assoc(Key, Assoc, Value) ; must_be_tree(Assoc), entry(Assoc, Key, Value) ).

entry(t(Here, Held, _, Left, Right), Key, Value) :-
    ( entry(Left, Key, Value) ; Key = Here, Value = Held ; entry(Right, Key, Value) ).

%!  get_assoc(+Key, +Assoc, ?Old, -Changed, ?New) is semidet.
%
%   Assoc gives Old for Key, and Changed gives New instead.
get_assoc(Key, Assoc, Old, Changed, New) :-
    get_assoc(Key, Assoc, Old),
    put_assoc(Key, Assoc, New, Changed).

%!  min_assoc(+Assoc, -Key, -Value) is semidet.
%
%   Key is the first key of Assoc, and Value its value.
min_assoc(Assoc, Key, Value) :- del_min_assoc(Assoc, Key, Value, _).

%!  max_assoc(+Assoc, -Key, -Value) is semidet.
%
%   Key is the last key of Assoc, and Value its value.
max_assoc(Assoc, Key, Value) :- del_max_assoc(Assoc, Key, Value, _).

%!  map_assoc(:Goal/1, +Assoc) is nondet.
%
%   Goal holds for each value of Assoc.
map_assoc(Goal, Assoc) :- assoc_to_values(Assoc, Values), maplist(Goal, Values).

%!  map_assoc(:Goal/2, +Assoc, -Mapped) is nondet.
%
%   Mapped has the keys of Assoc, with the values that `call(Goal, Old, New)` gives.
map_assoc(Goal, Assoc, Mapped) :- must_be_tree(Assoc), map(Assoc, Goal, Mapped).

map(t, _, t).
map(t(Key, Old, Balance, Left, Right), Goal, t(Key, New, Balance, NewLeft, NewRight)) :-
    map(Left, Goal, NewLeft),
    call(Goal, Old, New),
    map(Right, Goal, NewRight).

%!  put_assoc(+Key, +Assoc, ?Value, -Changed) is det.
%
%   Changed is Assoc with Value for Key.
put_assoc(Key, Assoc, Value, Changed) :-
    must_be_tree(Assoc),
    insert(Assoc, Key, Value, Tree, _),
    Changed = Tree.

% The last argument is `-` if the tree grew deeper. Only a level node passes growth upwards.
insert(t, Key, Value, t(Key, Value, -, t, t), -).
insert(t(K, V, Balance, Left, Right), Key, Value, Tree, Grew) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert(Left, Key, Value, New, Below),
        (   Below == (-)
        ->  Grew = Balance, lean_left(Balance, K, V, New, Right, Tree)
        ;   Tree = t(K, V, Balance, New, Right)
        )
    ;   Order == (>)
    ->  insert(Right, Key, Value, New, Below),
        (   Below == (-)
        ->  Grew = Balance, lean_right(Balance, K, V, Left, New, Tree)
        ;   Tree = t(K, V, Balance, Left, New)
        )
    ;   Tree = t(Key, Value, Balance, Left, Right)
    ).

% Rebuilds a node whose left side has gained a level on its right side.
lean_left(>, K, V, Left, Right, t(K, V, -, Left, Right)).
lean_left(-, K, V, Left, Right, t(K, V, <, Left, Right)).
lean_left(<, K, V, t(LK, LV, Balance, A, B), C, Tree) :-
    (   Balance == (<) -> Tree = t(LK, LV, -, A, t(K, V, -, B, C))
    ;   Balance == (-) -> Tree = t(LK, LV, >, A, t(K, V, <, B, C))
    ;   lift(A, LK, LV, B, K, V, C, Tree)
    ).

lean_right(<, K, V, Left, Right, t(K, V, -, Left, Right)).
lean_right(-, K, V, Left, Right, t(K, V, >, Left, Right)).
lean_right(>, K, V, A, t(RK, RV, Balance, B, C), Tree) :-
    (   Balance == (>) -> Tree = t(RK, RV, -, t(K, V, -, A, B), C)
    ;   Balance == (-) -> Tree = t(RK, RV, <, t(K, V, >, A, B), C)
    ;   lift(A, K, V, B, RK, RV, C, Tree)
    ).

% The double rotation: the root of the middle subtree becomes the root.
lift(A, LK, LV, t(K, V, Balance, B, C), RK, RV, D, Tree) :-
    ( Balance == (>) -> Left = (<) ; Left = (-) ),
    ( Balance == (<) -> Right = (>) ; Right = (-) ),
    Tree = t(K, V, -, t(LK, LV, Left, A, B), t(RK, RV, Right, C, D)).

%!  del_assoc(+Key, +Assoc, ?Value, -Rest) is semidet.
%
%   Assoc gives Value for Key, and Rest is Assoc without that key.
del_assoc(Key, Assoc, Value, Rest) :- delete_from(Assoc, key(Key), _-Value, Rest).

%!  del_min_assoc(+Assoc, ?Key, ?Value, -Rest) is semidet.
%
%   Rest is Assoc without its first key.
del_min_assoc(Assoc, Key, Value, Rest) :- delete_from(Assoc, first, Key-Value, Rest).

%!  del_max_assoc(+Assoc, ?Key, ?Value, -Rest) is semidet.
%
%   Rest is Assoc without its last key.
del_max_assoc(Assoc, Key, Value, Rest) :- delete_from(Assoc, last, Key-Value, Rest).

delete_from(Assoc, Which, Pair, Rest) :-
    must_be_tree(Assoc),
    delete(Assoc, Which, Pair, Tree, _),
    Rest = Tree.

% The last argument is `-` if the tree grew shallower, which a node does by becoming level.
delete(t(K, V, Balance, Left, Right), Which, Pair, Tree, Shrank) :-
    direction(Which, K, Left, Right, Order),
    (   Order == (<) -> delete_left(Which, Pair, K, V, Balance, Left, Right, Tree, Shrank)
    ;   Order == (>) -> delete_right(Which, Pair, K, V, Balance, Left, Right, Tree, Shrank)
    ;   Pair = K-V,
        (   Left == t -> Tree = Right, Shrank = (-)
        ;   Right == t -> Tree = Left, Shrank = (-)
        ;   Balance == (>)
        ->  delete_right(first, Key-Value, Key, Value, Balance, Left, Right, Tree, Shrank)
        ;   delete_left(last, Key-Value, Key, Value, Balance, Left, Right, Tree, Shrank)
        )
    ).

direction(key(Key), Here, _, _, Order) :- compare(Order, Key, Here).
direction(first, _, Left, _, Order) :- ( Left == t -> Order = (=) ; Order = (<) ).
direction(last, _, _, Right, Order) :- ( Right == t -> Order = (=) ; Order = (>) ).

delete_left(Which, Pair, K, V, Balance, Left, Right, Tree, Shrank) :-
    delete(Left, Which, Pair, New, Below),
    (   Below == (-)
    ->  lean_right(Balance, K, V, New, Right, Tree), Tree = t(_, _, Shrank, _, _)
    ;   Tree = t(K, V, Balance, New, Right)
    ).

delete_right(Which, Pair, K, V, Balance, Left, Right, Tree, Shrank) :-
    delete(Right, Which, Pair, New, Below),
    (   Below == (-)
    ->  lean_left(Balance, K, V, Left, New, Tree), Tree = t(_, _, Shrank, _, _)
    ;   Tree = t(K, V, Balance, Left, New)
    ).
