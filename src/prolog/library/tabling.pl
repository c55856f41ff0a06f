% Tabling, by SLG resolution. The tables are in world/tables, and their steps in builtins/tabling.

%!  table(:Predicates) is det.
%
%   Has these predicates remember their answers, so that left recursion and cycles end. Each is
%   Name/Arity, Name//Arity, or a head with modes such as `path(_, _, min)`.
table(Predicates) :- each_declared(Predicates, declare).

%!  untable(:Predicates) is det.
%
%   Undoes table/1.
untable(Predicates) :- each_declared(Predicates, undeclare).

each_declared(Module:Term, Action) :-
    must_be(nonvar, Term),
    must_be(acyclic, Term),
    (   Term == [] -> true
    ;   ( Term = (First, Rest) ; Term = [First|Rest] )
    ->  each_declared(Module:First, Action),
        each_declared(Module:Rest, Action)
    ;   Term = Other:Inner -> must_be(atom, Other), each_declared(Other:Inner, Action)
    ;   Term = (Inner as Options) -> with_options(Options, Module:Inner), each_declared(Module:Inner, Action)
    ;   Term = (Other:Name)/Arity -> each_declared(Module:Other:Name/Arity, Action)
    ;   modes_of(Term, Modes),
        call(Action, Module, Modes, Term)
    ).

% Those that are accepted change only how SWI-Prolog stores the answers.
with_options(Option, Predicates) :-
    must_be(nonvar, Option),
    (   Option = (First, Rest) -> with_options(First, Predicates), with_options(Rest, Predicates)
    ;   Option == (dynamic) -> dynamic(Predicates)
    ;   memberchk(Option, [variant, subsumptive, shared, private, opaque]) -> true
    ;   Cause = 'a table keeps its answers until abolish_all_tables/0 is called',
        throw(error(domain_error(table_option, Option), context((table)/1, Cause)))
    ).

