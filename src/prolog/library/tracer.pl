% The tracer, and the interpreter that it shares with why/1.
%
% While either is at work, the machine hands each call from the user's code to '$trace'/1.
% The user's clauses are then interpreted here. A library predicate runs as it is, and the
% goals that it calls back arrive at '$trace'/1 again, where a global variable tells whose
% they are.

%!  trace is det.
%
%   Starts the tracer, which shows each goal as it is called, exits, is redone or fails.
trace :-
    ( context(none) -> b_setval('$tracer', frame(10, none, none)) ; true ),
    '$debug_mode'(trace).

%!  notrace is det.
%
%   Stops tracing. Spy points still start it again.
notrace :- ( tracing -> '$debug_mode'(debug) ; true ).

%!  debug is det.
%
%   Has the tracer start at spy points.
debug :- ( tracing -> true ; '$debug_mode'(debug) ).

%!  nodebug is det.
%
%   Stops tracing and ignores spy points.
nodebug :- '$debug_mode'(nodebug).

%!  spy(:Predicates) is det.
%
%   Has the tracer start at each call of Name or Name/Arity, or of those in a list.
spy(Module:Predicates) :-
    forall(one_of(Predicates, Predicate), '$spy'(Module:Predicate, true)),
    debug.

%!  nospy(:Predicates) is det.
%
%   Removes spy points.
nospy(Module:Predicates) :-
    forall(one_of(Predicates, Predicate), '$spy'(Module:Predicate, false)).

%!  leash(+Ports) is det.
%
%   Chooses the ports at which the tracer waits: +Port, -Port, or a list. Port may be `all`.
leash(Ports) :-
    forall(one_of(Ports, Change), change_leash(Change)).

change_leash(Change) :-
    must_be(ground, Change),
    (   Change = +(Port) -> '$leash'(Port, true)
    ;   Change = -(Port) -> '$leash'(Port, false)
    ;   '$leash'(all, false), ( Change == none -> true ; '$leash'(Change, true) )
    ).

one_of(Items, Item) :- ( is_list(Items) -> member(Item, Items) ; Item = Items ).

%!  '$trace'(+Goal) is nondet.
%
%   Runs a call that the machine has intercepted.
'$trace'(Goal) :-
    context(Context),
    (   Context = frame(_, _, _) -> step(Goal, Context)
    ;   Context == none -> step(Goal, frame(9, none, none))
    ;   '$why_visit'(goal(Goal), Context, Next), b_setval('$tracer', Next)
    ).

context(Context) :-
    ( nb_current('$tracer', Value), compound(Value) -> Context = Value ; Context = none ).

%!  '$call_watched'(+Goal, +Context, -Final) is nondet.
%
%   Runs a library goal. What it calls back runs in Context, which has become Final by the end.
'$call_watched'(Goal, Context, Final) :-
    context(Outer),
    b_setval('$tracer', Context),
    '$pass'(Goal),
    call(Goal),
    b_getval('$tracer', Final),
    b_setval('$tracer', Outer).

% A frame is frame(Depth, Goal, Text). Text is the goal as it was called.
step(Goal, Parent) :-
    Goal = _:Plain,
    (   '$tracer_is_idle'
    ->  '$pass'(Goal), call(Goal)
    ;   has_no_ports(Plain), \+ '$goal_kind'(Goal, clauses(_))
    ->  '$call_watched'(Goal, Parent, _),
        ( Plain = \+(_) -> '$port'(redo, Parent) ; true )
    ;   Parent = frame(Above, _, _),
        Depth is Above + 1,
        '$goal_text'(Goal, Text),
        box(Goal, frame(Depth, Goal, Text))
    ).

has_no_ports(Goal) :-
    callable(Goal),
    functor(Goal, Name, _),
    memberchk(Name, [ call, \+, !, halt, why, trace, notrace, tracing, debug, nodebug, debugging,
                      spy, nospy, nospyall, leash ]).

