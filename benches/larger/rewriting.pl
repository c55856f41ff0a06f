% A tautology checker: it rewrites a formula to nested if/3 with a table of equations, taking terms
% apart with functor/3 and arg/3, and then splits on each condition.

main :-
    findall(Size-Verdict, ( formula(Formula), decide(Formula, Size, Verdict) ), Results),
    ( between(1, 8, _), formula(Again), decide(Again, _, _), fail ; true ),
    write(rewriting(Results)), nl.

decide(Formula, Size, Verdict) :-
    normal(Formula, Normal),
    size(Normal, 0, Size),
    ( always(Normal, [], []) -> Verdict = valid ; Verdict = open ).

formula(implies(and(implies(A, B), A), B)) :-
    A = even(plus(plus(a, b), plus(c, zero))),
    B = smaller(times(times(a, b), plus(c, d)), minus(e, e)).
formula(implies(not(or(A, B)), not(A))) :-
    A = smaller(remainder(a, b), b),
    B = atmost(doubled(plus(a, b)), doubled(times(c, plus(d, e)))).
formula(implies(or(A, B), C)) :-
    A = within(k, joined(p, reversed(q))),
    B = positive(power(a, plus(b, c))),
    C = same(size(joined(p, q)), zero).

normal(Term, Term) :- atomic(Term), !.
normal(Term, Normal) :-
    functor(Term, Name, Arity),
    functor(Inner, Name, Arity),
    normal_arguments(Arity, Term, Inner),
    ( equation(Inner, Next) -> normal(Next, Normal) ; Normal = Inner ), !.

normal_arguments(0, _, _) :- !.
normal_arguments(N, Term, Inner) :-
    arg(N, Term, Old),
    arg(N, Inner, New),
    normal(Old, New),
    M is N - 1,
    normal_arguments(M, Term, Inner).

equation(and(P, Q), if(P, if(Q, yes, no), no)).
equation(or(P, Q), if(P, yes, if(Q, yes, no))).
equation(not(P), if(P, no, yes)).
equation(implies(P, Q), if(P, if(Q, yes, no), yes)).
equation(iff(P, Q), and(implies(P, Q), implies(Q, P))).
equation(if(if(A, B, C), D, E), if(A, if(B, D, E), if(C, D, E))).
equation(positive(X), not(same(X, zero))).
equation(atmost(X, Y), not(smaller(Y, X))).
equation(even(X), if(same(X, zero), yes, odd(before(X)))).
equation(doubled(X), plus(X, X)).
equation(plus(X, Y), Z) :- sum(X, Y, Z).
equation(times(X, Y), Z) :- product(X, Y, Z).
equation(minus(X, Y), zero) :- X == Y.
equation(power(X, plus(Y, Z)), times(power(X, Y), power(X, Z))).
equation(same(X, Y), Z) :- equality(X, Y, Z).
equation(smaller(X, Y), Z) :- order(X, Y, Z).
equation(joined(joined(X, Y), Z), joined(X, joined(Y, Z))).
equation(reversed(joined(X, Y)), joined(reversed(Y), reversed(X))).
equation(size(reversed(X)), size(X)).
equation(size(joined(X, Y)), plus(size(X), size(Y))).
equation(within(X, joined(A, B)), or(within(X, A), within(X, B))).
equation(within(X, reversed(Y)), within(X, Y)).

sum(plus(X, Y), Z, plus(X, plus(Y, Z))) :- !.
sum(X, zero, X).

product(X, plus(Y, Z), plus(times(X, Y), times(X, Z))) :- !.
product(times(X, Y), Z, times(X, times(Y, Z))).

equality(plus(A, B), zero, and(same(A, zero), same(B, zero))) :- !.
equality(times(A, B), zero, or(same(A, zero), same(B, zero))) :- !.
equality(plus(A, B), plus(A, C), same(B, C)).

order(remainder(_, Y), Y, positive(Y)) :- !.
order(plus(X, Y), plus(X, Z), smaller(Y, Z)).

always(Formula, True, False) :-
    (   holds(Formula, yes, True) -> true
    ;   holds(Formula, no, False) -> fail
    ;   Formula = if(If, Then, Else),
        (   holds(If, yes, True) -> always(Then, True, False)
        ;   holds(If, no, False) -> always(Else, True, False)
        ;   always(Then, [If|True], False), always(Else, True, [If|False])
        )
    ), !.

holds(Value, Value, _) :- !.
holds(Formula, _, Known) :- among(Formula, Known).

among(X, [X|_]) :- !.
among(X, [_|Xs]) :- among(X, Xs).

size(Term, Before, After) :-
    functor(Term, _, Arity),
    Counted is Before + 1,
    sizes(Arity, Term, Counted, After).

sizes(N, Term, Before, After) :-
    N > 0, !,
    arg(N, Term, Argument),
    size(Argument, Before, Between),
    M is N - 1,
    sizes(M, Term, Between, After).
sizes(_, _, Size, Size).