% A head whose arguments are modes, or variables where there is none.
modes_of(Term, Modes) :-
    (   ( Term = Name/Visible, Hidden = 0 ; Term = Name//Visible, Hidden = 2 )
    ->  must_be(atom, Name),
        must_be(nonneg, Visible),
        Arity is Visible + Hidden,
        functor(Modes, Name, Arity)
    ;   must_be(callable, Term),
        Modes = Term
    ).

declare(Module, Modes, Declaration) :-
    Modes =.. [Name|Written],
    arguments(Written, Module, Arguments, Keys, Fresh, Moded),
    hidden_modules(Module, Wrappers, Aliases),
    Head =.. [Name|Arguments],
    Key =.. [Name|Keys],
    Goal =.. [Name|Fresh],
    (   Moded == [] -> Body = '$call_tabled'(Aliases:Head)
    ;   joined(Moded, moded(Mode, Value, New)),
        Body = '$call_moded'(Aliases:Key, Value, Aliases:Goal, New, Mode)
    ),
    '$declare_table'(Module:Head, Declaration, Wrappers:(Head :- Body), Aliases),
    abolish_where(Module, Key).

undeclare(Module, Modes, _) :-
    functor(Modes, Name, Arity),
    functor(Head, Name, Arity),
    '$undeclare_table'(Module:Head),
    abolish_where(Module, Head).

hidden_modules(Module, Wrappers, Aliases) :-
    atom_concat('$wrappers of ', Module, Wrappers),
    atom_concat('$aliases of ', Module, Aliases).

% A moded argument is no part of the table's key, and the clauses get a new variable for it.
arguments([], _, [], [], [], []).
arguments([Written|More], Module, [Argument|Arguments], [Key|Keys], [New|Fresh], Moded) :-
    (   ( var(Written) ; Written == index ; Written == (+) )
    ->  Key = Argument, New = Argument, Moded = Rest
    ;   mode(Written, Module, Mode)
    ->  Key = '$VAR'('_'), Moded = [moded(Mode, Argument, New)|Rest]
    ;   domain_error(tabled_mode, Written)
    ),
    arguments(More, Module, Arguments, Keys, Fresh, Rest).

mode(-, _, first).
mode(Mode, _, Mode) :- memberchk(Mode, [first, last, min, max, sum]).
mode(lattice(Predicate), Module, lattice(Closure)) :- closure(Predicate, Module, 3, Closure).
mode(po(Predicate), Module, po(Closure)) :- closure(Predicate, Module, 2, Closure).

closure(Predicate, Module, Arity, Closure) :-
    must_be(callable, Predicate),
    (   Predicate = Other:Inner -> closure(Inner, Other, Arity, Closure)
    ;   Predicate = Name/Written -> Written == Arity, closure(Name, Module, Arity, Closure)
    ;   functor(Predicate, Name, Written), memberchk(Written, [0, Arity]), Closure = Module:Name
    ).

% Several moded arguments are kept as one value of nested pairs.
joined([Only], Only) :- !.
joined([moded(Mode, Value, New)|More], moded(Mode-Modes, Value-Values, New-News)) :-
    joined(More, moded(Modes, Values, News)).


% ---------------------------------------------------------------- Calling

%!  '$call_tabled'(+Goal) is nondet.
%
%   Gives the answers in Goal's table, which is first filled if it is new.
'$call_tabled'(Goal) :-
    '$find_table'(Goal, [], Pattern, Reading),
    (   Reading == [] -> true
    ;   Reading == true -> ( once(produce(Goal, Pattern)), fail ; complete(Pattern) )
    ;   answers(Reading, Pattern)
    ).

%!  '$call_moded'(+Key, -Value, +Goal, -New, +Mode) is nondet.
%
%   The same for a moded table. Value is the best of the values that Goal gives to New.
'$call_moded'(Key, Value, Goal, New, Mode) :-
    ( var(Value) -> true ; must_be_open(Mode, Value) ),
    '$find_table'(Key, [Value], Pattern, Reading),
    (   Reading == [] -> true
    ;   Reading == true -> ( produce(Goal, Pattern, New, Mode) ; complete(Pattern) )
    ;   answers(Reading, Pattern)
    ).

must_be_open(Mode, Value) :-
    (   Mode = First-Rest
    ->  Value = One-Others, must_be_open(First, One), must_be_open(Rest, Others)
    ;   var(Value) -> true
    ;   Cause = 'the moded argument of a tabled predicate must be unbound in the call',
        throw(error(uninstantiation_error(Value), context(_, Cause)))
    ).

% A consumer reaches back as far as a frame of produce/2 or produce/4, and no further. They fail
% after each solution, unless it is the one answer that a call without variables can have.
produce(Goal, Pattern) :- call(Goal), '$add_answer'(Pattern).

produce(Goal, Pattern, New, Mode) :-
    call(Goal),
    ( '$best_so_far'(Pattern, Old) -> better(Mode, Old, New, Best), Best \== Old ; Best = New ),
    '$improve_answer'(Pattern, Best).

better(first, Old, _, Old).
better(last, _, New, New).
better(min, Old, New, Best) :- ( New @< Old -> Best = New ; Best = Old ).
better(max, Old, New, Best) :- ( New @> Old -> Best = New ; Best = Old ).
better(sum, Old, New, Best) :- Best is Old + New.
better(lattice(Join), Old, New, Best) :- once(call(Join, Old, New, Best)).
better(po(Order), Old, New, Best) :- ( call(Order, Old, New) -> Best = Old ; Best = New ).
better(Mode-Modes, Old-Olds, New-News, Best-Bests) :-
    better(Mode, Old, New, Best),
    better(Modes, Olds, News, Bests).

% Runs consumers until none has an answer left, and then gives the caller the table's answers.
complete(Pattern) :-
    (   '$turn_to_consumer'
    ->  ( '$consumer'(Wanted, Steps), once(feed(Wanted, Steps)), fail ; complete(Pattern) )
    ;   '$end_table'(Pattern, Reading),
        ( Reading == [] -> true ; answers(Reading, Pattern) )
    ).

feed(Pattern, Steps) :- again, '$resume_consumer'(Pattern, Steps).

answers(Reader, Pattern) :- again, '$read_answer'(Reader, Pattern).

% A quicker repeat/0, for loops that end by themselves.
again :- '$push_endless_choice'.

%!  tnot(:Goal) is semidet.
%
%   Goal, which must be tabled, has no answer.
tnot(Goal) :-
    strip_module(Goal, _, Head),
    must_be(callable, Head),
    (   '$definition'(Goal, clauses(_, _, Flags)), memberchk(tabled, Flags) -> true
    ;   '$definition'(Goal, _)
    ->  functor(Head, Name, Arity),
        permission_error(tnot, non_tabled_procedure, Name/Arity)
    ;   true
    ),
    \+ Goal.

%!  not_exists(:Goal) is semidet.
%
%   Goal, which need not be tabled, has no answer.
not_exists(Goal) :- \+ Goal.


% ---------------------------------------------------------------- Listing and forgetting tables

%!  current_table(:Head, -Table) is nondet.
%
%   There is a table for a call that is a variant of Head, or for Head if that is unbound.
current_table(Module:Head, Table) :-
    '$tabled_calls'(Pairs),
    (   var(Head) -> member(Table-Stored, Pairs), is_call(Stored, Module, Head)
    ;   home(Module:Head, Home),
        member(Table-Stored, Pairs), is_call(Stored, Home, Call), Call =@= Head
    ->  true
    ).

is_call(Aliases:Key, Module, Call) :-
    atom_concat('$aliases of ', Module, Aliases),
    Key =.. [Name|Keys],
    maplist(unmoded, Keys, Arguments),
    Call =.. [Name|Arguments].

unmoded(Key, Argument) :- ( Key == '$VAR'('_') -> true ; Argument = Key ).

home(Module:Head, Home) :- ( '$definition'(Module:Head, clauses(Found, _, _)) -> Home = Found ; Home = Module ).

%!  abolish_table_subgoals(:Head) is det.
%
%   Forgets the tables of the calls that unify with Head.
abolish_table_subgoals(Module:Head) :-
    must_be(callable, Head),
    home(Module:Head, Home),
    abolish_where(Home, Head).

%!  abolish_module_tables(+Module) is det.
%
%   Forgets the tables of Module's predicates.
abolish_module_tables(Module) :- must_be(atom, Module), abolish_where(Module, _).

abolish_where(Module, Head) :-
    '$tabled_calls'(Pairs),
    findall(Table, ( member(Table-Stored, Pairs), is_call(Stored, Module, Head) ), Tables),
    '$abolish_tables'(Tables).

%!  abolish_private_tables is det.
%
%   The same as abolish_all_tables/0, since there is one thread.
abolish_private_tables :- abolish_all_tables.

%!  abolish_shared_tables is det.
%
%   The same again.
abolish_shared_tables :- abolish_all_tables.

%!  abolish_nonincremental_tables is det.
%
%   The same again, since no table is incremental.
abolish_nonincremental_tables :- abolish_all_tables.