% The four ports. A goal that leaves no choice point of its own gets none from here.
box(Goal, Frame) :-
    '$goal_kind'(Goal, Kind),
    '$port'(call, Frame),
    '$mark'(Before),
    (   catch(run(Kind, Goal, Frame), Ball, ( '$port'(exception, Frame), throw(Ball) )),
        '$mark'(After),
        (   After =:= Before + 1 -> '$cut'(Before)
        ;   ( Kind == plain ; '$is_skipping' ) -> redo_on_backtracking(Frame)
        ;   true
        ),
        '$port'(exit, Frame)
    ;   '$port'(fail, Frame),
        fail
    ).

redo_on_backtracking(_).
redo_on_backtracking(Frame) :- '$port'(redo, Frame), fail.

run(clauses(Head), _, Frame) :- !,
    '$mark'(Mark),
    '$clause'(Head, Body, Module:_),
    '$mark'(After),
    ( After > Mark -> redo_on_backtracking(Frame) ; true ),
    ( Body == true -> true ; '$walk'(Body, Module, Mark, visit, Frame, _) ).
run(_, Goal, Frame) :-
    '$call_watched'(Goal, Frame, _).

visit(Event, Frame, Frame) :-
    (   Event = goal(Goal) -> step(Goal, Frame)
    ;   ( Event == or ; Event = else(_) ) -> '$port'(redo, Frame)
    ;   true
    ).

%!  '$walk'(+Body, +Module, +Mark, :Visit, +State0, -State) is nondet.
%
%   Runs a body whose cuts go back to Mark. Visit gets the states and each event: goal(Goal),
%   which it must run, `cut`, `or`, `if`, `then` and else(Condition).
'$walk'(Body, Module, Mark, Visit, S0, S) :-
    (   var(Body) -> call(Visit, goal(Module:call(Body)), S0, S)
    ;   walk(Body, Module, Mark, Visit, S0, S)
    ).

walk((First, Second), Module, Mark, Visit, S0, S) :- !,
    '$walk'(First, Module, Mark, Visit, S0, S1),
    '$walk'(Second, Module, Mark, Visit, S1, S).
walk(!, _, Mark, Visit, S0, S) :- !,
    '$cut'(Mark),
    call(Visit, cut, S0, S).
walk((Left ; Right), Module, Mark, Visit, S0, S) :- !,
    either(Left, Right, Module, Mark, Visit, S0, S).
walk('|'(Left, Right), Module, Mark, Visit, S0, S) :- !,
    either(Left, Right, Module, Mark, Visit, S0, S).
walk((If -> Then), Module, Mark, Visit, S0, S) :- !,
    ( opaque(If, Module, Visit, S0, S1) -> '$walk'(Then, Module, Mark, Visit, S1, S) ).
walk((If *-> Then), Module, Mark, Visit, S0, S) :- !,
    opaque(If, Module, Visit, S0, S1),
    '$walk'(Then, Module, Mark, Visit, S1, S).
walk(Module:Body, _, Mark, Visit, S0, S) :- atom(Module), !,
    '$walk'(Body, Module, Mark, Visit, S0, S).
walk(Goal, Module, _, Visit, S0, S) :-
    call(Visit, goal(Module:Goal), S0, S).

either(Left, Else, Module, Mark, Visit, S0, S) :-
    (   nonvar(Left), Left = (If -> Then)
    ->  (   condition(If, Module, Visit, S0, S1)
        ->  Branch = Then
        ;   call(Visit, else(If), S0, S1), Branch = Else
        )
    ;   nonvar(Left), Left = (If *-> Then)
    ->  (   condition(If, Module, Visit, S0, S1)
        *-> Branch = Then
        ;   call(Visit, else(If), S0, S1), Branch = Else
        )
    ;   S1 = S0, Branch = Left
    ;   call(Visit, or, S0, S1), Branch = Else
    ),
    '$walk'(Branch, Module, Mark, Visit, S1, S).

condition(If, Module, Visit, S0, S) :-
    call(Visit, if, S0, S1),
    opaque(If, Module, Visit, S1, S2),
    call(Visit, then, S2, S).

opaque(Body, Module, Visit, S0, S) :-
    '$mark'(Mark),
    '$walk'(Body, Module, Mark, Visit, S0, S).
