% Tarologic: two players collect cards, and the better stack wins.
%
% A card is card(Rank, Suit), and a stack is a list of cards.

:- module(tarologic,
          [ card/2, points/2, figure/1, value/2, values/4,
            round/4, game/2, deal_game/2, rules/1, prompt_term/2
          ]).

:- dynamic(points/2).
:- dynamic(figure/1).
:- dynamic(in_force/1).


% ---------------- Cards

%!  card(?Rank, ?Suit) is nondet.
%
%   Rank of Suit is one of the 52 cards.
card(Rank, Suit) :-
    rank(Rank),
    suit(Suit).

rank(ace).  rank(king).  rank(queen).  rank(jack).
rank(10).  rank(9).  rank(8).  rank(7).  rank(6).  rank(5).  rank(4).  rank(3).  rank(2).

suit(hearts).  suit(diamonds).  suit(spades).  suit(clubs).

%!  points(?Card, ?Points) is nondet.
%
%   Card is worth Points: a king 3, a queen 2, the ace of clubs -6, any other card 0.
%   Each card has a fact of its own, for retract/1 and assertz/1 to replace.
points(Card, _) :-
    mistake(Card, Why),
    refuse(Card, Why).
points(card(king, hearts), 3).     points(card(king, diamonds), 3).
points(card(king, spades), 3).     points(card(king, clubs), 3).
points(card(queen, hearts), 2).    points(card(queen, diamonds), 2).
points(card(queen, spades), 2).    points(card(queen, clubs), 2).
points(card(jack, hearts), 0).     points(card(jack, diamonds), 0).
points(card(jack, spades), 0).     points(card(jack, clubs), 0).
points(card(ace, hearts), 0).      points(card(ace, diamonds), 0).
points(card(ace, spades), 0).      points(card(ace, clubs), -6).
points(card(10, hearts), 0).       points(card(10, diamonds), 0).
points(card(10, spades), 0).       points(card(10, clubs), 0).
points(card(9, hearts), 0).        points(card(9, diamonds), 0).
points(card(9, spades), 0).        points(card(9, clubs), 0).
points(card(8, hearts), 0).        points(card(8, diamonds), 0).
points(card(8, spades), 0).        points(card(8, clubs), 0).
points(card(7, hearts), 0).        points(card(7, diamonds), 0).
points(card(7, spades), 0).        points(card(7, clubs), 0).
points(card(6, hearts), 0).        points(card(6, diamonds), 0).
points(card(6, spades), 0).        points(card(6, clubs), 0).
points(card(5, hearts), 0).        points(card(5, diamonds), 0).
points(card(5, spades), 0).        points(card(5, clubs), 0).
points(card(4, hearts), 0).        points(card(4, diamonds), 0).
points(card(4, spades), 0).        points(card(4, clubs), 0).
points(card(3, hearts), 0).        points(card(3, diamonds), 0).
points(card(3, spades), 0).        points(card(3, clubs), 0).
points(card(2, hearts), 0).        points(card(2, diamonds), 0).
points(card(2, spades), 0).        points(card(2, clubs), 0).

%!  figure(?Card) is nondet.
%
%   Card is a king, a queen or a jack. It may also be a rank alone, as in figure(king).
figure(Card) :-
    nonvar(Card),
    (   rank(Card)
    ->  forall(suit(Suit), figure(card(Card, Suit)))
    ;   mistake(Card, Why),
        refuse(Card, Why)
    ).
figure(card(king, hearts)).        figure(card(king, diamonds)).
figure(card(king, spades)).        figure(card(king, clubs)).
figure(card(queen, hearts)).       figure(card(queen, diamonds)).
figure(card(queen, spades)).       figure(card(queen, clubs)).
figure(card(jack, hearts)).        figure(card(jack, diamonds)).
figure(card(jack, spades)).        figure(card(jack, clubs)).

% mistake(@Term, -Why): Term is not a card, and no values for its variables could make it one.
mistake(Term, 'expected card(Rank, Suit), such as card(king, hearts)') :-
    Term \= card(_, _).
mistake(card(Rank, _), Why) :-
    \+ rank(Rank),
    format(atom(Why), '~q is not a rank: expected ace, king, queen, jack or 2 to 10', [Rank]).
mistake(card(_, Suit), Why) :-
    \+ suit(Suit),
    format(atom(Why), '~q is not a suit: expected hearts, diamonds, spades or clubs', [Suit]).

refuse(Term, Why) :-
    throw(error(domain_error(card, Term), context(_, Why))).


