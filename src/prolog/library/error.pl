% Checking types, and raising the standard errors.

%!  type_error(+Type, +Culprit) is det.
%
%   Raises the error that Culprit is not of this Type.
type_error(Type, Culprit) :- raise(type_error(Type, Culprit)).

%!  domain_error(+Domain, +Culprit) is det.
%
%   Raises the error that Culprit has the right type but lies outside Domain.
domain_error(Domain, Culprit) :- raise(domain_error(Domain, Culprit)).

%!  existence_error(+Kind, +Culprit) is det.
%
%   Raises the error that there is no Culprit of this Kind.
existence_error(Kind, Culprit) :- raise(existence_error(Kind, Culprit)).

%!  existence_error(+Kind, +Culprit, +Where) is det.
%
%   Raises the error that Where holds no Culprit of this Kind.
existence_error(Kind, Culprit, Where) :- raise(existence_error(Kind, Culprit, Where)).

%!  permission_error(+Action, +Kind, +Culprit) is det.
%
%   Raises the error that Action is not allowed on Culprit.
permission_error(Action, Kind, Culprit) :- raise(permission_error(Action, Kind, Culprit)).

%!  instantiation_error(@Culprit) is det.
%
%   Raises the error that something has no value yet.
instantiation_error(_) :- raise(instantiation_error).

%!  uninstantiation_error(+Culprit) is det.
%
%   Raises the error that Culprit should have been an unbound variable.
uninstantiation_error(Culprit) :- raise(uninstantiation_error(Culprit)).

%!  representation_error(+Limit) is det.
%
%   Raises the error that a value is beyond Limit.
representation_error(Limit) :- raise(representation_error(Limit)).

%!  resource_error(+Resource) is det.
%
%   Raises the error that Resource has run out.
resource_error(Resource) :- raise(resource_error(Resource)).

%!  syntax_error(+Reason) is det.
%
%   Raises a syntax error.
syntax_error(Reason) :- raise(syntax_error(Reason)).

raise(Formal) :- throw(error(Formal, _)).

%!  must_be(+Type, @Term) is det.
%
%   Raises an error unless Term is of a Type such as `integer`, `nonneg`, `list(atom)`,
%   `between(1, 9)` or `oneof([a, b])`.
must_be(Type, Term) :-
    (   is_of_type(Type, Term) -> true
    ;   ( test(Type, _, _) ; is_own_type(Type) ) -> refuse(Type, Term)
    ;   existence_error(type, Type)
    ).

%!  is_of_type(+Type, @Term) is semidet.
%
%   Term is of a Type that must_be/2 knows.
is_of_type(Type, Term) :-
    (   var(Type) -> instantiation_error(Type)
    ;   test(Type, Term, Test) -> call(Test)
    ;   is_own_type(Type), error:has_type(Type, Term)
    ).

% A program adds types with clauses for error:has_type/2.
is_own_type(Type) :- '$definition'(error:has_type(_, _), _), \+ \+ clause(error:has_type(Type, _), _).

refuse(var, Term) :- !, uninstantiation_error(Term).
refuse(ground, Term) :- !, instantiation_error(Term).
refuse(cyclic, Term) :- !, domain_error(cyclic_term, Term).
refuse(acyclic, Term) :- !, domain_error(acyclic_term, Term).
refuse(chars, Term) :- !, refuse(list(char), Term).
refuse(codes, Term) :- !, refuse(list(code), Term).
refuse(list_or_partial_list, Term) :- !, type_error(list, Term).
refuse(list(Type), Term) :- is_list(Term), !, maplist(must_be(Type), Term).
refuse(Type, Term) :-
    (   ( var(Term) ; is_list_type(Type), is_open_or_closed_list(Term) )
    ->  instantiation_error(Term)
    ;   type_error(Type, Term)
    ).

is_list_type(list).
is_list_type(list(_)).
is_list_type(proper_list).

% test(+Type, ?Term, -Test): Term is of Type if Test succeeds.
test(any, _, true).
test(acyclic, X, acyclic_term(X)).
test(atom, X, atom(X)).
test(atomic, X, atomic(X)).
test(between(Low, High), X, lies_between(Low, High, X)).
test(boolean, X, is_one_of([true, false], X)).
test(callable, X, callable(X)).
test(char, X, is_char(X)).
test(chars, X, is_list_of(char, X)).
test(code, X, lies_between(0, 0x10ffff, X)).
test(codes, X, is_list_of(code, X)).
test(compound, X, compound(X)).
test(constant, X, atomic(X)).
test(cyclic, X, cyclic_term(X)).
test(float, X, float(X)).
test(ground, X, ground(X)).
test(integer, X, integer(X)).
test(list, X, is_list(X)).
test(list(Type), X, is_list_of(Type, X)).
test(list_or_partial_list, X, is_open_or_closed_list(X)).
test(negative_integer, X, ( integer(X), X < 0 )).
test(nonneg, X, is_at_least(0, X)).
test(nonvar, X, nonvar(X)).
test(number, X, number(X)).
test(oneof(Choices), X, is_one_of(Choices, X)).
test(pair, X, subsumes_term(_-_, X)).
test(positive_integer, X, is_at_least(1, X)).
test(proper_list, X, is_list(X)).
test(rational, X, rational(X)).
test(stream, X, is_stream(X)).
test(string, X, string(X)).
test(symbol, X, atom(X)).
test(text, X, is_text(X)).
test(type, X, ( nonvar(X), test(X, _, _) )).
test(var, X, var(X)).

is_at_least(Low, X) :- integer(X), X >= Low.

lies_between(Low, High, X) :-
    (   integer(Low), High == inf -> is_at_least(Low, X)
    ;   integer(Low), integer(High) -> integer(X), X >= Low, X =< High
    ;   number(X), X >= Low, X =< High
    ).

is_one_of(Choices, X) :- nonvar(X), \+ \+ memberchk(X, Choices).

is_char(X) :- atom(X), atom_length(X, 1).

is_list_of(Type, X) :- is_list(X), maplist(is_of_type(Type), X).

is_open_or_closed_list(X) :- catch('$must_be_partial_list'(X), error(type_error(_, _), _), fail).

is_text(X) :- ( atom(X) ; string(X) ; is_list_of(char, X) ; is_list_of(code, X) ), !.
