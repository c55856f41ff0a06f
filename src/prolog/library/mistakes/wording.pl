
% Puts a mistake into words. A mistake is mistake(Kind, Title, Labels, Notes, Helps), and a label is
% `Place-Sentence`. A sentence is a string, or `Format-Arguments` where an argument may be
%   term(Term), term(Term, Names)   a term, as code
%   argument(Term, Names)           the same, with brackets around a sequence
%   goal(Place)                     the goal or the head there, as the user wrote it
%   line(Place)                     "line 7", or "the query"
%   answers(Answers)                the first few of them
%   terms(Terms)                    several terms, as code

worded(mistake(Kind, Title, Labels, Notes, Helps), finding(Code, Heading, Marks, Remarks, Hints)) :-
    functor(Kind, Code, _),
    sentence(Title, Heading),
    maplist(label, Labels, Marks),
    maplist(sentence, Notes, Remarks),
    maplist(sentence, Helps, Hints).

label(Place-Sentence, Site-Text) :- place_site(Place, Site), sentence(Sentence, Text).

place_site(Source-Path, site(clause(_, _, Source), Reversed, [])) :- reverse(Path, Reversed).

sentence(Sentence, Text) :-
    (   Sentence = Format-Arguments
    ->  maplist(phrase_text, Arguments, Texts),
        format(string(Text), Format, Texts)
    ;   Text = Sentence
    ).

phrase_text(Argument, Text) :- ( compound(Argument) -> text_of(Argument, Text) ; Text = Argument ).

text_of(term(Term), Text) :- text_of(argument(Term, []), Text).
text_of(term(Term, Names), Text) :- '$named_text'(Term, Names, 1200, Code), as_code(Code, Text).
text_of(argument(Term, Names), Text) :- '$named_text'(Term, Names, 999, Code), as_code(Code, Text).
text_of(terms(Terms), Text) :-
    findall(One, ( member(Term, Terms), text_of(term(Term), One) ), Texts),
    atomic_list_concat(Texts, ', ', Text).
text_of(goal(Place), Text) :-
    (   place_site(Place, Site), '$written'(Site, Code, _) -> as_code(Code, Text)
    ;   written(Place, _, Names, Goal) -> text_of(term(Goal, Names), Text)
    ;   Text = "this goal"
    ).
text_of(line(Place), Text) :-
    (   place_site(Place, Site), '$written'(Site, _, Line) -> format(string(Text), "line ~d", [Line])
    ;   Place = query-_ -> Text = "the query"
    ;   Text = "an asserted clause"
    ).
text_of(answers(Answers), Text) :-
    ( Answers = [A, B, C, _|_] -> Shown = [A, B, C], End = " ; ..." ; Shown = Answers, End = "" ),
    maplist(answer_text, Shown, Texts),
    atomic_list_concat(Texts, ' ; ', Joined),
    string_concat(Joined, End, Code),
    as_code(Code, Text).

as_code(Code, Text) :- format(string(Text), "`~w`", [Code]).

answer_text(Values, Text) :-
    findall(Equation, ( member(Name=Value, Values), nonvar(Value),
                        '$named_text'(Value, Values, 699, Written),
                        format(string(Equation), "~a = ~w", [Name, Written])
                      ), Equations),
    ( Equations == [] -> Text = true ; atomic_list_concat(Equations, ', ', Text) ).

head_place(Source, Source-[1]).
