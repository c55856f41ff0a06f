% Unit tests, in the notation of SWI-Prolog's plunit.
%
% A unit is a module of its own. Its tests are read as ordinary clauses, and end_tests/1 moves them
% to the module `plunit`, so that a test can still call the program's own test/1. They keep their
% place in the file, and so go when it is consulted again.

:- dynamic(unit/4).
:- dynamic(open_unit/3).
:- dynamic(setting/1).

%!  begin_tests(+Unit) is det.
%
%   Starts a group of tests, which end_tests/1 ends.
begin_tests(Unit) :- begin_tests(Unit, []).

%!  begin_tests(+Unit, +Options) is det.
%
%   As begin_tests/1. The options are `setup`, `cleanup`, `condition` and `blocked`, as for a test.
begin_tests(Unit, Written) :-
    must_be(ground, Unit),
    (   '$loading'(Depth, Outer, Source) -> true
    ;   throw(error(context_error(nodirective, begin_tests(Unit)), _))
    ),
    format(atom(Module), 'plunit_~w', [Unit]),
    (   setting(load(never)) -> skip_unit(Unit)
    ;   asserta(open_unit(Depth, Unit, Outer)),
        '$set_source_module'(Module),
        share(Outer, Module),
        dynamic(Module:[test/1, test/2]),
        discontiguous(Module:[test/1, test/2]),
        '$when'(read, '$plunit':finish_file(Depth, Outer, Module)),
        as_list(Written, Options),
        retractall(unit(Unit, _, _, _)),
        assertz(unit(Unit, Module, Options, Source)),
        ignore(are_valid(Options, unit(Unit, Source)))
    ).

skip_unit(Unit) :-
    ( '$skip_term'(Term), Term \== (:- end_tests(Unit)) -> skip_unit(Unit) ; true ).

% Every module sees `user`. A unit inside another module sees that one's private predicates too.
share(Outer, Module) :-
    '$heads'(_, Heads),
    forall(( Outer \== user, member(Outer:Head, Heads), functor(Head, Name, Arity) ),
           '$import'(Outer:Name/Arity, Module, Name)).

% The end of the file also ends a unit that was left open.
finish_file(Depth, Outer, Module) :-
    forall(open_unit(Depth, Unit, _), end_tests(Unit)),
    share(Outer, Module).

%!  end_tests(+Unit) is det.
%
%   Ends the group of tests that begin_tests/1 started.
end_tests(Unit) :-
    (   '$loading'(Depth, _, Source) -> true
    ;   throw(error(context_error(nodirective, end_tests(Unit)), _))
    ),
    (   retract(open_unit(Depth, Open, Outer))
    ->  '$set_source_module'(Outer),
        unit(Open, Module, _, _),
        collect_tests(Module),
        ( Open == Unit -> true ; report(unit(Unit, Source), none, not_open([Open])) )
    ;   report(unit(Unit, Source), none, not_open([]))
    ).

collect_tests(Module) :-
    multifile(plunit:[test/1, test/2]),
    forall(( test_head(Head, Name, Options),
             '$clause'(Module:Head, Body, Module:Source),
             is_well_formed(Name, Options, Source)
           ),
           '$add_clause'(Module:(plunit:Head :- Body), Source)),
    abolish(Module:test/1),
    abolish(Module:test/2).

test_head(test(Name), Name, []).
test_head(test(Name, Options), Name, Options).

as_list(Written, List) :- ( is_list(Written) -> List = Written ; List = [Written] ).

is_well_formed(Name, Written, Source) :-
    as_list(Written, Options),
    are_valid(Options, test(Name, Source)),
    (   \+ ground(Name) -> Problem = unbound_name
    ;   append(_, [First|Later], Options), expects(First, One),
        member(Second, Later), expects(Second, Other),
        \+ ( One = true(_), Other = true(_) )
    ->  Problem = contradiction(First, Second)
    ;   true
    ),
    ( var(Problem) -> true ; report(test(Name, Source), none, Problem), fail ).

are_valid(Options, Subject) :-
    (   member(Option, Options), \+ is_option(Option, Subject)
    ->  report(Subject, none, bad_option(Option)), fail
    ;   true
    ).

