% Finds the mistake in a program that loads and runs, but gives the wrong answers or none.
%
% All of this runs in a replica: a throw-away copy of the machine. The query is run once more in
% a copy of that, which leaves the evidence. Each kind of mistake looks for its own signs there.
% Where it has a repair, the query is run on the repaired program, and must come out differently.
% Nobody but the author knows what was meant, so a finding tells what happened, and then what to
% change if that is not wanted.
%
% The files in mistakes/ are parts of this module:
%   evidence   the record of a run          clauses   the program as terms, and changes to it
%   repairs    running a changed program    wording   sentences and places
%   answers    the account that why_all/1 gives
% Each of the others has some kinds of mistake, as predicates that give a mistake/5 for wording.

%!  '$find_mistakes'(+Goal, +Names, -Found) is semidet.
%
%   Found is `Outlook-Findings`.
%   Outlook is `endless` if Goal never comes to an answer, `running` if it may not, `raises` if an
%   error comes first, and `ends` otherwise. Findings has at most one element.
'$find_mistakes'(Goal, Names, Outlook-Findings) :-
    investigate(Goal, Names),
    findall(Mistake, first_mistake(Mistake), Mistakes),
    maplist(worded, Mistakes, Findings),
    (   has_answer -> Outlook = ends
    ;   ended(error(_)) -> Outlook = raises
    ;   Mistakes = [mistake(loop(certain), _, _, _, _)] -> Outlook = endless
    ;   ended(limit) -> Outlook = running
    ;   Outlook = ends
    ).

%!  '$account_for_answers'(+Goal, +Names, -Account) is semidet.
%
%   Account is `Lines-Findings`, the outline that why_all/1 draws and the mistakes that it names.
'$account_for_answers'(Goal, Names, Lines-Findings) :-
    investigate(Goal, Names),
    account(Lines),
    findall(Finding, ( first_mistake(Mistake), worded(Mistake, Finding) ), Findings).

%!  '$explain_stop'(+Query, +Names, +Call, +Running, -Finding) is semidet.
%
%   Finding is the loop that Query is caught in. It was stopped at Call, inside the predicates Running.
'$explain_stop'(Query, Names, Call, Running, Finding) :-
    (   without_tools(Query, Goal), investigate(user:Goal, Names)
    ;   \+ ( sub_term(Part, Call), Part == '...' ), investigate(user:Call, [])
    ),
    % The loop must be the one that was running, and not one that the query never came to.
    indicator(Call, Called),
    once(( late_call(_, _, _, Late), indicator(Late, Name), memberchk(Name, [Called|Running]) )),
    ( uncomputed_argument(Mistake) -> true ; loop(Mistake) ),
    !,
    worded(Mistake, Finding).

without_tools(Query, Goal) :-
    (   callable(Query),
        member(Query, [why(Inner), time(Inner), (trace, Inner)])
    ->  without_tools(Inner, Goal)
    ;   Goal = Query
    ).

investigate(Goal, Names) :-
    forget_run,
    '$in_replica'([], '$record_run'(Goal, Names, Events), Events),
    forall(member(Event, Events), assertz(Event)),
    store_program(Goal, Names).

% The kinds whose evidence is the more telling come first. A fault in one spoils no other.
first_mistake(Mistake) :-
    (   raises(_, _, _, _)
    ->  member(Kind, [open_base_case, swapped_before_error])
    ;   kind_of_mistake(Kind)
    ),
    catch(call(Kind, Mistake), error(_, _), fail),
    !.

kind_of_mistake(Kind) :-
    member(Kind,
           [ early_test, identity_for_unification, uncomputed_goal, uncomputed_argument,
             uncomputed_head, loop, error_on_backtracking, emptied_domain, text_clash,
             character_clash, nested_call, misspelling, name_for_variable, item_for_list,
             item_for_tail, structure_for_list, comma_for_bar, ungrouped_bag, lost_binding,
             both_values, reused_variable, dropped_accumulator, built_in_the_call, open_base_case,
             zero_product, early_cut, skipped_cut, late_cut, greedy_cut, missing_base_case,
             missing_recursion, gap_between_tests, missing_other_case, swapped_base_case,
             swapped_arguments, empty_bag, missing_else, failing_loop, stuck_grammar,
             overlapping_clauses, same_fact_twice, repeated_answer
           ]).