% ---------------- Rule sets

% rule_set(Name, JackPoints, BonusAgainstZero, Totals). The totals are either the scores of
% all the cards `collected` so far, or are `running`: carried on from round to round.
rule_set(written, 0, 10, collected).
rule_set(sample,  2,  0, collected).
rule_set(faq,     0, 10, running).

in_force(written).

%!  rules(?Name) is det.
%
%   Selects the rule set Name: written, sample or faq. If Name is unbound, tells which is
%   in force.
rules(Name) :-
    (   var(Name)
    ->  in_force(Name)
    ;   rule_set(Name, New, _, _)
    ->  retract(in_force(Previous)),
        assertz(in_force(Name)),
        rule_set(Previous, Old, _, _),
        revalue_jacks(Old, New)
    ;   throw(error(domain_error(rule_set, Name), context(_, 'expected written, sample or faq')))
    ).

% Points that the user has replaced stay as they are.
revalue_jacks(Old, New) :-
    forall(( Old \== New,
             predicate_property(points(_, _), (dynamic)),
             suit(Suit),
             retract(points(card(jack, Suit), Old))
           ),
           assertz(points(card(jack, Suit), New))).

bonus_against_zero(Bonus) :-
    in_force(Name),
    rule_set(Name, _, Bonus, _).

totals_are(Kind) :-
    in_force(Name),
    rule_set(Name, _, _, Kind).


% ---------------- Scores

%!  value(?Stack, ?Points) is nondet.
%
%   Points is the sum of the points in Stack, never below 0, plus 5 if it holds only
%   figures. Unknown stacks come shortest first, and no card is chosen twice.
value(Stack, Points) :-
    choose_unknown_cards([Stack], [Points]),
    maplist(counts_for, Stack, Each),
    sum_list(Each, Sum),
    figure_bonus(Stack, Bonus),
    (   integer(Sum), \+ float(Points)
    ->  Points is max(0, Sum) + Bonus
    ;   Score is max(0, Sum) + Bonus, same_score(Points, Score)
    ).

%!  values(?Stack1, ?Value1, ?Stack2, ?Value2) is nondet.
%
%   Each Value is the value/2 of its Stack, plus 10 if that of the other stack is 0.
values(Stack1, Value1, Stack2, Value2) :-
    (   ( ground(Stack1-Stack2) ; value_is_the_one_above )
    ->  choose_unknown_cards([Stack1, Stack2], [Value1, Value2])
    ;   choose_unknown_cards([Stack1, Stack2], [_, _])
    ),
    value(Stack1, Points1),
    value(Stack2, Points2),
    (   totals_are(running)
    ->  Score1-Score2 = Points1-Points2
    ;   with_bonus(Points1-Points2, Score1-Score2)
    ),
    same_score(Value1, Score1),
    same_score(Value2, Score2).

% A user's own value/2 cannot be read backwards, so every pair of stacks is tried on it.
value_is_the_one_above :-
    predicate_property(value(_, _), file(File)),
    predicate_property(values(_, _, _, _), file(File)).

same_score(Given, Score) :-
    (   Given = Score
    ->  true
    ;   millionths(Given, Same),
        millionths(Score, Same)
    ).

% Points may be fractions, and sums of floats are not exact. Sums of millionths are.
millionths(Number, Millionths) :-
    number(Number),
    abs(Number) < 1.0e300,
    (   integer(Number)
    ->  Millionths is Number * 1000000
    ;   Millionths is round(Number * 1000000)
    ).

% Under running totals, a penalty is taken from the total and not from the stack.
counts_for(Card, Points) :-
    worth(Card, Worth),
    (   Worth < 0,
        totals_are(running)
    ->  Points = 0
    ;   Points = Worth
    ).

% A user's points/2 may give several answers for a card, or none.
worth(Card, Worth) :-
    (   points(Card, First)
    ->  Worth = First
    ;   Worth = 0
    ).

figure_bonus(Stack, Bonus) :-
    (   Stack \== [],
        maplist(is_figure, Stack)
    ->  bonus_for(figures, Bonus)
    ;   Bonus = 0
    ).

% A stack is empty, holds only figures, or is mixed.
bonus_for(empty, 0).  bonus_for(figures, 5).  bonus_for(mixed, 0).

% A user's figure/1 may be about cards or about ranks.
is_figure(card(Rank, Suit)) :-
    (   figure(card(Rank, Suit))
    ->  true
    ;   figure(Rank)
    ).