is_option(Option, _) :- var(Option), !, fail.
is_option(Option, _) :- memberchk(Option, [setup(_), cleanup(_), condition(_), blocked(_), sto(_)]).
is_option(Option, test(_, _)) :- memberchk(Option, [true, nondet, forall(_), fixme(_)]).
is_option(Option, test(_, _)) :- expects(Option, _).

% What an option asks of the test's body.
expects(true(Check), true(Check)) :- callable(Check).
expects(Check, true(Check)) :- memberchk(Check, [_ = _, _ == _, _ =:= _, _ =@= _]).
expects(fail, fail).
expects(throws(Ball), throws(Ball)).
expects(exception(Ball), throws(Ball)).
expects(error(Formal), throws(error(Formal, _))).
expects(error(Formal, Context), throws(error(Formal, Context))).
expects(all(Check), solutions(all, Check)) :- compound(Check), functor(Check, _, 2).
expects(set(Check), solutions(set, Check)) :- compound(Check), functor(Check, _, 2).

%!  set_test_options(+Options) is det.
%
%   `load(never)` skips the units that are loaded later, and `silent(true)` hides the totals.
set_test_options(Options) :-
    must_be(list, Options),
    forall(member(Option, Options), set_option(Option)).

set_option(Option) :-
    must_be(compound, Option),
    functor(Option, Name, Arity),
    functor(Old, Name, Arity),
    retractall(setting(Old)),
    assertz(setting(Option)).

%!  load_test_files(+Options) is det.
%
%   For each file that has been loaded, loads the file of the same name that ends in `.plt`.
load_test_files(_) :-
    forall(( source_file(Path),
             file_name_extension(Base, _, Path),
             atom_concat(Base, '.plt', Tests),
             exists_file(Tests),
             '$unit'(Path, Declared, _),
             ( Declared == [] -> Module = user ; Module = Declared )
           ),
           load_files(Module:Tests, [if(changed)])).


% ---------------------------------------------------------------- Choosing tests

%!  run_tests is semidet.
%
%   Runs every test that has been loaded, reports those that fail, and succeeds if none does.
run_tests :-
    findall(Unit, unit(Unit, _, _, _), Units),
    run_tests(Units).

%!  run_tests(+Which) is semidet.
%
%   As run_tests/0, for a `Unit`, for `Unit:Test` or `Unit:[Test, ...]`, or for a list of those.
run_tests(Which) :-
    must_be(ground, Which),
    as_list(Which, Choices),
    maplist(chosen, Choices, Groups),
    findall(Kind, ( member(Unit-Tests, Groups), result(Unit, Tests, Result), noted(Result, Kind) ), Kinds),
    ( setting(silent(true)) -> true ; show_totals(Kinds) ),
    \+ memberchk(failed, Kinds).

chosen(Unit:Written, Unit-Tests) :- !,
    chosen(Unit, Unit-All),
    as_list(Written, Names),
    forall(member(Name, Names),
           ( memberchk(test(Name, _, _, _), All) -> true ; existence_error(unit_test, Unit:Name) )),
    findall(Test, ( member(Test, All), arg(1, Test, Name), memberchk(Name, Names) ), Tests).
chosen(Unit, Unit-Tests) :-
    ( unit(Unit, Module, _, _) -> true ; existence_error(unit_test, Unit) ),
    findall(test(Name, Options, Body, Source),
            (   test_head(Head, Name, Written),
                '$clause'(plunit:Head, Body, Module:Source),
                as_list(Written, Options)
            ),
            Found),
    sort(4, @=<, Found, Tests).

%!  '$unit_tests'(-Tests) is det.
%
%   Lists `test(Unit, Position, Name, Source)` for each test, in the order that they run.
'$unit_tests'(List) :-
    findall(test(Unit, Position, Name, Source),
            (   unit(Unit, _, _, _),
                chosen(Unit, _-Tests),
                nth0(Position, Tests, test(Name, _, _, Source))
            ),
            List).

