
% A model of library(clpfd) that has no solution.

emptied_domain(mistake(logic, Title, [Place-Label|Labels], [], Helps)) :-
    fails,
    findall(Call, ( failed_call(Call, _, _, plain, Goal), involves_constraints(Call, Goal) ), Calls),
    last(Calls, Call),
    called(Call, _, Place, _, Goal),
    % Otherwise it may be a guard, or one try of a search, and the query fails for another reason.
    (   without_goal(Place, _) -> true
    ;   \+ ( failed_call(_, _, Other, plain, _), Other \== Place )
    ),
    (   is_labelling(Goal)
    ->  Title = "no choice of values satisfies all the constraints"
    ;   is_constraint(Goal)
    ->  Title = "~w empties a domain"-[goal(Place)]
    ;   Title = "~w breaks a constraint"-[goal(Place)]
    ),
    domains_met(Call, Place, Goal, Label),
    findall(Earlier-Proof, limit(3, in_conflict(Call, Place, Earlier, Proof)), Conflicts),
    findall(Earlier-"this takes part in the conflict", member(Earlier-_, Conflicts), Labels),
    findall(Help, ( member(Earlier-Proof, Conflicts),
                    proved("try it without ~w"-[goal(Earlier)], Proof, Help) ), Helps).

involves_constraints(Call, Goal) :- ( domains(Call, _, _) -> true ; is_constraint(Goal) ).

is_constraint(Goal) :- '$library_of'(user:Goal, Library), sub_atom(Library, 0, _, _, clpfd).

is_labelling(Goal) :- indicator(Goal, Name/_), memberchk(Name, [label, labeling, indomain]).

without_goal(Source-Path, Proof) :-
    clause_of(Source, Clause, _),
    replaced(Path, Clause, true, Changed),
    cures([Source-[Changed]], Proof).

% An earlier constraint, without which the query has an answer. The latest come first.
in_conflict(Call, Place, Earlier, Proof) :-
    findall(At, ( called(Before, _, At, plain, Goal), Before < Call, At \== Place,
                  is_constraint(Goal), \+ is_labelling(Goal) ), Places),
    reverse(Places, Latest),
    limit(12, distinct(Earlier, member(Earlier, Latest))),
    without_goal(Earlier, Proof).

domains_met(Call, Place, Goal, Label) :-
    (   domains(Call, Met, Domains)
    ->  ( written(Place, _, Names, Met) -> true ; Names = [] ),
        findall(Text, ( limit(4, member(Variable-Domain, Domains)),
                        '$named_text'(in(Variable, Domain), Names, 999, Text) ), Texts),
        atomic_list_concat(Texts, ', ', Listed),
        ( Domains = [_, _, _, _, _|_] -> More = ", ..." ; More = "" ),
        Label = "it met ~w~w"-[Listed, More]
    ;   Label = "by now this is ~w"-[term(Goal)]
    ).
