% Constraints over integers: comparisons, domains and sums. Propagation is in builtins/fd.

%!  '#='(?A, ?B) is semidet.
%
%   The integer expressions A and B are equal. Like every constraint, it works in any direction.
A #= B :- '$fd_equal'(A, B).

%!  '#\='(?A, ?B) is semidet.
%
%   The integer expressions A and B differ.
A #\= B :- '$fd_different'(A, B).

%!  '#<'(?A, ?B) is semidet.
%
%   The integer expression A is less than B.
A #< B :- '$fd_below'(A, B).

%!  '#>'(?A, ?B) is semidet.
%
%   The integer expression A is greater than B.
A #> B :- '$fd_below'(B, A).

%!  '#=<'(?A, ?B) is semidet.
%
%   The integer expression A is at most B.
A #=< B :- '$fd_at_most'(A, B).

%!  '#>='(?A, ?B) is semidet.
%
%   The integer expression A is at least B.
A #>= B :- '$fd_at_most'(B, A).

%!  in(?X, +Domain) is semidet.
%
%   X is in Domain: an integer, `Low..High`, or two domains joined by `\/`. Low may be `inf`,
%   and High `sup`.
X in Domain :- '$fd_in'([X], Domain).

%!  ins(+Xs, +Domain) is semidet.
%
%   Each of Xs is in Domain.
Xs ins Domain :- '$fd_in'(Xs, Domain).

%!  all_different(+Xs) is semidet.
%
%   No two of Xs are equal. A value is removed from the others once one has taken it.
all_different(Xs) :- '$fd_structure'(Xs, Items), '$fd_post'(all_different(Items), _).

%!  all_distinct(+Xs) is semidet.
%
%   No two of Xs are equal. Every value that cannot be part of a solution is removed.
all_distinct(Xs) :- '$fd_structure'(Xs, Items), '$fd_post'(all_distinct(Items), _).

%!  '$fd_structure'(+Xs, -Items) is det.
%
%   Items holds the variables and integers of the list Xs, in the form that propagators take.
'$fd_structure'(Xs, Items) :- '$fd_items'(Xs), Items =.. [items|Xs].

%!  sum(+Xs, +Relation, ?Expression) is semidet.
%
%   The sum of Xs is in Relation, such as `#=` or `#=<`, to Expression.
sum(Xs, Relation, Expression) :-
    '$fd_items'(Xs),
    ones(Xs, Ones),
    scalar_product(Ones, Xs, Relation, Expression).

ones([], []).
ones([_|Xs], [1|Ones]) :- ones(Xs, Ones).

%!  scalar_product(+Factors, +Xs, +Relation, ?Expression) is semidet.
%
%   The sum of each of Xs times its integer in Factors is in Relation to Expression.
scalar_product(Factors, Xs, Relation, Expression) :-
    comparison(Relation, scalar_product_relation, Plain),
    '$fd_weigh'(Factors, Xs, Plain, Expression).

comparison(Relation, Kind, Plain) :-
    (   var(Relation) -> instantiation_error(Relation)
    ;   plain(Relation, Plain) -> true
    ;   domain_error(Kind, Relation)
    ).

plain(#=, =).
plain(#\=, \=).
plain(#<, <).
plain(#>, >).
plain(#=<, =<).
plain(#>=, >=).

%!  chain(+Xs, +Relation) is semidet.
%
%   Each of Xs is in Relation to the next: `#=`, `#<`, `#>`, `#=<` or `#>=`.
chain(Xs, Relation) :-
    '$fd_items'(Xs),
    comparison(Relation, chain_relation, _),
    (   Relation == (#\=) -> domain_error(chain_relation, Relation)
    ;   Xs = [First|Rest] -> link(Rest, First, Relation)
    ;   true
    ).

link([], _, _).
link([X|Xs], Previous, Relation) :- call(Relation, Previous, X), link(Xs, X, Relation).

%!  zcompare(?Order, ?A, ?B) is semidet.
%
%   Like `compare/3` for integers, but A and B may be constrained variables.
zcompare(Order, A, B) :-
    (   integer(A), integer(B) -> compare(Found, A, B), Order = Found
    ;   nonvar(Order) -> '$fd_items'([A, B]), '$fd_order'(Order, A, B)
    ;   '$fd_items'([A, B]),
        freeze(Order, '$fd_order'(Order, A, B)),
        '$fd_post'(compares(A, B, Order), _)
    ).

%!  '$fd_order'(+Order, ?A, ?B) is semidet.
%
%   A is below, equal to or above B.
'$fd_order'(<, A, B) :- A #< B.
'$fd_order'(=, A, B) :- A #= B.
'$fd_order'(>, A, B) :- A #> B.

%!  fd_var(@X) is semidet.
%
%   X is a variable that has been constrained to be an integer.
fd_var(X) :- '$fd_variable'(X).

%!  fd_inf(@X, -Least) is det.
%
%   Least is the least value that X may still take, or `inf`.
fd_inf(X, Least) :- '$fd_extent'(X, Least, _, _).

%!  fd_sup(@X, -Greatest) is det.
%
%   Greatest is the greatest value that X may still take, or `sup`.
fd_sup(X, Greatest) :- '$fd_extent'(X, _, Greatest, _).

%!  fd_size(@X, -Size) is det.
%
%   Size is the number of values that X may still take, or `sup`.
fd_size(X, Size) :- '$fd_extent'(X, _, _, Size).

%!  fd_dom(@X, -Domain) is det.
%
%   Domain holds the values that X may still take, in the form that `in/2` reads.
fd_dom(X, Domain) :- ( integer(X) -> Domain = X..X ; '$fd_domain'(X, Domain) ).

%!  fd_degree(@X, -Count) is det.
%
%   Count is the number of constraints that have been attached to X.
fd_degree(X, Count) :- '$fd_degree'(X, Count).

attr_unify_hook(State, Value) :- '$fd_bound'(State, Value).
