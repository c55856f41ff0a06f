% The relations on strings that can have several solutions, or that write.

%!  string_concat(?Start, ?End, ?Whole) is nondet.
%
%   The string Whole is Start followed by End. Given only Whole, gives each way to split it.
string_concat(Start, End, Whole) :-
    (   var(Start), var(End)
    ->  '$split_text'(string, Whole, Start, End)
    ;   '$string_concat'(Start, End, Whole)
    ).

%!  sub_string(+Text, ?Before, ?Length, ?After, ?Part) is nondet.
%
%   As sub_atom/5, and Part is a string.
sub_string(Text, Before, Length, After, Part) :-
    '$sub_text'(string, Text, Before, Length, After, Part).

%!  string_code(?Index, +Text, ?Code) is nondet.
%
%   Code is the character code at Index in Text, counted from 1.
string_code(Index, Text, Code) :-
    (   var(Index)
    ->  string_codes(Text, Codes), nth1(Index, Codes, Code)
    ;   '$text_code'(Index, Text, Code)
    ).

%!  text_concat(?Start, ?End, ?Whole) is nondet.
%
%   As atom_concat/3, for any text. A result is a string or a list if an argument is one.
text_concat(Start, End, Whole) :-
    Texts = [Start, End, Whole],
    (   member(Text, Texts), string(Text) -> Convert = (=)
    ;   member(Text, Texts), nonvar(Text), Text = [First|_]
    ->  ( integer(First) -> Convert = string_codes ; Convert = string_chars )
    ;   Convert = string_to_atom
    ),
    strings(Texts, [A, B, C]),
    string_concat(A, B, C),
    results(Texts, [A, B, C], Convert).

strings([], []).
strings([Text|Texts], [String|Strings]) :-
    ( var(Text) -> true ; atom_string(Text, String) ),
    strings(Texts, Strings).

results([], [], _).
results([Text|Texts], [String|Strings], Convert) :-
    ( var(Text) -> call(Convert, String, Text) ; atom_string(Text, String) ),
    results(Texts, Strings, Convert).

%!  normalize_space(+Output, +Text) is det.
%
%   Writes Text with its words one space apart, to a stream or to `atom(A)`, `string(S)`,
%   `codes(Cs)` or `chars(Cs)`.
normalize_space(Output, Text) :-
    (   compound(Output), Output =.. [Kind, Result], memberchk(Kind, [atom, string, codes, chars])
    ->  '$normalize_space'(Text, Kind, Result)
    ;   '$normalize_space'(Text, string, String), format(Output, '~w', [String])
    ).

%!  string_lines(?String, ?Lines) is det.
%
%   String is the Lines, each with a line break after it.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        with_output_to(string(String), forall(member(Line, Lines), format('~s~n', [Line])))
    ;   split_string(String, "\n", "", Parts),
        ( append(Ended, [""], Parts) -> Lines = Ended ; Lines = Parts )
    ).

%!  get_string_code(+Index, +Text, -Code) is det.
%
%   As string_code/3, with an error if Text has no such Index.
get_string_code(Index, Text, Code) :-
    must_be(integer, Index),
    (   Index > 0, string_code(Index, Text, Found) -> Code = Found
    ;   string_length(Text, Length), domain_error(range(1, Length), Index)
    ).

%!  indent_lines(+Prefix, +Text, -String) is det.
%
%   String is Text with Prefix before each line that is not blank.
indent_lines(Prefix, Text, String) :-
    split_string(Text, "\n", "", Lines),
    maplist(indented(Prefix), Lines, Indented),
    atomics_to_string(Indented, "\n", String).

indented(Prefix, Line, Indented) :-
    ( split_string(Line, "", " \t", [""]) -> Indented = Line ; string_concat(Prefix, Line, Indented) ).

%!  tokenize_atom(+Text, -Tokens) is det.
%
%   Tokens are the words, numbers and punctuation marks of Text.
tokenize_atom(Text, Tokens) :- atom_codes(Text, Codes), tokens(Codes, Found), Tokens = Found.

tokens([], []).
tokens([Code|Codes], Tokens) :-
    (   code_type(Code, space)
    ->  Tokens = More, Rest = Codes
    ;   ( code_type(Code, digit) ; Code == 0'-, Codes = [Digit|_], code_type(Digit, digit) ),
        number(Number, [Code|Codes], Rest),
        \+ ( integer(Number), Rest = [Next|_], code_type(Next, alnum) )
    ->  Tokens = [Number|More]
    ;   ( code_type(Code, alnum) -> word(Codes, Letters, Rest) ; Letters = [], Rest = Codes ),
        atom_codes(Word, [Code|Letters]),
        Tokens = [Word|More]
    ),
    tokens(Rest, More).

word(Codes, Letters, Rest) :-
    (   Codes = [Code|Others], code_type(Code, alnum)
    ->  Letters = [Code|More], word(Others, More, Rest)
    ;   Letters = [], Rest = Codes
    ).
