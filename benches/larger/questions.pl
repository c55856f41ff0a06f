% Parses English questions with a grammar that threads gaps, agreement and attachment through many
% arguments, and so backtracks through wide clauses and a dictionary.

main :-
    findall(Count, ( question(Words), findall(T, parse(Words, T), Ts), length(Ts, Count) ), Counts),
    ( between(1, 2500, _), question(Again), parse(Again, _), fail ; true ),
    write(questions(Counts)), nl.

question([which, rivers, flow, through, the, largest, country, in, europe, ?]).
question([what, does, the, old, river, that, crosses, france, reach, ?]).
question([does, every, country, that, borders, spain, contain, a, city, near, the, sea, ?]).
question([which, cities, does, the, longest, river, in, the, north, of, asia, flow, through, ?]).
question([what, is, the, capital, of, the, country, that, the, nile, crosses, ?]).
question([do, rivers, and, roads, cross, the, small, countries, that, border, a, sea, ?]).
question([which, country, border, the, sea, ?]).

parse(Words, Tree) :- sentence(Tree, Words, [], [], []).

sentence(wh(X, Which, Body), S0, S, G0, G) :-
    interrogative(X, Which, Number, S0, S1, G0, G1),
    asked(Body, S1, S2, [gap(X, Number)|G1], G2),
    word(?, S2, S, G2, G).
sentence(yes_no(Body), S0, S, G0, G) :- inverted(Body, S0, S1, G0, G1), word(?, S1, S, G1, G).

interrogative(_, thing, singular, S0, S, G0, G) :- word(what, S0, S, G0, G).
interrogative(X, Noun, Number, S0, S, G0, G) :- word(which, S0, S1, G0, G1), nominal(X, Noun, Number, S1, S, G1, G).

asked(Body, S0, S, G0, G) :- clause_of(Body, S0, S, G0, G).
asked(Body, S0, S, G0, G) :- inverted(Body, S0, S, G0, G).

inverted(s(Subject, Verb, Rest), S0, S, G0, G) :-
    word(Word, S0, S1, G0, G1), auxiliary(Word, Number),
    noun_phrase(Subject, Number, subject, open, S1, S2, [], []),
    verb_phrase(Verb, Rest, infinitive, S2, S, G1, G).

clause_of(s(Subject, Verb, Rest), S0, S, G0, G) :-
    noun_phrase(Subject, Number, subject, open, S0, S1, G0, G1),
    verb_phrase(Verb, Rest, Number, S1, S, G1, G).

verb_phrase(Verb, [Object|More], Form, S0, S, G0, G) :-
    word(Word, S0, S1, G0, G1), verb(Word, Verb, Form, Kind),
    complement(Kind, Object, S1, S2, G1, G2),
    modifiers(More, verb, S2, S, G2, G).

complement(direct, Object, S0, S, G0, G) :- noun_phrase(Object, _, object, open, S0, S, G0, G).
complement(with(Word), Object, S0, S, G0, G) :- word(Word, S0, S1, G0, G1), noun_phrase(Object, _, object, open, S1, S, G1, G).

noun_phrase(trace(X), Number, _, _, S, S, [gap(X, Number)|G], G).
noun_phrase(name(Name), singular, _, _, S0, S, G0, G) :- word(Name, S0, S, G0, G), name(Name).
noun_phrase(name(Name), singular, _, _, S0, S, G0, G) :- word(the, S0, S1, G0, G1), word(Name, S1, S, G1, G), name(Name).
noun_phrase(np(X, Article, Noun, More), Number, _, _, S0, S, G0, G) :-
    determiner(Article, Number, S0, S1, G0, G1),
    nominal(X, Noun, Number, S1, S2, G1, G),
    modifiers(More, noun(X, Number), S2, S, [], []).
noun_phrase(and(Left, Right), plural, Case, open, S0, S, G0, G) :-
    noun_phrase(Left, _, Case, closed, S0, S1, [], []),
    word(and, S1, S2, G0, G),
    noun_phrase(Right, _, Case, open, S2, S, [], []).

determiner(Article, Number, S0, S, G0, G) :- word(Article, S0, S, G0, G), article(Article, Number).
determiner(some, plural, S, S, G, G).

nominal(X, Noun, Number, S0, S, G0, G) :- word(Word, S0, S, G0, G), noun(Word, Root, Number), Noun = is(X, Root).
nominal(X, adjective(Word, Noun), Number, S0, S, G0, G) :-
    word(Word, S0, S1, G0, G1), adjective(Word), nominal(X, Noun, Number, S1, S, G1, G).

modifiers([First|More], Host, S0, S, G0, G) :- modifier(First, Host, S0, S1, G0, G1), modifiers(More, Host, S1, S, G1, G).
modifiers([], _, S, S, G, G).

modifier(pp(Word, Object), _, S0, S, G0, G) :-
    word(Word, S0, S1, G0, G1), preposition(Word), noun_phrase(Object, _, object, open, S1, S, G1, G).
modifier(relative(Body), noun(X, Number), S0, S, G0, G) :-
    word(that, S0, S1, G0, G), clause_of(Body, S1, S, [gap(X, Number)], []).

word(Word, S, S, [held(Word)|G], G).
word(Word, [Word|S], S, G, G) :- passable(G).

passable([]).
passable([gap(_, _)|_]).

auxiliary(does, singular).
auxiliary(do, plural).

article(the, _).
article(a, singular).
article(every, singular).
article(all, plural).

verb(Word, Root, Form, Kind) :- inflected(Word, Root, Form), takes(Root, Kind).

inflected(Root, Root, infinitive) :- takes(Root, _).
inflected(Root, Root, plural) :- takes(Root, _).
inflected(flows, flow, singular).
inflected(crosses, cross, singular).
inflected(borders, border, singular).
inflected(reaches, reach, singular).
inflected(is, be, singular).

takes(flow, with(through)).
takes(cross, direct).
takes(border, direct).
takes(reach, direct).
takes(contain, direct).
takes(be, direct).

noun(Word, Word, singular) :- plural(_, Word).
noun(Word, Root, plural) :- plural(Word, Root).

plural(rivers, river).
plural(countries, country).
plural(cities, city).
plural(seas, sea).
plural(roads, road).
plural(capitals, capital).
plural(norths, north).

adjective(largest).
adjective(longest).
adjective(old).
adjective(small).

preposition(in).
preposition(of).
preposition(near).
preposition(through).

name(europe).
name(asia).
name(france).
name(spain).
name(nile).
