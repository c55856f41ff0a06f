% Red-black trees: t(Nil, Root), where a node is red(Left, Key, Value, Right) or the like in
% black, and Nil is the black node whose sides are ''. No red node has a red child, and every
% path has as many black nodes as any other.

node(red(Left, Key, Value, Right), red, Left, Key, Value, Right).
node(black(Left, Key, Value, Right), black, Left, Key, Value, Right) :- Left \== ''.

made(red, Left, Key, Value, Right, red(Left, Key, Value, Right)).
made(black, Left, Key, Value, Right, black(Left, Key, Value, Right)).

is_nil(black('', _, _, '')).

blackened(red(Left, Key, Value, Right), black(Left, Key, Value, Right)).
blackened(black(Left, Key, Value, Right), black(Left, Key, Value, Right)).

root(Tree, Nil, Root) :-
    (   var(Tree) -> instantiation_error(Tree)
    ;   Tree = t(Nil, Root) -> true
    ;   type_error(rbtree, Tree)
    ).

%!  rb_new(-Tree) is det.
%
%   Tree is a red-black tree with no keys.
rb_new(t(Nil, Nil)) :- is_nil(Nil).

%!  rb_empty(?Tree) is semidet.
%
%   Tree has no keys.
rb_empty(t(Nil, Root)) :- is_nil(Nil), is_nil(Root).

