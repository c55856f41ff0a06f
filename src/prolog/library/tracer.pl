% The tracer: an observer of the solver in observe.pl, which shows the ports of each goal.

%!  trace is det.
%
%   Starts the tracer, which shows each goal as it is called, exits, is redone or fails.
trace :-
    '$observe_callbacks'(event, query(10)),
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

%!  '$tracer'(-Observer, -Frame) is det.
%
%   How to observe a query that starts while the tracer is on.
'$tracer'('$tracer':event, query(9)).

% The state is the running goal's frame(Depth, Goal, Text, Caller, Start), or query(Depth) outside
% any. Text is the goal as it was called. Start is start(Mark, Retries): cutting back to Mark and
% failing leaves the goal, or runs it again if Retries has been set.
event(Event, Frame0, Frame) :-
    (   Event = call(Step, How)
    ->  enter(Step, How, Frame0, Frame)
    ;   Frame = Frame0,
        ports(Event, Frame0)
    ).

enter(step(Goal, Kind, _), How, Caller, Frame) :-
    (   '$tracer_is_idle'
    ->  How = compiled, Frame = Caller
    ;   has_no_ports(Goal, Kind)
    ->  How = followed, Frame = Caller
    ;   How = guarded,
        arg(1, Caller, Above),
        Depth is Above + 1,
        '$goal_text'(Goal, Text),
        duplicate_term(start(_, false), Start),
        retry_point(Start),
        '$mark'(Mark),
        arg(1, Start, Mark),
        Frame = frame(Depth, Goal, Text, Caller, Start),
        port(call, Frame)
    ).

has_no_ports(_:Goal, Kind) :-
    Kind \= clauses(_),
    Kind \== tabled,
    callable(Goal),
    functor(Goal, Name, _),
    memberchk(Name, [ call, \+, !, halt, why, why_all, search_tree, trace, notrace, tracing, debug,
                      nodebug, debugging, spy, nospy, nospyall, leash ]).

retry_point(_).
retry_point(Start) :- arg(2, Start, true), nb_setarg(2, Start, false), retry_point(Start).

ports(exit(step(_:Goal, Kind, _), Inner, More), Caller) :- !,
    (   is_same_frame(Inner, Caller)
    ->  ( Goal = \+(_) -> port(redo, Caller) ; true )
    ;   ( More == more, ( Kind == plain ; Kind == tabled ; '$is_skipping' ) -> redo_on_backtracking(Inner) ; true ),
        port(exit, Inner)
    ).
ports(fail(_, Inner), Caller) :- !, ( is_same_frame(Inner, Caller) -> true ; port(fail, Inner) ).
ports(clause(_, more), Frame) :- !, redo_on_backtracking(Frame).
ports(or(_), Frame) :- !, port(redo, Frame).
ports(else(_, _), Frame) :- !, port(redo, Frame).
ports(exception(_), Frame) :- !, port(exception, Frame).
ports(_, _).

is_same_frame(Frame, Other) :- arg(1, Frame, Depth), arg(1, Other, Depth).

redo_on_backtracking(_).
redo_on_backtracking(Frame) :- port(redo, Frame), fail.

port(Port, Frame) :-
    (   '$show_port'(Port, Frame)
    ->  '$port_command'(Port, Frame, Command),
        obey(Command, Port, Frame)
    ;   true
    ).

obey(go_on, _, _).
obey(ask, Port, Frame) :-
    '$port_command'(Port, Frame, Command),
    obey(Command, Port, Frame).
obey(retry, _, frame(_, _, _, _, Start)) :-
    nb_setarg(2, Start, true),
    arg(1, Start, Mark),
    '$cut'(Mark),
    fail.
obey(fail, _, Frame) :-
    Frame = frame(_, _, _, _, start(Mark, _)),
    '$cut'(Mark),
    port(fail, Frame),
    fail.