with_bonus(Points1-Points2, Value1-Value2) :-
    bonus_against(Points2, Bonus1),
    bonus_against(Points1, Bonus2),
    Value1 is Points1 + Bonus1,
    Value2 is Points2 + Bonus2.

bonus_against(Opponent, Bonus) :-
    (   Opponent =:= 0
    ->  bonus_against_zero(Bonus)
    ;   Bonus = 0
    ).

% once/1 closes an open list where it ends, and forall/2 undoes that again.
check_cards(Stack) :-
    forall(( once(length(Stack, _)), member(Card, Stack), mistake(Card, Why) ),
           refuse(Card, Why)).


% ---------------- Scores, backwards

% The stacks come from one deck, so their cards are chosen together. The rules above, read from
% the score back to the sum, tell library/card_search.pl what to aim for.
choose_unknown_cards(Stacks, Scores) :-
    maplist(check_cards, Stacks),
    (   ground(Stacks)
    ->  true
    ;   findall(Worth, deck_card(Worth), Deck),
        findall(Aims, ( own_scores(Scores, Own), maplist(aim, Own, Aims) ), Ways),
        card_search:choose_cards(Stacks, Deck, Ways)
    ).

deck_card(worth(card(Rank, Suit), Millionths, Sort)) :-
    card(Rank, Suit),
    counts_for(card(Rank, Suit), Worth),
    Points is Worth,
    millionths(Points, Millionths),
    (   is_figure(card(Rank, Suit))
    ->  Sort = figures
    ;   Sort = mixed
    ).

% What each stack must score by itself: exactly(Millionths), `positive` or `any`.
own_scores([Score], [Own]) :-
    own_score(Score, 0, any, Own).
own_scores([Score1, Score2], [Own1, Own2]) :-
    (   ( totals_are(running) ; var(Score1), var(Score2) )
    ->  own_score(Score1, 0, any, Own1),
        own_score(Score2, 0, any, Own2)
    ;   earns_opponent(Kind1, Bonus2),
        earns_opponent(Kind2, Bonus1),
        own_score(Score1, Bonus1, Kind1, Own1),
        own_score(Score2, Bonus2, Kind2, Own2)
    ).

earns_opponent(positive, 0).
earns_opponent(exactly(0), Bonus) :-
    bonus_against_zero(Bonus).

own_score(Score, Bonus, Kind, Own) :-
    (   var(Score)
    ->  Own = Kind
    ;   less_bonus(Score, Bonus, Points),
        Own = exactly(Points),
        (   Kind == positive
        ->  Points > 0
        ;   memberchk(Kind, [any, Own])
        )
    ).

less_bonus(Score, Bonus, Rest) :-
    millionths(Score, All),
    millionths(Bonus, Part),
    Rest is All - Part.

% aim(Sort, Low, High) is a stack of that sort, whose points sum to between Low and High.
aim(any, aim(any, -inf, inf)).
aim(positive, aim(figures, -inf, inf)).
aim(positive, aim(mixed, 1, inf)).
aim(exactly(Score), aim(Sort, Low, Sum)) :-
    bonus_for(Sort, Bonus),
    millionths(Bonus, Part),
    Sum is Score - Part,
    (   Sum =:= 0
    ->  Low = -inf
    ;   Sum > 0,
        Sort \== empty,
        Low = Sum
    ).


% ---------------- A stack typed at the prompt

%!  prompt_term(+Term, -Goal) is semidet.
%
%   The top level runs Goal when Term is typed on its own. Here, a stack is scored.
prompt_term(List, tarologic:show_score(List)) :-
    is_list(List),
    (   List == []
    ->  true
    ;   once(( member(Item, List), is_meant_as_card(Item) ))
    ).

% A list may also name files to consult, as in [a3, games/chess, library(lists)].
is_meant_as_card(Item) :-
    compound(Item),
    functor(Item, Name, Arity),
    (   Name == card
    ->  true
    ;   Arity > 1,
        \+ memberchk(Name, [(/), (:)])
    ).

show_score(Stack) :-
    (   ground(Stack)
    ->  value(Stack, Points),
        forall(rule_applied(Stack, Format, Arguments), format(Format, Arguments)),
        format('The stack has ~w points~n', [Points])
    ;   Why = 'a word with a capital letter is a variable: write ranks and suits in lower case',
        throw(error(instantiation_error, context(_, Why)))
    ).

rule_applied(Stack, 'The ~w of ~w is worth ~w~n', [Rank, Suit, Points]) :-
    member(card(Rank, Suit), Stack),
    counts_for(card(Rank, Suit), Points),
    Points =\= 0.
