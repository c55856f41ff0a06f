% Comma-separated values. A row is a term such as row(ann, 17).

%!  csv_read_file(+File, -Rows) is det.
%
%   Rows are the lines of File. A field is a number if it can be, and otherwise an atom.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).

%!  csv_read_file(+File, -Rows, +Options) is det.
%
%   As csv_read_file/2, with separator(Code), functor(Name), arity(N), match_arity(false), convert(false),
%   strip(true), case(up or down), ignore_quotes(true), skip_header(Mark) and the options of open/4.
csv_read_file(File, Rows, Given) :-
    file_options(File, Given, Options, ForOpening),
    read_file_to_codes(File, Codes, ForOpening),
    parsed(Codes, Options, Rows).

%!  csv_read_stream(+Stream, -Rows, +Options) is det.
%
%   As csv_read_file/3, for all that is left of Stream.
csv_read_stream(Stream, Rows, Given) :-
    csv_options(Options, Given),
    read_stream_to_codes(Stream, Codes),
    parsed(Codes, Options, Rows).

%!  csv_read_file_row(+File, -Row, +Options) is nondet.
%
%   Row is each row of File in turn. The option line(N) tells its number.
csv_read_file_row(File, Row, Given) :-
    select_option(line(Line), Given, Others, _),
    append(Others, [match_arity(false)], Options),
    csv_read_file(File, Rows, Options),
    nth1(Line, Rows, Row).

%!  csv_read_row(+Stream, -Row, +Compiled) is det.
%
%   Row is the next row of Stream, or end_of_file. Compiled comes from csv_options/2.
csv_read_row(Stream, Row, Options) :-
    (   at_end_of_stream(Stream)
    ->  Row = end_of_file
    ;   line_count(Stream, Line),
        read_line_to_codes(Stream, Codes, Tail),
        whole_row(Stream, Line, Codes, Tail, Options, Found),
        Row = Found
    ).

% A quoted field may go on over several lines.
whole_row(Stream, Line, Codes, Tail, Options, Row) :-
    (   \+ \+ ( Tail = [], row(Options, Line, _, Codes, []) )
    ->  Tail = [], row(Options, Line, Row, Codes, [])
    ;   at_end_of_stream(Stream)
    ->  misplaced_quote
    ;   read_line_to_codes(Stream, Tail, More),
        whole_row(Stream, Line, Codes, More, Options, Row)
    ).

