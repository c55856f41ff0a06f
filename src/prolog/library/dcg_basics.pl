% Grammar rules for the usual pieces of text, over lists of codes: `library(dcg/basics)`.
% They are written out as clauses, so each has two more arguments than in a grammar.

%!  eos(?Text, ?Rest) is semidet.
%
%   Matches the end of the text.
eos([], []).

%!  remainder(?Codes, ?Text, ?Rest) is det.
%
%   Matches all that is left.
remainder(Codes, Codes, []).

%!  string(?Codes, ?Text, ?Rest) is nondet.
%
%   Matches any codes, as few as possible first.
string(Codes, Text, Rest) :- append(Codes, Rest, Text).

%!  string_without(+Ends, -Codes, ?Text, ?Rest) is det.
%
%   Matches as many codes as possible that are not among Ends.
string_without(Ends, Codes, Text, Rest) :-
    ( string(Ends) -> string_codes(Ends, List) ; List = Ends ),
    many(other_than(List), Codes, Text, Rest).

other_than(Ends, Code, [Code|Rest], Rest) :- \+ memberchk(Code, Ends).

% Takes as many items as it can, and gives none back.
many(Rule, Items, Text, Rest) :-
    (   Items = [Item|More], call(Rule, Item, Text, Later)
    ->  many(Rule, More, Later, Rest)
    ;   Items = [], Rest = Text
    ).

typed(Type, Code, [Code|Rest], Rest) :- code_type(Code, Type).

spacing(Type, Code, [Code|Rest], Rest) :- nonvar(Code), code_type(Code, Type).

%!  blank(?Text, ?Rest) is semidet.
%
%   Matches one character of white space, which may be a line break.
blank(Text, Rest) :- spacing(space, _, Text, Rest).

%!  blanks(?Text, ?Rest) is det.
%
%   Skips any white space.
blanks(Text, Rest) :- many(spacing(space), _, Text, Rest).

%!  white(?Text, ?Rest) is semidet.
%
%   Matches a space or a tab.
white(Text, Rest) :- spacing(white, _, Text, Rest).

%!  whites(?Text, ?Rest) is det.
%
%   Skips any spaces and tabs.
whites(Text, Rest) :- many(spacing(white), _, Text, Rest).

