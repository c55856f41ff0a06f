% Looking at the program's predicates.

%!  current_predicate(:Indicator) is nondet.
%
%   The program has a predicate Name/Arity.
current_predicate(Context:Indicator) :-
    (   nonvar(Indicator), Indicator = Own/Count, '$is_own'(Context, Own, Count) -> true
    ;   nonvar(Indicator), split(Indicator, Context, Module, Name, Arity)
    ->  (   atom(Module), atom(Name), integer(Arity)
        ->  Arity >= 0, Arity =< 255,
            functor(Head, Name, Arity),
            exists(Module:Head)
        ;   own(Module, Name, Head),
            functor(Head, Name, Arity)
        )
    ;   var(Indicator) -> Indicator = _/_, current_predicate(Context:Indicator)
    ;   throw(error(type_error(predicate_indicator, Indicator), _))
    ).

split(Indicator, Context, Module, Name, Arity) :-
    (   Indicator = Module:Name/Arity -> true
    ;   Indicator = Name/Arity -> Module = Context
    ;   Indicator = Name//Visible, integer(Visible), Module = Context, Arity is Visible + 2
    ),
    ( var(Name) ; atom(Name) ),
    ( var(Arity) ; integer(Arity) ),
    !.

exists(Head) :-
    '$definition'(Head, Definition),
    ( Definition == protected -> \+ '$checks_strictly' ; Definition \== built_in ).

own(Module, Name, Head) :- '$heads'(Name, Heads), member(Module:Head, Heads).

% The predicates that a head, which may be unbound or have a module of its own, can mean.
meant(Context:Term, Module:Head) :-
    ( nonvar(Term), Term = Module:Head -> true ; Module = Context, Head = Term ),
    (   atom(Module), nonvar(Head) -> true
    ;   ( callable(Head) -> functor(Head, Name, _) ; true ),
        own(Module, Name, Head)
    ).

%!  current_predicate(?Name, :Head) is nondet.
%
%   The program has a predicate with this name and this most general head.
current_predicate(Name, Term) :-
    meant(Term, Module:Head),
    exists(Module:Head),
    functor(Head, Name, _).

%!  predicate_property(:Head, ?Property) is nondet.
%
%   Property is `dynamic`, `static`, `built_in`, `defined`, `number_of_clauses(N)` or the like.
predicate_property(Term, Property) :-
    meant(Term, Module:Head),
    '$definition'(Module:Head, Definition),
    (   var(Property)
    ->  property(Definition, Module, Head, Property)
    ;   property(Definition, Module, Head, Property) -> true
    ).

property(Definition, _, _, Property) :-
    atom(Definition),
    member(Property, [visible, built_in, system, static, defined]).
property(clauses(Home, Count, Flags), Module, Head, Property) :-
    (   member(Property, [interpreted, visible|Flags])
    ;   Property = imported_from(Home), Home \== Module
    ;   Property = meta_predicate(Declaration), '$meta_declaration'(Home, Head, Declaration)
    ;   Property = file(File), first_place(Module:Head, File, _)
    ;   Property = line_count(Line), first_place(Module:Head, _, Line)
    ;   Property = number_of_clauses(Count)
    ;   Property = number_of_rules(Rules),
        aggregate_all(count, ( any_clause(Module:Head, Body, _), Body \== true ), Rules)
    ;   Property = defined
    ).

any_clause(Module:Head, Body, Source) :-
    functor(Head, Name, Arity),
    functor(General, Name, Arity),
    '$clause'(Module:General, Body, _:Source).

first_place(Head, File, Line) :-
    any_clause(Head, _, Source),
    '$place'(Source, FirstFile, FirstLine),
    !,
    File = FirstFile,
    Line = FirstLine.

%!  source_file(:Head, ?Path) is nondet.
%
%   The predicate was defined in the file with this absolute path.
source_file(Term, Path) :- meant(Term, Head), first_place(Head, Path, _).

%!  clause(:Head, ?Body, ?Reference) is nondet.
%
%   As clause/2, with a Reference to the clause.
clause(Module:Head, Body, Reference) :-
    (   var(Reference)
    ->  \+ \+ clause(Module:Head, Body),
        '$clause_number'(Module:Head, _, Number),
        Reference = '$clause'(Number)
    ;   true
    ),
    '$referenced'(Reference, (Head :- Body)).

%!  nth_clause(:Head, ?Position, ?Reference) is nondet.
%
%   Reference is the clause at Position, from 1, of the predicate of Head.
nth_clause(Module:Head, Position, Reference) :-
    ( var(Reference) -> must_be(callable, Head), Known = Head ; '$referenced'(Reference, (Known :- _)) ),
    functor(Known, Name, Arity),
    functor(General, Name, Arity),
    findall('$clause'(Number), '$clause_number'(Module:General, _, Number), References),
    ( var(Reference) -> nth1(Position, References, Reference) ; once(nth1(Position, References, Reference)) ),
    Head = General.

%!  abolish(:Name, +Arity) is det.
%
%   The old form of abolish/1.
abolish(Module:Name, Arity) :- abolish(Module:Name/Arity).
