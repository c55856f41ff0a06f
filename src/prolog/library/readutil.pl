% Reading whole lines, streams and files, and the old writef/2.

%!  read_line_to_codes(+Stream, -Codes, ?Tail) is det.
%
%   Codes is a line with its ending, and then Tail, which is [] at the end of the file.
read_line_to_codes(Stream, Codes, Tail) :-
    get_code(Stream, Code),
    (   Code =:= -1 -> Codes = [], Tail = []
    ;   Code =:= 10 -> Codes = [Code|Tail]
    ;   Codes = [Code|More], read_line_to_codes(Stream, More, Tail)
    ).

%!  read_stream_to_codes(+Stream, -Codes) is det.
%
%   Codes are all that is left of Stream.
read_stream_to_codes(Stream, Codes) :- read_stream_to_codes(Stream, Codes, []).

%!  read_stream_to_codes(+Stream, -Codes, ?Tail) is det.
%
%   As read_stream_to_codes/2, with Tail at the end of Codes.
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, Text),
    '$fill_sink'(codes(Codes, Tail), Text).

%!  read_file_to_string(+File, -String, +Options) is det.
%
%   String is all of File. Options are those of open/4.
read_file_to_string(File, String, Options) :-
    reading(File, Options, Stream, read_string(Stream, _, String)).

%!  read_file_to_codes(+File, -Codes, +Options) is det.
%
%   Codes are all of File.
read_file_to_codes(File, Codes, Options) :-
    tail(Options, Tail),
    reading(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).

%!  read_file_to_terms(+File, -Terms, +Options) is det.
%
%   Terms are all the terms in File.
read_file_to_terms(File, Terms, Options) :-
    tail(Options, Tail),
    partition(is_one_of([double_quotes, module, syntax_errors]), Options, ForReading, Others),
    reading(File, Others, Stream, terms(Stream, ForReading, Terms, Tail)).

%!  phrase_from_file(:Grammar, +File) is nondet.
%
%   The codes of File are a phrase of Grammar.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).

%!  phrase_from_file(:Grammar, +File, +Options) is nondet.
%
%   As phrase_from_file/2, with the options of open/4.
phrase_from_file(Grammar, File, Options) :-
    read_file_to_codes(File, Codes, Options),
    phrase(Grammar, Codes).

%!  phrase_from_stream(:Grammar, +Stream) is nondet.
%
%   All that is left of Stream is a phrase of Grammar.
phrase_from_stream(Grammar, Stream) :- read_stream_to_codes(Stream, Codes), phrase(Grammar, Codes).

tail(Options, Tail) :- option(tail(Tail), Options, []).

% The options are those of absolute_file_name/3 and of open/4, and tail/1.
reading(File, Options, Stream, Goal) :-
    exclude(is_one_of([tail]), Options, Others),
    partition(is_one_of([extensions, file_type, relative_to, file_errors, access]), Others,
              ForFinding, ForOpening),
    ( ForFinding == [] -> Path = File ; absolute_file_name(File, Path, [access(read)|ForFinding]) ),
    setup_call_cleanup(open(Path, read, Stream, ForOpening), once(Goal), close(Stream)).

is_one_of(Names, Option) :-
    compound(Option),
    ( Option = (Name = _) -> true ; functor(Option, Name, 1) ),
    memberchk(Name, Names).

terms(Stream, Options, Terms, Tail) :-
    read_term(Stream, Term, Options),
    (   Term == end_of_file -> Terms = Tail
    ;   Terms = [Term|More], terms(Stream, Options, More, Tail)
    ).

%!  readln(-Words) is det.
%
%   Reads a line as a list of words, numbers and punctuation marks.
readln(Words) :-
    read_line_to_codes(current_input, Line),
    ( Line == end_of_file -> Found = [] ; words(Line, Found) ),
    Words = Found.

words([], []).
words([Code|Codes], Words) :-
    (   Code =< 32
    ->  Words = More, Rest = Codes
    ;   is_digit(Code)
    ->  numeral(Codes, Digits, Rest), number_codes(Number, [Code|Digits]), Words = [Number|More]
    ;   ( is_letter(Code) -> span(is_letter, Codes, Letters, Rest) ; Letters = [], Rest = Codes ),
        atom_codes(Word, [Code|Letters]), Words = [Word|More]
    ),
    words(Rest, More).