%!  is_rbtree(@Term) is semidet.
%
%   Term is a balanced red-black tree with its keys in order.
is_rbtree(Term) :-
    acyclic_term(Term), nonvar(Term), Term = t(_, Root),
    black_depth(Root, black, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

black_depth(Node, Above, Depth) :-
    nonvar(Node),
    (   node(Node, Colour, Left, _, _, Right)
    ->  Above-Colour \== red-red,
        black_depth(Left, Colour, Below),
        black_depth(Right, Colour, Below),
        ( Colour == black -> Depth is Below + 1 ; Depth = Below )
    ;   is_nil(Node), Depth = 0
    ).

%!  rb_lookup(+Key, -Value, +Tree) is semidet.
%
%   Key has Value in Tree.
rb_lookup(Key, Value, Tree) :- root(Tree, _, Root), lookup(Root, Key, Value).

lookup(Node, Key, Value) :-
    node(Node, _, Left, Own, Found, Right),
    compare(Order, Key, Own),
    ( Order == (<) -> lookup(Left, Key, Value) ; Order == (>) -> lookup(Right, Key, Value) ; Value = Found ).

%!  rb_in(?Key, ?Value, +Tree) is nondet.
%
%   Key has Value in Tree. Keys come in order.
rb_in(Key, Value, Tree) :- root(Tree, _, Root), within(Root, Key, Value).

within(Node, Key, Value) :-
    node(Node, _, Left, Own, Found, Right),
    ( within(Left, Key, Value) ; Key = Own, Value = Found ; within(Right, Key, Value) ).

%!  rb_min(+Tree, -Key, -Value) is semidet.
%
%   Key is the least in Tree.
rb_min(Tree, Key, Value) :- root(Tree, _, Root), least(Root, Key, Value).

least(Node, Key, Value) :-
    node(Node, _, Left, Own, Found, _),
    ( is_nil(Left) -> Key = Own, Value = Found ; least(Left, Key, Value) ).

%!  rb_max(+Tree, -Key, -Value) is semidet.
%
%   Key is the greatest in Tree.
rb_max(Tree, Key, Value) :- root(Tree, _, Root), greatest(Root, Key, Value).

greatest(Node, Key, Value) :-
    node(Node, _, _, Own, Found, Right),
    ( is_nil(Right) -> Key = Own, Value = Found ; greatest(Right, Key, Value) ).

%!  rb_next(+Tree, +Key, -Next, -Value) is semidet.
%
%   Key is in Tree, and Next is the key after it.
rb_next(Tree, Key, Next, Value) :- beside(>, Tree, Key, Next-Value).

%!  rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%
%   Key is in Tree, and Previous is the key before it.
rb_previous(Tree, Key, Previous, Value) :- beside(<, Tree, Key, Previous-Value).

beside(Side, Tree, Key, Pair) :-
    rb_lookup(Key, _, Tree),
    root(Tree, _, Root),
    nearest(Root, Side, Key, none, Pair).

nearest(Node, Side, Key, Best, Pair) :-
    (   node(Node, _, Left, Own, Value, Right)
    ->  ( Side == (>) -> Nearer = Left, Further = Right ; Nearer = Right, Further = Left ),
        (   compare(Side, Own, Key)
        ->  nearest(Nearer, Side, Key, Own-Value, Pair)
        ;   nearest(Further, Side, Key, Best, Pair)
        )
    ;   Pair = Best
    ).

%!  rb_insert(+Tree, +Key, ?Value, -NewTree) is det.
%
%   NewTree is Tree with Key at Value, in place of any value that it had.
rb_insert(Tree, Key, Value, t(Nil, New)) :-
    root(Tree, Nil, Root),
    insert(Root, Key, Value, Grown),
    blackened(Grown, New).

%!  rb_insert_new(+Tree, +Key, ?Value, -NewTree) is semidet.
%
%   As rb_insert/4. Fails if Key is in Tree.
rb_insert_new(Tree, Key, Value, NewTree) :-
    \+ rb_lookup(Key, _, Tree),
    rb_insert(Tree, Key, Value, NewTree).

insert(Node, Key, Value, New) :-
    (   node(Node, Colour, Left, Own, Kept, Right)
    ->  compare(Order, Key, Own),
        (   Order == (<)
        ->  insert(Left, Key, Value, Grown), balanced(Colour, Grown, Own, Kept, Right, New)
        ;   Order == (>)
        ->  insert(Right, Key, Value, Grown), balanced(Colour, Left, Own, Kept, Grown, New)
        ;   made(Colour, Left, Key, Value, Right, New)
        )
    ;   New = red(Node, Key, Value, Node)
    ).

% A red child with a red child of its own is mended at the black node above them.
balanced(red, Left, Key, Value, Right, red(Left, Key, Value, Right)).
balanced(black, Left, Key, Value, Right, New) :-
    (   rotated(Left, Key, Value, Right, Rotated)
    ->  (   Left = red(_, _, _, _), Right = red(_, _, _, _)
        ->  blackened(Left, A), blackened(Right, B), New = red(A, Key, Value, B)
        ;   New = Rotated
        )
    ;   New = black(Left, Key, Value, Right)
    ).

rotated(red(red(A, X, U, B), Y, V, C), Z, W, D, black(red(A, X, U, B), Y, V, red(C, Z, W, D))).
rotated(red(A, X, U, red(B, Y, V, C)), Z, W, D, black(red(A, X, U, B), Y, V, red(C, Z, W, D))).
rotated(A, X, U, red(red(B, Y, V, C), Z, W, D), black(red(A, X, U, B), Y, V, red(C, Z, W, D))).
rotated(A, X, U, red(B, Y, V, red(C, Z, W, D)), black(red(A, X, U, B), Y, V, red(C, Z, W, D))).

%!  rb_update(+Tree, +Key, ?Value, -NewTree) is semidet.
%
%   As rb_insert/4. Fails unless Key is in Tree.
rb_update(Tree, Key, Value, NewTree) :- rb_update(Tree, Key, _, Value, NewTree).

%!  rb_update(+Tree, +Key, -Old, ?Value, -NewTree) is semidet.
%
%   As rb_update/4, and Old is the value that Key had.
rb_update(Tree, Key, Old, Value, NewTree) :-
    rb_lookup(Key, Old, Tree),
    rb_insert(Tree, Key, Value, NewTree).

%!  rb_apply(+Tree, +Key, :Goal/2, -NewTree) is semidet.
%
%   NewTree is Tree with the value of Key changed by `call(Goal, Old, New)`.
rb_apply(Tree, Key, Goal, NewTree) :-
    rb_lookup(Key, Old, Tree),
    call(Goal, Old, New),
    rb_insert(Tree, Key, New, NewTree).

%!  rb_delete(+Tree, +Key, -NewTree) is semidet.
%
%   NewTree is Tree without Key. Fails unless Key is in Tree.
rb_delete(Tree, Key, NewTree) :- rb_delete(Tree, Key, _, NewTree).

%!  rb_delete(+Tree, +Key, -Value, -NewTree) is semidet.
%
%   As rb_delete/3, and Key had Value.
rb_delete(Tree, Key, Value, t(Nil, New)) :-
    root(Tree, Nil, Root),
    remove(Root, Key, Value, Shrunk, _),
    blackened(Shrunk, New).

%!  rb_del_min(+Tree, -Key, -Value, -NewTree) is semidet.
%
%   NewTree is Tree without its least Key.
rb_del_min(Tree, Key, Value, NewTree) :- rb_min(Tree, Key, Value), rb_delete(Tree, Key, NewTree).

%!  rb_del_max(+Tree, -Key, -Value, -NewTree) is semidet.
%
%   NewTree is Tree without its greatest Key.
rb_del_max(Tree, Key, Value, NewTree) :- rb_max(Tree, Key, Value), rb_delete(Tree, Key, NewTree).

% Depth is `less` if New has one black node fewer on its paths than Node had, or else `same`.
remove(Node, Key, Value, New, Depth) :-
    node(Node, Colour, Left, Own, Kept, Right),
    compare(Order, Key, Own),
    (   Order == (<)
    ->  remove(Left, Key, Value, Shrunk, Below),
        mend_left(Below, Colour, Shrunk, Own, Kept, Right, New, Depth)
    ;   Order == (>)
    ->  remove(Right, Key, Value, Shrunk, Below),
        mend_right(Below, Colour, Left, Own, Kept, Shrunk, New, Depth)
    ;   Value = Kept,
        (   least(Right, Next, _)
        ->  remove(Right, Next, NextValue, Shrunk, Below),
            mend_right(Below, Colour, Left, Next, NextValue, Shrunk, New, Depth)
        ;   blackened(Left, New),
            ( Colour == black, is_nil(Left) -> Depth = less ; Depth = same )
        )
    ).

mend_left(same, Colour, Left, Key, Value, Right, New, same) :- made(Colour, Left, Key, Value, Right, New).
mend_left(less, Colour, Left, Key, Value, Sibling, New, Depth) :-
    node(Sibling, Shade, Near, Y, V, Far),
    (   Shade == red
    ->  mend_left(less, red, Left, Key, Value, Near, Inner, _), New = black(Inner, Y, V, Far), Depth = same
    ;   Far = red(A, Z, W, B)
    ->  made(Colour, black(Left, Key, Value, Near), Y, V, black(A, Z, W, B), New), Depth = same
    ;   Near = red(A, Z, W, B)
    ->  made(Colour, black(Left, Key, Value, A), Z, W, black(B, Y, V, Far), New), Depth = same
    ;   New = black(Left, Key, Value, red(Near, Y, V, Far)), depth_without(Colour, Depth)
    ).

mend_right(same, Colour, Left, Key, Value, Right, New, same) :- made(Colour, Left, Key, Value, Right, New).
mend_right(less, Colour, Sibling, Key, Value, Right, New, Depth) :-
    node(Sibling, Shade, Far, Y, V, Near),
    (   Shade == red
    ->  mend_right(less, red, Near, Key, Value, Right, Inner, _), New = black(Far, Y, V, Inner), Depth = same
    ;   Far = red(A, Z, W, B)
    ->  made(Colour, black(A, Z, W, B), Y, V, black(Near, Key, Value, Right), New), Depth = same
    ;   Near = red(A, Z, W, B)
    ->  made(Colour, black(Far, Y, V, A), Z, W, black(B, Key, Value, Right), New), Depth = same
    ;   New = black(red(Far, Y, V, Near), Key, Value, Right), depth_without(Colour, Depth)
    ).

depth_without(red, same).
depth_without(black, less).

%!  rb_visit(+Tree, -Pairs) is det.
%
%   Pairs lists Key-Value for each key of Tree, in order.
rb_visit(Tree, Pairs) :- root(Tree, _, Root), visit(Root, Pairs, []).

visit(Node, Pairs, Rest) :-
    (   node(Node, _, Left, Key, Value, Right)
    ->  visit(Left, Pairs, [Key-Value|Later]), visit(Right, Later, Rest)
    ;   Pairs = Rest
    ).

%!  rb_keys(+Tree, -Keys) is det.
%
%   Keys lists the keys of Tree, in order.
rb_keys(Tree, Keys) :- rb_visit(Tree, Pairs), pairs_keys(Pairs, Keys).

%!  rb_size(+Tree, -Size) is det.
%
%   Tree has Size keys.
rb_size(Tree, Size) :- rb_visit(Tree, Pairs), length(Pairs, Size).

%!  rb_fold(:Goal/3, +Tree, +Start, -End) is nondet.
%
%   As foldl/4, over the Key-Value pairs of Tree.
rb_fold(Goal, Tree, Start, End) :- rb_visit(Tree, Pairs), foldl(Goal, Pairs, Start, End).

%!  rb_map(+Tree, :Goal/1) is semidet.
%
%   Goal holds for each value of Tree.
rb_map(Tree, Goal) :- rb_visit(Tree, Pairs), pairs_values(Pairs, Values), once(maplist(Goal, Values)).

%!  rb_map(+Tree, :Goal/2, -NewTree) is semidet.
%
%   NewTree has the keys of Tree, with each value changed by `call(Goal, Old, New)`.
rb_map(Tree, Goal, NewTree) :-
    rb_visit(Tree, Pairs),
    pairs_values(Pairs, Values),
    rb_clone(Tree, NewTree, NewPairs),
    pairs_values(NewPairs, NewValues),
    once(maplist(Goal, Values, NewValues)).

%!  rb_partial_map(+Tree, +Keys, :Goal/2, -NewTree) is semidet.
%
%   As rb_map/3, for the values of Keys only.
rb_partial_map(Tree, Keys, Goal, NewTree) :- foldl(apply_at(Goal), Keys, Tree, NewTree).

apply_at(Goal, Key, Tree, NewTree) :- once(rb_apply(Tree, Key, Goal, NewTree)).

%!  rb_clone(+Tree, -NewTree, -Pairs) is det.
%
%   NewTree has the keys of Tree with unbound values, which Pairs lists.
rb_clone(Tree, t(Nil, New), Pairs) :- root(Tree, Nil, Root), clone(Root, New), visit(New, Pairs, []).

clone(Node, New) :-
    (   node(Node, Colour, Left, Key, _, Right)
    ->  made(Colour, A, Key, _, B, New), clone(Left, A), clone(Right, B)
    ;   New = Node
    ).

%!  list_to_rbtree(+Pairs, -Tree) is det.
%
%   Tree holds the Key-Value pairs.
list_to_rbtree(Pairs, Tree) :- sort(Pairs, Sorted), ord_list_to_rbtree(Sorted, Tree).

%!  ord_list_to_rbtree(+Pairs, -Tree) is det.
%
%   As list_to_rbtree/2, for pairs that are already in order.
ord_list_to_rbtree(Pairs, t(Nil, Root)) :-
    must_be(list(pair), Pairs),
    length(Pairs, Count),
    is_nil(Nil),
    Levels is msb(max(1, Count)),
    build(Count, Levels, Nil, Pairs, [], Built),
    blackened(Built, Root).

% Only the last level can be incomplete, so it is red.
build(Count, Levels, Nil, Pairs, Rest, Node) :-
    (   Count =:= 0
    ->  Rest = Pairs, Node = Nil
    ;   Before is (Count - 1) // 2,
        After is Count - Before - 1,
        Below is Levels - 1,
        build(Before, Below, Nil, Pairs, [Key-Value|Later], Left),
        build(After, Below, Nil, Later, Rest, Right),
        ( Levels =:= 0 -> Node = red(Left, Key, Value, Right) ; Node = black(Left, Key, Value, Right) )
    ).
