% Compiles a small functional language to combinators, and reduces the graph lazily. A node is
% `app(Function, Argument, Value)`, whose Value is bound once, so that shared work is done once.

main :-
    findall(Value, ( sample(Expression), run(Expression, Value) ), Values),
    ( between(1, 25, _), sample(Again), run(Again, _), fail ; true ),
    write(combinators(Values)), nl.

sample([fib, 11]).
sample([total, [sort, [scatter, 14]]]).
sample([total, [map, [twice, [plus, 3]], [scatter, 30]]]).

definition(fib, [n], [if, [less, n, 2], n, [plus, [fib, [minus, n, 1]], [fib, [minus, n, 2]]]]).
definition(scatter, [n], [if, [less, n, 1], nil, [cons, [rest, [times, n, 37], 23], [scatter, [minus, n, 1]]]]).
definition(total, [l], [if, [null, l], 0, [plus, [head, l], [times, 2, [total, [tail, l]]]]]).
definition(map, [f, l], [if, [null, l], nil, [cons, [f, [head, l]], [map, f, [tail, l]]]]).
definition(twice, [f, x], [f, [f, x]]).
definition(sort, [l], [if, [null, l], nil, [insert, [head, l], [sort, [tail, l]]]]).
definition(insert, [x, l],
           [if, [null, l], [cons, x, nil],
                [if, [less, x, [head, l]], [cons, x, l], [cons, [head, l], [insert, x, [tail, l]]]]]).

run(Expression, Value) :-
    findall(Name-Code, ( definition(Name, Parameters, Body), compiled(Parameters, Body, Code) ), Table),
    compiled([], Expression, Main),
    graph(Main, Graph),
    whnf(Graph, Table, Value).

compiled([], Body, Code) :- applications(Body, Code).
compiled([Parameter|Parameters], Body, Code) :-
    compiled(Parameters, Body, Inner),
    abstract(Inner, Parameter, Code).

applications(Atomic, Atomic) :- atomic(Atomic), !.
applications([First|Rest], Code) :- applications(First, Function), applied(Rest, Function, Code).

applied([], Code, Code).
applied([First|Rest], Function, Code) :- applications(First, Argument), applied(Rest, Function-Argument, Code).

abstract(X, X, '$i') :- !.
abstract(F-A, X, Code) :- !, abstract(F, X, G), abstract(A, X, B), improved(G, B, Code).
abstract(Other, _, '$k'-Other).

improved('$k'-P, '$k'-Q, '$k'-(P-Q)) :- !.
improved('$k'-P, '$i', P) :- !.
improved('$k'-P, Q, '$b'-P-Q) :- !.
improved(P, '$k'-Q, '$c'-P-Q) :- !.
improved(P, Q, '$s'-P-Q).

graph(F-A, app(G, B, _)) :- !, graph(F, G), graph(A, B).
graph(Leaf, Leaf).

whnf(app(_, _, Known), _, Value) :- nonvar(Known), !, Value = Known.
whnf(app(F, A, Known), Table, Value) :- !,
    whnf(F, Table, Function),
    fire(Function, A, Table, Known),
    Value = Known.
whnf(Name, Table, Value) :- atom(Name), look_up(Table, Name, Code), !, graph(Code, Graph), whnf(Graph, Table, Value).
whnf(Value, _, Value).

look_up([Name-Code|_], Name, Code) :- !.
look_up([_|Table], Name, Code) :- look_up(Table, Name, Code).

fire(Function, Argument, Table, Value) :-
    Function =.. [Name|Given],
    extended(Given, Argument, All),
    Call =.. [Name|All],
    ( step(Call, Table, Next) -> whnf(Next, Table, Value) ; Value = Call ).

extended([], Last, [Last]).
extended([X|Xs], Last, [X|Ys]) :- extended(Xs, Last, Ys).

step('$i'(X), _, X).
step('$k'(X, _), _, X).
step('$s'(F, G, X), _, app(app(F, X, _), app(G, X, _), _)).
step('$b'(F, G, X), _, app(F, app(G, X, _), _)).
step('$c'(F, G, X), _, app(app(F, X, _), G, _)).
step(if(Test, Then, Else), Table, Next) :- whnf(Test, Table, Truth), ( Truth == yes -> Next = Then ; Next = Else ).
step(head(List), Table, Head) :- whnf(List, Table, cons(Head, _)).
step(tail(List), Table, Tail) :- whnf(List, Table, cons(_, Tail)).
step(null(List), Table, Truth) :- whnf(List, Table, Value), ( Value == nil -> Truth = yes ; Truth = no ).
step(Call, Table, Result) :-
    functor(Call, Name, 2),
    strict(Name),
    arg(1, Call, Left), whnf(Left, Table, X),
    arg(2, Call, Right), whnf(Right, Table, Y),
    compute(Name, X, Y, Result).

strict(plus).
strict(minus).
strict(times).
strict(rest).
strict(less).

compute(plus, X, Y, Z) :- Z is X + Y.
compute(minus, X, Y, Z) :- Z is X - Y.
compute(times, X, Y, Z) :- Z is X * Y.
compute(rest, X, Y, Z) :- Z is X mod Y.
compute(less, X, Y, yes) :- X < Y, !.
compute(less, _, _, no).
