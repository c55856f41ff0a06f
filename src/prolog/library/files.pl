% Finding files by name.

%!  absolute_file_name(+File, -Absolute, +Options) is nondet.
%
%   As absolute_file_name/2, with extensions(List), file_type(Type), access(Mode), relative_to(Folder), solutions(all) and file_errors(fail).
absolute_file_name(File, Absolute, Given) :-
    (   is_list(Absolute), \+ is_list(Given)
    ->  absolute_file_name(File, Given, Absolute)
    ;   '$options'(Given, absolute_file_name_option,
                   [ extensions(list), relative_to(any), access(atom), expand(boolean),
                     file_type(oneof([txt, prolog, source, directory, regular])),
                     file_errors(oneof([error, fail])), solutions(oneof([first, all]))
                   ], Options),
        findall(Path, ( candidate(File, Options, Path), suits(Path, Options) ), Paths),
        (   Paths = [First|_]
        ->  ( memberchk(solutions(all), Options) -> member(Absolute, Paths) ; Absolute = First )
        ;   \+ memberchk(file_errors(fail), Options),
            throw(error(existence_error(source_sink, File), _))
        )
    ).

candidate(Pattern, Options, Path) :-
    (   memberchk(expand(true), Options)
    ->  expand_file_name(Pattern, Files), member(File, Files)
    ;   File = Pattern
    ),
    ( memberchk(relative_to(Base), Options) -> folder_of(Base, Folder) ; Folder = '.' ),
    directory_file_path(Folder, File, Joined),
    absolute_file_name(Joined, Plain),
    (   memberchk(extensions(Extensions), Options), Extensions \== [] -> true
    ;   memberchk(file_type(Type), Options), memberchk(Type, [prolog, source])
    ->  Extensions = [pl, '']
    ;   Extensions = ['']
    ),
    member(Extension, Extensions),
    file_name_extension(Plain, Extension, Path).

folder_of(Path, Folder) :- ( exists_file(Path) -> file_directory_name(Path, Folder) ; Folder = Path ).

suits(Path, Options) :-
    (   memberchk(file_type(directory), Options) -> exists_directory(Path)
    ;   memberchk(file_type(regular), Options) -> exists_file(Path)
    ;   memberchk(access(Mode), Options), Mode \== none -> \+ exists_directory(Path)
    ;   true
    ),
    forall(member(access(Access), Options), access_file(Path, Access)).

%!  directory_file_path(?Folder, ?File, ?Path) is det.
%
%   Path names File within Folder.
directory_file_path(Folder, File, Path) :-
    (   nonvar(Path), ( var(Folder) ; var(File) )
    ->  file_directory_name(Path, Folder), file_base_name(Path, File)
    ;   ( Folder == '.' ; is_absolute_file_name(File) )
    ->  Path = File
    ;   sub_atom(Folder, _, 1, 0, /)
    ->  atom_concat(Folder, File, Path)
    ;   atomic_list_concat([Folder, /, File], Path)
    ).

%!  expand_file_name(+Pattern, -Files) is det.
%
%   Files match Pattern, in which `*` is any text, `?` any character, and `~` the home folder.
%   A Pattern with no wildcard stands for itself.
expand_file_name(Pattern, Files) :-
    atomic_list_concat([First|Parts], /, Pattern),
    (   First == (~), ( getenv('HOME', Home) ; getenv('USERPROFILE', Home) )
    ->  All = [Home|Parts]
    ;   All = [First|Parts]
    ),
    atomic_list_concat(All, /, Whole),
    (   has_wildcard(Whole)
    ->  findall(File, ( foldl(expanded, All, start, file(File)), access_file(File, exist) ), Found),
        msort(Found, Files)
    ;   Files = [Whole]
    ).

has_wildcard(Text) :- once(( member(Wildcard, [*, ?]), sub_atom(Text, _, _, _, Wildcard) )).

expanded(Part, Before, file(Path)) :-
    ( Before = file(Parent) -> atom_concat(Parent, /, Prefix) ; Prefix = '' ),
    (   has_wildcard(Part)
    ->  atom_concat(Prefix, '.', Folder),
        exists_directory(Folder),
        directory_files(Folder, Names),
        member(Name, Names),
        ( sub_atom(Name, 0, _, _, '.') -> sub_atom(Part, 0, _, _, '.') ; true ),
        wildcard_match(Part, Name)
    ;   Name = Part
    ),
    atom_concat(Prefix, Name, Path).

