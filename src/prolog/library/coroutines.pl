% Goals that wait for variables to be bound.
%
% A variable's attribute lists `wait(Over, Goal, Variables)`, newest first, and all of Variables
% hold that same term. Binding one of them sets Over and calls Goal, which waits anew if need be.

%!  freeze(?Variable, :Goal) is nondet.
%
%   Runs Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   var(Variable) -> '$push_attr'(Variable, '$coroutines', wait(_, freeze(Variable, Goal), []))
    ;   call(Goal)
    ).

%!  dif(?A, ?B) is semidet.
%
%   A and B are different terms: any later binding that would make them identical fails.
dif(A, B) :- ( nonvar(A), var(B) -> differ(B, A) ; differ(A, B) ).

differ(A, B) :-
    A \== B,
    (   var(A), var(B) -> wait([A, B], differ(A, B))
    ;   var(A) -> '$push_attr'(A, '$coroutines', wait(_, differ(A, B), []))
    ;   var(B) -> '$push_attr'(B, '$coroutines', wait(_, differ(A, B), []))
    ;   compound(A), unifiable(A, B, Bindings) -> differ_somewhere(Bindings)
    ;   true
    ).

differ_somewhere([Variable = Value]) :- !, differ(Variable, Value).
differ_somewhere(Bindings) :-
    sides(Bindings, [], Variables, [], Values),
    Left =.. [f|Variables],
    Right =.. [f|Values],
    length(Bindings, Count),
    % Watching all lets an answer show the constraint whichever variables it names.
    ( Count =< 32 -> Watched = Bindings ; middle(Bindings, One), Watched = [One] ),
    deciding_variables(Watched, Deciding),
    wait(Deciding, differ(Left, Right)).

% Where all must be bound, watching the middle one halves what is left at each waking.
middle([First|Others], Middle) :-
    ( Others == [] -> Rest = [] ; Others = [_|Rest] ),
    (   Rest == [] -> Middle = First
    ;   length(Others, Length), Index is Length div 2, nth1(Index, Others, Middle)
    ).

sides([], Variables, Variables, Values, Values).
sides([Variable = Value|Bindings], Later, Variables, LaterValues, Values) :-
    sides(Bindings, [Variable|Later], Variables, [Value|LaterValues], Values).

% The terms cannot become identical until one of these is bound.
deciding_variables([], []).
deciding_variables([Variable = Value|Bindings], [Variable|Variables]) :-
    ( var(Value) -> Variables = [Value|More] ; Variables = More ),
    deciding_variables(Bindings, More).

%!  when(+Condition, :Goal) is nondet.
%
%   Runs Goal as soon as Condition holds: `nonvar(X)`, `ground(X)`, `?=(X, Y)`, or these
%   joined by `,` and `;`.
when(Condition, Goal) :- must_be_condition(Condition, Condition), await(Condition, Goal).

must_be_condition(Part, _) :- var(Part), !, instantiation_error(Part).
must_be_condition(nonvar(_), _) :- !.
must_be_condition(ground(_), _) :- !.
must_be_condition(?=(_, _), _) :- !.
must_be_condition((A, B), Whole) :- !, must_be_condition(A, Whole), must_be_condition(B, Whole).
must_be_condition((A ; B), Whole) :- !, must_be_condition(A, Whole), must_be_condition(B, Whole).
must_be_condition(_, Whole) :- domain_error(when_condition, Whole).

await(Condition, Goal) :-
    unmet(Condition, Unmet, Variables),
    ( Variables == [] -> call(Goal) ; wait(Variables, await(Unmet, Goal)) ).

% What is left of a condition, and the variables to watch: none if it holds.
unmet(nonvar(X), nonvar(X), Variables) :- ( var(X) -> Variables = [X] ; Variables = [] ).
unmet(ground(X), ground(X), Variables) :-
    term_variables(X, All),
    ( All == [] -> Variables = [] ; Variables = [One], middle(All, One) ).
unmet(?=(X, Y), ?=(X, Y), Variables) :-
    ( unifiable(X, Y, Bindings) -> deciding_variables(Bindings, Variables) ; Variables = [] ).
unmet((A, B), Unmet, Variables) :-
    unmet(A, First, Watched),
    ( Watched == [] -> unmet(B, Unmet, Variables) ; Unmet = (First, B), Variables = Watched ).
unmet((A ; B), (First ; Second), Variables) :-
    unmet(A, First, Some),
    unmet(B, Second, Others),
    ( Some \== [], Others \== [] -> append(Some, Others, Variables) ; Variables = [] ).

% A lone variable loses its list as it is bound, so there is nothing to tidy.
wait([First|Others], Goal) :-
    (   Others == [] -> '$push_attr'(First, '$coroutines', wait(_, Goal, []))
    ;   Variables = [First|Others], add(Variables, wait(_, Goal, Variables))
    ).

add([], _).
add([Variable|Variables], Wait) :-
    '$push_attr'(Variable, '$coroutines', Wait),
    add(Variables, Wait).

