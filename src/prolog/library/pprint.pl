% Writing a large term over several lines.

%!  print_term(+Term, +Options) is det.
%
%   Writes Term, with an argument or element on each line where it is too wide. Options include
%   right_margin(72), left_margin(N), indent_arguments(N), output(Stream) and write_options(List).
print_term(Term, Given) :-
    '$options'(Given, print_term_option,
               [ output(any), right_margin(integer), left_margin(nonneg), tab_width(nonneg),
                 indent_arguments(any), operators(boolean), write_options(list),
                 fullstop(boolean), nl(boolean)
               ], Options),
    option(output(Stream), Options, current_output),
    line_position(Stream, Column),
    option(left_margin(Left), Options, Column),
    option(right_margin(Right), Options, 72),
    option(tab_width(Tab), Options, 8),
    option(indent_arguments(Indent), Options, auto),
    ( integer(Indent) -> true ; must_be(oneof([auto, true, false]), Indent) ),
    option(operators(Operators), Options, true),
    option(write_options(Own), Options, []),
    Writing = [quoted(true), numbervars(true), portray(true)|Own],
    Page = page(Stream, Right, Tab, Indent, Operators, Writing),
    \+ \+ (   acyclic_term(Term)
          ->  copy_term_nat(Term, Copy),
              numbervars(Copy, 0, _, [singletons(true)]),
              show(Copy, 1200, Left, Page)
          ;   write_term(Stream, Term, Writing)
          ),
    ( option(fullstop(true), Options) -> write(Stream, '.') ; true ),
    ( option(nl(true), Options) -> nl(Stream) ; true ).

show(Term, Priority, Column, Page) :-
    Page = page(Stream, Right, _, Indent, _, Writing),
    (   compound(Term), Term \= '$VAR'(_), Indent \== false,
        Room is Right - Column,
        \+ fits(Term, Room, [priority(Priority)|Writing])
    ->  spread(Term, Priority, Column, Page)
    ;   write_term(Stream, Term, [priority(Priority)|Writing])
    ).

% Each subterm takes a column at least, so a large term need not be written to be measured.
fits(Term, Room, Writing) :-
    (   memberchk(max_depth(Depth), Writing), Depth > 0 -> true
    ;   Most is max(0, Room) * 2 + 1, \+ call_nth(sub_term(_, Term), Most)
    ),
    write_length(Term, Length, Writing),
    Length < Room.

spread(Term, Priority, Column, Page) :-
    Page = page(Stream, _, _, Indent, Operators, Writing),
    (   Term = [_|_]
    ->  Inner is Column + 2,
        write(Stream, '[ '),
        items(Term, Inner, Page, Tail),
        ( Tail == [] -> true ; new_line(Column, Page), write(Stream, '| '), show(Tail, 999, Inner, Page) ),
        new_line(Column, Page),
        write(Stream, ']')
    ;   Operators == true, infix(Term, Name, Own, Left-LeftMost, Right-RightMost)
    ->  (   Own >= 1000
        ->  write_term(Stream, Term, [priority(Priority)|Writing])
        ;   ( Own > Priority -> Open = '(', Close = ')' ; Open = '', Close = '' ),
            write(Stream, Open),
            show(Left, LeftMost, Column, Page),
            format(Stream, ' ~q ', [Name]),
            show(Right, RightMost, Column, Page),
            write(Stream, Close)
        )
    ;   compound_name_arguments(Term, Name, Arguments),
        format(atom(Start), '~q(', [Name]),
        write(Stream, Start),
        (   integer(Indent)
        ->  Inner is Column + Indent, new_line(Inner, Page)
        ;   atom_length(Start, Length), Inner is Column + Length
        ),
        items(Arguments, Inner, Page, _),
        write(Stream, ')')
    ).

items([], _, _, []).
items([Item|Items], Column, Page, Tail) :-
    show(Item, 999, Column, Page),
    (   Items = [_|_]
    ->  arg(1, Page, Stream), write(Stream, ','), new_line(Column, Page), items(Items, Column, Page, Tail)
    ;   Tail = Items
    ).

infix(Term, Name, Priority, Left-LeftMost, Right-RightMost) :-
    compound_name_arguments(Term, Name, [Left, Right]),
    current_op(Priority, Type, Name),
    memberchk(Type-LeftLess-RightLess, [xfx-1-1, xfy-1-0, yfx-0-1]),
    LeftMost is Priority - LeftLess,
    RightMost is Priority - RightLess.

new_line(Column, page(Stream, _, Tab, _, _, _)) :-
    ( Tab > 0 -> divmod(Column, Tab, Tabs, Spaces) ; Tabs = 0, Spaces = Column ),
    format(Stream, '~n~*c~*c', [Tabs, 0'\t, Spaces, 0'\s]).

%!  write_length(+Term, -Length, +Options) is semidet.
%
%   Term takes Length characters, as write_term/2 writes it. Fails if that is over max_length(N).
write_length(Term, Length, Given) :-
    select_option(max_length(Most), Given, Options, inf),
    term_string(Term, Text, [quoted(false)|Options]),
    string_length(Text, Length),
    Length =< Most.
