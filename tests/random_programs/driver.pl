% Prints the first answers of each query(Goal), in a form that is the same on every Prolog.

main(Mode) :-
    forall(asserted(Clause), assertz(Clause)),
    forall(query(Seed, Goal), ( write(Seed), write(': '), answers(Mode, Goal), nl )).

answers(Mode, Goal) :-
    catch(forall(limit(20, run(Mode, Goal)), show(Goal)), Ball, ( stop(Mode), show_ball(Ball) )),
    stop(Mode).

stop(plain).
stop(traced) :- notrace.

run(plain, Goal) :- call(Goal).
run(traced, Goal) :- leash(-all), ( trace ; notrace, fail ), call(Goal), ( notrace ; trace, fail ).

show_ball(Ball) :- ( subsumes_term(error(_, _), Ball) -> write(error) ; show(thrown(Ball)) ).

% The details of an error differ between systems.
show(Term) :-
    (   cyclic_term(Term) -> write('cyclic ')
    ;   has_error(Term) -> write('caught ')
    ;   \+ \+ ( copy_term(Term, Copy), numbervars(Copy, 0, _), print(Copy), write(' ') )
    ).

has_error(Term) :-
    compound(Term),
    ( functor(Term, error, 2) -> true ; arg(_, Term, Argument), has_error(Argument) ).
