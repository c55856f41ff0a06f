% Designs the smallest circuits of NAND gates for truth tables, by iterative deepening. A signal
% is the ordered set of rows in which it is on, and the best design so far is kept in the database.

:- dynamic(best/2).
:- dynamic(tried/1).

main :-
    findall(Name-Gates, ( wanted(Name, Rows), design(Name, Rows, Gates) ), Sizes),
    tried(Count),
    write(circuits(Sizes, Count)), nl.

wanted(exclusive, [1, 2, 5, 6]).
wanted(selector, [1, 3, 6, 7]).
wanted(neither, [0, 4]).
wanted(all_three, [7]).
wanted(same, [0, 3, 4, 7]).
wanted(majority, [3, 5, 6, 7]).

inputs([signal(2, [4, 5, 6, 7], input, input, 0, [], [], c),
        signal(1, [2, 3, 6, 7], input, input, 0, [], [], b),
        signal(0, [1, 3, 5, 7], input, input, 0, [], [], a)]).

design(Name, Rows, Gates) :-
    inputs(Inputs),
    between(1, 6, Gates),
    grow(Gates, 3, 0, Rows, Inputs, Circuit), !,
    retractall(best(Name, _)),
    assertz(best(Name, Circuit)).

grow(0, _, _, Rows, Circuit, Circuit) :- !, Circuit = [signal(_, Rows, _, _, _, _, _, _)|_].
grow(Left, Number, Least, Rows, Signals, Circuit) :-
    pair(Signals, First, Second),
    number_of(First, I), number_of(Second, J),
    Rank is I * 16 + J, Rank >= Least,
    rows_of(First, A), rows_of(Second, B),
    both(A, B, Off),
    without([0, 1, 2, 3, 4, 5, 6, 7], Off, On),
    is_new(Signals, On),
    note_try(Left),
    depth_of(First, D), depth_of(Second, E),
    deeper(D, E, Depth),
    Fewer is Left - 1, Next is Number + 1,
    grow(Fewer, Next, Rank, Rows, [signal(Number, On, I, J, Depth, A, B, gate)|Signals], Circuit).

note_try(Left) :- Left < 2, !.
note_try(_) :- ( retract(tried(Old)) -> New is Old + 1 ; New = 1 ), asserta(tried(New)).

pair([First|Signals], First, Second) :- element(Second, [First|Signals]).
pair([_|Signals], First, Second) :- pair(Signals, First, Second).

element(X, [X|_]).
element(X, [_|Xs]) :- element(X, Xs).

number_of(signal(Number, _, _, _, _, _, _, _), Number).
rows_of(signal(_, Rows, _, _, _, _, _, _), Rows).
depth_of(signal(_, _, _, _, Depth, _, _, _), Depth).

deeper(A, B, Depth) :- A >= B, !, Depth is A + 1.
deeper(_, B, Depth) :- Depth is B + 1.

is_new([], _).
is_new([Signal|Signals], Rows) :- rows_of(Signal, Own), \+ Own = Rows, is_new(Signals, Rows).

both([], _, []).
both([_|_], [], []).
both([X|Xs], [Y|Ys], [X|Zs]) :- X =:= Y, both(Xs, Ys, Zs).
both([X|Xs], [Y|Ys], Zs) :- X < Y, both(Xs, [Y|Ys], Zs).
both([X|Xs], [Y|Ys], Zs) :- X > Y, both([X|Xs], Ys, Zs).

without(Xs, [], Xs) :- !.
without([X|Xs], [X|Ys], Zs) :- !, without(Xs, Ys, Zs).
without([X|Xs], [Y|Ys], [X|Zs]) :- X < Y, without(Xs, [Y|Ys], Zs).
