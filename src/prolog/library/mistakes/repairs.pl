
% Runs the query on a changed program. Changes lists `Source-Clauses`, the clauses that take the
% place of one. Each predicate here gives the sentence that tells how the query came out.

:- dynamic(tried/2).   % Changes, Outcome

most_repairs(30).

% The query had no answer, and now has one.
cures(Changes, Proof) :-
    \+ has_answer,
    outcome(Changes, Answers-_),
    Answers \== [],
    proof(Answers, Proof).

% The query has answers, and they are not the ones that it had.
alters(Changes, Proof) :- alters(Changes, _, Proof).

alters(Changes, Answers, Proof) :-
    outcome(Changes, Answers-End),
    answers(Old),
    Answers \== [],
    Answers \=@= Old,
    ( Old == [] -> true ; End == exhausted, ended(exhausted) -> true ; \+ starts_alike(Old, Answers) ),
    proof(Answers, Proof).

starts_alike([First|_], [Other|_]) :- First =@= Other.

% The search comes to an end, with answers or without.
ends_with(Changes, Answers, Proof) :-
    outcome(Changes, Answers-exhausted),
    proof(Answers, Proof).

outcome(Changes, Outcome) :-
    (   tried(Known, Found), Known =@= Changes
    ->  Outcome = Found
    ;   aggregate_all(count, tried(_, _), Count),
        most_repairs(Most),
        Count < Most,
        (   selectchk(query-[('$query'(Names) :- Goal)], Changes, Others) -> true
        ;   stored_query(_, (_ :- Goal), Names), Others = Changes
        ),
        stored_query(Module, _, _),
        ( answers_in_replica(Others, Module:Goal, Names, Found) -> true ; Found = []-limit ),
        assertz(tried(Changes, Found)),
        Outcome = Found
    ).

answers_in_replica(Changes, Goal, Template, Outcome) :-
    '$in_replica'(Changes, '$answers_within_limits'(Goal, Template, Outcome), Outcome).

%!  '$answers_within_limits'(+Goal, +Template, -Outcome) is det.
%
%   Outcome is `Answers-End`: the first copies of Template, and how the search for them ended.
'$answers_within_limits'(Goal, Template, Answers-End) :-
    forget_run,
    most_calls(Recorded),
    Calls is 2 * Recorded,
    most_answers(Most),
    budget(Calls, Budget),
    run_within(Most,
               ( '$observe'(Goal, count_calls(Budget), none, _),
                 copy_term_nat(Template, Copy),
                 assertz(answer(Copy, []))
               ),
               End),
    answers(Answers).

count_calls(Budget, Event, State, State) :-
    ( Event = call(step(_, Kind, _), How) -> spend(Budget, 1), how_to_run(Kind, How) ; true ).

proof(Answers, Proof) :-
    (   Answers == [] -> Proof = "the query fails"-[]
    ;   Answers = [[]|_] -> Proof = "the query succeeds"-[]
    ;   Proof = "the query gives ~w"-[answers(Answers)]
    ).

% A help that names a change, and what came of it.
proved(Format-Arguments, Result-More, Whole-All) :-
    atomics_to_string([Format, "; then ", Result], Whole),
    append(Arguments, More, All).
