% Flags and operators: what a program can ask and change about the system.

:- dynamic(changed/2).
:- dynamic(created/2).

%!  current_op(?Priority, ?Type, ?Name) is nondet.
%
%   Name is an operator of this Priority and Type.
current_op(Priority, Type, Name) :-
    '$operators'(Priority, Type, Name, Operators),
    ( nonvar(Name), Name = _:Plain -> true ; Plain = Name ),
    member(op(Priority, Type, Plain), Operators).

%!  current_char_conversion(?From, ?To) is nondet.
%
%   From is read as To while the flag `char_conversion` is on.
current_char_conversion(From, To) :- '$conversions'(From, To, Pairs), member(From-To, Pairs).

% flag(Name, Allowed, Default): Allowed lists the values that can be honoured, or names their
% type, or is `fixed`. A flag with no default takes its value from the machine.
flag(bounded, fixed, false).
flag(max_integer, fixed, 9223372036854775807).
flag(min_integer, fixed, -9223372036854775808).
flag(max_tagged_integer, fixed, 1152921504606846975).
flag(min_tagged_integer, fixed, -1152921504606846976).
flag(float_max, fixed, 1.7976931348623157e308).
flag(float_min, fixed, 2.2250738585072014e-308).
flag(max_char_code, fixed, 0x10ffff).
flag(integer_rounding_function, fixed, toward_zero).
flag(max_arity, fixed, _).
flag(max_procedure_arity, fixed, _).
flag(unix, fixed, _).
flag(windows, fixed, _).
flag(dialect, fixed, swi).
flag(version, fixed, 90004).
flag(version_data, fixed, swi(9, 0, 4, [])).
flag(double_quotes, [codes, chars, atom, string], _).
flag(occurs_check, [false, true, error], false).
flag(unknown, [error, fail, warning], error).
flag(char_conversion, [Off, On], Off) :- switch(Off, On).
flag(stack_limit, integer, _).
flag(argv, list, [tarologic]).
flag(answer_write_options, list, [quoted(true), portray(true), max_depth(0), spacing(next_argument)]).
flag(toplevel_print_options, list, [quoted(true), portray(true), max_depth(0), spacing(next_argument)]).
flag(debugger_write_options, list, [quoted(true), portray(true), max_depth(10), spacing(next_argument)]).
flag(print_write_options, list, [portray(true), numbervars(true), quoted(true)]).
% Any other value would change answers, and is refused.
flag(iso, [Strict], Strict) :- ( '$checks_strictly' -> Strict = true ; Strict = false ).
flag(prefer_rationals, [false], false).
flag(back_quotes, [codes], codes).
flag(character_escapes, [true], true).
flag(float_overflow, [error], error).
flag(float_zero_div, [error], error).
flag(float_undefined, [error], error).
flag(float_underflow, [ignore], ignore).
flag(float_rounding, [to_nearest], to_nearest).
flag(rational_syntax, [compatibility], compatibility).
flag(var_prefix, [false], false).
flag(allow_variable_name_as_functor, [false], false).
flag(allow_dot_in_atom, [false], false).
flag(character_escapes_unicode, [true], true).
flag(write_attributes, [ignore], ignore).
flag(fileerrors, [true], true).
% These change no answer.
flag(debug, [Off, On], Off) :- switch(Off, On).
flag(encoding, atom, utf8).
flag(verbose, [normal, silent], silent).
flag(verbose_load, atom, silent).
flag(autoload, atom, true).
flag(optimise, [true, false], false).
flag(gc, [true, false], true).
flag(last_call_optimisation, [true, false], true).
flag(generate_debug_info, [true, false], true).

switch(Off, On) :- ( '$checks_strictly' -> Off = off, On = on ; Off = false, On = true ).

known(Flag, Allowed, Default) :-
    (   var(Flag) -> ( flag(Flag, Allowed, Default) ; created(Flag, Allowed) )
    ;   flag(Flag, Allowed, Default) -> true
    ;   created(Flag, Allowed)
    ).

%!  current_prolog_flag(?Flag, ?Value) is nondet.
%
%   The flag has this value.
current_prolog_flag(Flag, Value) :-
    ( var(Flag) -> true ; check_name(Flag) ),
    known(Flag, _, Default),
    (   '$setting'(Flag, Current) -> true
    ;   changed(Flag, Current) -> true
    ;   nonvar(Default), Current = Default
    ),
    Value = Current.

