% Finding files by name.

%!  absolute_file_name(+File, -Absolute, +Options) is semidet.
%
%   As absolute_file_name/2, with extensions(List), file_type(Type), access(Mode), relative_to(Folder) and file_errors(fail).
absolute_file_name(File, Absolute, Options) :-
    (   is_list(Absolute), \+ is_list(Options)
    ->  absolute_file_name(File, Options, Absolute)
    ;   must_be(list, Options),
        candidate(File, Options, Path), suits(Path, Options)
    ->  Absolute = Path
    ;   \+ memberchk(file_errors(fail), Options),
        throw(error(existence_error(source_sink, File), _))
    ).

candidate(File, Options, Path) :-
    ( memberchk(relative_to(Base), Options) -> folder_of(Base, Folder) ; Folder = '.' ),
    directory_file_path(Folder, File, Joined),
    absolute_file_name(Joined, Plain),
    (   memberchk(extensions(Extensions), Options) -> true
    ;   memberchk(file_type(Type), Options), memberchk(Type, [prolog, source]) -> Extensions = [pl]
    ;   Extensions = []
    ),
    ( member(Extension, Extensions) ; Extension = '' ),
    file_name_extension(Plain, Extension, Path).

folder_of(Path, Folder) :- ( exists_file(Path) -> file_directory_name(Path, Folder) ; Folder = Path ).

suits(Path, Options) :-
    (   memberchk(file_type(directory), Options) -> exists_directory(Path)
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
