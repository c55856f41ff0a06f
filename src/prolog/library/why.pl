% why/1: an observer of the solver in observe.pl. A proof is a term, so backtracking takes back
% what did not last. What failed is noted outside the heap, as text.
%
% The state of a running body is why(Owner, Count, Steps, Branch, Tests):
%   Owner    owner(Depth, Number, Clause), the goal whose body it is
%   Count    how many steps have succeeded so far
%   Steps    the first of those, latest first
%   Branch   how many times the right side of a `;` was taken
%   Tests    how many conditions of an if-then-else it is inside
% A step is proved(Goal, Site, State) with the final state of its body, unfollowed(Goal, Site),
% untrue(Condition, Site) or `cut`. Clause is the solver's clause/3, `none` or `unfollowed`.

%!  why(:Goal) is semidet.
%
%   Runs Goal once, and shows its proof, or else where each clause stopped. If the run has the
%   signs of a common mistake, a note names it.
why(Goal) :-
    (   '$why_is_running'
    ->  once(Goal)
    ;   setup_call_cleanup('$why_start', explain(Goal), '$why_stop')
    ).

%!  why_all(:Goal) is det.
%
%   Lists the answers of Goal, where two proofs of one answer part, and what each cut discarded.
%   Goal runs in a copy of the program, so it has no side effects.
why_all(Goal) :-
    '$must_be_callable'(Goal),
    '$goal_variables'(Goal, Names),
    (   '$in_replica'([], '$account_for_answers'(Goal, Names, Account), Account)
    ->  Account = Lines-Findings,
        '$show_outline'(Lines),
        show_findings(Findings)
    ;   Reason = 'it needs input, files, or too much time or memory',
        throw(error(permission_error(explain, goal, Goal), context(why_all/1, Reason)))
    ).

% The search for a mistake comes first, since Goal may change the database, or never end.
explain(Goal) :-
    '$must_be_callable'(Goal),
    '$goal_variables'(Goal, Names),
    (   '$in_replica'([], '$find_mistakes'(Goal, Names, Found), Found)
    ->  Found = Outlook-Findings
    ;   Outlook-Findings = ends-[]
    ),
    (   Outlook == ends
    ->  draw(Goal, Findings)
    ;   show_findings(Findings),
        (   Outlook == endless -> abort
        % Only compiled code leaves the backtrace that the message for an error is made from.
        ;   Outlook == raises -> once(Goal)
        ;   draw(Goal, [])
        )
    ).

draw(Goal, Findings) :-
    '$why_attempt'(0, 0),
    (   '$observe'(Goal, event, why(owner(0, 0, none), 0, [], 0, 0), State)
    ->  '$why_show_proof'(State),
        show_findings(Findings)
    ;   '$why_show_failure',
        show_findings(Findings),
        fail
    ).

show_findings(Findings) :- forall(member(Finding, Findings), '$show_finding'(Finding)).

event(call(step(_:Goal, Kind, _), How), Caller, why(owner(Depth, Number, Clause), 0, [], 0, 0)) :-
    '$why_call'(Caller, Depth, Number, Follows),
    (   ( Kind == plain ; Kind == meta, expects_failures(Goal) )
    ->  How = compiled, Clause = none
    ;   Follows == false
    ->  How = compiled, Clause = unfollowed
    ;   How = followed, Clause = none,
        ( ( Kind = clauses(_) ; Kind == tabled ) -> true ; '$why_attempt'(Depth, Number) )
    ).
event(clause(Clause, _), why(owner(Depth, Number, _), _, _, _, _),
      why(owner(Depth, Number, Clause), 0, [], 0, 0)) :-
    '$why_attempt'(Depth, Number).
event(exit(step(_:Goal, _, Site), Inner, _), State0, State) :-
    arg(1, Inner, owner(Depth, Number, Clause)),
    '$why_exit'(Depth, Number),
    (   Goal == true -> State = State0
    ;   Clause == unfollowed -> add(unfollowed(Goal, Site), State0, State)
    ;   add(proved(Goal, Site, Inner), State0, State)
    ).
event(fail(Step, why(owner(Depth, Number, _), _, _, _, _)), State, State) :-
    Step = step(Goal, Kind, _),
    ( Kind == plain -> '$domains'(Goal, Domains) ; Domains = [] ),
    '$why_fail'(Depth, Number, Step-Domains, State).
event(refuted, State, State) :-
    '$why_refuted'(State).
event(cut(_), State0, State) :-
    add(cut, State0, State).
event(either(_, _), State, State).
event(or(_), why(Owner, Count, Steps, Branch0, Tests), why(Owner, Count, Steps, Branch, Tests)) :-
    Branch is Branch0 + 1.
event(if(Construct, _), State0, State) :-
    ( Construct = (_ ; _) -> count_tests(1, State0, State) ; State = State0 ).
event(then(Construct), State0, State) :-
    ( Construct = (_ ; _) -> count_tests(-1, State0, State) ; State = State0 ).
event(else(Condition, Site), State0, State) :-
    count_tests(-1, State0, State1),
    add(untrue(Condition, Site), State1, State).

% A goal that fails inside one of these explains nothing.
expects_failures(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [findall, aggregate_all, include, exclude, partition, convlist, consult]).

count_tests(Change, why(Owner, Count, Steps, Branch, Tests0),
            why(Owner, Count, Steps, Branch, Tests)) :-
    Tests is Tests0 + Change.

add(Step, why(Owner, Count0, Steps0, Branch, Tests), why(Owner, Count, Steps, Branch, Tests)) :-
    Count is Count0 + 1,
    ( Count =< 20 -> Steps = [Step|Steps0] ; Steps = Steps0 ).
