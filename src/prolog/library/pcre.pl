% Regular expressions. A pattern may carry flags, as in "a+"/gi.

%!  re_match(+Pattern, +Text) is semidet.
%
%   The regular expression matches a part of Text. Look-around and back-references are refused.
re_match(Pattern, Text) :- re_match(Pattern, Text, []).

%!  re_match(+Pattern, +Text, +Options) is semidet.
%
%   As re_match/2, with caseless(true), multiline(true), dotall(true) and extended(true).
re_match(Pattern, Text, Options) :-
    pattern(Pattern, Options, Expression, _),
    '$regex_pieces'(Expression, Text, first, [_, _|_]).

%!  re_split(+Pattern, +Text, -Parts) is det.
%
%   Parts are the text before the first match, that match, the text before the next, and so on.
re_split(Pattern, Text, Parts) :- re_split(Pattern, Text, Parts, []).

%!  re_split(+Pattern, +Text, -Parts, +Options) is det.
%
%   As re_split/3, with the options of re_match/3.
re_split(Pattern, Text, Parts, Options) :-
    pattern(Pattern, Options, Expression, Flags),
    '$regex_pieces'(Expression, Text, all, Pieces),
    maplist(part(Flags), Pieces, Parts).

part(Flags, Piece, Part) :-
    ( Piece = [0-Match|_] -> typed(Flags, Match, Part) ; typed(Flags, Piece, Part) ).

typed(Flags, String, Typed) :- ( memberchk(a, Flags) -> atom_string(Typed, String) ; Typed = String ).

%!  re_replace(+Pattern, +With, +Text, -String) is det.
%
%   String is Text with the first match replaced, or with the flag `g` every match. In With,
%   `$1` and `${name}` stand for groups.
re_replace(Pattern, With, Text, String) :- re_replace(Pattern, With, Text, String, []).

%!  re_replace(+Pattern, +With, +Text, -String, +Options) is det.
%
%   As re_replace/4, with the options of re_match/3.
re_replace(Pattern, With, Text, String, Options) :-
    pattern(Pattern, Options, Expression, Flags),
    ( memberchk(g, Flags) -> Which = all ; Which = first ),
    '$regex_pieces'(Expression, Text, Which, Pieces),
    '$regex_pieces'("[$\\\\](?:(\\d+|[A-Za-z]\\w*)|\\{(\\w+)\\}|([$\\\\]))", With, all, Template),
    maplist(replaced(Template), Pieces, Texts),
    atomics_to_string(Texts, Whole),
    typed(Flags, Whole, String).

replaced(Template, Piece, Text) :-
    (   string(Piece) -> Text = Piece
    ;   maplist(filled(Piece), Template, Texts), atomics_to_string(Texts, Text)
    ).

filled(Groups, Piece, Text) :-
    (   string(Piece) -> Text = Piece
    ;   Piece = [_, 1-Plain, 2-Braced, 3-Doubled],
        string_concat(Plain, Braced, Label),
        (   Doubled \== "" -> Text = Doubled
        ;   string_codes(Label, Codes), name(Key, Codes),
            ( memberchk(Key-Found, Groups) -> Text = Found ; existence_error(regex_group, Key) )
        )
    ).

pattern(Pattern, Given, Expression, Flags) :-
    must_be(nonvar, Pattern),
    ( Pattern = Source/Letters -> atom_chars(Letters, Flags) ; Source = Pattern, Flags = [] ),
    forall(member(Flag, Flags),
           ( memberchk(Flag, [a, g, i, m, s, x]) -> true ; domain_error(regex_flag, Flag) )),
    '$options'(Given, regex_option,
               [caseless(boolean), multiline(boolean), dotall(boolean), extended(boolean)], Options),
    findall(Mode, ( member(Letter-Option-Mode, [ i-caseless(true)-"(?i)", m-multiline(true)-"(?m)",
                                                 s-dotall(true)-"(?s)", x-extended(true)-"(?x)" ]),
                    once(( memberchk(Letter, Flags) ; memberchk(Option, Options) ))
                  ), Modes),
    text_to_string(Source, Plain),
    append(Modes, [Plain], Texts),
    atomics_to_string(Texts, Expression).
