% Constraints whose truth is a variable, 0 or 1, and the connectives between them.

%!  '#<==>'(?P, ?Q) is semidet.
%
%   P and Q are both true or both false. Each is a comparison, `in/2`, `tuples_in/2`, a
%   connective, or a variable that is 1 for true and 0 for false.
P #<==> Q :- ( var(P) -> reify(Q, P) ; var(Q) -> reify(P, Q) ; reify(P, Truth), reify(Q, Truth) ).

%!  '#==>'(?P, ?Q) is semidet.
%
%   If P is true, so is Q.
P #==> Q :- reify(P #==> Q, 1).

%!  '#<=='(?P, ?Q) is semidet.
%
%   If Q is true, so is P.
P #<== Q :- reify(Q #==> P, 1).

%!  '#/\'(?P, ?Q) is semidet.
%
%   P and Q are both true.
P #/\ Q :- reify(P, 1), reify(Q, 1).

%!  '#\/'(?P, ?Q) is semidet.
%
%   At least one of P and Q is true.
P #\/ Q :- reify(P #\/ Q, 1).

%!  '#\'(?P, ?Q) is semidet.
%
%   Exactly one of P and Q is true.
P #\ Q :- reify(P #\ Q, 1).

%!  '#\'(?P) is semidet.
%
%   P is false.
#\ P :- reify(P, 0).

reify(Formula, Truth) :-
    (   var(Formula) -> '$fd_in'([Formula], 0..1), Truth = Formula
    ;   acyclic_term(Formula) -> '$fd_in'([Truth], 0..1), truth(Formula, Truth)
    ;   domain_error(clpfd_reifiable_expression, Formula)
    ).

part(Formula, Truth) :-
    (   var(Formula) -> Truth = Formula, '$fd_in'([Truth], 0..1)
    ;   '$fd_in'([Truth], 0..1), truth(Formula, Truth)
    ).

