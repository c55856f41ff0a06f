% The less common ways to call a goal.

%!  apply(:Goal/N, +Arguments) is nondet.
%
%   Runs Goal with the elements of a list added as its last arguments.
apply(Module:Goal, Arguments) :-
    extended(Goal, Arguments, Whole),
    call(Module:Whole).

extended(Goal, Arguments, Whole) :-
    '$must_be_callable'(Goal),
    must_be(list, Arguments),
    Goal =.. Parts,
    append(Parts, Arguments, AllParts),
    Whole =.. AllParts.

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

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%
%   Runs Goal, failing any call more than Limit levels deep. Result is the deepest level tried,
%   or `depth_limit_exceeded` if Goal failed after meeting the limit.
call_with_depth_limit(Module:Goal, Limit, Result) :-
    '$must_be_integer'(Limit),
    '$must_be_callable'(Goal),
    duplicate_term(search(Limit, 0), Search),
    ( is_control(Goal) -> Level = 2 ; Level = 1 ),
    (   '$observe'(Module:Goal, within(Search), Level, _),
        arg(2, Search, Deepest),
        ( Result is max(1, Deepest) ; nb_setarg(2, Search, 0), fail )
    ;   arg(2, Search, Deepest), Deepest > Limit, Result = depth_limit_exceeded
    ).

is_control(Goal) :- functor(Goal, Name, 2), memberchk(Name, [',', ;, ->, *->]).

% An observer of the solver in observe.pl, whose state is the level of the next call.
within(Search, Event, Level, Next) :-
    (   Event = call(step(_:Goal, Kind, _), How)
    ->  ( ( Kind == plain ; Kind == tabled ) -> How = compiled ; How = followed ),
        (   Level > 1, is_inline(Goal)
        ->  Next = Level
        ;   Search = search(Limit, Deepest),
            ( Level > Deepest -> nb_setarg(2, Search, Level) ; true ),
            Level =< Limit,
            Next is Level + 1
        )
    ;   Next = Level
    ).

% SWI-Prolog compiles these into the clause, so they take no level.
is_inline(Goal) :-
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, [true/0, fail/0, (=)/2, (==)/2, (\==)/2, var/1, nonvar/1, atom/1,
                           atomic/1, number/1, integer/1, compound/1, (\+)/1, call/_]).