numeral(Codes, Numeral, Rest) :-
    span(is_digit, Codes, Whole, After),
    (   After = [0'., Digit|Others], is_digit(Digit)
    ->  span(is_digit, Others, Fraction, Rest), append(Whole, [0'., Digit|Fraction], Numeral)
    ;   Numeral = Whole, Rest = After
    ).

span(Test, Codes, Passed, Rest) :-
    (   Codes = [Code|Others], call(Test, Code)
    ->  Passed = [Code|More], span(Test, Others, More, Rest)
    ;   Passed = [], Rest = Codes
    ).

is_digit(Code) :- Code >= 0'0, Code =< 0'9.

is_letter(Code) :- code_type(Code, csym).

%!  write_ln(+Term) is det.
%
%   The old name of writeln/1.
write_ln(Term) :- writeln(Term).

%!  writef(+Format) is det.
%
%   Writes Format, in which \n and \l end a line.
writef(Format) :- writef(Format, []).

%!  writef(+Format, +Arguments) is det.
%
%   Writes Format, with %w, %d, %s and columns such as %10l replaced by Arguments.
writef(Format, Arguments) :- atom_chars(Format, Chars), write_all(Chars, Arguments).

%!  swritef(-String, +Format) is det.
%
%   String is what writef/1 would write.
swritef(String, Format) :- swritef(String, Format, []).

%!  swritef(-String, +Format, +Arguments) is det.
%
%   String is what writef/2 would write.
swritef(String, Format, Arguments) :- with_output_to(string(String), writef(Format, Arguments)).

% A sequence that means nothing, or has no argument left, is written as it stands.
write_all([], _).
write_all([Char|Chars], Arguments) :-
    (   Char == '%', directive(Chars, Rest, Arguments, Left) -> true
    ;   Char == (\), escape(Chars, Rest, Meant) -> put_char(Meant), Left = Arguments
    ;   put_char(Char), Rest = Chars, Left = Arguments
    ),
    write_all(Rest, Left).

directive([f|Rest], Rest, Left, Left) :- ttyflush.
directive([w|Rest], Rest, [Term|Left], Left) :- write(Term).
directive([t|Rest], Rest, [Term|Left], Left) :- print(Term).
directive([d|Rest], Rest, [Term|Left], Left) :-
    write_term(Term, [quoted(true), ignore_ops(true), numbervars(true)]).
directive([p|Rest], Rest, [Term|Left], Left) :- print(Term).
directive([q|Rest], Rest, [Term|Left], Left) :- writeq(Term).
directive([s|Rest], Rest, [Codes|Left], Left) :- is_list(Codes), format('~s', [Codes]).
directive([n|Rest], Rest, [Code|Left], Left) :- put_code(Code).
directive([r|Rest], Rest, [Term, Count|Left], Left) :- forall(between(1, Count, _), write(Term)).
directive(Chars, Rest, [Term|Left], Left) :-
    leading_number(Chars, Width, [Letter|Rest]),
    format(atom(Text), '~w', [Term]),
    atom_length(Text, Length),
    downcase_atom(Letter, Alignment),
    margins(Alignment, Width - Length, Before, After),
    tab(Before), write(Text), tab(After).

% Columns never touch, however long the text is.
margins(l, Spare, 0, max(1, Spare)).
margins(r, Spare, max(1, Spare), 0).
margins(c, Spare, max(1, (Spare + 1) // 2), max(1, Spare // 2)).

escape([Letter|Rest], Rest, Char) :-
    memberchk(Letter-Char, [n-'\n', l-'\n', r-'\r', t-'\t', '%'-'%', (\)-(\)]).
escape(Chars, Rest, Char) :-
    member(Digits, [[_, _, _], [_, _], [_]]),
    append(Digits, Rest, Chars),
    leading_number(Digits, Code, []),
    char_code(Char, Code).

leading_number(Chars, Number, Rest) :-
    span(is_digit_char, Chars, [Digit|Digits], Rest),
    number_chars(Number, [Digit|Digits]).

is_digit_char(Char) :- char_code(Char, Code), is_digit(Code).