%!  wildcard_match(+Pattern, +Text) is semidet.
%
%   Text matches Pattern, in which `*` is any text and `?` any character.
wildcard_match(Pattern, Text) :-
    atom_chars(Pattern, Wanted),
    (   member(Mark, ['[', '{']), memberchk(Mark, Wanted)
    ->  domain_error(wildcard_pattern, Pattern)
    ;   atom_chars(Text, Chars), once(matches(Wanted, Chars))
    ).

matches([], []).
matches([Wanted|More], Chars) :-
    (   Wanted == (*) -> append(_, Rest, Chars)
    ;   Wanted == (?) -> Chars = [_|Rest]
    ;   Chars = [Wanted|Rest]
    ),
    matches(More, Rest).

%!  make_directory_path(+Folder) is det.
%
%   Makes Folder, and any folders above it that are missing.
make_directory_path(Folder) :-
    (   exists_directory(Folder) -> true
    ;   file_directory_name(Folder, Parent),
        ( atom_string(Parent, Folder) -> true ; make_directory_path(Parent) ),
        make_directory(Folder)
    ).

%!  copy_file(+From, +To) is det.
%
%   Copies the file From to the file To, or into the folder To.
copy_file(From, To) :-
    (   exists_directory(To)
    ->  file_base_name(From, Name), directory_file_path(To, Name, Target)
    ;   Target = To
    ),
    read_file_to_string(From, Bytes, [type(binary)]),
    setup_call_cleanup(open(Target, write, Out, [encoding(octet)]), write(Out, Bytes), close(Out)).

%!  tmp_file_stream(+Encoding, -File, -Stream) is det.
%
%   Stream writes to File, which is new and in the folder for temporary files.
tmp_file_stream(Encoding, File, Stream) :-
    tmp_file(stream, File),
    must_be(atom, Encoding),
    ( Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    open(File, write, Stream, [Option]).

%!  chdir(+Folder) is det.
%
%   The old name of cd/1.
chdir(Folder) :- cd(Folder).

%!  cd(+Folder) is det.
%
%   Makes Folder the one that relative names start from.
cd(Folder) :- only_file(Folder, Name), working_directory(_, Name).

%!  cd is det.
%
%   Goes to the home folder.
cd :- cd(~).

only_file(Term, File) :-
    must_be(ground, Term),
    format(atom(Pattern), '~w', [Term]),
    (   expand_file_name(Pattern, [Only]) -> File = Only
    ;   existence_error(directory, Term)
    ).

%!  pwd is det.
%
%   Prints the folder that relative names start from.
pwd :- working_directory(Folder, Folder), format(user_error, '% ~w~n', [Folder]).

%!  ls is det.
%
%   Prints the names in the current folder.
ls :- ls('.').

%!  ls(+Pattern) is det.
%
%   Prints the names in a folder, or those that match a pattern such as `'*.pl'`.
ls(Term) :-
    must_be(ground, Term),
    format(atom(Pattern), '~w', [Term]),
    expand_file_name(Pattern, Found),
    (   Found = [Folder], exists_directory(Folder)
    ->  directory_files(Folder, Names),
        findall(Shown, ( member(Name, Names), \+ sub_atom(Name, 0, _, _, '.'),
                         directory_file_path(Folder, Name, Path), listed(Path, Name, Shown) ), Listed)
    ;   Found = [Path|_], access_file(Path, exist)
    ->  maplist(listed, Found, Found, Listed)
    ;   existence_error(source_sink, Term)
    ),
    with_output_to(string(Text), in_columns(Listed)),
    write(user_error, Text).

listed(Path, Name, Shown) :- ( exists_directory(Path) -> atom_concat(Name, /, Shown) ; Shown = Name ).

% The names run down the columns.
in_columns([]).
in_columns([Name|Names]) :-
    All = [Name|Names],
    aggregate_all(max(Length + 3), ( member(Each, All), atom_length(Each, Length) ), Width),
    length(All, Count),
    Rows is ceiling(Count / max(1, 76 // Width)),
    forall(between(1, Rows, Row),
           ( write('% '),
             forall(( nth0(Index, All, Each), Index mod Rows + 1 =:= Row ),
                    (   Index + Rows >= Count -> write(Each)
                    ;   atom_length(Each, Length), write(Each), tab(Width - Length)
                    )),
             nl
           )).
