% Printing clauses in SWI-Prolog's layout.

%!  listing is det.
%
%   Prints every predicate of the program.
listing :- list_module(user).

list_module(Module) :-
    '$heads'(_, Heads),
    forall(( member(Module:Head, Heads), '$definition'(Module:Head, clauses(Module, _, _)) ),
           ( nl, list(Module:Head) )).

%!  listing(:Predicates) is det.
%
%   Prints the predicates that a Name, a Name/Arity or a list of these means. `Module:_` is all of a module.
listing(Module:What) :-
    (   var(What) -> list_module(Module)
    ;   is_list(What) -> forall(member(One, What), listing(Module:One))
    ;   pattern(What, Name, Arity)
    ->  findall(Arity-Head, matching(Module, Name, Arity, Head), Found),
        (   Found == [] -> existence_error(procedure, What)
        ;   keysort(Found, Sorted),
            forall(member(_-Head, Sorted), ( ignore(narrowed(What, Head)), list(Module:Head), nl ))
        )
    ;   type_error(predicate_indicator, What)
    ).

pattern(Name/Arity, Name, Arity) :- !, ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity) ), !.
pattern(Name//Visible, Name, Arity) :- !, integer(Visible), Arity is Visible + 2.
pattern(Name, Name, _) :- atom(Name), !.
pattern(Head, Name, Arity) :- compound(Head), functor(Head, Name, Arity).

% A head with arguments asks only for the clauses that match it.
narrowed(What, What) :- What \= _/_.

matching(Module, Name, Arity, Head) :-
    (   '$heads'(Name, Heads), member(Module:Head, Heads), functor(Head, Name, Arity)
    *-> true
    ;   atom(Name),
        between(0, 8, Arity),
        functor(Head, Name, Arity),
        '$definition'(Module:Head, _)
    ).

list(Module:Head) :-
    '$definition'(Module:Head, Definition),
    functor(Head, Name, Arity),
    (   Definition = clauses(Home, _, Flags)
    ->  findall(Word-Subject, ( declaration(Flags, Home, Head, Word, Plain), at_home(Module, Home, Plain, Subject) ),
                Declarations),
        forall(member(Word-Subject, Declarations), format(':- ~w ~q.~n', [Word, Subject])),
        ( Declarations == [] -> true ; nl ),
        functor(General, Name, Arity),
        forall(( '$clause'(Module:General, Body, Context:Source), \+ General \= Head ),
               list_clause(seen(Module, Home, Context), General, Body, Flags, Source))
    ;   '$library_text'(Head, Text) -> write(Text)
    ;   format('%   Foreign: ~q~n', [system:Name/Arity])
    ).

% What is listed from another module must load back into its own.
at_home(Module, Home, Term, Shown) :- ( Home == Module -> Shown = Term ; Shown = Home:Term ).

from_context(Module, Context, Goal, Shown) :-
    (   Context == Module -> Shown = Goal
    ;   var(Goal) -> Shown = Context:Goal
    ;   ( is_control(Goal) ; Goal = (\+ _) )
    ->  Goal =.. [Name|Parts],
        maplist(from_context(Module, Context), Parts, New),
        Shown =.. [Name|New]
    ;   (   Goal = _:_
        ;   '$definition'(Context:Goal, Definition), '$definition'(Module:Goal, Definition),
            \+ '$takes_module'(Context:Goal)
        )
    ->  Shown = Goal
    ;   Shown = Context:Goal
    ).

declaration(Flags, _, Head, Word, Name/Arity) :-
    member(Word, [dynamic, multifile]),
    memberchk(Word, Flags),
    functor(Head, Name, Arity).
declaration(Flags, Home, Head, table, Declaration) :-
    memberchk(tabled, Flags),
    '$table_declaration'(Home:Head, Declaration),
    term_variables(Declaration, Indexed),
    maplist(=('$VAR'('_')), Indexed).
declaration(_, Home, Head, meta_predicate, Declaration) :- '$meta_declaration'(Home, Head, Declaration).

list_clause(_, Head, Body, _, none) :- subsumes_term(throw(error(existence_error(matching_rule, Head), _)), Body), !.
list_clause(seen(Module, Home, Context), Call, Body, _, Source) :-
    subsumes_term((subsumes_term(Head, Call), Head = Call, _, !, _), Body),
    !,
    Body = (subsumes_term(Head, _), _, Guard, !, Then),
    term_variables(Head-Guard-Then, Variables),
    ( name_as_written(Source, false, Variables, Names) -> true ; Names = [] ),
    at_home(Module, Home, Head, Left),
    maplist(from_context(Module, Context), [Guard, Then], [Test, Right]),
    ( Test == true -> Rule = (Left => Right) ; Rule = (Left, Test => Right) ),
    portray_clause_avoiding(Names, Rule).
list_clause(seen(Module, Home, Context), Head, Body, Flags, Source) :-
    term_variables(Head-Body, Variables),
    ( memberchk(static, Flags) -> move_to_head(Body, Head, Rest) ; Rest = Body ),
    ( Rest == Body -> Moved = false ; Moved = true ),
    as_compiled(Head, Rest, Compiled),
    at_home(Module, Home, Head, Left),
    from_context(Module, Context, Compiled, Right),
    ( Variables \== [], name_as_written(Source, Moved, Variables, Names) -> true ; Names = [] ),
    portray_clause_avoiding(Names, (Left :- Right)).

% SWI-Prolog lists what it compiled: `M is N-1` as `M is N+ -1` if M is new, and `a = X` as `X=a`.
% In a copy of the clause, each variable is bound once it has been passed.
as_compiled(Head, Body, Shown) :-
    copy_term(Head-Body, Start-Copy),
    term_singletons(Start-Copy, Singletons),
    pass(Start-Singletons),
    compiled(Body, Copy, Shown).

pass(Copy) :- term_variables(Copy, Variables), maplist(=(passed), Variables).

compiled(Goal, Copy, Shown) :-
    (   var(Goal) -> Shown = Goal
    ;   Goal = (\+ Inner) -> Copy = (\+ Same), Shown = (\+ New), compiled(Inner, Same, New)
    ;   is_control(Goal)
    ->  Goal =.. [Name, Left, Right], Copy =.. [_, LeftCopy, RightCopy],
        ( Name == (;) -> copy_term(LeftCopy, Branch) ; Branch = LeftCopy ),
        compiled(Left, Branch, NewLeft),
        compiled(Right, RightCopy, NewRight),
        pass(LeftCopy),
        Shown =.. [Name, NewLeft, NewRight]
    ;   ( rewritten(Goal, Copy, New) -> Shown = New ; Shown = Goal ),
        pass(Copy)
    ).

rewritten(Result is Sum, New is Copy, Result is Variable + Step) :-
    var(New), compound(Sum), ground(Copy),
    (   Sum = Variable - Number, integer(Number) -> Step is -Number
    ;   Sum = Step + Variable, integer(Step)
    ),
    var(Variable), abs(Step) < 1 << 24.
rewritten(Goal, _, Swapped) :-
    Goal =.. [Name, Value, Variable],
    var(Variable),
    ( Name == (=) -> nonvar(Value) ; memberchk(Name, [==, \==]), atomic(Value) ),
    Swapped =.. [Name, Variable, Value].

% Goals may have been rewritten since they were read, but their variables keep their order.
% SWI-Prolog loses the names of a grammar rule that starts with a terminal.
name_as_written(Source, Moved, Variables, Names) :-
    '$source_term'(Source, Term, Names),
    term_variables(Term, Written),
    ( Term = (_ --> _) -> Moved == false, dcg_translate_rule(Term, Clause) ; Clause = Term ),
    term_variables(Clause, All),
    All = Variables,
    maplist(name_if_free, Names, Written).

% SWI-Prolog shows `p(X) :- X = a, q.` as `p(a) :- q.`, and so grammar rules start in their heads.
move_to_head(Body, Head, Rest) :-
    (   ( Body = (Variable = Value, More) -> true ; Body = (Variable = Value), More = true ),
        var(Variable), nonvar(Value), compound(Head),
        term_singletons(Head-Value-More, Singletons),
        arg(_, Head, Argument), Argument == Variable,
        member(Singleton, Singletons), Singleton == Variable
    ->  Variable = Value,
        move_to_head(More, Head, Rest)
    ;   Rest = Body
    ).

name_if_free(Name, Term) :- ( var(Term) -> named(Name, Term) ; true ).

named(Name, '$VAR'(Name)).

%!  portray_clause(+Stream, +Term, +Options) is det.
%
%   As portray_clause/2. The option `variable_names(Pairs)` gives variables their names.
portray_clause(Stream, Term, Given) :-
    '$options'(Given, portray_clause_option,
               [variable_names(list), quoted(oneof([true])), portray(oneof([true])), numbervars(oneof([true])),
                spacing(oneof([next_argument]))], Options),
    ( memberchk(variable_names(Pairs), Options) -> true ; Pairs = [] ),
    copy_term(Term-Pairs, Clause-Copies, _),
    maplist(name_pair, Copies, Names),
    with_output_to(string(Text), portray_clause_avoiding(Names, Clause)),
    write(Stream, Text).

name_pair(Name = Variable, Name) :- name_if_free(Name, Variable).

%!  portray_clause(+Stream, +Term) is det.
%
%   As portray_clause/1, to Stream.
portray_clause(Stream, Term) :-
    with_output_to(string(Text), portray_clause(Term)),
    write(Stream, Text).

%!  portray_clause(+Term) is det.
%
%   Prints Term as a clause, with its variables named, a goal on each line, and a full stop.
portray_clause(Term) :- portray_clause_avoiding([], Term).

portray_clause_avoiding(Taken, Term) :-
    must_be(acyclic, Term),
    copy_term(Term, Clause, _),
    term_singletons(Clause, Singletons),
    maplist(named('_'), Singletons),
    term_variables(Clause, Variables),
    foldl(next_letter(Taken), Variables, 0, _),
    with_output_to(string(Text), clause_text(Clause)),
    (   sub_atom(Text, _, 1, 0, Last), sub_atom('#$&*+-./:<=>?@^~\\', _, _, _, Last)
    ->  format('~w .~n', [Text])
    ;   format('~w.~n', [Text])
    ).

next_letter(Taken, Variable, Number, Next) :-
    Following is Number + 1,
    (   Taken \== [], format(atom(Name), '~w', ['$VAR'(Number)]), memberchk(Name, Taken)
    ->  next_letter(Taken, Variable, Following, Next)
    ;   Variable = '$VAR'(Number),
        Next = Following
    ).

clause_text((Head :- true)) :- !, term(Head, 1200).
clause_text(Rule) :-
    Rule =.. [Neck, Head, Body],
    memberchk(Neck, [:-, -->, =>]),
    !,
    term(Head, 1199),
    format(' ~w', [Neck]),
    line(4),
    body(Body, 4).
clause_text(Directive) :-
    Directive =.. [Neck, Body],
    memberchk(Neck, [:-, ?-]),
    !,
    format('~w ', [Neck]),
    body(Body, 3).
clause_text(Term) :- ( ( is_control(Term) ; Term = (\+ _) ; Term = {_} ) -> body(Term, 0) ; term(Term, 1200) ).

term(Term, Priority) :-
    write_term(Term, [quoted(true), numbervars(true), portray(true), spacing(next_argument), priority(Priority)]).

line(Column) :- nl, tab(Column).

is_control((_, _)).
is_control(Term) :- is_choice(Term).

is_choice((_ ; _)).
is_choice((_ -> _)).
is_choice((_ *-> _)).

% Each of these starts with the cursor at Column.
body((First, Second), Column) :- !, body(First, Column), write(','), line(Column), body(Second, Column).
body(Goal, Column) :- is_choice(Goal), !, write('(   '), branches(Goal, Column), line(Column), write(')').
body(\+ Goal, Column) :- !, write('\\+ '), Inner is Column + 3, goal_argument(Goal, Inner).
body(Goal, Column) :-
    (   can_wrap(Goal), goal_positions(Goal, Positions),
        member(Position, Positions), arg(Position, Goal, Argument), is_control(Argument)
    ->  arguments(Goal, Positions, Column)
    ;   wrapped(Goal, Column)
    ).

branches((Left ; Right), Column) :- !,
    branch(Left, Column),
    line(Column),
    write(';   '),
    branches(Right, Column).
branches(Goal, Column) :- branch(Goal, Column).

branch(Goal, Column) :-
    Inner is Column + 4,
    (   ( Goal = (If -> Then), Arrow = '->  ' ; Goal = (If *-> Then), Arrow = '*-> ' )
    ->  body(If, Inner), line(Column), write(Arrow), body(Then, Inner)
    ;   body(Goal, Inner)
    ).

goal_argument(Goal, Column) :- ( Goal = (_, _) -> bracketed('(', Goal, ')', Column) ; body(Goal, Column) ).

bracketed(Open, Goal, Close, Column) :-
    format('~w ', [Open]),
    Inner is Column + 2,
    body(Goal, Inner),
    line(Column),
    write(Close).

% A term goes on one line unless it is too wide.
wrapped({Goal}, Column) :- !, bracketed('{', Goal, '}', Column).
wrapped(Term, Column) :-
    (   \+ can_wrap(Term) -> term(Term, 999)
    ;   fits(Term, Column) -> term(Term, 999)
    ;   Term = [_|_] -> write('[ '), elements(Term, Column), line(Column), write(']')
    ;   arguments(Term, [], Column)
    ).

can_wrap(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    Arity > 0,
    Name \== '$VAR',
    \+ ( current_op(_, Type, Name), atom_length(Type, Length), Arity =:= Length - 1 ).

% SWI-Prolog measures a term without quotes or spaces, and with its variables as `$VAR(Name)`.
% A term that starts past the margin is left whole, since wrapping it would gain nothing.
fits(Term, Column) :-
    (   Column > 78 -> true
    ;   with_output_to(string(Text), write_term(Term, [numbervars(false)])),
        string_length(Text, Width),
        Column + Width =< 78
    ).

elements([Element|Rest], Column) :-
    Inner is Column + 2,
    wrapped(Element, Inner),
    (   Rest == [] -> true
    ;   Rest = [_|_] -> write(','), line(Inner), elements(Rest, Column)
    ;   line(Column), write('| '), wrapped(Rest, Inner)
    ).

arguments(Term, Goals, Column) :-
    functor(Term, Name, _),
    format(atom(Start), '~q(', [Name]),
    write(Start),
    atom_length(Start, Width),
    Inner is Column + Width,
    forall(arg(Position, Term, Argument),
           (   ( Position > 1 -> write(','), line(Inner) ; true ),
               ( memberchk(Position, Goals) -> goal_argument(Argument, Inner) ; wrapped(Argument, Inner) )
           )),
    write(')').

% SWI-Prolog does not break up the goals of bagof/3 and setof/3.
goal_positions(Term, Positions) :-
    \+ memberchk(Term, [bagof(_, _, _), setof(_, _, _)]),
    '$called_arguments'(user:Term, Pairs),
    findall(Position, ( member(Position-Added, Pairs), integer(Added) ), Positions).
