% Interval analysis of generated programs, to a fixed point, and reachability between their
% statements: association lists, maplist/3, ordered sets and a growing database.

:- dynamic(edge/3).
:- dynamic(reaches/2).

main :-
    findall(Score, ( between(1, 60, Seed), analysed(Seed, Score) ), Scores),
    sum_list(Scores, Sum),
    write(analyser(Sum)), nl.

analysed(Seed, Score) :-
    retractall(edge(_, _, _)),
    retractall(reaches(_, _)),
    statement(6, Seed, _, Program),
    flow(Program, 0, 1, 2, _),
    findall(Name-(0-0), variable(_, Name), Start),
    list_to_assoc([0-Start], States0),
    fixed_point([0], States0, States),
    assoc_to_values(States, Environments),
    foldl(add_widths, Environments, 0, Widths),
    forall(edge(From, _, _), visit(From, From)),
    aggregate_all(count, reaches(_, _), Pairs),
    Score is Widths + Pairs.

variable(0, a). variable(1, b). variable(2, c). variable(3, d). variable(4, e).

draw(Range, Value, Seed0, Seed) :- Seed is (Seed0*75 + 74) mod 65537, Value is Seed mod Range.

statement(0, S0, S, assign(Name, Value)) :- !,
    draw(5, V, S0, S1), variable(V, Name), expression(2, S1, S, Value).
statement(Depth, S0, S, Statement) :-
    Less is Depth - 1,
    draw(4, Kind, S0, S1),
    statement(Less, S1, S2, First),
    statement(Less, S2, S, Second),
    nth0(Kind, [(First, Second), (Second, First), if(First, Second), (while(First), Second)], Statement).

expression(0, S0, S, Leaf) :- !,
    draw(8, V, S0, S), ( variable(V, Name) -> Leaf = var(Name) ; N is V - 6, Leaf = num(N) ).
expression(Depth, S0, S, Expression) :-
    Less is Depth - 1,
    draw(2, Kind, S0, S1), nth0(Kind, [+, -], Operator),
    expression(Less, S1, S2, Left), expression(Less, S2, S, Right),
    Expression =.. [Operator, Left, Right].

flow(assign(Name, Value), From, To, N, N) :- assertz(edge(From, To, assign(Name, Value))).
flow((A, B), From, To, N0, N) :- N1 is N0 + 1, flow(A, From, N0, N1, N2), flow(B, N0, To, N2, N).
flow(if(A, B), From, To, N0, N) :- flow(A, From, To, N0, N1), flow(B, From, To, N1, N).
flow(while(Body), From, To, N0, N) :- flow(Body, From, From, N0, N), assertz(edge(From, To, skip)).

fixed_point([], States, States).
fixed_point([Node|Work0], States0, States) :-
    get_assoc(Node, States0, Environment),
    findall(To-After, ( edge(Node, To, Action), effect(Action, Environment, After) ), Updates),
    foldl(merge_into, Updates, Work0-States0, Work-States1),
    fixed_point(Work, States1, States).

merge_into(Node-New, Work0-States0, Work-States) :-
    ( get_assoc(Node, States0, Old) -> maplist(hull, Old, New, Merged) ; Old = none, Merged = New ),
    (   Merged == Old
    ->  Work-States = Work0-States0
    ;   ord_union(Work0, [Node], Work), put_assoc(Node, States0, Merged, States)
    ).

hull(Name-(L1-H1), Name-(L2-H2), Name-(L-H)) :- L is min(L1, L2), H is max(H1, H2).

effect(skip, Environment, Environment).
effect(assign(Name, Value), Before, After) :-
    range(Value, Before, L0-H0),
    L is max(-400, min(400, L0)), H is max(-400, min(400, H0)),
    select(Name-_, Before, Name-(L-H), After).

range(num(N), _, N-N).
range(var(Name), Environment, Range) :- memberchk(Name-Range, Environment).
range(A + B, Env, L-H) :- range(A, Env, L1-H1), range(B, Env, L2-H2), L is L1 + L2, H is H1 + H2.
range(A - B, Env, L-H) :- range(A, Env, L1-H1), range(B, Env, L2-H2), L is L1 - H2, H is H1 - L2.

add_widths(Environment, Sum0, Sum) :-
    aggregate_all(sum(H - L), member(_-(L-H), Environment), Width),
    Sum is Sum0 + Width.

visit(Origin, Node) :-
    forall(( edge(Node, Next, _), \+ reaches(Origin, Next) ),
           ( assertz(reaches(Origin, Next)), visit(Origin, Next) )).
