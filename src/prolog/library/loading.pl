% Consulting. Every start-up reads this file, so what is rarely needed is elsewhere.

:- dynamic(waiting/3).
:- dynamic(exported_operator/2).

%!  consult(:Files) is det.
%
%   Loads a file or a list of files, replacing what they held before. `user` is the keyboard.
consult(Module:Files) :- '$load'(Files, Module, always, all).

%!  '[|]'(:File, +Files) is det.
%
%   A list of files, run as a goal, consults them.
'[|]'(Module:File, Files) :- '$load'([File|Files], Module, always, all).

%!  '.'(:File, +Files) is det.
%
%   The same, where `--iso` gives lists this name.
'.'(Module:File, Files) :- '$load'([File|Files], Module, always, all).

%!  '$consult_text'(+Name, +Text) is det.
%
%   Loads a program that is not in a file, into `user`.
'$consult_text'(Name, Text) :- '$load_text'(Name, Text, user, all).

%!  '$load_text'(+Name, +Text, +Module, +Imports) is det.
%
%   Loads a program that is not in a file.
'$load_text'(Name, Text, Module, Imports) :-
    load(Module:text(Name, Text)),
    import(Name, Module, Imports).

%!  '$load_games'(+Pairs, +Mode) is det.
%
%   Loads each Name-Text. Mode, `step_aside` or `stay`, is what they do when a file is consulted.
'$load_games'([], _).
'$load_games'([Name-Text|Pairs], Mode) :-
    '$consult_text'(Name, Text),
    '$mark_game'(Name, Mode),
    '$load_games'(Pairs, Mode).

%!  '$load'(+Files, +Module, +When, +Imports) is det.
%
%   Loads files `always`, if `changed`, if `not_loaded`, or likewise but `aside`, and imports from those that are modules.
'$load'(Files, Module, When, Imports) :-
    ( acyclic_term(Files) -> true ; throw(error(representation_error(acyclic_term), _)) ),
    load_each(Files, Module, When, Imports),
    '$review_reloaded'.

load_each(Files, Module, When, Imports) :-
    (   var(Files) -> throw(error(instantiation_error, _))
    ;   Files == [] -> true
    ;   Files = [File|More]
    ->  load_each(File, Module, When, Imports),
        load_each(More, Module, When, Imports)
    ;   Files = Other:File, atom(Other) -> load_each(File, Other, When, Imports)
    ;   Files = library(Name), '$use_library'(Name, Module, Imports) -> true
    ;   Files == user -> \+ '$is_rehearsal', load(Module:typed)
    ;   '$locate'(Files, Path),
        ( '$unit'(Path, _, State), is_current(When, State) -> true ; load_file(Module:file(Path), When) ),
        import(Path, Module, Imports)
    ).

%!  '$locate'(+Name, -Path) is det.
%
%   The file that a name means. It may start with an alias, as in `library(Name)`.
'$locate'(Name, Path) :-
    (   compound(Name), functor(Name, Alias, 1), Alias \== '$path' -> '$locate_alias'(Name, Path)
    ;   '$find_source'(Name, Path)
    ).

% A file that asks for itself, directly or not, is not started again.
is_current(_, loading).
is_current(not_loaded, _).
is_current(aside, _).
is_current(changed, loaded).

import(Key, Into, Imports) :-
    '$unit'(Key, Module, _),
    (   Module == [] -> true
    ;   '$exports'(Module, Exports),
        (   Imports == all, \+ exported_operator(Module, _) -> import_all(Exports, Module, Into)
        ;   '$import_some'(Imports, Exports, Module, Into)
        )
    ).

import_all([], _, _).
import_all([Name/Arity|Exports], Module, Into) :-
    '$import_export'(Module:Name/Arity, Into, Name, all),
    import_all(Exports, Module, Into).

load(What) :- load_file(What, always).

load_file(What, When) :-
    '$begin_load'(What),
    ( When == aside -> '$set_aside' ; true ),
    '$loading'(Depth, _, _),
    retractall(waiting(Depth, _, _)),
    call_cleanup(load_terms(Depth), '$end_load'),
    run_waiting(Depth, loaded).

