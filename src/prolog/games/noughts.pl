% Noughts and crosses, against the computer.
%
% The squares carry the numbers of a magic square, so a line is any three that sum to 15.
% A side's position is the list of its squares, latest first.

:- module(noughts, [play/1, play/2]).

%!  play(-Result) is det.
%
%   Plays one game. You are x and start. Type each move as a number and a full stop.
play(Result) :-
    play(Result, []).

%!  play(-Result, +Options) is det.
%
%   As play/1. Options may hold level(classic) or level(perfect), and first(user) or
%   first(computer).
play(Result, Options) :-
    must_be(list, Options),
    maplist(check_option, Options),
    append(Options, [level(classic), first(user)], Settings),
    memberchk(level(Level), Settings),
    memberchk(first(Player), Settings),
    turn(Player, Level, [], [], Outcome),
    format('~n~w~n', [Outcome]),
    Result = Outcome.

check_option(Option) :-
    Known = [level(classic), level(perfect), first(user), first(computer)],
    must_be(ground, Option),
    (   memberchk(Option, Known)
    ->  true
    ;   format(atom(Why), 'expected one of ~q', [Known]),
        throw(error(domain_error(play_option, Option), context(_, Why)))
    ).

turn(Player, Level, Xs, Os, Result) :-
    show_board(Xs, Os),
    format('~w to play.~n', [Player]),
    (   result(Xs, Os, Outcome)
    ->  Result = Outcome
    ;   Player == computer
    ->  once(computer_move(Level, Os, Xs, Square)),
        format('Computer moves to square ~w~n', [Square]),
        turn(user, Level, Xs, [Square|Os], Result)
    ;   user_move(Xs, Os, Square)
    ->  turn(computer, Level, [Square|Xs], Os, Result)
    ;   format('~NThe input has ended, so the game is over.~n'),
        Result = [game_abandoned]
    ).

result(Xs, _, [user_wins_with_line|Line]) :- line(Xs, Line).
result(_, Os, [computer_wins_with_line|Line]) :- line(Os, Line).
result(Xs, Os, [its_a_draw]) :- \+ free(_, Xs, Os).


% ---------------- The board

% The squares, in the order in which the computer prefers them.
square(8).  square(5).  square(4).  square(2).  square(6).
square(7).  square(9).  square(1).  square(3).

free(Square, Mine, Theirs) :-
    square(Square),
    \+ memberchk(Square, Mine),
    \+ memberchk(Square, Theirs).

% line(+Squares, -Line): the latest of Squares has made Line.
line([A|Earlier], [A, B, C]) :-
    pair(Earlier, B, C),
    A + B + C =:= 15.

pair([A|Earlier], A, B) :- member(B, Earlier).
pair([_|Earlier], A, B) :- pair(Earlier, A, B).

show_board(Xs, Os) :-
    maplist(mark(Xs, Os), [8, 3, 4, 1, 5, 9, 6, 7, 2], Marks),
    format('~n~w | ~w | ~w~n---------~n~w | ~w | ~w~n---------~n~w | ~w | ~w~n~n', Marks).

mark(Xs, Os, Square, Mark) :-
    (   memberchk(Square, Xs)
    ->  Mark = x
    ;   memberchk(Square, Os)
    ->  Mark = o
    ;   Mark = Square
    ).


% ---------------- The players

% Fails at the end of the input.
user_move(Xs, Os, Square) :-
    format('Enter the number of the square you wish to move to~n'),
    catch(read(Move), error(syntax_error(_), _), Move = unreadable),
    Move \== end_of_file,
    (   integer(Move),
        free(Move, Xs, Os)
    ->  Square = Move
    ;   format('ILLEGAL MOVE~n'),
        user_move(Xs, Os, Square)
    ).

% computer_move(+Level, +Mine, +Theirs, -Square): the first answer is the move.
computer_move(classic, Mine, Theirs, Square) :-
    sensible(Mine, Theirs, Square).
computer_move(perfect, Mine, Theirs, Square) :-
    (   forces_win(Mine, Theirs, Square)
    ;   avoids_loss(Mine, Theirs, Square)
    ).

% A win if there is one, or else a block, or else any free square.
sensible(Mine, Theirs, Square) :-
    (   completes_line(Mine, Theirs, Win)
    ->  Square = Win
    ;   completes_line(Theirs, Mine, Block)
    ->  Square = Block
    ;   free(Square, Mine, Theirs)
    ).

completes_line(Mine, Theirs, Square) :-
    pair(Mine, A, B),
    Square is 15 - A - B,
    free(Square, Mine, Theirs).

% Square makes a line, or leaves the opponent only moves that lose.
forces_win(Mine, Theirs, Square) :-
    sensible(Mine, Theirs, Square),
    (   line([Square|Mine], _)
    ->  true
    ;   once(free(_, [Square|Mine], Theirs)),
        \+ avoids_loss(Theirs, [Square|Mine], _)
    ).

% Square makes a line, or leaves the opponent no move that wins.
avoids_loss(Mine, Theirs, Square) :-
    sensible(Mine, Theirs, Square),
    (   line([Square|Mine], _)
    ->  true
    ;   \+ forces_win(Theirs, [Square|Mine], _)
    ).
