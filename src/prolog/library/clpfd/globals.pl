% Constraints that relate many variables at once.

%!  element(?Index, +Xs, ?Value) is semidet.
%
%   Item number Index of Xs, counted from 1, is Value.
element(Index, Xs, Value) :-
    '$fd_items'([Index]),
    '$fd_structure'(Xs, Items),
    '$fd_items'([Value]),
    '$fd_post'(element(Index, Items, Value), _).

%!  tuples_in(+Tuples, +Rows) is semidet.
%
%   Each of Tuples, a list of variables and integers, is one of Rows, which are lists of integers.
tuples_in(Tuples, Rows) :-
    must_be(list(list), Tuples),
    must_be(list(list(integer)), Rows),
    maplist(row, Rows, Table),
    (   Rows = [First|_], maplist(same_length(First), Rows), maplist(same_length(First), Tuples)
    ->  maplist(tuple_in(Table), Tuples)
    ;   maplist(tuple_in_ragged(Table), Tuples)
    ).

row(Values, Row) :- Row =.. [items|Values].

tuple_in(Table, Tuple) :- '$fd_structure'(Tuple, Items), '$fd_post'(tuple(Items, Table), _).

tuple_in_ragged(Table, Tuple) :-
    length(Tuple, Width),
    include(has_width(Width), Table, Fitting),
    tuple_in(Fitting, Tuple).

has_width(Width, Row) :- functor(Row, _, Width).

%!  global_cardinality(+Xs, +Pairs) is semidet.
%
%   Each of Xs is a key of Pairs, and for each `Key-Count`, Key occurs Count times in Xs.
global_cardinality(Xs, Pairs) :- global_cardinality(Xs, Pairs, []).