%!  '$run_unit_test'(+Index, -Result) is semidet.
%
%   Runs the test at this index of that list. Result is `passed`, `skipped(Reason)`, or
%   `failed(Report)` for the first of its cases that fails.
'$run_unit_test'(Index, Result) :-
    '$unit_tests'(List),
    nth0(Index, List, test(Unit, Position, _, _)),
    chosen(Unit, _-Tests),
    nth0(Position, Tests, Test),
    duplicate_term(best(skipped('it has no cases')), Best),
    (   result(Unit, [Test], result(Subject, Case, Verdict)),
        (   Verdict = failed(Problem) -> true
        ;   arg(1, Best, skipped(_)), nb_setarg(1, Best, Verdict), fail
        )
    ->  Result = failed(test_report(Subject, Case, Problem))
    ;   arg(1, Best, skipped(Reason)) -> Result = skipped(Reason)
    ;   Result = passed
    ).


% ---------------------------------------------------------------- Running tests

% Gives result(Subject, Case, Verdict) for each case of each test in turn. The verdict is
% `passed`, `left_choice`, `skipped(Reason)` or `failed(Problem)`.
result(Unit, Tests, Result) :-
    Tests \== [],
    unit(Unit, Module, Options, Source),
    Subject = unit(Unit, Source),
    prepare(Module, Options, State),
    (   State == ready
    ->  call_cleanup(( member(Test, Tests), test_result(Module, Test, Result) ),
                     clean_up(Module, Options, Subject))
    ;   ( State = skipped(_) -> member(_, Tests) ; true ),
        Result = result(Subject, none, State)
    ).

test_result(Module, test(Name, Options, Body, Source), result(Subject, Case, Verdict)) :-
    Subject = test(Name, Source),
    (   memberchk(forall(Generator), Options), \+ memberchk(blocked(_), Options)
    ->  '$catch_to_report'(( Module:Generator, Case = case(Generator) ), Ball, Case = none)
    ;   Case = none
    ),
    ( nonvar(Ball) -> State = failed(raised(forall, Ball)) ; prepare(Module, Options, State) ),
    (   State == ready
    ->  judge(Module, Options, Body, Judged),
        clean_up(Module, Options, Subject),
        ( Judged = failed(_), memberchk(fixme(Reason), Options) -> Verdict = skipped(Reason) ; Verdict = Judged )
    ;   Verdict = State
    ).

prepare(Module, Options, State) :-
    (   memberchk(blocked(Reason), Options) -> State = skipped(Reason)
    ;   step(condition(_), Module, Options, Ending),
        (   Ending = exit(_)
        ->  step(setup(_), Module, Options, Next),
            ( Next = exit(_) -> State = ready ; unexpected(Next, setup, State) )
        ;   Ending == fail -> State = skipped('its condition failed')
        ;   unexpected(Ending, condition, State)
        )
    ).

step(Option, Module, Options, Ending) :-
    ( memberchk(Option, Options) -> arg(1, Option, Goal) ; Goal = true ),
    attempt(Module:Goal, Ending).

unexpected(fail, Step, failed(step_failed(Step))).
unexpected(raised(Ball), Step, failed(raised(Step, Ball))).

% A plain catch/3 leaves alone the backtrace of an error in the test, which is yet to be reported.
clean_up(Module, Options, Subject) :-
    (   memberchk(cleanup(Goal), Options), \+ catch(Module:Goal, _, fail)
    ->  report(Subject, none, step_failed(cleanup))
    ;   true
    ).

% Runs a goal once. It ends in `exit(det)`, `exit(choice)`, `fail` or `raised(Ball)`.
attempt(Goal, Ending) :- '$catch_to_report'(first_ending(Goal, Ending), Ball, Ending = raised(Ball)).

first_ending(Goal, Ending) :-
    (   '$mark'(Before), call(Goal), '$mark'(After)
    ->  ( Before == After -> Ending = exit(det) ; Ending = exit(choice) )
    ;   Ending = fail
    ).

