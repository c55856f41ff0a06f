% Labelling: trying values until every variable has one.

%!  indomain(?X) is nondet.
%
%   X is each value of its finite domain, in ascending order.
indomain(X) :- check_finite([X], indomain/1), search([X], how(0, 0, step), none).

%!  label(+Xs) is nondet.
%
%   Gives each of Xs a value, from left to right and in ascending order. All need finite domains.
label(Xs) :- check_finite(Xs, label/1), search(Xs, how(0, 0, step), none).

%!  labeling(+Options, +Xs) is nondet.
%
%   Like `label/1`. Options choose the next variable (`leftmost`, `ff`, `ffc`, `min`, `max`), the
%   order of its values (`up`, `down`) and the way to branch (`step`, `enum`, `bisect`). With
%   `min(Expression)` or `max(Expression)`, the best solutions come first.
labeling(Options, Xs) :-
    ( is_list(Options) -> true ; must_be(list, Options) ),
    check_finite(Xs, labeling/2),
    How = how(Selection, IsDown, Branching),
    read_options(Options, Options, How, Objectives),
    default(Selection, 0), default(IsDown, 0), default(Branching, step),
    in_order_of(Objectives, Xs, How).

check_finite(Xs, Caller) :- ( is_list(Xs) -> all_finite(Xs, 1, Caller) ; must_be(list, Xs) ).

% The error's context lets the message name the variable.
all_finite([], _, _).
all_finite([X|Xs], Position, Caller) :-
    '$fd_extent'(X, Min, Max, Size),
    (   Size == sup
    ->  throw(error(instantiation_error, context(clpfd:Caller, unbounded(Position, Min, Max))))
    ;   Next is Position + 1, all_finite(Xs, Next, Caller)
    ).

default(Setting, Value) :- ( var(Setting) -> Setting = Value ; true ).

read_options([], _, _, []).
read_options([Option|Options], All, How, Objectives) :-
    (   var(Option) -> instantiation_error(Option)
    ;   Option = min(Cost) -> Objectives = [1*Cost|More]
    ;   Option = max(Gain) -> Objectives = [-1*Gain|More]
    ;   setting(Option, Position, Value) -> set(Position, How, Value, All), Objectives = More
    ;   domain_error(labeling_option, Option)
    ),
    read_options(Options, All, How, More).

set(Position, How, Value, All) :-
    arg(Position, How, Old),
    (   var(Old) -> Old = Value
    ;   Old == Value -> domain_error(nonrepeating_labeling_options, All)
    ;   domain_error(consistent_labeling_options, All)
    ).

% The numbers of the selections are those of builtins/fd/search.rs.
setting(leftmost, 1, 0).
setting(ff, 1, 1).
setting(ffc, 1, 2).
setting(min, 1, 3).
setting(max, 1, 4).
setting(random_variable(Seed), 1, random) :- set_random(seed(Seed)).
setting(up, 2, 0).
setting(down, 2, 1).
setting(random_value(Seed), 2, random) :- set_random(seed(Seed)).
setting(step, 3, step).
setting(enum, 3, enum).
setting(bisect, 3, bisect).

% The solutions of least cost come first, in the order that plain labelling gives them.
in_order_of([], Xs, How) :- search(Xs, How, none).
in_order_of([Sign*Expression|Costs], Xs, How) :-
    least(Sign*Expression, Xs, How, Least),
    Best is Sign * Least,
    (   '$fd_equal'(Expression, Best), in_order_of(Costs, Xs, How)
    ;   '$fd_different'(Expression, Best), in_order_of([Sign*Expression|Costs], Xs, How)
    ).

least(Expression, Xs, How, Least) :-
    Best = best(none),
    forall('$fd_name'(Expression, Cost), minimise(Cost, Xs, How, Best)),
    Best = best(Least),
    Least \== none.

% Branch and bound. If solutions keep getting a little cheaper, it halves the range of costs.
minimise(Cost, Xs, How, Best) :-
    '$fd_extent'(Cost, Low, _, _),
    (   \+ \+ ( call_nth(improve(Cost, Xs, How, Best), Count), Count >= 100, Low \== inf )
    ->  Best = best(Known),
        Middle is (Low + Known) div 2,
        forall('$fd_below'(Cost, Middle), minimise(Cost, Xs, How, Best)),
        forall(( Best == best(Known), '$fd_at_most'(Middle, Cost) ), minimise(Cost, Xs, How, Best))
    ;   true
    ).

% After each solution, the same search goes on for a cheaper one.
improve(Cost, Xs, How, Best) :-
    keep_to(cheaper(Cost, Best)),
    search(Xs, How, cheaper(Cost, Best)),
    ( integer(Cost) -> nb_setarg(1, Best, Cost) ; instantiation_error(Cost) ).

keep_to(none).
keep_to(cheaper(Cost, best(Best))) :- ( Best == none -> true ; '$fd_below'(Cost, Best) ).

search(Xs, How, Bound) :-
    How = how(Selection, IsDown, Branching),
    (   integer(Selection), integer(IsDown)
    ->  '$fd_choose'(Selection, IsDown, Xs, Rest, X, Value)
    ;   choose_at_random(Selection, IsDown, Xs, Rest, X, Value)
    ),
    (   var(X)
    ->  branch(Branching, X, Value, IsDown, Bound), search(Rest, How, Bound)
    ;   true
    ).

branch(step, X, Value, _, Bound) :-
    ( '$fd_fix'(X, Value) ; keep_to(Bound), '$fd_exclude'(X, Value) ).
branch(enum, X, _, IsDown, Bound) :-
    intervals(X, Ascending),
    (   IsDown == 1
    ->  reverse(Ascending, Descending), member(Low-High, Descending),
        between(Low, High, Mirrored), Value is Low + High - Mirrored
    ;   member(Low-High, Ascending), between(Low, High, Value)
    ),
    keep_to(Bound),
    '$fd_fix'(X, Value).
branch(bisect, X, _, IsDown, Bound) :-
    '$fd_extent'(X, Low, High, _),
    Middle is min((Low + High) // 2, High - 1),
    (   IsDown == 1
    ->  ( '$fd_below'(Middle, X) ; keep_to(Bound), '$fd_at_most'(X, Middle) )
    ;   ( '$fd_at_most'(X, Middle) ; keep_to(Bound), '$fd_below'(Middle, X) )
    ).

intervals(X, Intervals) :- '$fd_domain'(X, Domain), '$fd_set'(Domain, false, _, Intervals).

choose_at_random(Selection, IsDown, Xs, Unknowns, X, Value) :-
    include(var, Xs, Unknowns),
    (   Unknowns == [] -> X = []
    ;   (   Selection == random -> random_member(X, Unknowns)
        ;   '$fd_choose'(Selection, 0, Unknowns, _, X, _)
        ),
        (   IsDown == random
        ->  fd_size(X, Size), Index is random(Size), intervals(X, Intervals),
            value_at(Intervals, Index, Value)
        ;   '$fd_choose'(0, IsDown, [X], _, _, Value)
        )
    ).

value_at([Low-High|Intervals], Index, Value) :-
    (   Low + Index =< High -> Value is Low + Index
    ;   Later is Index - (High - Low + 1), value_at(Intervals, Later, Value)
    ).
