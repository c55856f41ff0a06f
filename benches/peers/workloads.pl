% Goals that test memory and scaling. Each takes its size.

:- dynamic(counter/1).
:- dynamic(queued/2).
:- dynamic(item/2).
:- dynamic(word/3).
:- dynamic(square/3).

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

findall_only(N) :- scattered(N, _).

sorting(N) :- scattered(N, List), sort(List, _).

asserting(N) :- forall(between(1, N, I), assertz(item(I, f(I)))).

spelling(N) :-
    findall(0'a, between(1, N, _), Codes),
    atom_codes(Atom, Codes),
    atom_codes(Atom, _).

assigning(N) :- Box = box(0), catch(assign(N, Box), _, true), Box == box(1).
assign(0, _) :- !.
assign(N, Box) :- setarg(1, Box, N), M is N - 1, assign(M, Box).

setting(0) :- !.
setting(N) :- b_setval(latest, N), M is N - 1, setting(M).

stack(N) :-
    asserting(N),
    forall(item(I, _), ( asserta(item(top, I)), once(retract(item(_, _))) )).

lexicon(N) :-
    forall(between(1, N, I), assertz(word(noun, [I|Rest], Rest))),
    forall(between(1, N, I), word(_, [I, next], _)).

grid(N) :-
    Side is round(sqrt(N)),
    forall(( between(1, Side, Row), between(1, Side, Column) ), assertz(square(Row, Column, empty))),
    forall(( between(1, Side, Row), between(1, Side, Column) ), square(Row, Column, _)).

erasing(N) :-
    forall(between(1, N, I), assertz(item(I, job))),
    forall(between(1, N, _), ( clause(item(_, _), true, Reference) -> erase(Reference) )).

matching(N) :- numlist(1, N, List), counted(List, 0, N).
counted([], Count, Total) => Total = Count.
counted([_|Rest], Count, Total) => Next is Count + 1, counted(Rest, Next, Total).

joining(N) :-
    length(Variables, N),
    maplist(dif(a), Variables),
    join_all(Variables, b).

joining_integers(N) :-
    length(Variables, N),
    maplist(clpfd:'#<', Variables, _),
    join_all(Variables, 7).

joining_at_once(N) :-
    length(Variables, N),
    maplist(dif(a), Variables),
    reverse(Variables, [First|Others]),
    same_length(Others, Firsts),
    maplist(=(First), Firsts),
    Others = Firsts.

joining_pairs(N) :-
    length(Variables, N),
    reverse(Variables, [First|Others]),
    foldl(join_pair, Others, First, _),
    forall(member(Variable, Variables), Variable == First).

join_pair(Older, Newer, Older) :- Newer = Older.

join_all(Variables, Value) :-
    reverse(Variables, [First|Others]),
    maplist(=(First), Others),
    First = Value.

walking(N) :-
    findall(0'a, between(1, N, _), Codes),
    string_codes(String, [233|Codes]),
    forall(between(1, N, I), ( string_length(String, _), sub_string(String, I, 1, _, _) )).

cycles(N) :-
    numlist(1, N, Ballast),
    X = f(X), Y = f(Y),
    forall(member(_, Ballast), ( ground(X), X = Y, X == Y, copy_term(X, _) )).

divisor(Bits) :- _ is gcd(3 ** (Bits * 5 // 8) + 1, 7 ** (Bits * 5 // 14) + 3).
