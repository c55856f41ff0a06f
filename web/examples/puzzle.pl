% Two puzzles, solved with constraints over the integers.

:- use_module(library(clpfd)).

%!  puzzle(-Sum) is nondet.
%
%   SEND + MORE = MONEY, where each letter is a different digit.
puzzle([S,E,N,D] + [M,O,R,E] = [M,O,N,E,Y]) :-
    Digits = [S,E,N,D,M,O,R,Y],
    Digits ins 0..9,
    all_different(Digits),
    S #\= 0,
    M #\= 0,
              1000*S + 100*E + 10*N + D +
              1000*M + 100*O + 10*R + E #=
    10000*M + 1000*O + 100*N + 10*E + Y,
    label(Digits).

% ?- once(puzzle(_ = Money)).
% Money = [1, 0, 6, 5, 2].

%!  queens(+N, -Rows) is nondet.
%
%   Rows gives the row of the queen in each of N columns. No queen attacks another.
queens(N, Rows) :-
    length(Rows, N),
    Rows ins 1..N,
    safe(Rows),
    labeling([ff], Rows).

safe([]).
safe([Row|Rows]) :-
    out_of_reach(Rows, Row, 1),
    safe(Rows).

out_of_reach([], _, _).
out_of_reach([Other|Others], Row, Distance) :-
    Other #\= Row,
    Other #\= Row + Distance,
    Other #\= Row - Distance,
    Further is Distance + 1,
    out_of_reach(Others, Row, Further).

% ?- queens(3, Rows).
% false.
