% Directed graphs, as ordered lists of Vertex-Neighbours pairs, where Neighbours is an ordered set.

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph) is det.
%
%   Graph has the From-To pairs of Edges, and their ends and Vertices as its vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    pairs_keys_values(Sorted, Froms, Tos),
    ord_union([Vertices, Froms, Tos], All),
    group_pairs_by_key(Sorted, Groups),
    attach(All, Groups, Graph).

attach([], _, []).
attach([Vertex|Vertices], Groups, [Vertex-Neighbours|Graph]) :-
    (   Groups = [From-Tos|Later], From == Vertex
    ->  Neighbours = Tos, attach(Vertices, Later, Graph)
    ;   Neighbours = [], attach(Vertices, Groups, Graph)
    ).

%!  vertices(+Graph, -Vertices) is det.
%
%   Vertices lists the vertices of Graph.
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).

%!  edges(+Graph, -Edges) is det.
%
%   Edges lists the edges of Graph, as From-To pairs.
edges(Graph, Edges) :- foldl(edges_from, Graph, Edges, []).

edges_from(From-Tos, Edges, Rest) :- foldl(edge(From), Tos, Edges, Rest).

edge(From, To, [From-To|Rest], Rest).

%!  neighbours(+Vertex, +Graph, -Neighbours) is semidet.
%
%   An edge leads from Vertex to each of Neighbours.
neighbours(Vertex, Graph, Neighbours) :-
    '$must_be_list'(Graph),
    member(From-Tos, Graph),
    From == Vertex,
    !,
    Neighbours = Tos.

%!  neighbors(+Vertex, +Graph, -Neighbours) is semidet.
%
%   The same as neighbours/3.
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%!  add_vertices(+Graph, +Vertices, -Larger) is det.
%
%   Larger is Graph with these Vertices.
add_vertices(Graph, Vertices, Larger) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph, Added, Larger).

%!  add_edges(+Graph, +Edges, -Larger) is det.
%
%   Larger is Graph with these Edges and their ends.
add_edges(Graph, Edges, Larger) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph, Added, Larger).

%!  ugraph_union(+Graph, +Other, -Union) is det.
%
%   Union has the vertices and edges of both graphs.
ugraph_union(Graph, Other, Union) :-
    append([Graph, Other], Both),
    keysort(Both, Sorted),
    group_pairs_by_key(Sorted, Groups),
    map_neighbours(ord_union, Groups, Union).

map_neighbours(Goal, Graph, Mapped) :-
    pairs_keys_values(Graph, Vertices, Old),
    maplist(Goal, Old, New),
    pairs_keys_values(Mapped, Vertices, New).

%!  del_vertices(+Graph, +Vertices, -Smaller) is det.
%
%   Smaller is Graph without these Vertices or any edge that touches them.
del_vertices(Graph, Vertices, Smaller) :-
    sort(Vertices, Gone),
    exclude(is_among(Gone), Graph, Kept),
    map_neighbours(without(Gone), Kept, Smaller).

is_among(Vertices, Vertex-_) :- ord_memberchk(Vertex, Vertices).

without(Gone, Set, Rest) :- ord_subtract(Set, Gone, Rest).

%!  del_edges(+Graph, +Edges, -Smaller) is det.
%
%   Smaller is Graph without these Edges.
del_edges(Graph, Edges, Smaller) :-
    sort(Edges, Gone),
    edges(Graph, All),
    ord_subtract(All, Gone, Kept),
    with_edges(Graph, Kept, Smaller).

with_edges(Graph, Edges, New) :-
    vertices(Graph, Vertices),
    vertices_edges_to_ugraph(Vertices, Edges, New).

%!  transpose_ugraph(+Graph, -Transposed) is det.
%
%   Transposed is Graph with every edge turned round.
transpose_ugraph(Graph, Transposed) :-
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    with_edges(Graph, Turned, Transposed).

%!  complement(+Graph, -Complement) is det.
%
%   Complement has the edges between different vertices that Graph lacks.
complement(Graph, Complement) :- vertices(Graph, All), maplist(strangers(All), Graph, Complement).

strangers(All, Vertex-Neighbours, Vertex-Strangers) :-
    ord_add_element(Neighbours, Vertex, Known),
    ord_subtract(All, Known, Strangers).

%!  compose(+First, +Second, -Composed) is det.
%
%   Composed has an edge for each edge of First that is followed by one of Second.
compose(First, Second, Composed) :-
    list_to_assoc(Second, Index),
    map_neighbours(onward(Index), First, Joined),
    vertices(Second, Vertices),
    add_vertices(Joined, Vertices, Composed).

onward(Index, Vertices, Next) :-
    convlist(looked_up(Index), Vertices, Sets),
    ord_union(Sets, Next).

looked_up(Index, Vertex, Neighbours) :- get_assoc(Vertex, Index, Neighbours).

%!  reachable(+Vertex, +Graph, -Vertices) is semidet.
%
%   Vertices holds Vertex and all that a path from it leads to.
reachable(Vertex, Graph, Vertices) :- list_to_assoc(Graph, Index), reach(Index, [Vertex], Vertices).

%!  transitive_closure(+Graph, -Closure) is det.
%
%   Closure has an edge wherever Graph has a path.
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    map_neighbours(reach(Index), Graph, Closure).

reach(Index, Starts, Vertices) :-
    empty_assoc(None),
    foldl(visit(Index), Starts, None, Seen),
    assoc_to_keys(Seen, Vertices).

visit(Index, Vertex, Before, After) :-
    (   get_assoc(Vertex, Before, _)
    ->  After = Before
    ;   get_assoc(Vertex, Index, Neighbours),
        put_assoc(Vertex, Before, true, Seen),
        foldl(visit(Index), Neighbours, Seen, After)
    ).

%!  top_sort(+Graph, -Sorted) is semidet.
%
%   Sorted lists the vertices so that every edge points forwards. Fails if Graph has a cycle.
top_sort(Graph, Sorted) :-
    list_to_assoc(Graph, Index),
    transpose_ugraph(Graph, Transposed),
    map_neighbours(length, Transposed, Counts),
    list_to_assoc(Counts, Incoming),
    convlist(is_source, Counts, Sources),
    emit(Sources, Index, Incoming, Order),
    same_length(Order, Graph),
    Sorted = Order.

is_source(Vertex-0, Vertex).

emit([], _, _, []).
emit([Vertex|Ready], Index, Incoming, [Vertex|Order]) :-
    get_assoc(Vertex, Index, Neighbours),
    foldl(release, Neighbours, Ready-Incoming, NowReady-Remaining),
    emit(NowReady, Index, Remaining, Order).

release(Vertex, Ready-Incoming, NowReady-Remaining) :-
    get_assoc(Vertex, Incoming, Count, Remaining, Fewer),
    Fewer is Count - 1,
    ( Fewer =:= 0 -> NowReady = [Vertex|Ready] ; NowReady = Ready ).

%!  top_sort(+Graph, ?Tail, -Sorted) is semidet.
%
%   As top_sort/2, with Tail at the end of Sorted.
top_sort(Graph, Tail, Sorted) :- top_sort(Graph, Vertices), append(Vertices, Tail, Sorted).
