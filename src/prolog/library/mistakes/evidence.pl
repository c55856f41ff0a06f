
% The record of a run. Its events are numbered in the order in which they happen, and hold copies
% of the goals as they were then. A Place is `Source-Path`: a clause's source, or `query`, and the
% argument positions that lead from `Head :- Body` to a goal. A Use is one use of a clause.

:- dynamic(called/5).    % Call, Use whose body made it, Place, Kind, Goal
:- dynamic(caller/3).    % Call, the Call that it is inside, Depth
:- dynamic(used/3).      % Use, Call, Source
:- dynamic(exited/4).    % Exit, Call, Use, Goal
:- dynamic(failed/1).    % Call, which had no answer at all
:- dynamic(domains/3).   % Call that failed, Goal, Variable-Domain for its constrained variables
:- dynamic(cut/3).       % Use, Place, the Exits in that body that had left a choice point
:- dynamic(turned/2).    % Turn, Place of the right side of a `;`
:- dynamic(answer/2).    % Values of the query's variables, Proof: its Uses, Exits and Turns
:- dynamic(ended/1).     % exhausted, enough, limit, or error(Ball)
:- dynamic(last_call/1). % Call
:- dynamic(has_state/0). % Something besides a goal's arguments could decide what it does.

most_calls(4000).
most_answers(40).

event_form(Event) :-
    member(Event, [ called(_, _, _, _, _), caller(_, _, _), used(_, _, _), exited(_, _, _, _),
                    failed(_), domains(_, _, _), cut(_, _, _), turned(_, _), answer(_, _), ended(_), last_call(_),
                    has_state ]).

forget_run :- forall(event_form(Event), retractall(Event)).

%!  '$record_run'(+Goal, +Names, -Events) is det.
%
%   Runs Goal for its answers, within limits, and lists the facts that record the run.
'$record_run'(Goal, Names, Events) :-
    most_calls(Calls),
    most_answers(Answers),
    budget(Calls, Budget),
    run_within(Answers,
               ( '$observe'(Goal, record(Budget), in(0, 0, 0, [], []), in(_, _, _, _, Reversed)),
                 reverse(Reversed, Proof),
                 copy_term_nat(Names, Values),
                 assertz(answer(Values, Proof))
               ),
               End),
    assertz(ended(End)),
    Budget = budget(_, _, Last),
    assertz(last_call(Last)),
    findall(Event, ( event_form(Event), call(Event) ), Events).

% Runs Goal for at most so many answers, and tells how that ended.
run_within(Answers, Goal, End) :-
    catch(( call_nth(Goal, Answers) -> End = enough ; End = exhausted ), Ball,
          ( is_limit(Ball) -> End = limit ; End = error(Ball) )).

is_limit(Ball) :- ( Ball = '$out_of_calls' ; Ball = error(resource_error(_), _) ), !.

% budget(CallsLeft, Events, LastCall)
budget(Calls, Budget) :- duplicate_term(budget(Calls, 0, 0), Budget).

% If the program catches this ball, its next call throws it again.
spend(Budget, Calls) :-
    arg(1, Budget, Left0),
    ( Left0 > 0 -> Left is Left0 - Calls, nb_setarg(1, Budget, Left) ; throw('$out_of_calls') ).

next_event(Budget, Number) :- arg(2, Budget, Last), Number is Last + 1, nb_setarg(2, Budget, Number).

how_to_run(Kind, How) :- ( ( Kind == plain ; Kind == tabled ) -> How = compiled ; How = followed ).

% The observer. Its state is in(Call, Depth, Use, Open, Proof), with the latest first in both lists.
record(Budget, Event, State0, State) :-
    ( note(Event, Budget, State0, Noted) -> State = Noted ; State = State0 ).

