% A tableau prover for first-order logic and a Davis-Putnam solver for clauses:
% rewriting, copy_term/2, sorting and deep backtracking.

:- op(400, fy, ~).
:- op(500, xfy, &).
:- op(600, xfy, v).
:- op(650, xfy, ==>).
:- op(700, xfy, <=>).

main :-
    findall(Depth, ( problem(Formula), proved_often(Formula, Depth) ), Depths),
    pigeons(7, Clauses),
    ( satisfiable(Clauses) -> Verdict = fits ; Verdict = crowded ),
    write(prover(Depths, Verdict)), nl.

proved_often(Formula, Depth) :-
    (   between(1, 1500, _), prove(Formula, _), fail
    ;   prove(Formula, Depth)
    ).

problem(((p <=> q) <=> r) <=> (p <=> (q <=> r))).
problem((p v (q & r)) <=> ((p v q) & (p v r))).
problem(ex(Y, all(X, f(Y) ==> f(X)))).
problem(ex(X, all(Y, all(Z, (p(Y) ==> q(Z)) ==> (p(X) ==> q(X)))))).
problem((ex(X, p ==> f(X)) & ex(Y, f(Y) ==> p)) ==> ex(Z, p <=> f(Z))).
problem(~ ex(X, all(Y, in(Y, X) <=> ~ in(Y, Y)))).
problem((n(z) & all(X, n(X) ==> n(s(X)))) ==> n(s(s(s(s(s(z))))))).

prove(Formula, Depth) :-
    normal(~ Formula, [], Negation),
    between(0, 12, Depth),
    close_branch(Negation, [], [], [], Depth),
    !.

normal(~ ~ A, Free, N) :- !, normal(A, Free, N).
normal(~ (A & B), Free, N) :- !, normal(~ A v ~ B, Free, N).
normal(~ (A v B), Free, N) :- !, normal(~ A & ~ B, Free, N).
normal(~ (A ==> B), Free, N) :- !, normal(A & ~ B, Free, N).
normal(~ (A <=> B), Free, N) :- !, normal((A & ~ B) v (~ A & B), Free, N).
normal(~ all(X, A), Free, N) :- !, normal(ex(X, ~ A), Free, N).
normal(~ ex(X, A), Free, N) :- !, normal(all(X, ~ A), Free, N).
normal(A ==> B, Free, N) :- !, normal(~ A v B, Free, N).
normal(A <=> B, Free, N) :- !, normal((A & B) v (~ A & ~ B), Free, N).
normal(A & B, Free, M & N) :- !, normal(A, Free, M), normal(B, Free, N).
normal(A v B, Free, M v N) :- !, normal(A, Free, M), normal(B, Free, N).
normal(all(X, A), Free, all(X, N)) :- !, normal(A, [X|Free], N).
normal(ex(X, A), Free, N) :- !,
    copy_term(X-A-Free, Witness-Instance-Free),
    copy_term(A, Name),
    numbervars(Name, 0, _),
    Witness = skolem(Name, Free),
    normal(Instance, Free, N).
normal(Literal, _, Literal).

close_branch(A & B, Rest, Literals, Free, Depth) :- !,
    close_branch(A, [B|Rest], Literals, Free, Depth).
close_branch(A v B, Rest, Literals, Free, Depth) :- !,
    close_branch(A, Rest, Literals, Free, Depth),
    close_branch(B, Rest, Literals, Free, Depth).
close_branch(all(X, A), Rest, Literals, Free, Depth) :- !,
    Depth > 0,
    Less is Depth - 1,
    copy_term(X-A-Free, Y-Instance-Free),
    append(Rest, [all(X, A)], Later),
    close_branch(Instance, Later, Literals, [Y|Free], Less).
close_branch(Literal, _, Literals, _, _) :-
    ( Literal = ~ Opposite -> true ; Opposite = ~ Literal ),
    member(Other, Literals),
    unify_with_occurs_check(Opposite, Other).
close_branch(Literal, [Next|Rest], Literals, Free, Depth) :-
    close_branch(Next, Rest, [Literal|Literals], Free, Depth).

pigeons(Holes, Clauses) :-
    Birds is Holes + 1,
    findall(Somewhere, ( between(1, Birds, B), findall(at(B, H), between(1, Holes, H), Somewhere) ), Placed),
    findall([~ at(A, H), ~ at(B, H)],
            ( between(1, Holes, H), between(1, Birds, A), between(1, Birds, B), A < B ), Apart),
    append(Placed, Apart, Clauses).

satisfiable([]) :- !.
satisfiable(Clauses) :- memberchk([Unit], Clauses), !, assume(Unit, Clauses, Rest), satisfiable(Rest).
satisfiable([[Literal|Others]|Clauses]) :-
    ( Choice = Literal ; opposite(Literal, Choice) ),
    assume(Choice, [[Literal|Others]|Clauses], Rest),
    satisfiable(Rest).

assume(Literal, Clauses, Rest) :- opposite(Literal, False), simplify(Clauses, Literal, False, Rest).

simplify([], _, _, []).
simplify([Clause|Clauses], True, False, Rest) :-
    (   memberchk(True, Clause) -> Rest = More
    ;   select(False, Clause, Shorter) -> Shorter \== [], Rest = [Shorter|More]
    ;   Rest = [Clause|More]
    ),
    simplify(Clauses, True, False, More).

opposite(~ Atom, Atom) :- !.
opposite(Atom, ~ Atom).
