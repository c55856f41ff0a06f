% Lists of options, each written `Name(Value)` or `Name = Value`.

%!  option(?Option, +Options) is semidet.
%
%   Option unifies with the first of Options that has its name.
option(Option, Options) :- select_option(Option, Options, _).

%!  option(?Option, +Options, +Default) is semidet.
%
%   As option/2. If no option has that name, the value is Default.
option(Option, Options, Default) :- select_option(Option, Options, _, Default).

%!  select_option(?Option, +Options, -Rest) is semidet.
%
%   As option/2, and Rest holds the other options.
select_option(Option, Options, Rest) :- take(Option, Options, Found, Rest), Option = Found.

%!  select_option(?Option, +Options, -Rest, +Default) is semidet.
%
%   As option/3, and Rest holds the other options.
select_option(Option, Options, Rest, Default) :-
    (   take(Option, Options, Found, Others)
    ->  Option = Found, Rest = Others
    ;   arg(1, Option, Default), Rest = Options
    ).

take(Option, Options, Found, Rest) :-
    '$must_be_list'(Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    ( Written = Found ; Found =.. [Name, Value], Written = (Name = Value) ),
    selectchk(Written, Options, Rest),
    !.

%!  merge_options(+New, +Old, -Merged) is det.
%
%   Merged has the options of both lists, sorted by name. Those in New win.
merge_options(New, Old, Merged) :-
    append([New, Old], Both),
    maplist(named, Both, Named),
    ( ( New == [] ; Old == [] ) -> Kept = Named ; sort(1, @<, Named, Kept) ),
    pairs_values(Kept, Merged).

named(Written, Name-Option) :-
    ( nonvar(Written), Written = (Name = Value) -> Option =.. [Name, Value] ; Option = Written ),
    functor(Option, Name, _).

%!  '$options'(+Given, +Domain, +Known, -Options) is det.
%
%   Options are those Given, each as Name(Value). Known lists them as Name(Type), for must_be/2.
%   Any other is refused, so that no option is accepted and then ignored.
'$options'(Given, Domain, Known, Options) :-
    must_be(list, Given),
    maplist(checked(Domain, Known), Given, Options).

checked(Domain, Known, Written, Option) :-
    must_be(nonvar, Written),
    named(Written, Name-Option),
    (   Option =.. [Name, Value], Typed =.. [Name, Type], memberchk(Typed, Known)
    ->  (   Type = oneof(_), nonvar(Value), \+ is_of_type(Type, Value)
        ->  domain_error(Name, Value)
        ;   must_be(Type, Value)
        )
    ;   domain_error(Domain, Written)
    ).
