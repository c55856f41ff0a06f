% Propagators that users write in Prolog, as clauses of clpfd:run_propagator/2.

%!  make_propagator(+Constraint, -Propagator) is det.
%
%   Whenever Propagator runs, it calls `clpfd:run_propagator(Constraint, Propagator)`.
make_propagator(Constraint, Propagator) :- '$fd_post'(custom(Constraint), Propagator).

%!  init_propagator(?X, +Propagator) is det.
%
%   Propagator runs after each change to the domain of X.
init_propagator(X, Propagator) :- '$fd_watch'(X, Propagator).

%!  trigger_once(+Propagator) is semidet.
%
%   Runs Propagator now.
trigger_once(Propagator) :- '$fd_signal'(Propagator, run).

%!  kill(+Propagator) is det.
%
%   Propagator does not run again.
kill(Propagator) :- '$fd_signal'(Propagator, retire).

%!  '$fd_run_custom'(+Constraint, +Propagator) is nondet.
%
%   Runs a propagator that was woken, unless it has been killed since.
'$fd_run_custom'(Constraint, Propagator) :-
    ( '$fd_signal'(Propagator, alive) -> clpfd:run_propagator(Constraint, Propagator) ; true ).
