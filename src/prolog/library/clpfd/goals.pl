% Residual goals: the constraints that an answer still depends on, as SWI-Prolog writes them.

%!  '$fd_goals'(@X, -Goals, ?Rest) is det.
%
%   Goals give the domain of X, and those of its constraints that no other variable has given.
'$fd_goals'(X, Goals, Rest) :-
    '$fd_domain'(X, Domain),
    '$fd_take_constraints'(X, Constraints),
    (   Domain == inf..sup, Constraints \== [] -> Goals = More
    ;   Goals = [clpfd:(X in Domain)|More]
    ),
    foldl(add_goal, Constraints, More, Rest).

add_goal(Constraint, Goals, Rest) :-
    ( goal(Constraint, Goal) -> Goals = [clpfd:Goal|Rest] ; Goals = Rest ).

% It fails for a constraint that has been shown already.
goal(differs(X, Y, Offset), Goal) :-
    ( Offset =:= 0 -> Goal = (X #\= Y) ; Goal = (X #\= Y + Offset) ).
goal(at_most(X, Y, Offset), Goal) :- ( Offset =:= 0 -> Goal = (Y #>= X) ; Goal = (X #=< Y + Offset) ).
goal(distance_differs(X, Y, Distance), abs(X - Y) #\= Distance).
goal(distance_at_least(X, Y, Distance), abs(X - Y) #>= Distance).
goal(plus(X, Y, Z), X + Y #= Z).
goal(*(X, Y, Z), X * Y #= Z).
goal(^(X, Y, Z), X ^ Y #= Z).
goal(//(X, Y, Z), X // Y #= Z).
goal(div(X, Y, Z), X div Y #= Z).
goal(mod(X, Y, Z), X mod Y #= Z).
goal(rem(X, Y, Z), X rem Y #= Z).
goal(min(X, Y, Z), Z #= min(X, Y)).
goal(max(X, Y, Z), Z #= max(X, Y)).
goal(abs(X, Z), Z #= abs(X)).
goal(evaluates(Expression, Z), Z #= Expression).
goal(sum_equals(Sum), Left #= Right) :- sides(Sum, Left, Right).
goal(sum_at_most(Sum), Left #=< Right) :- sides(Sum, Left, Right).
goal(sum_differs(Sum), Goal) :-
    sides(Sum, Left, Right),
    (   nonvar(Left), Left = X + Y, var(X), var(Y), \+ compound(Right) -> Goal = (Right #\= Left)
    ;   Goal = (Left #\= Right)
    ).
goal(is_equal(X, Y, B), Goal) :- ( var(B) -> Goal = (X #= Y #<==> B) ; Goal = (X #\= Y) ).
goal(is_different(X, Y, B), Goal) :- ( var(B) -> Goal = (X #\= Y #<==> B) ; Goal = (X #\= Y) ).
goal(is_at_least(X, Y, B), Goal) :-
    ( var(B) -> Goal = (X #>= Y #<==> B) ; B =:= 1 -> Goal = (X #>= Y) ; Goal = (X #=< Y + -1) ).
goal(is_in(X, Domain, B), X in Domain #<==> B).
goal(connective(P, Q, B, Table), Goal) :- connective(Table, P, Q, B, Goal).
goal(compares(X, Y, Order), zcompare(Order, X, Y)) :- var(Order).
goal(precedes(Xs, Ys), lex_chain(Lists)) :- maplist(listed, [Xs, Ys], Lists).
goal(all_different(Items), all_different(Xs)) :- listed(Items, Xs).
goal(all_distinct(Items), all_distinct(Xs)) :- listed(Items, Xs).
goal(circuit(Items), circuit(Xs)) :- listed(Items, Xs).
goal(cardinality(Items, KeyItems, CountItems, _), global_cardinality(Xs, Pairs)) :-
    maplist(listed, [Items, KeyItems, CountItems], [Xs, Keys, Counts]),
    pairs_keys_values(Pairs, Keys, Counts).
goal(element(Index, Items, Value), element(Index, Xs, Value)) :- listed(Items, Xs).
goal(tuple(Items, Table), tuples_in([Xs], Rows)) :- maplist(listed, [Items|Table], [Xs|Rows]).
goal(serialized(StartItems, DurationItems), serialized(Starts, Durations)) :-
    maplist(listed, [StartItems, DurationItems], [Starts, Durations]).
goal(cumulative(StartItems, EndItems, UseItems, Limit), cumulative(Tasks, [limit(Limit)])) :-
    maplist(listed, [StartItems, EndItems, UseItems], [Starts, Ends, Uses]),
    maplist(task, Starts, Ends, Uses, Tasks).
goal(custom(Constraint), Constraint).

listed(Items, List) :- Items =.. [_|List].

task(Start, End, Use, task(Start, _, End, Use, _)).

connective(0b1110, P, Q, B, P #\/ Q #<==> B).
connective(0b1000, P, Q, B, P #/\ Q #<==> B).
connective(0b1001, P, Q, B, (P #<==> Q) #<==> B).
connective(0b1011, P, Q, B, Goal) :- ( B == 1 -> Goal = (P #==> Q) ; Goal = (P #==> Q #<==> B) ).
connective(0b0110, P, Q, B, Goal) :-
    ( Q == 1 -> Goal = (#\ P #<==> B) ; B == 1 -> Goal = (P #\ Q) ; Goal = (P #\ Q #<==> B) ).

% Each product goes on the side where its factor is positive, and so does the constant.
sides([Total|Products], Left, Right) :-
    split(Products, Total, Constant, Positive, Negative),
    Opposite is -Constant,
    side(Positive, Opposite, Negative, Left),
    side(Negative, Constant, Positive, Right).

split([], Constant, Constant, [], []).
split([Factor, X|Products], Total, Constant, Positive, Negative) :-
    (   integer(X)
    ->  Rest is Total - Factor * X, split(Products, Rest, Constant, Positive, Negative)
    ;   Size is abs(Factor),
        ( Size =:= 1 -> Product = X ; Product = Size * X ),
        (   Factor > 0
        ->  Positive = [Product|More], split(Products, Total, Constant, More, Negative)
        ;   Negative = [Product|More], split(Products, Total, Constant, Positive, More)
        )
    ).

side([], Constant, _, Constant).
side([First|Products], Constant, Others, Side) :-
    foldl(add, Products, First, Sum),
    ( Constant > 0, Others \== [] -> Side = Sum + Constant ; Side = Sum ).

add(Product, Sum, Sum + Product).
