% Opening the user's editor from the prompt.

%!  edit is det.
%
%   Opens the first file that was loaded in your editor, and then loads what has changed.
edit :-
    (   source_file(Path) -> edit_at(Path, 1)
    ;   throw(error(existence_error(source_sink, none), context(edit/0, 'no file is loaded: write edit(File)')))
    ).

%!  edit(+What) is det.
%
%   As edit/0, for a predicate, given as Name or Name/Arity, or else for a file, which may be new.
edit(What) :-
    must_be(nonvar, What),
    (   definition_place(What, Path, Line) -> true
    ;   What = _/Arity, integer(Arity) -> existence_error(procedure, What)
    ;   ( What = file(Name) -> true ; Name = What ),
        file_path(Name, Path),
        Line = 1
    ),
    edit_at(Path, Line).

definition_place(What, Path, Line) :-
    ( What = Name/Arity -> true ; Name = What ),
    atom(Name),
    ( var(Arity) ; integer(Arity) ),
    current_predicate(user:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(user:Head, file(Path)),
    source_file(Path),
    predicate_property(user:Head, line_count(Line)).

file_path(Name, Path) :-
    absolute_file_name(Name, Given),
    (   ( exists_file(Given) ; \+ file_name_extension(_, '', Given) ) -> Path = Given
    ;   file_name_extension(Given, pl, Path)
    ).

edit_at(Path, Line) :-
    '$edit'(Path, Line),
    ( \+ source_file(Path), exists_file(Path) -> consult(user:Path) ; make ).
