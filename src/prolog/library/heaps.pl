% Priority queues, as pairing heaps: `heap(Tree, Size)`, where Tree is `nil` or
% `t(Item, Priority, Children)`. The least priority, in the standard order, comes out first.

%!  empty_heap(?Heap) is semidet.
%
%   Heap has no items.
empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Item) is semidet.
%
%   Heap has just this Item.
singleton_heap(heap(t(Item, Priority, []), 1), Priority, Item).

%!  is_heap(@Term) is semidet.
%
%   Term has the outward form of a heap.
is_heap(Term) :- ( Term == heap(nil, 0) -> true ; subsumes_term(heap(t(_, _, _), _), Term) ).

%!  heap_size(+Heap, -Size) is det.
%
%   Heap has Size items.
heap_size(heap(_, Size), Size).

%!  add_to_heap(+Heap, +Priority, ?Item, -Larger) is det.
%
%   Larger is Heap with Item.
add_to_heap(heap(Old, Size), Priority, Item, heap(New, More)) :-
    meld(Old, t(Item, Priority, []), New),
    More is Size + 1.

%!  merge_heaps(+Heap, +Other, -Merged) is det.
%
%   Merged has the items of both heaps.
merge_heaps(heap(One, Size), heap(Other, OtherSize), heap(Both, Total)) :-
    meld(One, Other, Both),
    Total is Size + OtherSize.

meld(nil, Tree, Tree).
meld(t(Item, Priority, Children), Other, Tree) :-
    (   Other == nil
    ->  Tree = t(Item, Priority, Children)
    ;   Other = t(OtherItem, OtherPriority, OtherChildren),
        compare(Order, Priority, OtherPriority),
        (   Order == (<)
        ->  Tree = t(Item, Priority, [Other|Children])
        ;   Tree = t(OtherItem, OtherPriority, [t(Item, Priority, Children)|OtherChildren])
        )
    ).

%!  get_from_heap(+Heap, ?Priority, ?Item, -Rest) is semidet.
%
%   Item has the least Priority in Heap, and Rest holds the other items.
get_from_heap(heap(t(Item, Priority, Children), Size), Priority, Item, heap(Tree, Fewer)) :-
    meld_in_pairs(Children, Tree),
    Fewer is Size - 1.

meld_in_pairs([], nil).
meld_in_pairs([First|Trees], Tree) :-
    (   Trees == []
    ->  Tree = First
    ;   Trees = [Second|Later],
        meld(First, Second, Pair),
        meld_in_pairs(Later, Rest),
        meld(Pair, Rest, Tree)
    ).

%!  min_of_heap(+Heap, ?Priority, ?Item) is semidet.
%
%   Item has the least Priority in Heap.
min_of_heap(heap(t(Item, Priority, _), _), Priority, Item).

%!  min_of_heap(+Heap, ?Priority, ?Item, ?NextPriority, ?NextItem) is semidet.
%
%   These are the first two items to come out of Heap.
min_of_heap(Heap, Priority, Item, NextPriority, NextItem) :-
    get_from_heap(Heap, Priority, Item, Rest),
    min_of_heap(Rest, NextPriority, NextItem).

%!  delete_from_heap(+Heap, ?Priority, +Item, -Rest) is semidet.
%
%   Rest is Heap without the first entry for Item.
delete_from_heap(Heap, Priority, Item, Rest) :-
    get_from_heap(Heap, Least, First, Others),
    (   Least-First = Priority-Item
    ->  Rest = Others
    ;   delete_from_heap(Others, Priority, Item, Fewer), add_to_heap(Fewer, Least, First, Rest)
    ).

%!  list_to_heap(+Pairs, -Heap) is det.
%
%   Heap holds the Priority-Item pairs.
list_to_heap(Pairs, Heap) :- '$must_be_list'(Pairs), foldl(add_pair, Pairs, heap(nil, 0), Heap).

add_pair(Priority-Item, Heap, Larger) :- add_to_heap(Heap, Priority, Item, Larger).

%!  heap_to_list(+Heap, -Pairs) is det.
%
%   Pairs lists the Priority-Item pairs of Heap, least first.
heap_to_list(Heap, Pairs) :- heap_size(Heap, Size), must_be(nonneg, Size), drain(Heap, Pairs).

drain(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Item, Rest)
    ->  Pairs = [Priority-Item|More], drain(Rest, More)
    ;   Pairs = []
    ).