judge(Module, Options, Body, Verdict) :-
    convlist(expects, Options, Expected),
    (   Expected = [solutions(Order, Check)]
    ->  Check =.. [Test, Template, Wanted],
        attempt(findall(Template, Module:Body, Found), Ending),
        (   Ending = exit(_) -> compare_solutions(Order, Module:Test, Found, Wanted, Verdict)
        ;   unexpected(Ending, body, Verdict)
        )
    ;   duplicate_term(progress(0, true), Progress),
        followed(Body, 1, Progress, Followed),
        attempt(Module:Followed, Ending),
        verdict(Ending, Expected, Module, Progress, Judged),
        ( Judged == left_choice, memberchk(nondet, Options) -> Verdict = passed ; Verdict = Judged )
    ).

% The body, with a note before each goal. The furthest goal that was reached is the one to blame.
followed(Body, Position, Progress, ('$plunit':reached(Progress, Position, Goal), Followed)) :-
    (   Body = (Goal, Rest)
    ->  Next is Position + 1,
        Followed = (Goal, More),
        followed(Rest, Next, Progress, More)
    ;   Goal = Body, Followed = Body
    ).

reached(Progress, Position, Goal) :-
    (   arg(1, Progress, Furthest), Position > Furthest
    ->  nb_setarg(1, Progress, Position), nb_setarg(2, Progress, Goal)
    ;   true
    ).

verdict(fail, Expected, _, progress(Position, Goal), Verdict) :-
    (   Expected = [fail] -> Verdict = passed
    ;   Expected = [throws(Wanted)] -> Verdict = failed(no_error(Wanted, failure))
    ;   Verdict = failed(no_solution(Position, Goal))
    ).
verdict(raised(Ball), Expected, _, _, Verdict) :-
    (   subsumes_term(error(assertion_error(fail, _), _), Ball)
    ->  Ball = error(assertion_error(_, Goal), _),
        Verdict = failed(assertion(Goal))
    ;   Expected = [throws(Wanted)]
    ->  ( subsumes_term(Wanted, Ball) -> Verdict = passed ; Verdict = failed(wrong_error(Wanted, Ball)) )
    ;   Verdict = failed(raised(body, Ball))
    ).
verdict(exit(Left), Expected, Module, _, Verdict) :-
    (   Expected = [fail] -> Verdict = failed(succeeded)
    ;   Expected = [throws(Wanted)] -> Verdict = failed(no_error(Wanted, success))
    ;   check_all(Expected, Module, Left, Verdict)
    ).

check_all([], _, Left, Verdict) :- ( Left == det -> Verdict = passed ; Verdict = left_choice ).
check_all([true(Check)|Checks], Module, Left, Verdict) :-
    attempt(Module:Check, Ending),
    (   Ending = exit(_) -> check_all(Checks, Module, Left, Verdict)
    ;   Ending == fail -> Verdict = failed(wrong_answer(Check))
    ;   unexpected(Ending, true, Verdict)
    ).

compare_solutions(Order, Test, Found, Wanted, Verdict) :-
    in_order(Order, Found, Got),
    attempt(( in_order(Order, Wanted, Items), maplist(Test, Got, Items) ), Ending),
    (   Ending = exit(_) -> Verdict = passed
    ;   Ending == fail -> Verdict = failed(wrong_solutions(Order, Wanted, Got))
    ;   unexpected(Ending, Order, Verdict)
    ).

in_order(all, List, List).
in_order(set, List, Set) :- sort(List, Set).


% ---------------------------------------------------------------- Reporting

report(Subject, Case, Problem) :- '$report'(test_report(Subject, Case, Problem)).

noted(result(Subject, Case, Verdict), Kind) :-
    (   Verdict = failed(Problem) -> report(Subject, Case, Problem), Kind = failed
    ;   Verdict == left_choice -> report(Subject, Case, left_choice), Kind = passed
    ;   functor(Verdict, Kind, _)
    ).

show_totals(Kinds) :-
    msort(Kinds, Sorted),
    clumped(Sorted, Totals),
    (   Totals == [] -> say('No tests to run', [])
    ;   Totals = [passed-Count], Count > 1 -> say('All ~d tests passed', [Count])
    ;   forall(member(Kind-Count, Totals),
               ( Count =:= 1 -> say('1 test ~w', [Kind]) ; say('~d tests ~w', [Count, Kind]) ))
    ).

say(Format, Arguments) :- print_message(informational, format(Format, Arguments)).