note(call(step(_:Goal, Kind, Site), How), Budget, in(Caller, Above, Use, _, Proof),
     in(Call, Depth, Use, [], Proof)) :-
    % A large goal counts as several, since it is copied.
    '$cell_count'(Goal, Cells),
    Cost is 1 + Cells // 100,
    spend(Budget, Cost),
    next_event(Budget, Call),
    nb_setarg(3, Budget, Call),
    how_to_run(Kind, How),
    Depth is Above + 1,
    site_place(Site, Place),
    functor(Kind, Sort, _),
    ( has_state -> true ; depends_on_state(Goal) -> assertz(has_state) ; true ),
    copy_term_nat(Goal, Copy),
    assertz(called(Call, Use, Place, Sort, Copy)),
    assertz(caller(Call, Caller, Depth)).
note(clause(clause(_, _, Source), _), Budget, in(Call, Depth, _, _, Proof),
     in(Call, Depth, Use, [], [Use|Proof])) :-
    next_event(Budget, Use),
    assertz(used(Use, Call, Source)).
note(exit(step(_:Goal, _, _), in(Call, _, Inner, _, Proof), More), Budget,
     in(Caller, Depth, Use, Open0, _), in(Caller, Depth, Use, Open, [Exit|Proof])) :-
    next_event(Budget, Exit),
    ( More == more -> Open = [Exit|Open0] ; Open = Open0 ),
    ( Inner == Use -> Own = none ; Own = Inner ),
    copy_term_nat(Goal, Copy),
    assertz(exited(Exit, Call, Own, Copy)).
note(fail(step(_:Goal, _, _), in(Call, _, _, _, _)), _, State, State) :-
    \+ exited(_, Call, _, _),
    assertz(failed(Call)),
    '$domains'(Goal, Domains),
    copy_term_nat(Goal-Domains, Copy-Met),
    ( Met == [] -> true ; assertz(domains(Call, Copy, Met)) ).
note(cut(Site), _, in(Call, Depth, Use, Open, Proof), in(Call, Depth, Use, [], Proof)) :-
    site_place(Site, Place),
    assertz(cut(Use, Place, Open)).
note(or(Site), Budget, in(Call, Depth, Use, Open, Proof), in(Call, Depth, Use, Open, [Turn|Proof])) :-
    next_event(Budget, Turn),
    site_place(Site, Place),
    assertz(turned(Turn, Place)).

site_place(site(Clause, Reversed, _), Source-Path) :-
    reverse(Reversed, Path),
    (   Clause = clause(_, _, Source) -> true
    ;   Clause = query(_) -> Source = query
    ;   Source = none
    ).

depends_on_state(Goal) :-
    (   term_attvars(Goal, [_|_])
    ;   ( Part = Goal ; Goal = (_ is Sum), sub_term(Part, Sum) ),
        callable(Part),
        functor(Part, Name, _),
        member(Start, [assert, retract, abolish, record, erase, nb_, b_set, setarg, flag, gensym,
                       random, maybe, get_time, statistics, cputime, realtime, call_with_]),
        sub_atom(Name, 0, _, _, Start)
    ),
    !.

% Questions about the run

has_answer :- \+ \+ answer(_, _).

% The search is over, and has found nothing.
fails :- ended(exhausted), \+ has_answer.

% The search has ended in an error, before any answer.
raises(Formal, Use, Place, Goal) :-
    ended(error(error(Formal, _))),
    \+ has_answer,
    last_call(Call),
    called(Call, Use, Place, _, Goal).

answers(Answers) :- findall(Values, answer(Values, _), Answers).

failed_call(Call, Use, Place, Kind, Goal) :- failed(Call), called(Call, Use, Place, Kind, Goal).

% Each clause that the run has used, once.
used_clause(Source, Clause, Names) :-
    setof(Source, Use^Call^used(Use, Call, Source), Sources),
    member(Source, Sources),
    clause_of(Source, Clause, Names).

% A part of an answer's values.
in_answer(Part) :- answer(Values, _), member(_=Value, Values), sub_term(Part, Value).

% The calls of the run's second half.
late_call(Call, Place, Kind, Goal) :-
    last_call(Last),
    called(Call, _, Place, Kind, Goal),
    Call * 2 > Last.
