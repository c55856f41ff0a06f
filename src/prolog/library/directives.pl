% Directives and conditional loading.

:- dynamic(main_goal/2).
:- dynamic(open_if/2).

%!  initialization(:Goal) is det.
%
%   Runs Goal once the file that holds this directive has been loaded.
initialization(Goal) :- initialization(Goal, after_load).

%!  initialization(:Goal, +When) is det.
%
%   When is `now`, `after_load`, or `main`: run Goal when start-up is over, and then halt.
initialization(Module:Goal, When) :-
    must_be(callable, Goal),
    must_be(oneof([now, after_load, program, main]), When),
    ( '$loading'(_, _, Source) -> true ; Source = none ),
    (   When == main
    ->  retractall(main_goal(_, _)),
        assertz(main_goal(Module:Goal, Source))
    ;   When \== now, '$when'(loaded, '$directives':start(Module:Goal, Source)) -> true
    ;   start(Module:Goal, Source)
    ).

start(Goal, Source) :- with_arguments(Goal, Called), '$run_directive'(Called, Source).

% A script that defines only main/1 is given the command line's arguments.
with_arguments(Module:Goal, Module:Called) :-
    (   Goal == main, \+ '$definition'(Module:main, _), '$definition'(Module:main(_), _)
    ->  ( current_prolog_flag(argv, [tarologic|Arguments]) -> true ; current_prolog_flag(argv, Arguments) ),
        Called = main(Arguments)
    ;   Called = Goal
    ).

%!  '$run_main' is det.
%
%   If a file asked for `initialization(Goal, main)`, runs Goal and halts.
'$run_main' :-
    (   retract(main_goal(Goal, Source))
    ->  with_arguments(Goal, Module:Called),
        (   '$catch_to_report'(Module:Called, Ball, ( '$report'(load_error(Ball, Source)), halt(2) ))
        ->  halt
        ;   '$report'(directive_failed(Called, Source)),
            halt(1)
        )
    ;   true
    ).

%!  style_check(+Change) is det.
%
%   `-singleton` or `-discontiguous` turns a warning off for the rest of the file, and `+` on.
style_check(Change) :-
    must_be(ground, Change),
    (   is_list(Change) -> maplist(style_check, Change)
    ;   Change =.. [Sign, Style], memberchk(Sign-IsOn, [(+)-true, (-)-false])
    ->  (   Style == (discontiguous) -> '$check_scattering'(IsOn)
        ;   memberchk(Style, [singleton, no_effect, var_branches, charset, atom, string]) -> true
        ;   domain_error(style_name, Style)
        )
    ;   type_error(style_check, Change)
    ).

%!  no_style_check(+Style) is det.
%
%   An older way to turn warnings off. Style is `all`, `single_var` or `discontiguous`.
no_style_check(Style) :-
    must_be(oneof([all, single_var, discontiguous, multiple]), Style),
    ( memberchk(Style, [all, discontiguous]) -> style_check(-discontiguous) ; true ).

%!  expects_dialect(+Dialect) is det.
%
%   Raises an error unless Dialect is `swi`.
expects_dialect(Dialect) :- must_be(oneof([swi]), Dialect).

%!  thread_local(:Indicators) is det.
%
%   The same as dynamic/1, since there is only one thread.
thread_local(Indicators) :- dynamic(Indicators).

%!  '$reader_directive'(+Directive, +Module, +Source) is semidet.
%
%   Obeys a directive that is no predicate, or fails.
'$reader_directive'(encoding(Name), _, _) :- !, must_be(atom, Name).
'$reader_directive'(if(Condition), Module, Source) :- !, branch(Condition, Module, Source).
'$reader_directive'(Directive, _, Source) :-
    memberchk(Directive, [elif(_), else, endif]),
    !,
    '$loading'(Depth, _, _),
    (   retract(open_if(Depth, Start))
    ->  ( Directive == endif -> true ; skip_to([endif], Start, _) )
    ;   functor(Directive, Word, _),
        '$report'(unmatched_conditional(Word, Source))
    ).
'$reader_directive'(module_transparent(_), Module, _) :- Module \== user, !, '$unsupported'(predicate, module_transparent).
'$reader_directive'(Directive, _, _) :-
    '$is_for_loader'(Directive),
    !.
'$reader_directive'(Directive, _, _) :-
    callable(Directive),
    functor(Directive, Name, _),
    '$unsupported'(predicate, Name).

branch(Condition, Module, Start) :-
    (   '$catch_to_report'(holds(Module:Condition, Start), Ball, ( '$report'(load_error(Ball, Start)), fail ))
    ->  '$loading'(Depth, _, _),
        asserta(open_if(Depth, Start)),
        '$when'(read, '$directives':check_closed(Depth, Start))
    ;   skip_to([elif(_), else, endif], Start, Found),
        (   Found = elif(Next) -> branch(Next, Module, Start)
        ;   Found == else -> branch(true, Module, Start)
        ;   true
        )
    ).

holds(Condition, Source) :-
    ( '$is_rehearsal' -> '$rehearse_condition'(Condition, Source) ; call(Condition) ).

check_closed(Depth, Start) :-
    ( retract(open_if(Depth, Start)) -> '$report'(unmatched_conditional(if, Start)) ; true ).

skip_to(Stops, Start, Found) :-
    (   '$skip_term'(Term)
    ->  (   subsumes_term((:- if(_)), Term)
        ->  skip_to([endif], Start, Inner),
            ( Inner == endif -> skip_to(Stops, Start, Found) ; Found = Inner )
        ;   member(Found, Stops), subsumes_term((:- Found), Term)
        ->  Term = (:- Found)
        ;   skip_to(Stops, Start, Found)
        )
    ;   '$report'(unmatched_conditional(if, Start)),
        Found = end_of_file
    ).
