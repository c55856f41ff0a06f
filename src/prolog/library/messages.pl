% Messages that a program prints itself.

%!  print_message(+Kind, +Message) is det.
%
%   Writes Message to standard error. It is an error term, format(Format, Arguments), or a term that prolog:message//1 translates.
print_message(Kind, Message) :-
    (   message_lines(Message, Lines) -> true ; Lines = none ),
    (   current_predicate(user:message_hook/3),
        user:message_hook(Message, Kind, Lines)
    ->  true
    ;   memberchk(Kind, [error, warning])
    ->  ( Lines == none -> Shown = Message ; lines_text(Lines, Shown) ),
        '$report'(message(Kind, Shown))
    ;   ( Kind == silent ; Kind = debug(_) )
    ->  true
    ;   Lines == none
    ->  format(user_error, "% ~q~n", [Message])
    ;   print_message_lines(user_error, '% ', Lines)
    ).

%!  print_message_lines(+Stream, +Prefix, +Lines) is det.
%
%   Writes Lines, whose items are Format-Arguments, plain text or nl, with Prefix before each line.
print_message_lines(Stream, Prefix, Lines) :-
    lines_text(Lines, Text),
    split_string(Text, "\n", "", Parts),
    ( Prefix = kind(_) -> Start = '% ' ; Start = Prefix ),
    forall(member(Part, Parts), format(Stream, "~w~w~n", [Start, Part])).

message_lines(Message, _) :- var(Message), !, fail.
message_lines(format(Format, Arguments), [Format-Arguments]).
message_lines(Message, Lines) :-
    current_predicate(prolog:message/3),
    prolog:message(Message, Lines, []).

lines_text(Lines, Text) :-
    with_output_to(string(Text), forall(member(Item, Lines), write_item(Item))).

write_item(nl) :- !, nl.
write_item(flush) :- !.
write_item(Format-Arguments) :- !, format(Format, Arguments).
write_item(ansi(_, Format, Arguments)) :- !, format(Format, Arguments).
write_item(Text) :- format(Text).
