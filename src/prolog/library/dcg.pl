% Definite clause grammars.

%!  phrase(:Grammar, ?List) is nondet.
%
%   The grammar describes all of List.
phrase(Grammar, List) :- phrase(Grammar, List, []).

%!  phrase(:Grammar, ?List, ?Rest) is nondet.
%
%   The grammar describes the start of List, and Rest follows.
phrase(Module:Grammar, List, Rest) :-
    ( var(Grammar) -> throw(error(instantiation_error, _)) ; true ),
    must_be_partial_list(List),
    must_be_partial_list(Rest),
    body(Grammar, Start, End, Goal),
    Start = List,
    End = Rest,
    call(Module:Goal).

must_be_partial_list(List) :-
    (   ( var(List) ; List == [] ; List = [_|_] )
    ->  true
    ;   throw(error(type_error(list, List), _))
    ).

%!  dcg_translate_rule(+Rule, -Clause) is det.
%
%   Clause is what the grammar rule `Head --> Body` stands for.
dcg_translate_rule((Left --> Body), (Head :- Goal)) :-
    (   nonvar(Left), Left = (Name, Pushback)
    ->  head(Name, S0, S, Head),
        body(Body, S0, S1, First),
        body(Pushback, S, S1, Second),
        Goal = (First, Second)
    ;   head(Left, S0, S, Head),
        body(Body, S0, S, Goal)
    ).

head(Name, S0, S, Head) :-
    nonterminal(Name, S0, S, Head),
    (   is_reserved(Name)
    ->  throw(error(permission_error(define, dcg_nonterminal, Name), _))
    ;   true
    ).

is_reserved([]).
is_reserved([_|_]).
is_reserved({_}).
is_reserved(!).
is_reserved((_, _)).
is_reserved((_ ; _)).
is_reserved('|'(_, _)).
is_reserved((_ -> _)).
is_reserved((_ *-> _)).
is_reserved(\+ _).

body(Variable, S0, S, phrase(Variable, S0, S)) :- var(Variable), !.
body((A, B), S0, S, (First, Second)) :- !, body(A, S0, S1, First), body(B, S1, S, Second).
body((A ; B), S0, S, (First ; Second)) :- !, body(A, S0, S, First), body(B, S0, S, Second).
body('|'(A, B), S0, S, Goal) :- !, body((A ; B), S0, S, Goal).
body((A -> B), S0, S, (If -> Then)) :- !, body(A, S0, S1, If), body(B, S1, S, Then).
body((A *-> B), S0, S, (If *-> Then)) :- !, body(A, S0, S1, If), body(B, S1, S, Then).
body(\+ A, S0, S, (\+ Goal, S = S0)) :- !, body(A, S0, _, Goal).
body({}, S0, S, S = S0) :- !.
body({Goal}, S0, S, (Goal, S = S0)) :- !.
body(!, S0, S, (!, S = S0)) :- !.
body([], S0, S, S0 = S) :- !.
body([X|Xs], S0, S, Goal) :- !, terminals([X|Xs], S0, S, Goal).
body(Module:A, S0, S, Module:Goal) :- !, body(A, S0, S, Goal).
body(Name, S0, S, Goal) :-
    (   string(Name)
    ->  string_codes(Name, Codes), terminals(Codes, S0, S, Goal)
    ;   nonterminal(Name, S0, S, Goal)
    ).

terminals(Terminals, S0, S, Goal) :-
    (   is_list(Terminals) -> join(Terminals, S, List), Goal = (S0 = List)
    ;   is_of_type(list_or_partial_list, Terminals) -> Goal = lists:append(Terminals, S, S0)
    ;   throw(error(type_error(list_or_partial_list, Terminals), _))
    ).

nonterminal(Name, S0, S, Goal) :-
    (   var(Name) -> throw(error(instantiation_error, _))
    ;   Name = Module:Plain -> Goal = Module:Inner, nonterminal(Plain, S0, S, Inner)
    ;   callable(Name) -> Name =.. Parts, join(Parts, [S0, S], AllParts), Goal =.. AllParts
    ;   throw(error(type_error(callable, Name), _))
    ).

join([], Ys, Ys).
join([X|Xs], Ys, [X|Zs]) :- join(Xs, Ys, Zs).

%!  call_dcg(:Grammar, ?Before, ?After) is nondet.
%
%   As phrase/3, for a state that need not be a list.
call_dcg(Module:Grammar, Before, After) :-
    must_be(nonvar, Grammar),
    body(Grammar, Start, End, Goal),
    Start = Before,
    End = After,
    call(Module:Goal).
