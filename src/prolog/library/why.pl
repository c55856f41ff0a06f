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
%   Runs Goal once, and shows its proof, or else where each clause stopped.
why(Goal) :-
    (   '$why_is_running'
    ->  once(Goal)
    ;   setup_call_cleanup('$why_start', explain(Goal), '$why_stop')
    ).

explain(Goal) :-
    '$why_attempt'(0, 0),
    (   '$observe'(Goal, event, why(owner(0, 0, none), 0, [], 0, 0), State)
    ->  '$why_show_proof'(State)
    ;   '$why_show_failure',
        fail
    ).

event(call(step(_:Goal, Kind, _), How), Caller, why(owner(Depth, Number, Clause), 0, [], 0, 0)) :-
    '$why_call'(Caller, Depth, Number, Follows),
    (   ( Kind == plain ; Kind == meta, expects_failures(Goal) )
    ->  How = compiled, Clause = none
    ;   Follows == false
    ->  How = compiled, Clause = unfollowed
    ;   How = followed, Clause = none,
        ( Kind = clauses(_) -> true ; '$why_attempt'(Depth, Number) )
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
    '$why_fail'(Depth, Number, Step, State).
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
