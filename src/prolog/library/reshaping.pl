% Taking terms apart and generalising them.

%!  functor(?Term, ?Name, ?Arity, ?Type) is semidet.
%
%   As functor/3, and Type is `atom`, `compound`, `callable` or `atomic`. It tells `f` from `f()`.
functor(Term, Name, Arity, Type) :-
    (   ( compound(Term) ; var(Term), Type == compound )
    ->  compound_name_arity(Term, Name, Arity)
    ;   var(Term), Arity == 0, var(Type), atom(Name)
    ->  instantiation_error(Type)
    ;   functor(Term, Name, Arity)
    ),
    once(( member(Type, [compound, atom, callable, atomic]), call(Type, Term) )).

%!  copy_term(+Variables, +Term, -NewVariables, -Copy) is det.
%
%   Copy is Term with only those variables replaced that are in Variables.
copy_term(Variables, Term, NewVariables, Copy) :-
    term_variables(Variables, Own),
    term_variables(Own-Term, All),
    append(Own, Shared, All),
    copy_term(Shared-Variables-Term, Shared-NewVariables-Copy).

%!  blob(@Term, ?Type) is semidet.
%
%   Type is `text` for an atom, `reserved_symbol` for `[]`, and `stream` for a stream.
blob(Term, Type) :-
    (   Term == [] -> Type = reserved_symbol
    ;   atom(Term) -> Type = text
    ;   subsumes_term('$stream'(_), Term), Type = stream
    ).

%!  var_number(@Term, -Number) is semidet.
%
%   Term is a variable that numbervars/3 gave this Number.
var_number(Term, Number) :- nonvar(Term), Term = '$VAR'(Number).

%!  varnumbers(+Term, -Copy) is det.
%
%   Undoes numbervars/3: Copy has a new variable for each `'$VAR'(N)`.
varnumbers(Term, Copy) :- mapsubterms(variable_for(_), Term, Copy).

variable_for(Pairs, '$VAR'(Number), Variable) :- integer(Number), memberchk(Number-Variable, Pairs).

%!  foldsubterms(:Goal/3, +Term, +Start, -End) is det.
%
%   As foldl/4, over each outermost part of Term for which Goal holds.
foldsubterms(Goal, Term, Start, End) :-
    (   var(Term) -> End = Start
    ;   call(Goal, Term, Start, Next) -> End = Next
    ;   compound(Term)
    ->  compound_name_arguments(Term, _, Arguments), foldl(foldsubterms(Goal), Arguments, Start, End)
    ;   End = Start
    ).

%!  same_functor(?A, ?B, ?Arity) is semidet.
%
%   A and B have the same name, and this Arity.
same_functor(A, B, Arity) :- same_functor(A, B, _, Arity).

%!  same_functor(?A, ?B, ?Name, ?Arity) is semidet.
%
%   A and B both have this Name and Arity.
same_functor(A, B, Name, Arity) :-
    ( var(A), var(B) -> functor(A, Name, Arity) ; true ),
    same_functor(A, B),
    functor(A, Name, Arity).

%!  term_subsumer(+A, +B, -General) is det.
%
%   General is the most specific term of which both A and B are instances.
term_subsumer(A, B, General) :-
    must_be(acyclic, A-B),
    empty_assoc(None),
    generalised(A, B, Found, None, _),
    General = Found.

generalised(A, B, General, Seen0, Seen) :-
    (   A == B
    ->  General = A, Seen = Seen0
    ;   compound(A), compound(B),
        compound_name_arguments(A, Name, As), compound_name_arguments(B, Name, Bs), same_length(As, Bs)
    ->  foldl(generalised, As, Bs, Generals, Seen0, Seen),
        compound_name_arguments(General, Name, Generals)
    ;   get_assoc(A-B, Seen0, General)
    ->  Seen = Seen0
    ;   put_assoc(A-B, Seen0, General, Seen)
    ).

%!  comma_list(?Conjunction, ?Goals) is det.
%
%   Goals lists the parts of `(A, B, ...)`.
comma_list(Conjunction, Goals) :- joined_by(',', Conjunction, Goals).

%!  semicolon_list(?Disjunction, ?Goals) is det.
%
%   Goals lists the parts of `(A ; B ; ...)`.
semicolon_list(Disjunction, Goals) :- joined_by(;, Disjunction, Goals).

joined_by(Name, Whole, Parts) :-
    (   var(Whole), is_list(Parts)
    ->  Parts = [First|Others], join(Others, First, Name, Whole)
    ;   parts(Name, Whole, Parts, [])
    ).

join([], Last, _, Last).
join([Next|Others], First, Name, Whole) :- Whole =.. [Name, First, Rest], join(Others, Next, Name, Rest).

parts(Name, Whole, Parts, Rest) :-
    (   compound(Whole), compound_name_arguments(Whole, Name, [A, B])
    ->  parts(Name, A, Parts, More), parts(Name, B, More, Rest)
    ;   Parts = [Whole|Rest]
    ).