%!  '$wake_coroutines'(+Waits, +Other) is nondet.
%
%   Runs what waited for a variable that is now Other.

% When two variables become one, whatever waits on both is in both lists, so running either will do.
% Keeping a much longer list as it is makes joining many variables take linear time.
'$wake_coroutines'(Waits, Other) :-
    (   nonvar(Other) -> wake(Waits)
    ;   ( get_attr(Other, '$coroutines', Others) -> true ; Others = [] ),
        is_much_longer(Waits, Others)
    ->  put_attr(Other, '$coroutines', Waits), wake(Others)
    ;   wake(Waits)
    ).

is_much_longer(Waits, []) :- nth0(64, Waits, _).
is_much_longer([_|Waits], [_|Others]) :- is_much_longer(Waits, Others).

wake([]).
wake([wait(Over, Goal, Variables)|Older]) :-
    ( Older == [] -> true ; wake(Older) ),
    ( var(Over) -> Over = true, ( Variables == [] -> true ; tidy(Variables) ), resume(Goal) ; true ).

resume(freeze(Variable, Goal)) :- freeze(Variable, Goal).
resume(differ(A, B)) :- differ(A, B).
resume(await(Condition, Goal)) :- await(Condition, Goal).

% Drops finished waits from the front of each list, so that a variable with none is plain again.
tidy([]).
tidy([Variable|Variables]) :-
    ( attvar(Variable), get_attr(Variable, '$coroutines', Waits) -> keep(Waits, Variable) ; true ),
    tidy(Variables).

keep([], Variable) :- del_attr(Variable, '$coroutines').
keep([Wait|Older], Variable) :-
    Wait = wait(Over, _, _),
    ( var(Over) -> put_attr(Variable, '$coroutines', [Wait|Older]) ; keep(Older, Variable) ).

%!  copy_term(+Term, -Copy, -Goals) is det.
%
%   Copy is Term with new, plain variables, and Goals would put their constraints back.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    (   Variables == []
    ->  copy_term(Term, Copy), Goals = []
    ;   sort(Variables, OldestFirst),
        findall(Term-Found, take_goals(OldestFirst, Found), [Copy-Goals])
    ).

%!  call_residue_vars(:Goal, -Variables) is nondet.
%
%   Variables are those that Goal has given constraints which still hold.
call_residue_vars(Goal, Variables) :-
    ( nb_current('$residue', Outer) -> true ; Outer = none ),
    b_setval('$residue', [start]),
    call(Goal),
    b_getval('$residue', Noted),
    ( Outer == none -> All = none ; append(Noted, Outer, All) ),
    b_setval('$residue', All),
    reverse(Noted, InOrder),
    include(attvar, InOrder, Repeated),
    term_variables(Repeated, Variables).

%!  frozen(@Term, -Goal) is det.
%
%   Goal joins the goals that wait on the variables of Term, or is `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Attributed),
    maplist(get_attrs, Attributed, Attributes),
    term_variables(Term-Attributes, Variables),
    findall(Variables-Found, take_goals(Attributed, Found), [Copies-Goals]),
    maplist(restore, Copies, Variables),
    conjunction(Goals, Goal).

restore(Copy, Variable) :- ( var(Copy) -> Copy = Variable ; true ).

conjunction([], true).
conjunction([First|Goals], Goal) :-
    ( Goals == [] -> Goal = First ; Goal = (First, Rest), conjunction(Goals, Rest) ).

% Turns attributes into goals, which only backtracking undoes.
take_goals(Variables, Goals) :-
    once(foldl(variable_goals, Variables, Goals, [])),
    term_attvars(Variables-Goals, Left),
    maplist(del_attrs, Left).

variable_goals(Variable, Goals, Rest) :-
    ( get_attrs(Variable, Chain) -> chain_goals(Chain, Variable, Goals, Rest) ; Goals = Rest ).

chain_goals([], _, Goals, Goals).
chain_goals(att(Module, Value, Chain), Variable, Goals, Rest) :-
    (   Module == '$coroutines'
    ->  reverse(Value, Waits), foldl(wait_goal, Waits, Goals, More)
    ;   Module == '$clpfd' -> '$fd_goals'(Variable, Goals, More)
    ;   current_predicate(Module:attribute_goals/3),
        call(Module:attribute_goals, Variable, Goals, More)
    ->  true
    ;   Goals = [put_attr(Variable, Module, Value)|More]
    ),
    chain_goals(Chain, Variable, More, Rest).

wait_goal(wait(Over, Goal, _), Goals, Rest) :-
    ( var(Over), Over = true, shown_as(Goal, Shown) -> Goals = [Shown|Rest] ; Goals = Rest ).

% The goal that zcompare/3 freezes is shown as that constraint.
shown_as(freeze(Variable, Goal), freeze(Variable, Goal)) :- Goal \= '$clpfd':_.
shown_as(differ(A, B), dif(A, B)).
shown_as(await(Condition, Goal), when(Condition, Goal)).