%!  blanks_to_nl(?Text, ?Rest) is semidet.
%
%   Skips white space, through the end of the line or of the text.
blanks_to_nl(Text, Rest) :-
    (   Text = [0'\n|Later] -> Rest = Later
    ;   blank(Text, Later) -> blanks_to_nl(Later, Rest)
    ;   eos(Text, Rest)
    ).

%!  eol(?Text, ?Rest) is semidet.
%
%   Matches a line break or the end of the text.
eol(Text, Rest) :-
    ( ( Text = [0'\n|Later] ; Text = [0'\r, 0'\n|Later] ) -> Rest = Later ; eos(Text, Rest) ).

%!  nonblank(?Code, ?Text, ?Rest) is semidet.
%
%   Matches one visible character.
nonblank(Code, Text, Rest) :- typed(graph, Code, Text, Rest).

%!  nonblanks(-Codes, ?Text, ?Rest) is det.
%
%   Matches as many visible characters as possible.
nonblanks(Codes, Text, Rest) :- many(nonblank, Codes, Text, Rest).

%!  alpha_to_lower(?Lower, ?Text, ?Rest) is semidet.
%
%   Matches a letter, whose code in lower case is Lower.
alpha_to_lower(Lower, [Code|Rest], Rest) :-
    (   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        \+ code_type(Code, digit),
        Code \== 0'_,
        ( code_type(Code, upper(Small)) -> Lower = Small ; Lower = Code )
    ).

%!  digit(?Code, ?Text, ?Rest) is nondet.
%
%   Matches a decimal digit.
digit(Code, Text, Rest) :- typed(digit, Code, Text, Rest).

%!  digits(?Codes, ?Text, ?Rest) is det.
%
%   Matches as many decimal digits as possible.
digits(Codes, Text, Rest) :- many(digit, Codes, Text, Rest).

%!  xdigit(-Weight, ?Text, ?Rest) is semidet.
%
%   Matches a hexadecimal digit with this value.
xdigit(Weight, Text, Rest) :- typed(xdigit(Weight), _, Text, Rest).

%!  xdigits(-Weights, ?Text, ?Rest) is det.
%
%   Matches as many hexadecimal digits as possible.
xdigits(Weights, Text, Rest) :- many(xdigit, Weights, Text, Rest).

%!  integer(?Integer, ?Text, ?Rest) is semidet.
%
%   Reads an integer with an optional sign, or writes a known one.
integer(Integer, Text, Rest) :-
    (   var(Integer)
    ->  signed_digits(Codes, [], Text, Rest), number_codes(Integer, Codes)
    ;   written("~d", Integer, Text, Rest)
    ).

signed_digits(Codes, End, Text, Rest) :-
    sign(Sign, Text, Unsigned),
    digits([First|Digits], Unsigned, Rest),
    ( Sign < 0 -> Codes = [0'-, First|Later] ; Codes = [First|Later] ),
    append(Digits, End, Later).

sign(Sign, Text, Rest) :-
    (   Text = [0'-|Later] -> Sign = -1, Rest = Later
    ;   Text = [0'+|Later] -> Sign = 1, Rest = Later
    ;   Sign = 1, Rest = Text
    ).

written(Format, Value, Text, Rest) :- format(codes(Codes), Format, [Value]), append(Codes, Rest, Text).

%!  xinteger(?Integer, ?Text, ?Rest) is semidet.
%
%   As `integer//1`, in hexadecimal.
xinteger(Integer, Text, Rest) :-
    (   var(Integer)
    ->  sign(Sign, Text, Unsigned),
        xdigits([First|Weights], Unsigned, Rest),
        foldl(add_xdigit, Weights, First, Size),
        Integer is Sign * Size
    ;   written("~16r", Integer, Text, Rest)
    ).

add_xdigit(Weight, Before, After) :- After is 16 * Before + Weight.

%!  number(?Number, ?Text, ?Rest) is semidet.
%
%   Reads an integer or a float, or writes a known one.
number(Number, Text, Rest) :-
    (   var(Number)
    ->  signed_digits(Codes, Fraction, Text, AfterWhole),
        fraction(Fraction, Exponent, AfterWhole, AfterFraction),
        exponent(Exponent, AfterFraction, Rest),
        number_codes(Number, Codes)
    ;   must_be(number, Number), written("~w", Number, Text, Rest)
    ).

fraction(Codes, End, Text, Rest) :-
    (   Text = [0'.|Later], digits([First|Digits], Later, After)
    ->  append([0'., First|Digits], End, Codes), Rest = After
    ;   Codes = End, Rest = Text
    ).

exponent(Codes, Text, Rest) :-
    (   Text = [Mark|Later], memberchk(Mark, `eE`)
    ->  Codes = [0'e|Digits], signed_digits(Digits, [], Later, Rest)
    ;   Codes = [], Rest = Text
    ).

%!  float(?Float, ?Text, ?Rest) is semidet.
%
%   As `number//1`, for floats only.
float(Float, Text, Rest) :- number(Float, Text, Rest), float(Float).

%!  atom(+Term, ?Text, ?Rest) is semidet.
%
%   Matches the text that write/1 prints for Term.
atom(Term, Text, Rest) :- must_be(nonvar, Term), written("~w", Term, Text, Rest).

%!  prolog_var_name(-Name, ?Text, ?Rest) is semidet.
%
%   Matches the name of a Prolog variable.
prolog_var_name(Name, [First|Text], Rest) :-
    ( First == 0'_ -> true ; code_type(First, upper) ),
    many(typed(csym), Codes, Text, Rest),
    atom_codes(Name, [First|Codes]).