rule_applied(Stack, 'The sum is ~w, but a stack is never worth less than 0~n', [Sum]) :-
    maplist(counts_for, Stack, Each),
    sum_list(Each, Sum),
    Sum < 0.
rule_applied(Stack, 'A stack of only figures earns ~w more~n', [Bonus]) :-
    figure_bonus(Stack, Bonus),
    Bonus > 0.


% ---------------- The game

%!  round(+Player1, +Player2, +Stack1, +Stack2) is det.
%
%   Prints the score of each player's stack, and who wins the round.
round(Player1, Player2, Stack1, Stack2) :-
    once(values(Stack1, Value1, Stack2, Value2)),
    format('The stack of ~w has ~w points~n', [Player1, Value1]),
    format('The stack of ~w has ~w points~n', [Player2, Value2]),
    (   winner(Player1-Player2, Value1-Value2, Winner)
    ->  format('~w wins this round!~n', [Winner])
    ;   format('This round is a tie!~n')
    ).

winner(Player1-_, Value1-Value2, Player1) :- Value1 > Value2.
winner(_-Player2, Value1-Value2, Player2) :- Value2 > Value1.

%!  game(+Player1, +Player2) is det.
%
%   Plays a game, asking for each player's two cards. An empty line has them dealt.
game(Player1, Player2) :-
    whole_game(typed, Player1-Player2).

%!  deal_game(+Player1, +Player2) is det.
%
%   Plays a game in which every stack is dealt.
deal_game(Player1, Player2) :-
    whole_game(dealt, Player1-Player2).

whole_game(Source, Players) :-
    findall(card(Rank, Suit), card(Rank, Suit), Deck),
    rounds(Source, Players, table(Deck, []-[], 0-0), Totals),
    (   winner(Players, Totals, Winner)
    ->  format('~w is the winner! Good-bye.~n', [Winner])
    ;   format('The game is a tie! Good-bye.~n')
    ).

% A table holds the cards not yet in play, each player's cards, and each player's total.
rounds(Source, Players, Table0, Totals) :-
    (   next_round(Source, Players, Table0, Table)
    ->  (   goes_on(Table)
        ->  rounds(Source, Players, Table, Totals)
        ;   Table = table(_, _, Totals)
        )
    ;   Table0 = table(_, _, Totals)
    ).

% Fails if the input ends.
next_round(Source, Player1-Player2, table(Deck0, Old1-Old2, Totals0),
           table(Deck, All1-All2, Total1-Total2)) :-
    next_stack(Source, Player1, Stack1, Deck0, Deck1),
    next_stack(Source, Player2, Stack2, Deck1, Deck),
    nl,
    round(Player1, Player2, Stack1, Stack2),
    append(Old1, Stack1, All1),
    append(Old2, Stack2, All2),
    (   totals_are(running)
    ->  Totals0 = Before1-Before2,
        carry(Before1, Stack1, After1),
        carry(Before2, Stack2, After2),
        with_bonus(After1-After2, Total1-Total2)
    ;   values(All1, Total1, All2, Total2)
    ),
    format('~n~w has a total of ~w points~n', [Player1, Total1]),
    format('~w has a total of ~w points~n~n', [Player2, Total2]).

carry(Before, Stack, After) :-
    value(Stack, Points),
    findall(Worth, ( member(Card, Stack), worth(Card, Worth), Worth < 0 ), Penalties),
    sum_list(Penalties, Penalty),
    After is max(0, Before + Points + Penalty).

goes_on(table(Deck, _, _)) :-
    divider,
    (   Deck = [_, _, _, _|_]
    ->  ask_to_continue(Answer),
        divider,
        Answer == yes
    ;   format('Too few cards remain for another round.~n'),
        fail
    ).

divider :-
    format('--------------------------------~n').

ask_to_continue(Answer) :-
    format('Do you want to continue [y/n]: '),
    (   read_reply(Reply)
    ->  downcase_atom(Reply, Lower),
        (   means(Word, Meaning),
            member(Ending, ['', '.', ' .']),
            atom_concat(Word, Ending, Lower)
        ->  Answer = Meaning
        ;   ask_to_continue(Answer)
        )
    ;   nl,
        Answer = no
    ).

means(y, yes).  means(yes, yes).  means(n, no).  means(no, no).


% ---------------- Dealing and reading stacks

