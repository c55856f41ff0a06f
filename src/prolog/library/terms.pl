% The relations on terms that can have several solutions.

%!  arg(?Position, +Term, ?Argument) is nondet.
%
%   Argument is the argument of Term at Position, counted from 1.
arg(Position, Term, Argument) :-
    (   var(Position), compound(Term), \+ '$checks_strictly'
    ->  compound_name_arity(Term, _, Arity),
        Arity > 0,
        '$between'(1, Arity, Position),
        '$arg'(Position, Term, Argument)
    ;   '$arg'(Position, Term, Argument)
    ).

%!  length(?List, ?Length) is nondet.
%
%   List has Length elements.
length(List, Length) :-
    '$length'(List, Length, Known, Tail),
    ( Tail == [] -> true ; Tail \== Length, extend(Tail, Known, Length) ).

extend([], Length, Length).
extend([_|Tail], Known, Length) :- Next is Known + 1, extend(Tail, Next, Length).
