% Lambda expressions: `[X, Y]>>Goal`, `{Shared}/[X, Y]>>Goal` and `{Shared}/Goal`.
%
% A lambda is copied for each call, so only the variables in braces, and those already bound,
% are shared with the clause around it.

%!  >>(+Parameters, :Body/N) is nondet.
%
%   Calls a copy of Body. Parameters is a list, or `{Shared}/List`.
'>>'(Parameters, Body) :- lambda(Parameters, Body, []).

%!  >>(+Parameters, :Body/N, ?A) is nondet.
%
%   Calls a copy of Body, with the arguments as its Parameters.
'>>'(Parameters, Body, A) :- lambda(Parameters, Body, [A]).

%!  >>(+Parameters, :Body/N, ?A, ?B) is nondet.
%
%   Calls a copy of Body, with the arguments as its Parameters.
'>>'(Parameters, Body, A, B) :- lambda(Parameters, Body, [A, B]).

%!  >>(+Parameters, :Body/N, ?A, ?B, ?C) is nondet.
%
%   Calls a copy of Body, with the arguments as its Parameters.
'>>'(Parameters, Body, A, B, C) :- lambda(Parameters, Body, [A, B, C]).

%!  >>(+Parameters, :Body/N, ?A, ?B, ?C, ?D) is nondet.
%
%   Calls a copy of Body, with the arguments as its Parameters.
'>>'(Parameters, Body, A, B, C, D) :- lambda(Parameters, Body, [A, B, C, D]).

%!  >>(+Parameters, :Body/N, ?A, ?B, ?C, ?D, ?E) is nondet.
%
%   Calls a copy of Body, with the arguments as its Parameters.
'>>'(Parameters, Body, A, B, C, D, E) :- lambda(Parameters, Body, [A, B, C, D, E]).

%!  >>(+Parameters, :Body/N, ?A, ?B, ?C, ?D, ?E, ?F) is nondet.
%
%   Calls a copy of Body, with the arguments as its Parameters.
'>>'(Parameters, Body, A, B, C, D, E, F) :- lambda(Parameters, Body, [A, B, C, D, E, F]).

%!  >>(+Parameters, :Body/N, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is nondet.
%
%   Calls a copy of Body, with the arguments as its Parameters.
'>>'(Parameters, Body, A, B, C, D, E, F, G) :- lambda(Parameters, Body, [A, B, C, D, E, F, G]).

%!  /(+Shared, :Body) is nondet.
%
%   Calls a copy of Body that shares only the variables in `{Shared}`.
'/'(Shared, Body) :- lambda(Shared/[], Body, []).

%!  /(+Shared, :Body/1, ?A) is nondet.
%
%   As `Shared/[]>>Body`.
'/'(Shared, Body, A) :- lambda(Shared/[], Body, [A]).

%!  /(+Shared, :Body/2, ?A, ?B) is nondet.
%
%   As `Shared/[]>>Body`.
'/'(Shared, Body, A, B) :- lambda(Shared/[], Body, [A, B]).

%!  /(+Shared, :Body/3, ?A, ?B, ?C) is nondet.
%
%   As `Shared/[]>>Body`.
'/'(Shared, Body, A, B, C) :- lambda(Shared/[], Body, [A, B, C]).

%!  /(+Shared, :Body/4, ?A, ?B, ?C, ?D) is nondet.
%
%   As `Shared/[]>>Body`.
'/'(Shared, Body, A, B, C, D) :- lambda(Shared/[], Body, [A, B, C, D]).

%!  /(+Shared, :Body/5, ?A, ?B, ?C, ?D, ?E) is nondet.
%
%   As `Shared/[]>>Body`.
'/'(Shared, Body, A, B, C, D, E) :- lambda(Shared/[], Body, [A, B, C, D, E]).

%!  /(+Shared, :Body/6, ?A, ?B, ?C, ?D, ?E, ?F) is nondet.
%
%   As `Shared/[]>>Body`.
'/'(Shared, Body, A, B, C, D, E, F) :- lambda(Shared/[], Body, [A, B, C, D, E, F]).

%!  /(+Shared, :Body/7, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is nondet.
%
%   As `Shared/[]>>Body`.
'/'(Shared, Body, A, B, C, D, E, F, G) :- lambda(Shared/[], Body, [A, B, C, D, E, F, G]).

%!  is_lambda(@Term) is semidet.
%
%   Term is a lambda expression with a list of parameters.
is_lambda(Term) :-
    nonvar(Term),
    Term = (Head>>Body),
    callable(Body),
    ( nonvar(Head), Head = Shared/List -> is_shared(Shared) ; List = Head ),
    is_list(List).

lambda(Head, Body, Arguments) :-
    (   nonvar(Head), Head = Shared/List
    ->  must_be_shared(Shared), copy_term_nat(Shared/List>>Body, Shared/Parameters>>Goal)
    ;   copy_term_nat(Head>>Body, Parameters>>Goal)
    ),
    '$must_be_list'(Parameters),
    pass(Parameters, Arguments, Goal, Head>>Body).

pass([], Extra, Goal, _) :- ( Extra == [] -> call(Goal) ; Call =.. [call, Goal|Extra], call(Call) ).
pass([Parameter|Parameters], Arguments, Goal, Lambda) :-
    (   Arguments == []
    ->  domain_error(lambda_parameters, Lambda)
    ;   Arguments = [Parameter|Rest], pass(Parameters, Rest, Goal, Lambda)
    ).

must_be_shared(Shared) :-
    (   is_shared(Shared) -> true
    ;   var(Shared) -> instantiation_error(Shared)
    ;   type_error(lambda_free, Shared)
    ).

is_shared(Shared) :- nonvar(Shared), ( Shared = {_} -> true ; Shared == {} ).
