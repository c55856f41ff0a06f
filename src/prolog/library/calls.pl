% The less common ways to call a goal.

%!  apply(:Goal, +Arguments) is nondet.
%
%   Runs Goal with the elements of a list added as its last arguments.
apply(Module:Goal, Arguments) :-
    '$must_be_callable'(Goal),
    must_be(list, Arguments),
    Goal =.. Parts,
    append(Parts, Arguments, AllParts),
    Whole =.. AllParts,
    call(Module:Whole).

%!  ^(?Variable, :Goal) is nondet.
%
%   Runs Goal. Variable matters only inside bagof/3 and setof/3.
_ ^ Goal :- call(Goal).

%!  catch_with_backtrace(:Goal, ?Catcher, :Recovery) is nondet.
%
%   As catch/3, and the message for the error can show where it was raised.
catch_with_backtrace(Goal, Catcher, Recovery) :- '$catch_to_report'(Goal, Catcher, Recovery).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%
%   As setup_call_cleanup/3, but Cleanup runs only if Catcher unifies with the way that Goal
%   ended: `exit`, `fail`, `!` or `exception(Ball)`.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    '$must_be_callable'(Cleanup),
    functor(Ending, ending, 1),
    nb_setarg(1, Ending, !),
    setup_call_cleanup(Setup, watch(Goal, Ending), ( arg(1, Ending, Catcher), call(Cleanup) )).

watch(Goal, Ending) :-
    '$mark'(Outside),
    (   catch(Goal, Ball, ( nb_setarg(1, Ending, exception(Ball)), throw(Ball) )),
        '$mark'(After),
        % The one choice point that may be left is this disjunction's.
        ( After =:= Outside + 1 -> !, nb_setarg(1, Ending, exit) ; true )
    ;   nb_setarg(1, Ending, fail), fail
    ).

%!  call_cleanup(:Goal, ?Catcher, :Cleanup) is nondet.
%
%   As setup_call_catcher_cleanup/4, with nothing to set up.
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).
