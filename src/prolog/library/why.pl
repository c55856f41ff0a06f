% why/1. A proof is a term, so backtracking takes back what did not last. What failed is
% noted outside the heap, as text.
%
% The state of a running body is why(Owner, Count, Steps, Branch, Tests):
%   Owner    owner(Depth, Number, Clause), the goal whose body it is
%   Count    how many steps have succeeded so far
%   Steps    the first of those, latest first
%   Branch   how many times the right side of a `;` was taken
%   Tests    how many conditions of an if-then-else it is inside
% A step is step(Goal, State) with the final state of its body, plain(Goal), unfollowed(Goal),
% untrue(Condition) or `cut`. Clause is clause(Head, Body, Source) or `none`.

%!  why(:Goal) is semidet.
%
%   Runs Goal once, and shows its proof, or else where each clause stopped.
why(Goal) :-
    (   '$why_is_running'
    ->  once(Goal)
    ;   setup_call_cleanup('$why_start', explain(Goal), '$why_stop')
    ).

explain(Goal) :-
    (   inside(user:call(Goal), 0, 0, State)
    ->  '$why_show_proof'(State)
    ;   '$why_show_failure',
        fail
    ).

%!  '$why_visit'(+Event, +State0, -State) is nondet.
%
%   Handles an event of '$walk'/6.
'$why_visit'(goal(Goal), State0, State) :-
    (   Goal = _:Plain, Plain == true
    ->  State = State0
    ;   '$goal_kind'(Goal, Kind),
        '$why_call'(State0, Depth, Number, Follows),
        (   prove(Kind, Follows, Goal, Depth, Number, Step)
        *-> '$why_exit'(Depth, Number)
        ;   '$why_fail'(Depth, Number, Goal, State0),
            fail
        ),
        add(Step, State0, State)
    ).
'$why_visit'(cut, State0, State) :-
    add(cut, State0, State).
'$why_visit'(else(Condition), State0, State) :-
    add(untrue(Condition), State0, State).
'$why_visit'(or, why(Owner, Count, Steps, Branch0, Tests), why(Owner, Count, Steps, Branch, Tests)) :-
    Branch is Branch0 + 1.
'$why_visit'(if, why(Owner, Count, Steps, Branch, Tests0), why(Owner, Count, Steps, Branch, Tests)) :-
    Tests is Tests0 + 1.
'$why_visit'(then, why(Owner, Count, Steps, Branch, Tests0), why(Owner, Count, Steps, Branch, Tests)) :-
    Tests is Tests0 - 1.

add(Step, why(Owner, Count0, Steps0, Branch, Tests), why(Owner, Count, Steps, Branch, Tests)) :-
    Count is Count0 + 1,
    ( Count =< 20 -> Steps = [Step|Steps0] ; Steps = Steps0 ).

prove(Kind, Follows, Goal, Depth, Number, Step) :-
    Goal = Module:Plain,
    (   Kind == plain
    ->  Step = plain(Plain),
        unwatched(Goal)
    ;   Follows == false
    ->  Step = unfollowed(Plain),
        unwatched(Goal)
    ;   Kind = clauses(Head)
    ->  Step = step(Plain, State),
        resolve(Head, Depth, Number, State)
    ;   ( Plain = \+(Negated) ; Plain = not(Negated) )
    ->  Step = plain(Plain),
        \+ ( inside(Module:call(Negated), Depth, Number, State),
             '$why_refuted'(State)
           )
    ;   functor(Plain, Name, _),
        expects_failures(Name)
    ->  Step = plain(Plain),
        unwatched(Goal)
    ;   Step = step(Plain, State),
        inside(Goal, Depth, Number, State)
    ).

% A goal that fails inside one of these explains nothing.
expects_failures(Name) :-
    memberchk(Name, [findall, aggregate_all, include, exclude, partition, convlist, consult]).

resolve(Head, Depth, Number, State) :-
    '$mark'(Mark),
    '$clause'(Head, Body, Module:Source),
    Head = _:Plain,
    State0 = why(owner(Depth, Number, clause(Plain, Body, Source)), 0, [], 0, 0),
    '$why_attempt'(Depth, Number),
    '$walk'(Body, Module, Mark, '$why_visit', State0, State).

inside(Goal, Depth, Number, State) :-
    '$why_attempt'(Depth, Number),
    '$call_watched'(Goal, why(owner(Depth, Number, none), 0, [], 0, 0), State).

% Runs Goal at full speed, also when it is backtracked into.
unwatched(Goal) :-
    '$mark'(Before),
    pause(true, false),
    call(Goal),
    '$mark'(After),
    ( After =:= Before + 1 -> '$cut'(Before), '$pause'(false) ; pause(false, true) ).

pause(Now, _) :- '$pause'(Now).
pause(_, OnBacktracking) :- '$pause'(OnBacktracking), fail.
