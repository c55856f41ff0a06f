% A little English, in which a verb agrees with its subject.

%!  sentence(?Tree)// is nondet.
%
%   The words are a sentence whose structure is Tree.
sentence(s(Subject, Action)) -->
    noun_phrase(Number, Subject),
    verb_phrase(Number, Action).

% ?- phrase(sentence(_), [the, cats, sleeps]).
% false.

noun_phrase(Number, np(Article, Noun)) -->
    [Article, Noun],
    { article(Number, Article), noun(Number, Noun) }.

verb_phrase(Number, vp(Verb)) -->
    [Verb],
    { intransitive(Number, Verb) }.
verb_phrase(Number, vp(Verb, Object)) -->
    [Verb],
    { transitive(Number, Verb) },
    noun_phrase(_, Object).

article(_, the).
article(singular, a).

noun(singular, cat).
noun(singular, dog).
noun(plural, cats).
noun(plural, dogs).

intransitive(singular, sleeps).
intransitive(plural, sleep).

transitive(singular, sees).
transitive(plural, see).