check_name(Flag) :-
    (   var(Flag) -> throw(error(instantiation_error, _))
    ;   \+ atom(Flag) -> throw(error(type_error(atom, Flag), _))
    ;   '$checks_strictly', \+ known(Flag, _, _) -> throw(error(domain_error(prolog_flag, Flag), _))
    ;   true
    ).

%!  '$print_options'(-Options) is det.
%
%   Options are what print/1 writes with.
'$print_options'(Options) :-
    ( changed(print_write_options, Own) -> Options = Own ; flag(print_write_options, _, Options) ).

%!  set_prolog_flag(+Flag, +Value) is det.
%
%   Changes a flag, such as `double_quotes`, `unknown` or `stack_limit`, or makes a new one.
set_prolog_flag(Qualified, Value) :-
    ( nonvar(Qualified), Qualified = _:Flag -> true ; Flag = Qualified ),
    check_name(Flag),
    ( var(Value) -> throw(error(instantiation_error, _)) ; true ),
    (   known(Flag, Allowed, _)
    ->  check_value(Allowed, Flag, Value), store(Flag, Value)
    ;   create_prolog_flag(Flag, Value, [])
    ).

check_value(Allowed, Flag, Value) :-
    (   Allowed == fixed -> throw(error(permission_error(modify, flag, Flag), _))
    ;   allows(Allowed, Value) -> true
    ;   \+ '$checks_strictly', refusal(Allowed, Flag, Value, Formal) -> throw(error(Formal, _))
    ;   throw(error(domain_error(flag_value, Flag+Value), _))
    ).

refusal(Allowed, Flag, Value, Formal) :-
    (   atom(Allowed) -> Formal = type_error(Allowed, Value)
    ;   msort(Allowed, [false, true]) -> Formal = type_error(bool, Value)
    ;   Allowed = [_, _|_], Formal = domain_error(Flag, Value)
    ).

allows([First|Others], Value) :- memberchk(Value, [First|Others]).
allows(atom, Value) :- atom(Value).
allows(integer, Value) :- integer(Value).
allows(float, Value) :- number(Value).
allows(list, Value) :- is_list(Value).
allows(term, _).

store(Flag, Value) :-
    (   memberchk(Flag, [answer_write_options, toplevel_print_options])
    ->  option(max_depth(Depth), Value, 0), '$change_setting'(answer_depth, Depth)
    ;   ignore('$change_setting'(Flag, Value))
    ),
    retractall(changed(Flag, _)),
    assertz(changed(Flag, Value)).

%!  create_prolog_flag(+Flag, +Value, +Options) is det.
%
%   Makes a flag. The options are `access(read_only)`, `type(Type)`, and `keep(true)` to leave a
%   flag that exists as it is.
create_prolog_flag(Flag, Value, Given) :-
    must_be(atom, Flag),
    '$options'(Given, prolog_flag_option,
               [ access(oneof([read_write, read_only])), keep(boolean),
                 type(oneof([boolean, atom, integer, float, term]))
               ], Options),
    (   known(Flag, _, _)
    ->  ( memberchk(keep(true), Options) -> true ; set_prolog_flag(Flag, Value) )
    ;   ( memberchk(type(Type), Options) -> true ; once(type_of(Value, Type)) ),
        ( Type == boolean -> Values = [true, false] ; Values = Type ),
        check_value(Values, Flag, Value),
        ( memberchk(access(read_only), Options) -> Allowed = fixed ; Allowed = Values ),
        assertz(created(Flag, Allowed)),
        store(Flag, Value)
    ).

type_of(Value, Type) :- member(Type, [boolean, atom, integer, float]), is_of_type(Type, Value).
type_of(_, term).

%!  set_prolog_stack(+Stack, +Setting) is det.
%
%   The Setting `limit(Bytes)` sets the flag `stack_limit`. Others tune stacks that grow as needed here.
set_prolog_stack(_, Setting) :-
    must_be(compound, Setting),
    ( Setting = limit(Size) -> Bytes is Size, set_prolog_flag(stack_limit, Bytes) ; true ).
