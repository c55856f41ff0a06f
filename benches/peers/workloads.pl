% Goals that test memory and scaling. Each takes its size.

:- dynamic(counter/1).
:- dynamic(queued/2).
:- dynamic(item/2).

look_ups(N) :- forall(between(1, N, I), ( Key is 7 * I, fact(_, Key, _) )).

garbage(N) :- churn(N, []).
churn(0, _) :- !.
churn(N, _) :- M is N - 1, churn(M, [N, f(M)]).

count_up(N) :-
    assertz(counter(0)),
    forall(between(1, N, _), ( retract(counter(C)), D is C + 1, assertz(counter(D)) )).

queue(N) :-
    forall(between(1, 1000, I), assertz(queued(I, job))),
    forall(between(1, N, _), ( retract(queued(I, Job)), J is I + 1000, assertz(queued(J, Job)) -> true )).

atoms(N) :- forall(between(1, N, I), atom_concat(name, I, _)).

scattered(N, List) :- findall(X, ( between(1, N, I), X is I * 7919 mod 1000003 ), List).

sorting(N) :- scattered(N, List), sort(List, _).

asserting(N) :- forall(between(1, N, I), assertz(item(I, f(I)))).

spelling(N) :-
    findall(0'a, between(1, N, _), Codes),
    atom_codes(Atom, Codes),
    atom_codes(Atom, _).
