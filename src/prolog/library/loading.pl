% Loading programs.

%!  consult(:File) is det.
%
%   Loads the clauses of File and runs its directives.
consult(Module:Path) :-
    '$open_source'(Path, File),
    load(File, Module).

%!  '$consult_text'(+Name, +Text) is det.
%
%   Loads a program that is not in a file, into `user`.
'$consult_text'(Name, Text) :-
    '$open_text'(Name, Text, File),
    load(File, user).

load(File, Module) :-
    repeat,
    '$read_clause'(File, Term, Source),
    (   Term == end_of_file
    ->  !
    ;   '$catch_to_report'(load_term(Term, Module, Source), Ball, '$report'(load_error(Ball, Source))),
        fail
    ).

load_term((:- Goal), Module, Source) :- !,
    ( call(Module:Goal) -> true ; '$report'(directive_failed(Goal, Source)) ).
load_term((Head --> Body), Module, Source) :- !,
    dcg_translate_rule((Head --> Body), Clause),
    '$add_clause'(Module:Clause, Source).
load_term(Clause, Module, Source) :- '$add_clause'(Module:Clause, Source).
