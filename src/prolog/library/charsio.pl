% Reading from, and writing to, lists of codes. The older names say `chars` and also mean codes.

%!  format_to_codes(+Format, :Arguments, -Codes) is det.
%
%   Codes are what format/2 would write.
format_to_codes(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).

%!  format_to_chars(+Format, :Arguments, -Codes) is det.
%
%   The old name of format_to_codes/3.
format_to_chars(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).

%!  write_to_codes(+Term, -Codes) is det.
%
%   Codes are what write/1 would write.
write_to_codes(Term, Codes) :- format(codes(Codes), '~w', [Term]).

%!  write_to_chars(+Term, -Codes) is det.
%
%   The old name of write_to_codes/2.
write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).

%!  write_term_to_codes(+Term, -Codes, +Options) is det.
%
%   Codes are what write_term/2 would write.
write_term_to_codes(Term, Codes, Options) :- format(codes(Codes), '~W', [Term, Options]).

%!  atom_to_chars(+Atom, -Codes) is det.
%
%   The old name of atom_codes/2.
atom_to_chars(Atom, Codes) :- atom_codes(Atom, Codes).

%!  number_to_chars(+Number, -Codes) is det.
%
%   The old name of number_codes/2.
number_to_chars(Number, Codes) :- number_codes(Number, Codes).

%!  with_output_to_codes(:Goal, -Codes) is semidet.
%
%   Runs Goal once, and Codes are what it wrote.
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).

%!  with_output_to_chars(:Goal, -Codes) is semidet.
%
%   The old name of with_output_to_codes/2.
with_output_to_chars(Goal, Codes) :- with_output_to(codes(Codes), Goal).

%!  read_from_codes(+Codes, -Term) is det.
%
%   Term is read from Codes.
read_from_codes(Codes, Term) :- read_term_from_atom(Codes, Term, []).

%!  read_term_from_codes(+Codes, -Term, +Options) is det.
%
%   As read_from_codes/2, with the options of read_term/2.
read_term_from_codes(Codes, Term, Options) :- read_term_from_atom(Codes, Term, Options).

%!  read_term_from_chars(+Codes, -Term, +Options) is det.
%
%   The old name of read_term_from_codes/3.
read_term_from_chars(Codes, Term, Options) :- read_term_from_atom(Codes, Term, Options).

%!  open_codes_stream(+Codes, -Stream) is det.
%
%   The same as open_string/2.
open_codes_stream(Codes, Stream) :- open_string(Codes, Stream).

%!  open_chars_stream(+Codes, -Stream) is det.
%
%   The same as open_string/2.
open_chars_stream(Codes, Stream) :- open_string(Codes, Stream).