next_stack(Source, Player, Stack, Deck0, Deck) :-
    format('Describe the stack of ~w:~n', [Player]),
    (   Source == dealt
    ->  Text = ''
    ;   read_stack_text(Text)
    ),
    (   Text == ''
    ->  deal(Stack, Deck0, Deck)
    ;   catch(parse_stack(Text, Stack), error(Error, Context), ( complain(Error, Context), fail ))
    ->  foldl(put_in_play, Stack, Deck0, Deck)
    ;   next_stack(Source, Player, Stack, Deck0, Deck)
    ).

deal([First, Second], Deck0, Deck) :-
    random_select(First, Deck0, Deck1),
    random_select(Second, Deck1, Deck),
    format('~q~n', [[First, Second]]).

put_in_play(Card, Deck0, Deck) :-
    (   selectchk(Card, Deck0, Rest)
    ->  Deck = Rest
    ;   format(user_error, 'warning: ~q is already in play~n', [Card]),
        Deck = Deck0
    ).

% A line of input, without spare white space. Fails at the end of the input.
read_reply(Reply) :-
    flush_output,
    prompt1(''),
    read_line_to_string(user_input, Line),
    Line \== end_of_file,
    normalize_space(atom(Reply), Line).

read_stack_text(Text) :-
    read_reply(Line),
    read_rest(Line, Text).

% An open list goes on over lines, up to a full stop, an empty line or the start of another list.
read_rest(Text0, Text) :-
    (   sub_atom(Text0, 0, _, _, '['),
        \+ sub_atom(Text0, _, _, _, ']'),
        \+ sub_atom(Text0, _, _, 0, '.'),
        prompt1(''),
        \+ peek_char(user_input, '['),
        read_reply(Line),
        Line \== ''
    ->  atomic_list_concat([Text0, Line], '\n', Text1),
        read_rest(Text1, Text)
    ;   Text = Text0
    ).

parse_stack(Text, Stack) :-
    format(string(String), '~w', [Text]),
    catch(atom_to_term(String, Stack, Variables), error(syntax_error(Kind), _),
          refuse_syntax(Text, Kind)),
    (   flaw(Stack, Variables, Format, Arguments)
    ->  throw(error(format(Format, Arguments), _))
    ;   check_cards(Stack)
    ).

refuse_syntax(Text, Kind) :-
    atom_chars(Text, Chars),
    once(slip(Kind, Chars, Slip)),
    throw(error(format('~w: a stack looks like [card(king,hearts),card(4,spades)]', [Slip]), _)).

slip(end_of_file_in_quoted, _, 'A quote is never closed').
slip(illegal_character, _, 'There is a character that Prolog cannot read, such as a curly quote').
slip(_, Chars, Slip) :-
    member(Open-Close, ['('-')', '['-']']),
    include(==(Open), Chars, Opens),
    include(==(Close), Chars, Closes),
    \+ same_length(Opens, Closes),
    format(atom(Slip), 'The ~w and ~w brackets do not pair up', [Open, Close]).
slip(_, Chars, 'No space may stand between card and (') :-
    append(_, [d, ' ', '('|_], Chars).
slip(_, Chars, 'The word card takes no capital letter') :-
    append(_, ['C', A, R, D, '('|_], Chars),
    memberchk([A, R, D], [[a, r, d], ['A', 'R', 'D']]).
slip(_, Chars, 'Only a full stop may follow the ]') :-
    append(_, [']', _|_], Chars),
    \+ append(_, [']', '.'], Chars).
slip(operator_expected, _, 'A comma is missing').
slip(_, _, 'A card, a rank or a suit is missing').

flaw(_, [Name=_|_], '~w starts with a capital letter, which makes it a variable: write ~w',
     [Name, Lower]) :-
    \+ sub_atom(Name, 0, _, _, '_'),
    downcase_atom(Name, Lower).
flaw(Stack, _, '_ is a variable: name the rank and the suit of each card', []) :-
    \+ ground(Stack).
flaw(end_of_file, _, 'There is no stack on this line', []).
flaw(Stack, _, '~q is not a list: put the cards between [ and ]', [Stack]) :-
    \+ is_list(Stack).
flaw(Stack, _, 'A stack needs two cards, and this one has ~w', [Count]) :-
    length(Stack, Count),
    Count =\= 2.

complain(Error, Context) :-
    (   Error = format(Format, Arguments)
    ->  format(Format, Arguments)
    ;   Error = domain_error(card, Term)
    ->  Context = context(_, Why),
        format('~q is not a card (~w)', [Term, Why])
    ;   throw(error(Error, Context))
    ),
    nl.
