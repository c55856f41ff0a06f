% The relations on atoms and characters that can have several solutions.

%!  atom_concat(?Start, ?End, ?Whole) is nondet.
%
%   Whole is Start followed by End. Given only Whole, gives each way to split it.
atom_concat(Start, End, Whole) :-
    (   var(Start), var(End)
    ->  '$split_text'(atom, Whole, Start, End)
    ;   '$atom_concat'(Start, End, Whole)
    ).

%!  '$split_text'(+Kind, +Whole, ?Start, ?End) is nondet.
%
%   Each way to split Whole into two atoms or two strings.
'$split_text'(Kind, Whole, Start, End) :-
    '$text_part'(Kind, Whole, _, _, _, _, any(Total)),
    '$between'(0, Total, Length),
    Rest is Total - Length,
    '$slice'(Kind, Whole, 0, Length, Start),
    '$slice'(Kind, Whole, Length, Rest, End).

%!  sub_atom(+Atom, ?Before, ?Length, ?After, ?Part) is nondet.
%
%   Part is Length characters of Atom, with Before characters before it and After after it.
sub_atom(Atom, Before, Length, After, Part) :- '$sub_text'(atom, Atom, Before, Length, After, Part).

%!  '$sub_text'(+Kind, +Text, ?Before, ?Length, ?After, ?Part) is nondet.
%
%   sub_atom/5 or sub_string/5, as Kind is `atom` or `string`.
'$sub_text'(Kind, Text, Before, Length, After, Part) :-
    '$text_part'(Kind, Text, Before, Length, After, Part, Left),
    ( Left == [] -> true ; choose_part(Left, Kind, Text, Before, Length, After, Part) ).

choose_part(search(Length, Total), _, Text, Before, Length, After, Part) :-
    occurrence(Text, Part, 0, Before),
    After is Total - Before - Length.
choose_part(any(Total), Kind, Text, Before, Length, After, Part) :-
    (   nonvar(Length)
    ->  Last is Total - Length, between(0, Last, Before), After is Last - Before
    ;   nonvar(After)
    ->  Last is Total - After, between(0, Last, Before), Length is Last - Before
    ;   between(0, Total, Before), Last is Total - Before, between(0, Last, Length), After is Last - Length
    ),
    '$slice'(Kind, Text, Before, Length, Part).

occurrence(Text, Part, From, Start) :-
    '$occurrences'(Text, Part, From, Starts, Next),
    (   Next == [] -> member(Start, Starts)
    ;   ( member(Start, Starts) ; occurrence(Text, Part, Next, Start) )
    ).

%!  char_type(?Char, ?Type) is nondet.
%
%   Char is of a Type such as `alpha`, `digit(Weight)`, `space`, `punct` or `upper(Lower)`.
char_type(Char, Type) :-
    ( nonvar(Char), nonvar(Type) -> '$has_type'(chars, Char, Type) ; of_type(chars, Char, Type) ).

%!  code_type(?Code, ?Type) is nondet.
%
%   As char_type/2, for character codes.
code_type(Code, Type) :-
    ( nonvar(Code), nonvar(Type) -> '$has_type'(codes, Code, Type) ; of_type(codes, Code, Type) ).

of_type(Form, Character, Type) :-
    (   var(Character) -> each_of_type(Form, Type, 0, Character)
    ;   var(Type) -> '$types'(Types), member(Type, Types)
    ;   true
    ),
    '$has_type'(Form, Character, Type).

each_of_type(Form, Type, From, Character) :-
    '$next_of_type'(Form, Type, From, First, Next),
    (   Next == []
    ->  Character = First
    ;   ( Character = First ; each_of_type(Form, Type, Next, Character) )
    ).