%!  global_cardinality(+Xs, +Pairs, +Options) is semidet.
%
%   The option `consistency(value)` prunes less. With `cost(Cost, Matrix)`, Matrix has a row for
%   each of Xs and a column for each key, and Cost is the sum of the entries that Xs choose.
global_cardinality(Xs, Pairs, Options) :-
    '$fd_structure'(Xs, Items),
    must_be(list, Pairs),
    must_be(list, Options),
    maplist(key_and_count, Pairs, Keys, Counts),
    ( is_set(Keys) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    foldl(or_value, Keys, 1..0, Domain),
    Xs ins Domain,
    row(Keys, KeyItems),
    '$fd_structure'(Counts, CountItems),
    ( memberchk(consistency(value), Options) -> IsThorough = 0 ; IsThorough = 1 ),
    '$fd_post'(cardinality(Items, KeyItems, CountItems, IsThorough), _),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix),
        maplist(entry(Keys), Xs, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

key_and_count(Pair, Key, Count) :-
    ( Pair = Key-Count -> must_be(integer, Key) ; domain_error(gcc_pair, Pair) ).

or_value(Value, Others, Others \/ Value).

entry(Keys, X, Row, Cost) :- element(Column, Keys, X), element(Column, Row, Cost).

%!  circuit(+Xs) is semidet.
%
%   Item number I of Xs is the node that follows node I, in one tour through all the nodes.
circuit(Xs) :-
    '$fd_structure'(Xs, Items),
    length(Xs, Count),
    Xs ins 1..Count,
    ( Count =< 1 -> true ; foldl(leaves, Xs, 1, _), '$fd_post'(circuit(Items), _) ).

leaves(X, Node, Next) :- '$fd_exclude'(X, Node), Next is Node + 1.

%!  lex_chain(+Lists) is semidet.
%
%   Lists, all of one length, are in dictionary order. Neighbours may be equal.
lex_chain(Lists) :-
    must_be(list(list), Lists),
    maplist('$fd_structure', Lists, Structures),
    ( Structures = [First|Rest] -> foldl(follows, Rest, First, _) ; true ).

follows(Later, Earlier, Later) :-
    functor(Earlier, _, Length),
    functor(Later, _, Length),
    '$fd_post'(precedes(Earlier, Later), _).

%!  serialized(+Starts, +Durations) is semidet.
%
%   No two of the tasks with these Starts and these integer Durations overlap.
serialized(Starts, Durations) :-
    must_be(list(integer), Durations),
    same_length(Starts, Durations),
    Durations ins 0..sup,
    '$fd_structure'(Starts, StartItems),
    row(Durations, DurationItems),
    '$fd_post'(serialized(StartItems, DurationItems), _).

%!  cumulative(+Tasks) is semidet.
%
%   The same as `cumulative(Tasks, [limit(1)])`.
cumulative(Tasks) :- cumulative(Tasks, [limit(1)]).

%!  cumulative(+Tasks, +Options) is semidet.
%
%   Each task is `task(Start, Duration, End, Use, Name)`. With the option `limit(Limit)`, those
%   that run at any one time use at most Limit between them.
cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    must_be(list, Options),
    (   Options == [] -> Limit = 1
    ;   Options = [limit(Limit)] -> must_be(integer, Limit)
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    maplist(task(Limit), Tasks, Starts, Ends, Uses),
    maplist('$fd_structure', [Starts, Ends, Uses], [StartItems, EndItems, UseItems]),
    '$fd_post'(cumulative(StartItems, EndItems, UseItems, Limit), _),
    has_room(Tasks, Starts, Ends, Limit).

task(Limit, task(Start, Duration, End, Use, _), Start, End, Use) :-
    Duration #> 0,
    Use in 0..Limit,
    End #= Start + Duration,
    maplist(check_bounded, [Start, End]).

check_bounded(X) :- ( fd_size(X, sup) -> instantiation_error(X) ; true ).

% From the first start to the last end, there must be room for all the work.
has_room(Tasks, Starts, Ends, Limit) :-
    (   Starts = [Start|LaterStarts], Ends = [End|LaterEnds], Limit > 0
    ->  foldl(add_work, Tasks, 0, Work),
        foldl(earlier, LaterStarts, Start, First),
        foldl(later, LaterEnds, End, Last),
        Last #>= First + (Work + Limit - 1) // Limit
    ;   true
    ).

add_work(task(_, Duration, _, Use, _), Before, Work) :-
    fd_inf(Duration, Shortest),
    fd_inf(Use, Least),
    Work is Before + Shortest * Least.

earlier(A, B, First) :- First #= min(A, B).

later(A, B, Last) :- Last #= max(A, B).

%!  disjoint2(+Rectangles) is semidet.
%
%   No two of Rectangles overlap. Each is a term of any name with the arguments X, Width, Y, Height.
disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    maplist(extents, Rectangles, Extents),
    all_apart(Extents).

extents(Rectangle, (X-Right)/(Y-Top)) :-
    Rectangle =.. [_, X, Width, Y, Height],
    Right #= X + Width,
    Top #= Y + Height.

all_apart([]).
all_apart([Rectangle|Others]) :- maplist(apart(Rectangle), Others), all_apart(Others).

apart(Across/Up, OtherAcross/OtherUp) :-
    apart_if_level(Across, OtherAcross, Up, OtherUp),
    apart_if_level(Up, OtherUp, Across, OtherAcross).

% If either starts within the other along one axis, they are clear of each other along the other.
apart_if_level(A-AEnd, B-BEnd, C-CEnd, D-DEnd) :-
    CEnd #=< D #\/ DEnd #=< C #<==> IsClear,
    A #=< B #/\ #\ AEnd #=< B #==> IsClear,
    B #=< A #/\ #\ BEnd #=< A #==> IsClear.

%!  automaton(+Xs, +Nodes, +Arcs) is semidet.
%
%   Xs spell a path along Arcs, each `arc(From, Integer, To)`, from a `source(Node)` of Nodes to
%   a `sink(Node)`.
automaton(Xs, Nodes, Arcs) :- automaton(Xs, _, Xs, Nodes, Arcs, [], [], _).

%!  automaton(+Sequence, ?Template, +Xs, +Nodes, +Arcs, +Counters, +Initials, ?Finals) is semidet.
%
%   Like `automaton/3`, with Counters that go from Initials to Finals. An arc may have a fourth
%   argument, a list of their new values, in terms of Counters and of Template, which stands
%   for the current item of Sequence.
automaton(Sequence, Template, Xs, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(must_be(list), [Xs, Nodes, Arcs, Counters, Initials]),
    ( var(Sequence) -> Sequence = Xs ; must_be(list, Sequence) ),
    foldl(arc_row(Counters), Arcs, Rows, Updates, 1-[], _-Known),
    numbers(source, Nodes, Known, Sources, More),
    numbers(sink, Nodes, More, Sinks, _),
    foldl(transition, Xs, Tuples, First, Last),
    First in Sources,
    Last in Sinks,
    (   Counters == []
    ->  maplist(without_arc, Tuples, Short), maplist(without_arc, Rows, ShortRows),
        tuples_in(Short, ShortRows),
        Finals = Initials
    ;   tuples_in(Tuples, Rows),
        foldl(count(Template-Counters-Updates), Sequence, Tuples, Initials, Finals)
    ).

arc_row(Counters, Arc, [Index, From, Label, To], Update, Index-Known0, Next-Known) :-
    (   Arc = arc(Source, Label, Target) -> Update = Counters
    ;   Arc = arc(Source, Label, Target, Update) -> true
    ;   domain_error(automaton_arc, Arc)
    ),
    node_number(Source, From, Known0, Known1),
    node_number(Target, To, Known1, Known),
    Next is Index + 1.

node_number(Node, Number, Known0, Known) :-
    (   member(Other-Number, Known0), Other == Node -> Known = Known0
    ;   length(Known0, Number), Known = [Node-Number|Known0]
    ).

numbers(Kind, Nodes, Known0, Domain, Known) :-
    convlist(of_kind(Kind), Nodes, Chosen),
    foldl(node_number, Chosen, Numbers, Known0, Known),
    foldl(or_value, Numbers, 1..0, Domain).

of_kind(Kind, Term, Node) :- Term =.. [Kind, Node].

transition(X, [_, From, X, To], From, To).

without_arc([_|Row], Row).

% Each counter's new value is the one that the chosen arc gives it.
count(Rules, Item, [Arc|_], Before, After) :-
    copy_term_nat(Rules, Item-Before-Updates),
    transpose(Updates, Choices),
    maplist(chosen(Arc), Choices, After).

chosen(Arc, Expressions, Value) :-
    maplist('$fd_name', Expressions, Values),
    element(Arc, Values, Value).
