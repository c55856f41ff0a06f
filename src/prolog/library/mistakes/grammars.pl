
% Where a grammar got furthest in a sentence that it does not accept.

stuck_grammar(mistake(logic, Title, [Place-Label], [], Helps)) :-
    fails,
    findall(Left-Call, ( failed_call(Call, _, Source-_, _, Goal), '$is_grammar_rule'(Source),
                         unread(Goal, Words), length(Words, Left) ), Stops),
    % The first call to fail that far on is the outermost of those that were wanted there.
    msort(Stops, [_-Call|_]),
    called(Call, Use, Place, _, Goal),
    unread(Goal, Words),
    used(Use, Owner, _),
    called(Owner, _, _, _, Whole),
    (   Words = [Word|_]
    ->  atom(Word),
        spelt_in(Word, Places),
        \+ ( member(Source, Places), Source \== query ),
        Title = "no rule of the grammar has the word ~w"-[term(Word)],
        Label = "this is wanted at ~w"-[term(Words)],
        Helps = []
    ;   unread(Whole, Read),
        Title = "the words ran out while ~w was still wanted"-[goal(Place)],
        Label = "the rule has read ~w, and no words are left for this"-[term(Read)],
        findall(Help, once(shorter_rule(Place, Owner, Help)), Helps)
    ).

% The words that a nonterminal, or a rule's own terminals, are given.
unread(Goal, Words) :-
    (   Goal = (Words = _) -> true
    ;   is_grammar_goal(Goal), functor(Goal, _, Arity), Position is Arity - 1, argument(Position, Goal, Words)
    ),
    is_list(Words).

% The same rule, ending where the words did. A sentence itself is not offered a shorter form.
shorter_rule(Source-Path, Owner, Help) :-
    called(Owner, _, Caller-_, _, _),
    '$is_grammar_rule'(Caller),
    clause_of(Source, Rule, _),
    neighbours(Rule, Path, [2], Before, _),
    last(Before, LastPath-_),
    part_at(Path, Rule, Wanted),
    Wanted \= (_ = _),
    functor(Wanted, _, Arity), Position is Arity - 1, argument(Position, Wanted, Left),
    Rule = (Head :- _),
    last_argument(Head, _, Rest),
    with_goals(Rule, [2], [Before, [_-(Rest = Left)]], Shorter),
    cures([Source-[Rule, Shorter]], Proof),
    proved("if this sentence should be accepted, add a rule for ~w that ends after ~w"-
           [goal(Source-[1]), goal(Source-LastPath)], Proof, Help).
