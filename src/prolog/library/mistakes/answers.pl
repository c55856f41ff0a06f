
% The whole set of answers: which come more than once and why, and what each cut discarded.

repeated_answer(mistake(logic, Title, Labels, [One, Other], [Help])) :-
    findall(Values-Proof, answer(Values, Proof), Answers),
    append(_, [Values-First|Later], Answers),
    member(Same-Second, Later),
    Same =@= Values,
    parting(First, Second, Place, [FirstWay-FirstPlace, SecondWay-SecondPlace]),
    (   SecondPlace = _-[1], FirstPlace \== SecondPlace,
        member(Source-_, [FirstPlace, SecondPlace]), clause_of(Source, (_ :- Body), _), Body \== true
    ->  Values \== [],
        Labels = [SecondPlace-"another proof uses this clause", FirstPlace-"one proof uses this clause"],
        Help = "for one answer, make the clauses exclude each other, or use `setof/3` or `distinct/2`"
    ;   % A query that leaves out a column of a table asks for the repeats that it gets.
        Values \== [], Place \= query-_,
        Labels = [Place-"the two proofs part here"],
        Help = "for each answer once, collect them with `setof/3`, or use `distinct/2`"
    ),
    !,
    Title = "the answer ~w comes more than once, since it has more than one proof"-[answers([Values])],
    prefixed("one has ", FirstWay, One),
    prefixed("another has ", SecondWay, Other).

prefixed(Prefix, Format-Arguments, Whole-Arguments) :- string_concat(Prefix, Format, Whole).

% Two proofs agree up to the goal at Place. Each goes on in its own way, as `Sentence-Place`.
parting([Event|First], [Other|Second], Place, Ways) :-
    (   Event == Other
    ->  parting(First, Second, Place, Ways)
    ;   turned(Other, Source-Path)
    ->  append(Outer, [2], Path), append(Outer, [1], Left), Place = Source-Outer,
        Ways = [("~w"-[goal(Source-Left)])-(Source-Left), ("~w"-[goal(Source-Path)])-(Source-Path)]
    ;   ( used(Other, Call, _) ; exited(Other, Call, _, _) ),
        called(Call, _, Place, _, _),
        maplist(way(Call, Place), [[Event|First], [Other|Second]], Ways)
    ).

way(Call, Place, Proof, Way) :-
    once(( member(Exit, Proof), exited(Exit, Call, Use, Goal) )),
    (   used(Use, _, Source) -> Way = ("~w, by ~w"-[term(Goal), line(Source-[1])])-(Source-[1])
    ;   Way = ("~w"-[term(Goal)])-Place
    ).

% The lines of why_all/1, each as line(Depth, Text, Site).
account(Lines) :-
    findall(Values-Proof, answer(Values, Proof), Answers),
    grouped(Answers, Groups),
    findall(line(Depth, Text, Site),
            (   account_line(Answers, Groups, Depth, Sentence, Place),
                sentence(Sentence, Text),
                place_site(Place, Site)
            ),
            Lines).

grouped([], []).
grouped([Values-Proof|Answers], [Values-[Proof|Proofs]|Groups]) :-
    partition(is_answer(Values), Answers, Same, Others),
    pairs_values(Same, Proofs),
    grouped(Others, Groups).

is_answer(Values, Other-_) :- Other =@= Values.

account_line(Answers, Groups, 0, "~w has ~w~w~w"-[goal(query-[2]), Count, Different, More], none-[]) :-
    length(Answers, Total), length(Groups, Distinct),
    counted(Total, answer, Count),
    ( Distinct < Total -> format(string(Different), ", ~d different", [Distinct]) ; Different = "" ),
    ( ended(exhausted) -> More = "" ; More = ", so far" ).
account_line(_, Groups, Depth, Sentence, Place) :-
    member(Values-Proofs, Groups),
    answer_line(Values, Proofs, Depth, Sentence, Place).
account_line(_, _, Depth, Sentence, Place) :-
    limit(6, distinct(Cut, ( cut(Use, Cut, Open), discards(Use, Open, _, _) ))),
    cut_line(Use, Cut, Open, Depth, Sentence, Place).
account_line(_, _, 1, Sentence, Place) :-
    ended(End),
    ending(End, Sentence, Place).

counted(Count, Noun, Text) :-
    (   Count =:= 0 -> format(string(Text), "no ~a", [Noun])
    ;   Count =:= 1 -> format(string(Text), "1 ~a", [Noun])
    ;   format(string(Text), "~d ~as", [Count, Noun])
    ).

answer_line(Values, [First|Others], Depth, Sentence, Place) :-
    (   Depth = 1,
        answer_text(Values, Text),
        length([First|Others], Count),
        ( Count =:= 1 -> Sentence = "~w"-[Text] ; Sentence = "~w, ~w times"-[Text, Count] ),
        % The first clause of a proof is the one that answers the query.
        ( member(Use, First), used(Use, _, Source) -> Place = Source-[1] ; Place = none-[] )
    ;   limit(3, nextto(One, Next, [First|Others])),
        once(( nth1(Index, [First|Others], One) )), Following is Index + 1,
        once(parting(One, Next, Fork, Ways)),
        (   Depth = 2, Place = Fork,
            Sentence = "proofs ~w and ~w part at ~w"-[Index, Following, goal(Fork)]
        ;   Depth = 3, Place = none-[], member(Sentence-_, Ways)
        )
    ).

cut_line(Use, Cut, _, 1, "in ~w, the cut discarded"-[term(Goal)], Cut) :-
    ( used(Use, Call, _) -> called(Call, _, _, _, Goal) ; stored_query(_, (_ :- Goal), _) ).
cut_line(Use, _, Open, 2, Sentence, Place) :- limit(4, discards(Use, Open, Sentence, Place)).

% The answers of a goal before the cut that had not come yet, and the later clauses that match.
discards(_, Open, "the other answers of ~w: ~w"-[goal(Place), terms(Shown)], Place) :-
    reverse(Open, Exits),
    member(Exit, Exits),
    exited(Exit, Call, _, _),
    called(Call, _, Place, _, Goal),
    aggregate_all(count, ( exited(Earlier, Call, _, _), Earlier =< Exit ), Seen),
    further_answers(Goal, Seen, Others),
    Others \== [],
    ( Others = [A, B, C, _|_] -> Shown = [A, B, C, '...'] ; Shown = Others ).
discards(Use, _, "the clause ~w"-[goal(Later-[1])], Later-[1]) :-
    used(Use, Call, Source),
    called(Call, _, _, _, Goal),
    clause_for(Goal, Later, (Goal :- _)),
    Later @> Source.

:- dynamic(all_answers/2).   % Goal, Answers

further_answers(Goal, Seen, Others) :-
    (   all_answers(Known, Found), Known =@= Goal
    ->  Answers = Found
    ;   aggregate_all(count, all_answers(_, _), Count), most_repairs(Most), Count < Most,
        stored_query(Module, _, _),
        answers_in_replica([], Module:Goal, Goal, Answers-_),
        assertz(all_answers(Goal, Answers))
    ),
    length(Before, Seen),
    append(Before, Others, Answers).

ending(enough, "the search was not followed beyond ~w answers"-[Most], none-[]) :- most_answers(Most).
ending(limit, "the search was still going after ~w calls"-[Count], none-[]) :-
    aggregate_all(count, caller(_, _, _), Count).
ending(error(Ball), "then ~w raises ~w"-[term(Goal), term(Formal)], Place) :-
    last_call(Call),
    called(Call, _, Place, _, Goal),
    ( Ball = error(Formal, _) -> true ; Formal = Ball ).