%!  csv_options(-Compiled, +Options) is det.
%
%   Compiled is Options, checked and in the form that csv_read_row/3 takes.
csv_options(Compiled, Given) :-
    known_options(Known),
    '$options'(Given, csv_option, Known, Options),
    Compiled = csv(Separator, Quotes, Strip, Convert, Case, Name, Arity, Matches, Header),
    option(separator(Separator), Options, 0',),
    ( option(ignore_quotes(true), Options) -> Quotes = false ; Quotes = true ),
    option(strip(Strip), Options, false),
    option(convert(Convert), Options, true),
    option(case(Case), Options, preserve),
    option(functor(Name), Options, row),
    option(arity(Arity), Options, _),
    option(match_arity(Matches), Options, true),
    option(skip_header(Header), Options, '').

known_options([ separator(code), ignore_quotes(boolean), strip(boolean), convert(boolean),
                case(oneof([preserve, up, down])), functor(atom), arity(any), match_arity(boolean),
                skip_header(text)
              ]).

file_options(File, Given, Options, ForOpening) :-
    must_be(list, Given),
    partition(is_for_rows, Given, Own, ForOpening),
    ( file_name_extension(_, tsv, File) -> append(Own, [separator(0'\t)], All) ; All = Own ),
    csv_options(Options, All).

is_for_rows(Option) :-
    merge_options([Option], [], [Plain]),
    functor(Plain, Name, Arity),
    functor(Typed, Name, Arity),
    known_options(Known),
    memberchk(Typed, Known).

%!  csv(?Rows, ?Before, ?After) is semidet.
%
%   The grammar rule csv//1, which reads Rows from codes, or writes them.
csv(Rows, Before, After) :- csv(Rows, [], Before, After).

%!  csv(?Rows, +Options, ?Before, ?After) is semidet.
%
%   The grammar rule csv//2: as csv//1, with the options of csv_read_file/3.
csv(Rows, Given, Before, After) :-
    csv_options(Options, Given),
    (   nonvar(Before)
    ->  table(Options, Found, Before), Rows = Found, After = []
    ;   with_output_to(codes(Before, After), write_rows(current_output, Rows, Options))
    ).

parsed(Codes, Options, Rows) :- ( table(Options, Found, Codes) -> Rows = Found ; misplaced_quote ).

misplaced_quote :-
    Why = 'a quoted field is never closed, or has text after its closing quote',
    throw(error(syntax_error(illegal_csv), context(_, Why))).

table(Options, Rows, Codes) :-
    arg(9, Options, Header),
    atom_codes(Header, Mark),
    ( Mark == [] -> Body = Codes ; after_header(Mark, Codes, Body) ),
    rows(Body, 1, Options, Rows).

after_header(Mark, Codes, Body) :-
    (   ( append(Mark, _, Codes) ; line_end(Codes, _), Codes \== [] )
    ->  once(( append(_, Ending, Codes), line_end(Ending, Rest) )),
        after_header(Mark, Rest, Body)
    ;   Body = Codes
    ).

rows([], _, _, []).
rows([Code|Codes], Number, Options, Rows) :-
    (   is_blank_line([Code|Codes], Options, Rest)
    ->  Rows = More
    ;   row(Options, Number, Row, [Code|Codes], Rest), Rows = [Row|More]
    ),
    Next is Number + 1,
    rows(Rest, Next, Options, More).

% Among rows of several fields, an empty line cannot be a row.
is_blank_line(Codes, csv(_, _, _, _, _, _, Arity, true, _), Rest) :-
    nonvar(Arity),
    Arity > 1,
    line_end(Codes, Rest).

row(Options, Number, Row, Codes, Rest) :-
    Options = csv(_, _, _, _, _, Name, Arity, Matches, _),
    fields(Codes, Options, Fields, Rest),
    length(Fields, Count),
    (   ( Matches == false ; Arity = Count )
    ->  Row =.. [Name|Fields]
    ;   format(atom(Why), 'row ~w has ~w fields, not ~w: check its separators, or use the option \c
                           separator(Code) or match_arity(false)', [Number, Count, Arity]),
        throw(error(domain_error(row_arity(Arity), Count), context(_, Why)))
    ).

fields(Codes, Options, [Value|Values], Rest) :-
    Options = csv(Separator, Quotes, Strip, Convert, Case, _, _, _, _),
    (   Quotes == true, Codes = [0'"|Inside]
    ->  quoted(Inside, Field, After)
    ;   unquoted(Codes, Separator, Whole, After),
        (   Strip == true
        ->  split_string(Whole, "", " \t", [Stripped]), string_codes(Stripped, Field)
        ;   Field = Whole
        )
    ),
    ( Convert == true -> name(Plain, Field) ; atom_codes(Plain, Field) ),
    ( atom(Plain) -> in_case(Case, Plain, Value) ; Value = Plain ),
    (   After = [Separator|Next]
    ->  fields(Next, Options, Values, Rest)
    ;   Values = [], line_end(After, Rest)
    ).

quoted([Code|Codes], Field, After) :-
    (   Code \== 0'" -> Field = [Code|More], quoted(Codes, More, After)
    ;   Codes = [0'"|Next] -> Field = [Code|More], quoted(Next, More, After)
    ;   Field = [], After = Codes
    ).

unquoted(Codes, Separator, Field, After) :-
    (   Codes = [Code|Next], Code \== Separator, Code \== 0'\n, Code \== 0'\r
    ->  Field = [Code|More], unquoted(Next, Separator, More, After)
    ;   Field = [], After = Codes
    ).

line_end([], []).
line_end([Code|Codes], Rest) :-
    (   Code == 0'\r, Codes = [0'\n|Next] -> Rest = Next
    ;   memberchk(Code, `\r\n`), Rest = Codes
    ).

in_case(preserve, Atom, Atom).
in_case(up, Atom, Upper) :- upcase_atom(Atom, Upper).
in_case(down, Atom, Lower) :- downcase_atom(Atom, Lower).

%!  csv_write_file(+File, +Rows) is det.
%
%   Writes Rows to File.
csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).

%!  csv_write_file(+File, +Rows, +Options) is det.
%
%   As csv_write_file/2, with separator(Code) and the options of open/4.
csv_write_file(File, Rows, Given) :-
    file_options(File, Given, Options, ForOpening),
    % A row that cannot be written is found before the file is emptied.
    with_output_to(string(Text), write_rows(current_output, Rows, Options)),
    setup_call_cleanup(open(File, write, Stream, ForOpening), write(Stream, Text), close(Stream)).

%!  csv_write_stream(+Stream, +Rows, +Options) is det.
%
%   Writes Rows to Stream.
csv_write_stream(Stream, Rows, Given) :- csv_options(Options, Given), write_rows(Stream, Rows, Options).

write_rows(Stream, Rows, Options) :-
    must_be(list, Rows),
    arg(1, Options, Code),
    char_code(Separator, Code),
    forall(member(Row, Rows),
           ( Row =.. [_|Values],
             maplist(field_text(Separator), Values, Texts),
             atomics_to_string(Texts, Separator, Line),
             format(Stream, '~s\r\n', [Line])
           )).

field_text(Separator, Value, Text) :-
    must_be(atomic, Value),
    (   member(Special, [Separator, '"', '\n', '\r']), sub_atom(Value, _, _, _, Special)
    ->  split_string(Value, "\"", "", Parts),
        atomics_to_string(Parts, '""', Doubled),
        atomics_to_string(['"', Doubled, '"'], Text)
    ;   Text = Value
    ).