load_terms(Depth) :-
    repeat,
    '$load_clauses'(Next),
    (   Next = term(Module, Term, Source)
    ->  ( nonvar(Term), Term = (:- Goal), nonvar(Goal), Goal = module(Name, _) -> '$claim_module'(Name) ; true ),
        guarded(load_term(Term, Module, Source), Source),
        fail
    ;   Next == end
    ),
    !,
    expand_end,
    run_waiting(Depth, read).

expand_end :-
    (   '$loading'(_, Module, Source), '$has_expansions'(Module), \+ '$is_rehearsal'
    ->  guarded(load_term(end_of_file, Module, Source), Source)
    ;   true
    ).

%!  '$when'(+Stage, +Goal) is semidet.
%
%   Puts off a goal of the system's until the current file has been `read`, or `loaded`. Fails if there is none.
'$when'(Stage, Goal) :-
    '$loading'(Depth, _, Source),
    assertz(waiting(Depth, Stage, Goal-Source)).

% They are taken all at once, because one of them may load another file at this depth.
run_waiting(Depth, Stage) :-
    findall(Job, retract(waiting(Depth, Stage, Job)), Jobs),
    run_jobs(Jobs).

run_jobs([]).
run_jobs([Goal-Source|Jobs]) :- guarded(ignore(Goal), Source), run_jobs(Jobs).

guarded(Goal, Source) :-
    \+ \+ '$catch_to_report'(Goal, Ball, '$report'(load_error(Ball, Source))).

load_term(Term, Module, Source) :-
    (   \+ '$has_expansions'(Module) -> add(Term, Module, Source)
    ;   '$is_rehearsal'
    ->  '$report'(unseen_clauses(Source)),
        catch(add(Term, Module, Source), _, true)
    ;   expand_term(Module:Term, New),
        add(New, Module, Source)
    ).

add(Term, _, _) :- var(Term), !, throw(error(instantiation_error, _)).
add([], _, _) :- !.
add(end_of_file, _, _) :- !.
add([Term|Terms], Module, Source) :- !, add(Term, Module, Source), add(Terms, Module, Source).
add((:- Goal), Module, Source) :- !, directive(Goal, Module, Source).
add((?- Goal), Module, Source) :- !, directive(Goal, Module, Source).
add((Head --> Body), Module, Source) :- !,
    dcg_translate_rule((Head --> Body), Clause),
    '$add_clause'(Module:Clause, Source).
add(Clause, Module, Source) :- '$add_clause'(Module:Clause, Source).

directive(Goal, _, _) :- var(Goal), !, throw(error(instantiation_error, _)).
directive(module(Name, Exports), _, Source) :- !,
    '$start_module'(Name),
    retractall(exported_operator(Name, _)),
    '$export_all'(Exports, Name),
    '$when'(read, '$system':'$check_exports'(Name, Source)).
directive(include(File), _, _) :- !, '$locate'(File, Path), '$include'(Path).
directive(Goal, Module, Source) :-
    (   \+ '$definition'(Module:Goal, _), '$reader_directive'(Goal, Module, Source)
    ->  true
    ;   '$run_directive'(Module:Goal, Source)
    ).

%!  '$run_directive'(+Goal, +Source) is det.
%
%   Runs Module:Goal once, with a warning if it fails.
'$run_directive'(Module:Goal, Source) :-
    (   '$is_rehearsal' -> '$rehearse'(Module:Goal, Source)
    ;   call(Module:Goal) -> true
    ;   '$report'(directive_failed(Goal, Source))
    ).

%!  '$export_all'(+Exports, +Module) is det.
%
%   Adds a list of predicates and operators to a module's exports.
'$export_all'(Exports, Module) :-
    (   Exports == [] -> true
    ;   nonvar(Exports), Exports = [Export|More]
    ->  (   nonvar(Export), Export = op(Priority, Type, Names)
        ->  op(Priority, Type, Module:Names),
            forall(( is_list(Names) -> member(Name, Names) ; Name = Names ),
                   assertz(exported_operator(Module, op(Priority, Type, Name))))
        ;   '$export'(Module:Export)
        ),
        '$export_all'(More, Module)
    ;   must_be(list, Exports)
    ).

%!  '$exported_operator'(?Module, ?Operator) is nondet.
%
%   Module exports op(Priority, Type, Name).
'$exported_operator'(Module, Operator) :- exported_operator(Module, Operator).
