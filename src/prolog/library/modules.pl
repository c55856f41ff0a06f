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
%   As consult/1, with the options `if(changed)`, `if(not_loaded)`, `if(exists)`, `imports(List)` and `stream(Stream)`.
load_files(Module:Files, Given) :-
    '$options'(Given, load_option,
               [if(oneof([true, changed, not_loaded, exists])), imports(any), stream(any), reexport(boolean),
                silent(boolean), optimise(boolean), qcompile(atom), register(boolean), encoding(oneof([utf8])),
                must_be_module(oneof([false])), autoload(oneof([false]))], Options),
    ( memberchk(if(When), Options) -> true ; When = true ),
    ( memberchk(imports(Some), Options) -> true ; Some = all ),
    ( memberchk(reexport(true), Options) -> Imports = reexport(Some) ; Imports = Some ),
    (   memberchk(stream(Stream), Options)
    ->  must_be(atom, Files),
        read_string(Stream, _, Text),
        '$load_text'(Files, Text, Module, Imports)
    ;   When == exists -> ( exists_source(Files) -> '$load'(Files, Module, changed, Imports) ; true )
    ;   When == true -> '$load'(Files, Module, always, Imports)
    ;   '$load'(Files, Module, When, Imports)
    ).

%!  make is det.
%
%   Consults again each file that has changed since it was loaded, and gives the warnings of `check`.
make :-
    '$units'(Units),
    findall(Asker:'$path'(Path), member(unit(Path, Asker, changed), Units), Changed),
    (   Changed == [] -> format(user_error, '% No file has changed since it was loaded~n', [])
    ;   forall(( member(_:'$path'(Path), Changed), file_base_name(Path, Name) ),
               format(user_error, '% Reloading ~w~n', [Name])),
        '$load'(Changed, user, changed, all)
    ).

%!  unload_file(+File) is det.
%
%   Removes the clauses that came from File, if it has been loaded.
unload_file(File) :-
    (   atom(File), '$unit'(File, _, _) -> '$unload'(File)
    ;   exists_source(File, Path) -> '$unload'(Path)
    ;   true
    ).

%!  exists_source(+File) is semidet.
%
%   File, which may be `library(Name)`, can be loaded.
exists_source(File) :- exists_source(File, _).

%!  exists_source(+File, -Path) is semidet.
%
%   As exists_source/1. Path is absolute, or is File for a library that is built in.
exists_source(File, Path) :-
    must_be(ground, File),
    (   File = library(Segments), library_name(Segments, Name), '$is_library'(Name) -> Path = File
    ;   catch('$locate'(File, Found), error(existence_error(_, _), _), fail),
        \+ exists_directory(Found),
        Path = Found
    ).

%!  '$locate_alias'(+Name, -Path) is det.
%
%   Finds Alias(File) in the folders that file_search_path/2 gives for Alias.
'$locate_alias'(Name, Path) :-
    (   unaliased(Name, [], File), catch('$find_source'(File, Found), error(existence_error(_, _), _), fail)
    ->  Path = Found
    ;   throw(error(existence_error(source_sink, Name), _))
    ).

unaliased(Name, Seen, File) :-
    (   Name =.. [Alias, Rest]
    ->  \+ memberchk(Alias, Seen),
        ( Goal = file_search_path(Alias, Folder) ; Alias == library, Goal = library_directory(Folder) ),
        '$definition'(user:Goal, clauses(_, _, _)),
        ( '$is_rehearsal' -> '$clause'(user:Goal, true, _) ; user:Goal ),
        unaliased(Folder, [Alias|Seen], Start),
        File = Start/Rest
    ;   File = Name
    ).

%!  source_location(-File, -Line) is semidet.
%
%   Where the term starts that is being loaded.
source_location(File, Line) :- '$loading'(_, _, Source), '$place'(Source, File, Line).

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

%!  autoload(:File) is det.
%
%   The same as use_module/1.
autoload(File) :- use_module(File).

%!  autoload(:File, +Imports) is det.
%
%   The same as use_module/2.
autoload(File, Imports) :- use_module(File, Imports).

%!  require(+Indicators) is det.
%
%   Does nothing, since the library needs no importing.
require(_).

%!  export(:Indicator) is det.
%
%   Adds a predicate to the exports of the module that is being loaded.
export(Module:Indicator) :- '$export_all'([Indicator], Module).

%!  reexport(:Files) is det.
%
%   As use_module/1, and exports what it imports.
reexport(Files) :- reexport(Files, all).

%!  reexport(:File, +Imports) is det.
%
%   As use_module/2, and exports what it imports.
reexport(Module:File, Imports) :- '$load'(File, Module, not_loaded, reexport(Imports)).

