% Global variables, flags, new names and the recorded database.

%!  nb_current(?Name, ?Value) is nondet.
%
%   Name is a global variable that has this Value.
nb_current(Name, Value) :-
    (   var(Name)
    ->  '$global_names'(Names), sort(Names, Sorted), member(Name, Sorted), nb_getval(Name, Value)
    ;   catch(nb_getval(Name, Value), error(existence_error(_, _), _), fail)
    ).

%!  flag(+Key, -Old, +New) is semidet.
%
%   Old is the value held under Key, which becomes the atom or the value of the expression New.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    ( atom(New) -> Value = New ; Value is New ),
    set_flag(Key, Value).

%!  current_flag(?Key) is nondet.
%
%   Key has been given a value by flag/3.
current_flag(Key) :- '$flag_keys'(Keys), sort(Keys, Sorted), member(Key, Sorted).

:- dynamic(names_made/2).

%!  gensym(+Base, -Name) is det.
%
%   Name is Base followed by 1, then by 2 at the next call, and so on.
gensym(Base, Name) :-
    must_be(atomic, Base),
    atom_concat(Base, '', Stem),
    ( retract(names_made(Stem, Made)) -> Count is Made + 1 ; Count = 1 ),
    assertz(names_made(Stem, Count)),
    atom_concat(Stem, Count, Name).

%!  reset_gensym is det.
%
%   Has gensym/2 count from 1 again, for every base.
reset_gensym :- retractall(names_made(_, _)).

%!  reset_gensym(+Base) is det.
%
%   Has gensym/2 count from 1 again for Base.
reset_gensym(Base) :- atom_concat(Base, '', Stem), retractall(names_made(Stem, _)).

% record(Key, Number, Term), whose reference is '$record'(Number).
:- dynamic(record/3).

%!  recorda(+Key, +Term) is det.
%
%   Stores Term before the others under Key. Of a compound key, only the name and arity count.
recorda(Key, Term) :- recorda(Key, Term, _).

%!  recorda(+Key, +Term, -Reference) is det.
%
%   As recorda/2, with a Reference for erase/1.
recorda(Key, Term, Reference) :- new_record(Key, Term, Reference, Record), asserta(Record).

%!  recordz(+Key, +Term) is det.
%
%   Stores Term after the others under Key.
recordz(Key, Term) :- recordz(Key, Term, _).

%!  recordz(+Key, +Term, -Reference) is det.
%
%   As recordz/2, with a Reference for erase/1.
recordz(Key, Term, Reference) :- new_record(Key, Term, Reference, Record), assertz(Record).

new_record(Key, Term, Reference, record(General, Number, Term)) :-
    ( atom(Key) -> General = Key ; '$key'(Key, General) ),
    ( var(Reference) -> true ; uninstantiation_error(Reference) ),
    '$unique_number'(Number),
    Reference = '$record'(Number).

%!  recorded(?Key, ?Term) is nondet.
%
%   Term is stored under Key.
recorded(Key, Term) :- record_under(Key, _, Term).

%!  recorded(?Key, ?Term, ?Reference) is nondet.
%
%   As recorded/2, with a Reference for erase/1.
recorded(Key, Term, Reference) :-
    ( var(Reference) -> true ; record_number(Reference, Number) ),
    record_under(Key, Number, Term),
    Reference = '$record'(Number).

record_under(Key, Number, Term) :-
    ( var(Key) -> General = Key ; atom(Key) -> General = Key ; '$key'(Key, General) ),
    record(General, Number, Term).

%!  current_key(?Key) is nondet.
%
%   Some term is stored under Key.
current_key(Key) :- distinct(Key, recorded(Key, _)).

%!  instance(+Reference, -Term) is semidet.
%
%   Term is the stored term or the clause that Reference stands for.
instance(Reference, Term) :-
    (   subsumes_term('$clause'(_), Reference)
    ->  '$referenced'(Reference, Term)
    ;   record_number(Reference, Number), once(record(_, Number, Term))
    ).

%!  erase(+Reference) is semidet.
%
%   Removes the stored term or the clause that Reference stands for.
erase(Reference) :-
    (   var(Reference) -> instantiation_error(Reference)
    ;   Reference = '$clause'(_) -> '$erase_clause'(Reference)
    ;   record_number(Reference, Number), retract(record(_, Number, _)), !
    ).

record_number(Reference, Number) :-
    (   var(Reference) -> instantiation_error(Reference)
    ;   Reference = '$record'(Number), integer(Number) -> true
    ;   type_error(db_reference, Reference)
    ).
