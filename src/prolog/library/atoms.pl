% The relations on atoms and characters that can have several solutions.

%!  atom_concat(?Start, ?End, ?Whole) is nondet.
%
%   Whole is Start followed by End. Given only Whole, gives each way to split it.
atom_concat(Start, End, Whole) :-
    (   var(Start), var(End)
    ->  sub_atom(Whole, 0, Length, _, Start), sub_atom(Whole, Length, _, 0, End)
    ;   '$atom_concat'(Start, End, Whole)
    ).

%!  sub_atom(+Atom, ?Before, ?Length, ?After, ?Part) is nondet.
%
%   Part is Length characters of Atom, with Before characters before it and After after it.
sub_atom(Atom, Before, Length, After, Part) :- '$sub_text'(atom, Atom, Before, Length, After, Part).

%!  '$sub_text'(+Kind, +Text, ?Before, ?Length, ?After, ?Part) is nondet.
%
%   sub_atom/5 or sub_string/5, as Kind is `atom` or `string`.
'$sub_text'(Kind, Text, Before, Length, After, Part) :-
    '$text_part'(Kind, Text, Before, Length, After, Part, Left),
    choose_part(Left, Kind, Before, Length, After, Part).

choose_part([], _, _, _, _, _).
choose_part(found(Starts, Length, Total), _, Before, Length, After, _) :-
    member(Before, Starts),
    After is Total - Before - Length.
choose_part(any(Text, Total), Kind, Before, Length, After, Part) :-
    (   nonvar(Length) -> Last is Total - Length, between(0, Last, Before)
    ;   nonvar(After) -> Last is Total - After, between(0, Last, Before)
    ;   between(0, Total, Before), Longest is Total - Before, between(0, Longest, Length)
    ),
    '$text_part'(Kind, Text, Before, Length, After, Part, _).

%!  char_type(?Char, ?Type) is nondet.
%
%   Char is of a Type such as `alpha`, `digit(Weight)`, `space`, `punct` or `upper(Lower)`.
char_type(Char, Type) :- of_type(chars, Char, Type).

%!  code_type(?Code, ?Type) is nondet.
%
%   As char_type/2, for character codes.
code_type(Code, Type) :- of_type(codes, Code, Type).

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
