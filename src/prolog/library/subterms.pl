% Looking through all the parts of a term.

%!  sub_term(?Part, +Term) is nondet.
%
%   Part is Term, or any term inside it.
sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), arg_of(Term, Argument), sub_term(Part, Argument).

arg_of(Term, Argument) :-
    compound_name_arity(Term, _, Arity),
    between(1, Arity, Position),
    arg(Position, Term, Argument).

%!  sub_var(@Part, +Term) is nondet.
%
%   Part is identical to Term, or to a term inside it.
sub_var(Part, Term) :- sub_term(Found, Term), Found == Part.

%!  contains_term(?Part, +Term) is semidet.
%
%   Part unifies with Term, or with a term inside it.
contains_term(Part, Term) :- sub_term(Part, Term), !.

%!  contains_var(@Part, +Term) is semidet.
%
%   As contains_term/2, comparing with ==/2.
contains_var(Part, Term) :- sub_var(Part, Term), !.

%!  free_of_term(@Part, +Term) is semidet.
%
%   Part unifies with no part of Term.
free_of_term(Part, Term) :- \+ sub_term(Part, Term).

%!  free_of_var(@Part, +Term) is semidet.
%
%   Part is identical to no part of Term.
free_of_var(Part, Term) :- \+ sub_var(Part, Term).

%!  occurrences_of_term(@Part, +Term, -Count) is det.
%
%   Count parts of Term unify with Part.
occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).

%!  occurrences_of_var(@Part, +Term, -Count) is det.
%
%   Count parts of Term are identical to Part.
occurrences_of_var(Part, Term, Count) :- aggregate_all(count, sub_var(Part, Term), Count).

%!  mapargs(:Goal/2, ?Term, ?Changed) is nondet.
%
%   The two terms have the same name and arity, and Goal holds of each pair of arguments.
mapargs(Goal, Term, Changed) :-
    same_functor(Term, Changed),
    Term =.. [_|Arguments],
    Changed =.. [_|Results],
    maplist(Goal, Arguments, Results).

%!  same_functor(?A, ?B) is semidet.
%
%   A and B have the same name and arity.
same_functor(A, B) :-
    (   nonvar(A)
    ->  functor(A, Name, Arity), functor(B, Name, Arity)
    ;   functor(B, Name, Arity), functor(A, Name, Arity)
    ).

%!  mapsubterms(:Goal/2, +Term, -Changed) is det.
%
%   Changed is Term with each outermost part replaced for which `call(Goal, Part, New)` holds.
mapsubterms(Goal, Term, Changed) :-
    (   var(Term) -> Changed = Term
    ;   call(Goal, Term, New) -> Changed = New
    ;   compound(Term) -> mapargs(mapsubterms(Goal), Term, Changed)
    ;   Changed = Term
    ).

%!  nonground(@Term, -Variable) is semidet.
%
%   Variable is the first unbound variable of Term.
nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

%!  term_singletons(@Term, -Variables) is det.
%
%   Variables lists those that appear exactly once in Term.
term_singletons(Term, Singletons) :-
    must_be(acyclic, Term),
    term_variables(Term, Variables),
    copy_term_nat(Variables-Term, Marks-Copy),
    mark(Copy, _Unique),
    unrepeated(Variables, Marks, Singletons).

% Binds each variable to seen(Unique, Again), and Again when it is met a second time.
mark(Term, Unique) :-
    (   var(Term) -> Term = seen(Unique, _)
    ;   Term = seen(Tag, Again), Tag == Unique -> Again = again
    ;   compound(Term) -> Term =.. [_|Arguments], mark_all(Arguments, Unique)
    ;   true
    ).

mark_all([], _).
mark_all([Term|Terms], Unique) :- mark(Term, Unique), mark_all(Terms, Unique).

unrepeated([], [], []).
unrepeated([Variable|Variables], [seen(_, Again)|Marks], Singletons) :-
    ( var(Again) -> Singletons = [Variable|Others] ; Singletons = Others ),
    unrepeated(Variables, Marks, Others).

%!  numbervars(+Term, +Start, -End, +Options) is det.
%
%   As numbervars/3, with the options `singletons(true)`, `functor_name(Name)`, and `attvar(Action)`
%   to `skip` or `bind` a variable that has attributes.
numbervars(Term, Start, End, Given) :-
    '$options'(Given, numbervar_option,
               [singletons(boolean), functor_name(atom), attvar(oneof([skip, bind, error]))], Options),
    must_be(integer, Start),
    option(functor_name(Name), Options, '$VAR'),
    option(attvar(Action), Options, error),
    term_variables(Term, Variables),
    (   Action == error, member(Variable, Variables), attvar(Variable)
    ->  type_error(free_of_attvar, Term)
    ;   memberchk(singletons(true), Options)
    ->  term_singletons(Term, Singletons),
        maplist(label(Action, Name, '_'), Singletons)
    ;   true
    ),
    foldl(number_variable(Action, Name), Variables, Start, End).

number_variable(Action, Name, Variable, Number, Next) :-
    label(Action, Name, Number, Variable, IsLabelled),
    ( IsLabelled == true -> Next is Number + 1 ; Next = Number ).

label(Action, Name, Label, Variable) :- label(Action, Name, Label, Variable, _).

% Binding wakes no goal.
label(Action, Name, Label, Variable, IsLabelled) :-
    (   ( nonvar(Variable) ; Action == skip, attvar(Variable) )
    ->  IsLabelled = false
    ;   del_attrs(Variable), Variable =.. [Name, Label], IsLabelled = true
    ).

%!  term_hash(@Term, -Hash) is det.
%
%   Hash is an integer that is equal for equal ground terms, and stays unbound for any other.
term_hash(Term, Hash) :-
    ( ground(Term) -> '$variant_hash'(Term, Full), Hash is Full mod 16777216 ; true ).
