% Rewrites a transcript with the answers that SWI-Prolog gives:
%
%     swipl tests/peer/record.pl -- OLD NEW
%
% A line that starts with `?- ` is a whole query, and one that starts with `%` is kept.
% Every other line is replaced. The queries share one session, in a scratch folder.

:- module(peer_record, []).
:- initialization(main, main).

max_answers(12).

main([Old, New]) :-
    read_file_to_string(Old, Text, [encoding(utf8)]),
    split_string(Text, "\n", "", Lines),
    open(New, write, Out, [encoding(utf8)]),
    tmp_file(peer, Scratch),
    make_directory(Scratch),
    working_directory(_, Scratch),
    set_prolog_flag(encoding, utf8),
    set_output(Out),
    forall(member(Line, Lines), ( set_output(Out), line(Line) )),
    close(Out).

line(Line) :- string_concat("?- ", Query, Line), !, writeln(Line), query(Query), nl.
line(Line) :- string_concat("%", _, Line), !, writeln(Line).
line(_).

query(Text) :-
    catch(( term_string(Goal, Text, [variable_names(Names), module(user)]), answers(Goal, Names) ),
          Ball, error_line(Ball)).

answers(Goal, Names) :-
    call_nth(call_cleanup(user:Goal, Done = true), Count),
    answer(Names),
    (   Done == true -> writeln('.')
    ;   max_answers(Count) -> writeln(' .')
    ;   writeln(' ;'), fail
    ),
    !.
answers(_, _) :- format("~Nfalse.~n").

error_line(Ball) :-
    ( Ball = error(Formal, _) -> true ; Formal = Ball ),
    \+ \+ ( numbervars(Formal, 0, _), format("~NERROR: ~q~n", [Formal]) ).

answer(Live) :-
    copy_term(Live, Names, Residue),
    equations(Names, Equations),
    append(Equations, Residue, Parts),
    term_variables(Parts, Variables),
    foldl(name_variable(Names), Variables, Naming, 1, _),
    format("~N"),
    ( Parts == [] -> write(true) ; write_parts(Parts, Naming) ).

% An unbound variable shows only as an alias of the next one that shares it.
equations([], []).
equations([Name = Value|Names], Equations) :-
    (   nonvar(Value) -> Equations = [binding(Name, Value)|More]
    ;   member(Alias = Other, Names), Other == Value -> Equations = [alias(Name, Alias)|More]
    ;   Equations = More
    ),
    equations(Names, More).

name_variable(Names, Variable, Name = Variable, N0, N) :-
    (   reverse(Names, Backwards), member(Name = Other, Backwards), Other == Variable
    ->  N = N0
    ;   atom_concat('_G', N0, Name), N is N0 + 1
    ).

write_parts([Part|Parts], Naming) :-
    write_part(Part, [quoted(true), spacing(next_argument), numbervars(true), variable_names(Naming)]),
    ( Parts == [] -> true ; writeln(','), write_parts(Parts, Naming) ).

write_part(alias(Name, Alias), _) :- !, format("~w = ~w", [Name, Alias]).
write_part(binding(Name, Value), Options) :- !,
    format("~w = ", [Name]),
    write_term(Value, [priority(699)|Options]).
write_part(Goal, Options) :- write_term(Goal, [priority(999)|Options]).
