
% Tabled calls. Every answer comes from the table. The clauses are then walked once, only to show
% how that answer follows from others, or that none does. So this walk has no side effects, an
% answer may not be used in its own proof, and whatever goes wrong in it is ignored.
%
% While clauses are walked so, the global variable '$showing' holds showing(Goals, Walks): the
% goals that are being shown, innermost first, and walks(Count) of those that may still start.

most_walks(200).

follow_tabled(Goal, Observer, S0, S) :-
    (   showing(showing(Goals, Walks)) -> true
    ;   Goals = [], most_walks(Most), duplicate_term(walks(Most), Walks)
    ),
    copy_term_nat(Goal, Call),
    (   unobserved(Goal)
    *-> copy_term_nat(Goal, Answer),
        \+ is_among(Answer, Goals),
        (   (   member(Shown, Goals), subsumes_term(Call, Shown), call(Observer, reads_table, S0, _)
            ;   \+ spend_walk(Walks)
            )
        ->  S = S0
        ;   show_clauses(Goal, showing([Answer|Goals], Walks), Observer, S0, S1),
            Goal =@= Answer
        ->  S = S1
        ;   Goals == [], S = S0
        )
    ;   \+ is_among(Call, Goals),
        spend_walk(Walks),
        show_clauses(Goal, showing([Call|Goals], Walks), Observer, S0, _)
    ->  fail
    ).

showing(Showing) :- '$compound_global'('$showing', Showing).

is_among(Goal, Goals) :- member(Other, Goals), Other =@= Goal, !.

spend_walk(Walks) :- arg(1, Walks, Left0), Left0 > 0, Left is Left0 - 1, nb_setarg(1, Walks, Left).

show_clauses(Goal, Showing, Observer, S0, S) :-
    ( showing(Outer) -> true ; Outer = none ),
    b_setval('$showing', Showing),
    catch(resolve(Goal, Observer, S0, S), error(_, _), fail),
    b_setval('$showing', Outer).

% In such a walk nothing runs out of sight, and only what is known to have no effect runs at all.
run_harmlessly(How, Step, Observer, S0, S) :-
    Step = step(Goal, Kind, _),
    (   ( Kind == plain ; Kind == meta ), \+ is_harmless(Goal) -> S = S0
    ;   How == compiled, Kind \== plain, Kind \== tabled -> follow(Kind, Step, ignore_event, none, _), S = S0
    ;   run(How, Step, Observer, S0, S)
    ).

ignore_event(Event, State, State) :- ( Event = call(_, How) -> How = compiled ; true ).

is_harmless(Module:Goal) :-
    (   '$library_of'(Module:Goal, Library)
    ->  (   Goal = tnot(_)
        ;   memberchk(Library, [ aggregate, apply, assoc, atoms, control, dcg, dcg_basics, heaps, integers,
                                 lists, ordsets, pairs, solutions, strings, subterms, terms, yall ])
        ;   Goal = dif(_, _)
        )
    ;   functor(Goal, Name, _),
        member(Start, [ =, \=, <, >, @, is, true, fail, compare, var, nonvar, atom, number, integer, float,
                        compound, callable, ground, string, char_, functor, arg, copy_term, succ, plus,
                        sort, msort, keysort, length, memberchk, sum_list, term_variables ]),
        sub_atom(Name, 0, _, _, Start)
    ),
    !.
