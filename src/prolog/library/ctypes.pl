% The old tests on characters, each of which takes a code or a character.

%!  is_alpha(?Code) is nondet.
%
%   Code is a letter.
is_alpha(Code) :- code_type(Code, alpha).

%!  is_alnum(?Code) is nondet.
%
%   Code is a letter or a digit.
is_alnum(Code) :- code_type(Code, alnum).

%!  is_csym(?Code) is nondet.
%
%   Code is a letter, a digit or `_`.
is_csym(Code) :- code_type(Code, csym).

%!  is_digit(?Code) is nondet.
%
%   Code is a decimal digit.
is_digit(Code) :- code_type(Code, digit).

%!  is_lower(?Code) is nondet.
%
%   Code is a small letter.
is_lower(Code) :- code_type(Code, lower).

%!  is_upper(?Code) is nondet.
%
%   Code is a capital letter.
is_upper(Code) :- code_type(Code, upper).

%!  is_punct(?Code) is nondet.
%
%   Code is visible, and neither a letter nor a digit.
is_punct(Code) :- code_type(Code, punct).

%!  is_space(?Code) is nondet.
%
%   Code is any white space.
is_space(Code) :- code_type(Code, space).

%!  is_white(?Code) is nondet.
%
%   Code is a space or a tab.
is_white(Code) :- code_type(Code, white).

%!  is_endline(?Code) is nondet.
%
%   Code ends a line.
is_endline(Code) :- code_type(Code, end_of_line).

%!  is_newline(?Code) is nondet.
%
%   Code is a line feed.
is_newline(Code) :- code_type(Code, newline).

%!  is_period(?Code) is nondet.
%
%   Code ends a sentence.
is_period(Code) :- code_type(Code, period).

%!  to_lower(?Code, ?Lower) is nondet.
%
%   Lower is the code of Code in lower case.
to_lower(Code, Lower) :-
    ( var(Code) -> code_type(Code, to_upper(Lower)) ; code_type(Code, to_upper(Found)), Lower = Found ).

%!  to_upper(?Code, ?Upper) is nondet.
%
%   Upper is the code of Code in upper case.
to_upper(Code, Upper) :-
    ( var(Code) -> code_type(Code, to_lower(Upper)) ; code_type(Code, to_lower(Found)), Upper = Found ).

%!  upper_lower(?Upper, ?Lower) is nondet.
%
%   Upper is a capital letter, and Lower is the same letter in lower case.
upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).

%!  is_ascii(?Code) is nondet.
%
%   Code is below 128.
is_ascii(Code) :- code_type(Code, ascii).

%!  is_cntrl(?Code) is nondet.
%
%   Code is a control character.
is_cntrl(Code) :- code_type(Code, cntrl).

%!  is_csymf(?Code) is nondet.
%
%   Code is a letter or `_`.
is_csymf(Code) :- code_type(Code, csymf).

%!  is_graph(?Code) is nondet.
%
%   Code is visible.
is_graph(Code) :- code_type(Code, graph).

%!  is_print(?Code) is nondet.
%
%   Code is visible, or a space.
is_print(Code) :- code_type(Code, print).

%!  is_quote(?Code) is nondet.
%
%   Code is a quotation mark.
is_quote(Code) :- code_type(Code, quote).

%!  is_endfile(?Code) is semidet.
%
%   Code is -1, which stands for the end of a file.
is_endfile(-1).

%!  is_paren(?Open, ?Close) is nondet.
%
%   The codes are a pair of brackets.
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%!  is_digit(+Code, +Base, ?Weight) is semidet.
%
%   Code is a digit of this Weight, in a Base up to 36.
is_digit(Code, Base, Weight) :-
    to_lower(Code, Lower),
    once(nth0(Found, `0123456789abcdefghijklmnopqrstuvwxyz`, Lower)),
    Found < Base,
    Weight = Found.
