% Modules, libraries, and the ways of loading other than consult/1.

:- dynamic(declared_meta/3).

%!  reconsult(:Files) is det.
%
%   The old name of consult/1.
reconsult(Files) :- consult(Files).

%!  ensure_loaded(:Files) is det.
%
%   Consults those of the files that have not been loaded yet.
ensure_loaded(Module:Files) :- '$load'(Files, Module, not_loaded, all).

%!  load_files(:Files) is det.
%
%   The same as consult/1.
load_files(Files) :- consult(Files).

%!  load_files(:Files, +Options) is det.
%
%   As consult/1. The options that count are `if(changed)`, `if(not_loaded)` and `imports(List)`.
load_files(Module:Files, Options) :-
    must_be(list, Options),
    ( memberchk(if(When), Options) -> true ; When = always ),
    ( memberchk(imports(Imports), Options) -> true ; Imports = all ),
    '$load'(Files, Module, When, Imports).

%!  make is det.
%
%   Consults again each file that has changed since it was loaded.
make :-
    '$units'(Units),
    forall(member(unit(Path, Asker, changed), Units), '$load'(Path, Asker, changed, all)).

%!  source_file(?Path) is nondet.
%
%   The file with this absolute path has been loaded.
source_file(Path) :-
    '$units'(Units),
    member(unit(Path, _, State), Units),
    State \== text.

%!  prolog_load_context(?Key, ?Value) is nondet.
%
%   The `module`, `source`, `file` or `directory` that is being loaded.
prolog_load_context(Key, Value) :-
    '$loading'(_, Module, Source),
    '$place'(Source, File, _),
    file_directory_name(File, Folder),
    member(Key-Value, [module-Module, source-File, file-File, directory-Folder]).


% ---------------------------------------------------------------- Modules

%!  use_module(:Files) is det.
%
%   Loads each file once, and imports its exports. A library needs no importing.
use_module(Files) :- ensure_loaded(Files).

%!  use_module(:File, +Imports) is det.
%
%   As use_module/1, for a list of `Name/Arity` and `Name/Arity as New`, or `except(List)`.
use_module(Module:File, Imports) :- '$load'(File, Module, not_loaded, Imports).

%!  reexport(:Files) is det.
%
%   As use_module/1, and exports what it imports.
reexport(Files) :- reexport(Files, except([])).

%!  reexport(:File, +Imports) is det.
%
%   As use_module/2, and exports what it imports.
reexport(Module:File, Imports) :- '$load'(File, Module, not_loaded, reexport(Imports)).

%!  '$import_some'(+Imports, +Exports, +Module, +Into) is det.
%
%   Imports what the second argument of use_module/2 asks for.
'$import_some'(Request, Exports, Module, Into) :-
    ( subsumes_term(reexport(_), Request) -> Request = reexport(Imports) ; Imports = Request ),
    forall(chosen(Imports, Exports, Name/Arity, New),
           (   '$import'(Module:Name/Arity, Into, New),
               ( Request == Imports -> true ; '$export'(Into:New/Arity) )
           )).

chosen(Imports, Exports, Name/Arity, New) :-
    (   subsumes_term(except(_), Imports)
    ->  Imports = except(Exceptions),
        member(Name/Arity, Exports),
        (   listed(Exceptions, Name/Arity, New) -> New \== Name ; New = Name )
    ;   listed(Imports, Name/Arity, New)
    ).

listed(Items, Name/Arity, New) :-
    must_be(list, Items),
    member(Item, Items),
    must_be(ground, Item),
    Item \= op(_, _, _),
    ( Item = (Indicator as New) -> true ; Indicator = Item, New = Name ),
    (   Indicator = _/_ -> Indicator = Name/Arity
    ;   Indicator = Other//Visible -> Other = Name, Arity is Visible + 2
    ;   type_error(predicate_indicator, Indicator)
    ).

%!  current_module(?Module) is nondet.
%
%   Module is `user`, `system`, or a module that has predicates.
current_module(Module) :-
    '$heads'(_, Heads),
    findall(Name, member(Name:_, Heads), Names),
    sort([system, user|Names], Modules),
    ( atom(Module) -> memberchk(Module, Modules) ; member(Module, Modules) ).

%!  strip_module(:Term, -Module, -Plain) is det.
%
%   Plain is Term without its module, which is the caller's if it names none.
strip_module(Outer:Term, Module, Plain) :-
    (   nonvar(Term), Term = Inner:_, atom(Inner), acyclic_term(Term)
    ->  strip_module(Term, Module, Plain)
    ;   Module = Outer, Plain = Term
    ).

%!  meta_predicate(:Heads) is det.
%
%   Arguments marked with a digit, `:`, `^` or `//` arrive with the caller's module before them.
meta_predicate(Module:Heads) :-
    must_be(nonvar, Heads),
    must_be(acyclic, Heads),
    (   Heads == [] -> true
    ;   ( Heads = (First, Rest) ; Heads = [First|Rest] )
    ->  meta_predicate(Module:First),
        meta_predicate(Module:Rest)
    ;   Heads = _:_ -> meta_predicate(Heads)
    ;   must_be(ground, Heads),
        must_be(callable, Heads),
        '$declare_meta'(Module:Heads),
        functor(Heads, Name, Arity),
        retractall(declared_meta(Name/Arity, Module, _)),
        assertz(declared_meta(Name/Arity, Module, Heads))
    ).

%!  '$meta_declaration'(+Module, +Head, -Declaration) is semidet.
%
%   What meta_predicate/1 was told about a predicate.
'$meta_declaration'(Module, Head, Declaration) :-
    functor(Head, Name, Arity),
    declared_meta(Name/Arity, Module, Declaration),
    !.


% ---------------------------------------------------------------- Libraries

%!  '$use_library'(+Name) is det.
%
%   Accepts a library that is built in, and explains one that is not supported.
'$use_library'(Path) :-
    must_be(ground, Path),
    format(atom(Name), '~w', [Path]),
    (   '$open_library'(Name) -> true
    ;   '$unsupported'(Name) -> true
    ;   throw(error(existence_error(source_sink, library(Path)), _))
    ).