truth(0, Truth) :- !, Truth = 0.
truth(1, Truth) :- !, Truth = 1.
truth(#(P), Truth) :- !, '$fd_items'([P]), Truth = P.
truth(?(P), Truth) :- !, '$fd_items'([P]), Truth = P.
truth(A #= B, Truth) :- !, compared(is_equal, A, B, Truth).
truth(A #\= B, Truth) :- !, compared(is_different, A, B, Truth).
truth(A #>= B, Truth) :- !, compared(is_at_least, A, B, Truth).
truth(A #=< B, Truth) :- !, compared(is_at_least, B, A, Truth).
truth(A #> B, Truth) :- !, compared(is_at_least, A, B + 1, Truth).
truth(A #< B, Truth) :- !, compared(is_at_least, B, A + 1, Truth).
truth(X in Domain, Truth) :- !,
    '$fd_items'([X]),
    '$fd_set'(Domain, false, Normal, _),
    '$fd_post'(is_in(X, Normal, Truth), _).
truth(X in_set Set, Truth) :- !, fdset_to_range(Set, Domain), truth(X in Domain, Truth).
truth(tuples_in(Tuples, Rows), Truth) :- !,
    must_be(list(list), Tuples),
    must_be(list(list(integer)), Rows),
    foldl(and_in_rows(Rows), Tuples, 1, Formula),
    truth(Formula, Truth).
truth(P #\/ Q, Truth) :- values_of_one(P #\/ Q, X, Domain), !, truth(X in Domain, Truth).
truth(P #\/ Q, Truth) :- !, joined(P, Q, 0b1110, Truth).
truth(P #/\ Q, Truth) :- !, joined(P, Q, 0b1000, Truth).
truth(P #==> Q, Truth) :- !, joined(P, Q, 0b1011, Truth).
truth(P #<== Q, Truth) :- !, joined(Q, P, 0b1011, Truth).
truth(P #<==> Q, Truth) :- !, joined(P, Q, 0b1001, Truth).
truth(P #\ Q, Truth) :- !, joined(P, Q, 0b0110, Truth).
truth(#\ P, Truth) :- !, joined(P, 1, 0b0110, Truth).
truth(Formula, _) :- domain_error(clpfd_reifiable_expression, Formula).

% Bit number 2P + Q of Table is the truth of the whole.
joined(P, Q, Table, Truth) :-
    part(P, First),
    part(Q, Second),
    '$fd_post'(connective(First, Second, Truth, Table), _).

% `X #= 1 #\/ X #= 3` says no more than a domain does, and a domain prunes at once.
values_of_one(Formula, X, Domain) :-
    nonvar(Formula),
    (   Formula = (P #\/ Q)
    ->  values_of_one(Q, X, Last), values_of_one(P, Y, Others), X == Y, Domain = Others \/ Last
    ;   Formula = (A #= B),
        ( var(A) -> X = A, Domain = B ; var(B), X = B, Domain = A ),
        integer(Domain)
    ).

and_in_rows(Rows, Tuple, Others, Others #/\ Any) :-
    '$fd_items'(Tuple),
    foldl(or_row(Tuple), Rows, 0, Any).

or_row(Tuple, Row, Others, Any) :-
    ( foldl(and_equal, Tuple, Row, 1, All) -> Any = (Others #\/ All) ; Any = Others ).

and_equal(X, Value, Others, Others #/\ X #= Value).

% A comparison is false where one of its sides has no value.
compared(Rule, A, B, Truth) :-
    side(A, X, 1, Some),
    side(B, Y, Some, Conditions),
    (   Conditions == 1 -> Holds = Truth
    ;   joined(Conditions, Holds, 0b1000, Truth)
    ),
    Constraint =.. [Rule, X, Y, Holds],
    '$fd_post'(Constraint, _).

side(Expression, Name, Before, Conditions) :-
    total(Expression, Total, Before, Conditions),
    '$fd_name'(Total, Name).

% Total always has a value, which is that of Expression when Conditions hold.
total(Expression, Total, Before, Conditions) :-
    (   \+ compound(Expression) -> Total = Expression, Conditions = Before
    ;   compound_name_arguments(Expression, Name, [A, B])
    ->  total(A, X, Before, Some),
        total(B, Y, Some, More),
        ( guarded(Name, X, Y, Total, Defined) -> and(More, Defined, Conditions)
        ; Total =.. [Name, X, Y], Conditions = More
        )
    ;   compound_name_arguments(Expression, Name, [A])
    ->  total(A, X, Before, Conditions), Total =.. [Name, X]
    ;   Total = Expression, Conditions = Before
    ).

and(P, Q, Both) :- ( Q == 1 -> Both = P ; P == 1 -> Both = Q ; Both = (P #/\ Q) ).

guarded(//, X, Y, X // Divisor, Defined) :- divisor(Y, Divisor, Defined).
guarded(div, X, Y, X div Divisor, Defined) :- divisor(Y, Divisor, Defined).
guarded(mod, X, Y, X mod Divisor, Defined) :- divisor(Y, Divisor, Defined).
guarded(rem, X, Y, X rem Divisor, Defined) :- divisor(Y, Divisor, Defined).
guarded(rdiv, X, Y, X // Divisor, Defined #/\ X mod Divisor #= 0) :- divisor(Y, Divisor, Defined).
guarded(^, X, Y, Base ^ Safe, Defined) :-
    '$fd_name'(X, Base),
    '$fd_name'(Y, Exponent),
    part(Exponent #>= 0 #\/ Base in -1 \/ 1, Defined),
    '$fd_name'(Exponent * Defined, Safe).

% Divisor is 1 in place of 0.
divisor(Expression, Divisor, Defined) :-
    '$fd_name'(Expression, Y),
    part(Y #\= 0, Defined),
    '$fd_name'(Y + 1 - Defined, Divisor),
    Divisor #\= 0.