%!  '$import_some'(+Imports, +Exports, +Module, +Into) is det.
%
%   Imports what the second argument of use_module/2 asks for.
'$import_some'(Request, Exports, Module, Into) :-
    (   subsumes_term(reexport(_), Request) -> Request = reexport(Asked) ; Asked = Request ),
    ( Asked == all -> Imports = except([]) ; Imports = Asked ),
    ( is_list(Imports) -> How = named ; How = all ),
    forall(chosen(Imports, Exports, Name/Arity, New),
           (   '$import_export'(Module:Name/Arity, Into, New, How),
               ( Request == Asked -> true ; '$export'(Into:New/Arity) )
           )),
    forall(( '$exported_operator'(Module, Operator), is_wanted(Operator, Imports) ),
           (   Request == Asked
           ->  Operator = op(Priority, Type, Name), op(Priority, Type, Into:Name)
           ;   '$export_all'([Operator], Into)
           )).

is_wanted(Operator, Imports) :-
    ( Imports = except(Items) -> \+ memberchk(Operator, Items) ; \+ \+ memberchk(Operator, Imports) ).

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
    \+ subsumes_term(op(_, _, _), Item),
    must_be(ground, Item),
    ( Item = (Indicator as New) -> true ; Indicator = Item, New = Name ),
    (   Indicator = _/_ -> Indicator = Name/Arity
    ;   Indicator = Other//Visible -> Other = Name, Arity is Visible + 2
    ;   type_error(predicate_indicator, Indicator)
    ).

%!  current_module(?Module) is nondet.
%
%   Module is `user`, `system`, or a module that a file declares or that has predicates.
current_module(Module) :-
    '$heads'(_, Heads),
    findall(Name, ( member(Name:_, Heads) ; source_file(Path), '$unit'(Path, Name, _), Name \== [] ), Names),
    sort([system, user|Names], Modules),
    ( atom(Module) -> memberchk(Module, Modules) ; member(Module, Modules) ).

%!  module_property(?Module, ?Property) is nondet.
%
%   Property is `class(C)`, `file(Path)`, `exports(Indicators)` or `exported_operators(Operators)`.
module_property(Module, Property) :-
    (   nonvar(Property), \+ memberchk(Property, [class(_), file(_), exports(_), exported_operators(_)])
    ->  domain_error(module_property, Property)
    ;   nonvar(Property), atom(Module) -> once(property(Module, Property))
    ;   property(Module, Property)
    ).

property(Module, Property) :-
    current_module(Module),
    (   ( Module == system -> Property = class(system) ; Property = class(user) )
    ;   Property = file(Path), source_file(Path), '$unit'(Path, Module, _)
    ;   Property = exports(Exports), '$exports'(Module, Exports)
    ;   Property = exported_operators(Operators),
        findall(Operator, '$exported_operator'(Module, Operator), Operators),
        Operators \== []
    ).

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

%!  '$use_library'(+Name, +Into, +Imports) is semidet.
%
%   Imports a library that is built in, and explains one that is not supported. Fails for any other.
'$use_library'(Segments, Into, Imports) :-
    library_name(Segments, Name),
    '$open_library'(Name, Into),
    (   '$is_library'(Name) -> forall(renamed(Imports, Indicator, New), define_alias(Indicator, Into, New))
    ;   '$unsupported'(library, Name)
    ).

library_name(Segments, Name) :- must_be(ground, Segments), format(atom(Name), '~w', [Segments]).

renamed(Imports, Name/Arity, New) :-
    (   subsumes_term(reexport(_), Imports) -> arg(1, Imports, Inner), renamed(Inner, Name/Arity, New)
    ;   subsumes_term(except(_), Imports) -> arg(1, Imports, Inner), renamed(Inner, Name/Arity, New)
    ;   Imports \== all, listed(Imports, Name/Arity, New), New \== Name
    ).

% The new name gets a clause that calls the library. Goals that it passes on stay the importer's.
define_alias(Name/Arity, Into, New) :-
    length(Arguments, Arity),
    Head =.. [New|Arguments],
    Call =.. [Name|Arguments],
    (   \+ '$definition'(system:Call, _) -> existence_error(procedure, Name/Arity)
    ;   '$definition'(Into:Head, clauses(Into, _, _)) -> true
    ;   '$called_arguments'(system:Call, Pairs),
        foldl(in_module(Into, Pairs), Arguments, Passed, 1, _),
        Body =.. [Name|Passed],
        '$add_clause'(Into:(Head :- system:Body), none)
    ).

in_module(Module, Pairs, Argument, Passed, Position, Next) :-
    Next is Position + 1,
    ( memberchk(Position-_, Pairs) -> Passed = Module:Argument ; Passed = Argument ).
