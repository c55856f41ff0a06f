% Differentiates deeply nested products, quotients and logarithms, with a cut in each clause.

main :-
    findall(Leaves, ( expression(E), slope(E, x, D), leaves(D, 0, Leaves) ), Counts),
    ( between(1, 120000, _), expression(F), slope(F, x, _), fail ; true ),
    write(calculus(Counts)), nl.

expression(x*x*x*x*x*x*x*x*x*x*x*x).
expression(x/x/x/x/x/x/x/x/x/x/x/x).
expression(log(log(log(log(log(log(log(log(log(log(log(x)))))))))))).
expression((x-3)*(x^2+5)*(exp(x^4)-sin(y*x))).

slope(A+B, X, DA+DB) :- !, slope(A, X, DA), slope(B, X, DB).
slope(A-B, X, DA-DB) :- !, slope(A, X, DA), slope(B, X, DB).
slope(A*B, X, A*DB+B*DA) :- !, slope(A, X, DA), slope(B, X, DB).
slope(A/B, X, (B*DA-A*DB)/B^2) :- !, slope(A, X, DA), slope(B, X, DB).
slope(A^N, X, N*A^M*DA) :- !, integer(N), M is N - 1, slope(A, X, DA).
slope(sin(A), X, cos(A)*DA) :- !, slope(A, X, DA).
slope(exp(A), X, DA*exp(A)) :- !, slope(A, X, DA).
slope(log(A), X, DA/A) :- !, slope(A, X, DA).
slope(X, X, 1) :- !.
slope(_, _, 0).

leaves(Term, Before, After) :- atomic(Term), !, After is Before + 1.
leaves(Term, Before, After) :- Term =.. [_|Parts], all_leaves(Parts, Before, After).

all_leaves([], Count, Count).
all_leaves([Part|Parts], Before, After) :- leaves(Part, Before, Between), all_leaves(Parts, Between, After).
