% Parses ambiguous English, with agreement and gaps, and answers questions about a small world:
% wide clauses, a lexicon of facts, call/1 and setof/3.

main :-
    findall(Readings-Answers, ( question(Words), studied(Words, Readings, Answers) ), Results),
    write(language(Results)), nl.

studied(Words, Readings, Answers) :-
    (   between(1, 1200, _), readings(Words, _, _), fail
    ;   readings(Words, Readings, Answers)
    ).

readings(Words, Count, Total) :-
    findall(X-Meaning, phrase(query(X, Meaning), Words), Meanings),
    length(Meanings, Count),
    foldl(add_answers, Meanings, 0, Total).

add_answers(X-Meaning, Total0, Total) :-
    term_variables(Meaning, Variables),
    exclude(==(X), Variables, Others),
    ( setof(X, Others^Meaning, Answers) -> length(Answers, N) ; N = 0 ),
    Total is Total0 + N.

question([which, student, reads, a, book, near, a, window, in, a, library]).
question([which, books, does, a, teacher, that, knows, a, student, in, a, library, read]).
question([which, old, teachers, know, every, student, that, reads, a, thin, book]).
question([which, student, knows, a, teacher, near, a, student, near, a, book, near, a, window]).
question([which, window, sees, no, teacher, that, a, clever, student, knows]).

query(X, (Kind, Rest)) -->
    [which], nominal(X, Number, Kind, none, none),
    (   verb_phrase(X, finite(Number), Rest, none, none)
    ;   auxiliary(Agreement),
        noun_phrase(Y, Agreement, Scope, Rest, none, none),
        verb_phrase(Y, base, Scope, gap(X), none)
    ).

sentence(Meaning, Gap0, Gap) -->
    noun_phrase(X, Number, Scope, Meaning, Gap0, Gap1),
    verb_phrase(X, finite(Number), Scope, Gap1, Gap).

noun_phrase(X, Number, Scope, Meaning, Gap0, Gap) -->
    determiner(Number, Kind, Scope, Meaning), nominal(X, Number, Kind, Gap0, Gap).
noun_phrase(X, singular, Scope, Scope, Gap, Gap) --> [X], { person(X, _) }.
noun_phrase(X, _, Scope, Scope, gap(X), none) --> [].

nominal(X, Number, (Quality, Kind), Gap0, Gap) -->
    [Word], { adjective(Word), Quality = quality(X, Word) }, nominal(X, Number, Kind, Gap0, Gap).
nominal(X, Number, Kind, Gap, Gap) -->
    [Word], { noun(Word, Number, Sort) }, modifiers(X, is_a(X, Sort), Kind).

modifiers(_, Kind, Kind) --> [].
modifiers(X, Kind0, Kind) --> place(X, Where), modifiers(X, (Kind0, Where), Kind).
modifiers(X, Kind0, (Kind0, Clause)) --> [that], sentence(Clause, gap(X), none).

place(X, Meaning) -->
    [Word], { preposition(Word), Relation =.. [Word, X, Y] },
    noun_phrase(Y, _, Relation, Meaning, none, none).

verb_phrase(X, Form, Meaning, Gap0, Gap) -->
    [Word], { verb(Word, Form, Name), Relation =.. [Name, X, Y] },
    noun_phrase(Y, _, Relation, Action, Gap0, Gap),
    circumstances(X, Action, Meaning).

circumstances(_, Meaning, Meaning) --> [].
circumstances(X, Action, Meaning) --> place(X, Where), circumstances(X, (Action, Where), Meaning).

determiner(singular, Kind, Scope, (Kind, Scope)) --> [a].
determiner(singular, Kind, Scope, \+ (Kind, \+ Scope)) --> [every].
determiner(_, Kind, Scope, \+ (Kind, Scope)) --> [no].

auxiliary(singular) --> [does].
auxiliary(plural) --> [do].

noun(student, singular, student).   noun(students, plural, student).
noun(teacher, singular, teacher).   noun(teachers, plural, teacher).
noun(book, singular, book).         noun(books, plural, book).
noun(window, singular, window).     noun(library, singular, library).

verb(reads, finite(singular), reads).   verb(read, finite(plural), reads).  verb(read, base, reads).
verb(knows, finite(singular), knows).   verb(know, finite(plural), knows).  verb(know, base, knows).
verb(sees, finite(singular), near).

adjective(old). adjective(thin). adjective(clever).
preposition(near). preposition(in).

is_a(X, Sort) :- person(X, Sort).
is_a(X, Sort) :- thing(X, Sort).

person(s1, student). person(s2, student). person(s3, student). person(t1, teacher). person(t2, teacher).
thing(b1, book). thing(b2, book). thing(b3, book). thing(w1, window). thing(w2, window). thing(l1, library).
quality(t1, old). quality(b1, thin). quality(b3, thin). quality(s2, clever).
reads(s1, b1). reads(s2, b2). reads(s3, b3). reads(t1, b2). reads(t2, b1).
knows(t1, s1). knows(t1, s3). knows(t2, s2). knows(s1, t1). knows(s2, t2). knows(s3, t1).

near(X, Y) :- beside(X, Y).
near(X, Y) :- beside(Y, X).
beside(b1, w1). beside(s1, w1). beside(t1, s2). beside(s2, b1). beside(t2, w2). beside(s3, s1).

in(X, l1) :- member(X, [s1, s3, b1, w1, t1]).
