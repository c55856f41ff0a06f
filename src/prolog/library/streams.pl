% Asking about streams, and the Edinburgh way of switching between files.

% switched(Direction, Stream, Previous): see/1 or tell/1 made Stream current in place of Previous.
:- dynamic(switched/3).

%!  stream_property(?Stream, ?Property) is nondet.
%
%   Stream is open and has Property, such as alias(A), mode(M) or position(P).
stream_property(Stream, Property) :-
    ( '$checks_strictly' -> check_strictly(Stream, Property) ; true ),
    (   nonvar(Stream), nonvar(Property), Property \= alias(_)
    ->  once(has_property(Stream, Property))
    ;   ground(Property), Property = alias(_)
    ->  once(has_property(Stream, Property))
    ;   has_property(Stream, Property)
    ).

has_property(Stream, Property) :-
    ( var(Stream) -> '$streams'(Streams), member(Stream, Streams) ; true ),
    '$stream_properties'(Stream, Properties),
    member(Property, Properties).

check_strictly(Stream, Property) :-
    (   Stream \= '$stream'(_)
    ->  throw(error(domain_error(stream, Stream), context(system:stream_property/2, _)))
    ;   \+ member(Property, [file_name(_), mode(_), input, output, alias(_), position(_),
                             end_of_stream(_), eof_action(_), reposition(_), type(_), encoding(_)])
    ->  throw(error(domain_error(stream_property, Property), context(system:stream_property/2, _)))
    ;   true
    ).

%!  current_stream(?File, ?Mode, ?Stream) is nondet.
%
%   Stream is open on File, to read or to write.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, mode(Opened)),
    ( Opened == read -> Mode = read ; Mode = write ),
    ( stream_property(Stream, file_name(Name)) -> File = Name ; File = [] ).

%!  stream_position_data(?Field, +Position, -Value) is nondet.
%
%   Value is the char_count, line_count, line_position or byte_count of Position.
stream_position_data(char_count, '$stream_position'(Count, _, _, _), Count).
stream_position_data(line_count, '$stream_position'(_, Line, _, _), Line).
stream_position_data(line_position, '$stream_position'(_, _, Column, _), Column).
stream_position_data(byte_count, '$stream_position'(_, _, _, Count), Count).

%!  copy_stream_data(+From, +To) is det.
%
%   Copies all that is left of the stream From to the stream To.
copy_stream_data(From, To) :-
    read_string(From, 65536, Text),
    ( string_length(Text, 0) -> true ; format(To, '~s', [Text]), copy_stream_data(From, To) ).

%!  get(-Code) is det.
%
%   Reads the code of the next character that is not blank.
get(Code) :- get(current_input, Code).

%!  get(+Stream, -Code) is det.
%
%   As get/1, from Stream.
get(Stream, Code) :-
    get_code(Stream, Next),
    ( Next >= 0, Next =< 32 -> get(Stream, Code) ; Code = Next ).

%!  see(+File) is det.
%
%   Makes File the current input, opening it unless see/1 already has.
see(File) :- switch(input, File, read).

%!  tell(+File) is det.
%
%   Makes File the current output, emptying it unless tell/1 already has it open.
tell(File) :- switch(output, File, write).

%!  append(+File) is det.
%
%   As tell/1, writing after what File already holds.
append(File) :- switch(output, File, append).

%!  seeing(?Stream) is semidet.
%
%   Stream is the current input, or `user` for the keyboard.
seeing(Stream) :- current_or_user(input, Stream).

%!  telling(?Stream) is semidet.
%
%   Stream is the current output, or `user` for the screen.
telling(Stream) :- current_or_user(output, Stream).

%!  seen is det.
%
%   Closes the current input, and goes back to the one before it.
seen :- switch_back(input).

%!  told is det.
%
%   Closes the current output, and goes back to the one before it.
told :- switch_back(output).

current(input, Stream) :- current_input(Stream).
current(output, Stream) :- current_output(Stream).

make_current(input, Stream) :- set_input(Stream).
make_current(output, Stream) :- set_output(Stream).

current_or_user(Direction, Name) :-
    current(Direction, Stream),
    atom_concat(user_, Direction, Console),
    ( stream_property(Stream, alias(Console)) -> Name = user ; Name = Stream ).

switch(Direction, File, Mode) :-
    (   ( File == user ; is_stream(File) ; nonvar(File), File = '$stream'(_) )
    ->  make_current(Direction, File)
    ;   atomic(File), atom_string(Name, File),
        switched(Direction, Stream, _), is_stream(Stream), stream_property(Stream, file_name(Name))
    ->  make_current(Direction, Stream)
    ;   open(File, Mode, Stream),
        current(Direction, Previous),
        asserta(switched(Direction, Stream, Previous)),
        make_current(Direction, Stream)
    ).

switch_back(Direction) :-
    current(Direction, Stream),
    (   retract(switched(Direction, Stream, Previous)), is_stream(Previous)
    ->  make_current(Direction, Previous)
    ;   true
    ),
    close(Stream).

%!  tty_clear is det.
%
%   Clears the terminal.
tty_clear :- write('\e[H\e[2J').

%!  copy_stream_data(+From, +To, +Length) is det.
%
%   Copies at most Length characters from the stream From to the stream To.
copy_stream_data(From, To, Length) :- read_string(From, Length, Text), format(To, '~s', [Text]).
