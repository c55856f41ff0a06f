% Loading a program without running it. Only the goals that shape a program are obeyed.

%!  '$rehearse_files'(+Paths) is det.
%
%   Loads the files, and then those that their rules would load.
'$rehearse_files'(Paths) :-
    forall(member(Path, Paths),
           '$catch_to_report'('$load'(Path, user, not_loaded, all), Ball, '$report'(load_error(Ball, none)))),
    load_wanted.

load_wanted :-
    '$units'(Before),
    '$heads'(_, Heads),
    findall(Goal-Source, wanted(Heads, Goal, Source), Wanted),
    forall(member(Goal-Source, Wanted), load_aside(Goal, Source)),
    '$units'(After),
    ( same_length(Before, After) -> true ; load_wanted ).

wanted(Heads, Module:Files, Source) :-
    member(Head, Heads),
    '$clause'(Head, Body, Context:Source),
    Body \== true,
    part(Body, Context, Module:Goal),
    loads(Goal, Files),
    is_built_in(Module:Goal).

load_aside(Module:Files, Source) :-
    (   ground(Files), catch('$load'(Files, Module, aside, all), _, fail) -> true
    ;   '$report'(unseen_clauses(Source))
    ).

%!  '$rehearse'(+Goal, +Source) is det.
%
%   Stands in for running the directive Module:Goal.
'$rehearse'(Module:Goal, Source) :-
    (   var(Goal) -> true
    ;   Goal = (First, Rest), shapes(Module:First)
    ->  obey(Module:First, Source),
        '$rehearse'(Module:Rest, Source)
    ;   shapes(Module:Goal) -> obey(Module:Goal, Source)
    ;   forall(step(Goal, Module, Step), guess(Step, Source))
    ).

obey(Goal, Source) :-
    (   '$catch_to_report'(Goal, Ball, ( '$report'(load_error(Ball, Source)), fail )) -> true
    ;   Goal = _:Plain, loads(Plain, _) -> '$report'(unseen_clauses(Source))
    ;   true
    ).

% Once a goal has been left out, a later one might never have run, so its errors do not count.
guess(Module:Goal, Source) :-
    (   loads(Goal, Files), is_built_in(Module:Goal)
    ->  ( ground(Files), catch(Module:Goal, _, fail) -> true ; '$report'(unseen_clauses(Source)) )
    ;   ( shapes(Module:Goal) ; changes_clauses(Goal), is_built_in(Module:Goal) )
    ->  ignore(catch(Module:Goal, _, true))
    ;   true
    ).

% A directive such as `:- setup.` may declare operators in a rule of its own.
step(Goal, Module, Step) :-
    part(Goal, Module, Part),
    (   Part = _:Name, atom(Name), '$definition'(Part, clauses(_, _, _))
    ->  '$clause'(Part, Body, Context:_),
        part(Body, Context, Step),
        Step = _:op(_, _, _)
    ;   Step = Part
    ).

% Each goal inside a body that takes no goals itself.
part(Goal, Module, Part) :-
    callable(Goal),
    (   Goal = Other:Inner -> atom(Other), part(Inner, Other, Part)
    ;   inner_goals(Module:Goal, Goals), Goals \== [] -> member(Inner, Goals), part(Inner, Module, Part)
    ;   Part = Module:Goal
    ).

inner_goals(Module:Goal, Goals) :-
    '$called_arguments'(Module:Goal, Pairs),
    findall(Inner, ( member(Position-0, Pairs), arg(Position, Goal, Inner) ), Goals).

is_built_in(Goal) :- '$definition'(Goal, Definition), atom(Definition).

shapes(Module:Goal) :-
    callable(Goal),
    functor(Goal, Name, _),
    (   loads(Goal, _) -> true
    ;   memberchk(Name, [op, dynamic, discontiguous, multifile, meta_predicate, thread_local, table, export,
                         initialization, set_prolog_flag, create_prolog_flag, style_check, no_style_check,
                         expects_dialect, char_conversion,
                         arithmetic_function, begin_tests, end_tests, set_test_options])
    ),
    is_built_in(Module:Goal).

loads([File|Files], [File|Files]) :- !.
loads(Goal, Files) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Files|_]),
    memberchk(Name, [consult, reconsult, ensure_loaded, load_files, use_module, reexport, autoload]).

changes_clauses(Goal) :-
    functor(Goal, Name, 1),
    memberchk(Name, [assert, asserta, assertz, retractall]).

%!  '$rehearse_condition'(+Condition, +Source) is semidet.
%
%   Decides the Module:Goal of `:- if` if it only asks questions. Otherwise takes it to hold.
'$rehearse_condition'(Module:Goal, Source) :-
    (   only_asks(Goal, Module) -> Module:Goal
    ;   '$report'(undecided_branch(Source))
    ).

only_asks(Goal, Module) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    (   Goal = Other:Inner -> atom(Other), only_asks(Inner, Other)
    ;   '$definition'(Module:Goal, clauses(_, _, _))
    ->  functor(Head, Name, Arity),
        \+ ( '$clause'(Module:Head, Body, _), Body \== true )
    ;   memberchk(Name, [',', ;, ->, *->, \+, not, once, catch])
    ->  inner_goals(Module:Goal, Goals),
        forall(member(Inner, Goals), only_asks(Inner, Module))
    ;   shapes(Module:Goal) -> true
    ;   memberchk(Name, [true, fail, false, =, \=, ==, \==, <, >, =<, >=, =:=, =\=, @<, @>, @=<, @>=,
                         current_prolog_flag, current_predicate, predicate_property, current_op,
                         current_module, exists_source, exists_file, memberchk])
    ).
