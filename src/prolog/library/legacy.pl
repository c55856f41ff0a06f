% Names from older Prologs, which old courses still use.

%!  concat(?Start, ?End, ?Whole) is nondet.
%
%   The old name of atom_concat/3.
concat(Start, End, Whole) :- atom_concat(Start, End, Whole).

%!  substring(+Text, +Start, +Length, -Part) is semidet.
%
%   Part is the string of Length characters from Start, counted from 1.
substring(Text, Start, Length, Part) :- Before is Start - 1, sub_string(Text, Before, Length, _, Part).

%!  atom_prefix(+Atom, +Prefix) is semidet.
%
%   Atom starts with Prefix.
atom_prefix(Atom, Prefix) :- once(sub_atom(Atom, 0, _, _, Prefix)).

%!  proper_list(@Term) is semidet.
%
%   The old name of is_list/1.
proper_list(Term) :- is_list(Term).

%!  free_variables(+Term, -Variables) is det.
%
%   The old name of term_variables/2.
free_variables(Term, Variables) :- term_variables(Term, Variables).

%!  simple(@Term) is semidet.
%
%   Term is not compound.
simple(Term) :- \+ compound(Term).

%!  genarg(?Position, +Term, ?Argument) is nondet.
%
%   The old name of arg/3.
genarg(Position, Term, Argument) :- arg(Position, Term, Argument).

%!  subsumes(?General, @Specific) is semidet.
%
%   Unifies the two, if that binds nothing in Specific.
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%!  'C'(?List, ?First, ?Rest) is semidet.
%
%   List is `[First|Rest]`, as old grammars put it.
'C'([First|Rest], First, Rest).

%!  flush is det.
%
%   The old name of flush_output/0.
flush :- flush_output.

%!  skip_line is det.
%
%   Reads past the end of the line.
skip_line :- skip(10).

%!  read_from_chars(+Text, -Term) is det.
%
%   Term is read from Text.
read_from_chars(Text, Term) :- text_to_string(Text, String), term_string(Term, String).

%!  on_exception(?Catcher, :Goal, :Recovery) is nondet.
%
%   As catch/3.
on_exception(Catcher, Goal, Recovery) :- catch(Goal, Catcher, Recovery).

%!  raise_exception(+Ball) is det.
%
%   The old name of throw/1.
raise_exception(Ball) :- throw(Ball).

%!  compile(:Files) is det.
%
%   The same as consult/1.
compile(Files) :- consult(Files).

%!  prolog_flag(?Flag, ?Value) is nondet.
%
%   The old name of current_prolog_flag/2.
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).

%!  unknown(-Old, +New) is det.
%
%   Reads and sets the flag `unknown`, with `trace` for `error`.
unknown(Old, New) :-
    ( current_prolog_flag(unknown, fail) -> Old = fail ; Old = trace ),
    ( New == trace -> set_prolog_flag(unknown, error) ; set_prolog_flag(unknown, New) ).

%!  sqrt(+X, -Y) is det.
%
%   `Y is sqrt(X)`.
sqrt(X, Y) :- Y is sqrt(X).

%!  log(+X, -Y) is det.
%
%   `Y is log(X)`.
log(X, Y) :- Y is log(X).

%!  log10(+X, -Y) is det.
%
%   `Y is log10(X)`.
log10(X, Y) :- Y is log10(X).

%!  sin(+X, -Y) is det.
%
%   `Y is sin(X)`.
sin(X, Y) :- Y is sin(X).

%!  cos(+X, -Y) is det.
%
%   `Y is cos(X)`.
cos(X, Y) :- Y is cos(X).

%!  tan(+X, -Y) is det.
%
%   `Y is tan(X)`.
tan(X, Y) :- Y is tan(X).

%!  floor(+X, -Y) is det.
%
%   `Y is floor(X)`.
floor(X, Y) :- Y is floor(X).

%!  ceiling(+X, -Y) is det.
%
%   `Y is ceiling(X)`.
ceiling(X, Y) :- Y is ceiling(X).

%!  round(+X, -Y) is det.
%
%   `Y is round(X)`.
round(X, Y) :- Y is round(X).

%!  sign(+X, -Y) is det.
%
%   `Y is sign(X)`.
sign(X, Y) :- Y is sign(X).

%!  pow(+X, +Y, -Z) is det.
%
%   `Z is X ** Y`.
pow(X, Y, Z) :- Z is X ** Y.

%!  asin(+X, -Y) is det.
%
%   `Y is asin(X)`.
asin(X, Y) :- Y is asin(X).

%!  acos(+X, -Y) is det.
%
%   `Y is acos(X)`.
acos(X, Y) :- Y is acos(X).

%!  atan(+X, -Y) is det.
%
%   `Y is atan(X)`.
atan(X, Y) :- Y is atan(X).

%!  atan2(+Y, +X, -Angle) is det.
%
%   `Angle is atan2(Y, X)`.
atan2(Y, X, Angle) :- Angle is atan2(Y, X).

%!  atom_char(?Char, ?Code) is det.
%
%   The old name of char_code/2.
atom_char(Char, Code) :- char_code(Char, Code).

%!  skip_line(+Stream) is det.
%
%   Reads Stream past the end of the line.
skip_line(Stream) :- skip(Stream, 10).

%!  displayq(+Term) is det.
%
%   Writes Term with quotes and without operators.
displayq(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).

%!  hash_term(@Term, -Hash) is det.
%
%   The old name of term_hash/2.
hash_term(Term, Hash) :- term_hash(Term, Hash).

%!  convert_time(+Time, -String) is det.
%
%   String spells a time stamp, as in `Thu Jan  2 03:04:05 2020`.
convert_time(Time, String) :- format_time(string(String), '%+', Time).

%!  trim_stacks is det.
%
%   The same as garbage_collect/0.
trim_stacks :- garbage_collect.
