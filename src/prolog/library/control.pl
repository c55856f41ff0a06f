% Control: negation, exceptions, clean-ups and all-solutions loops.
%
% Where the compiler can see the goals of \+/1, once/1, forall/2 or findall/3 it spells
% them out in place. The definitions here serve goals that are built at run time.

%!  !
%
%   The cut: commits to the current clause, and to the choices made in it so far.
!.

%!  \+(:Goal) is semidet.
%
%   Goal has no solution. No variable is bound.
\+ Goal :- ( call(Goal) -> fail ; true ).

%!  not(:Goal) is semidet.
%
%   The old name of \+/1.
not(Goal) :- ( call(Goal) -> fail ; true ).

%!  once(:Goal) is semidet.
%
%   The first solution of Goal.
once(Goal) :- call(Goal), !.

%!  ignore(:Goal) is det.
%
%   The first solution of Goal, or success if it has none.
ignore(Goal) :- ( call(Goal) -> true ; true ).

%!  repeat is multi.
%
%   Succeeds again each time it is backtracked into.
repeat.
repeat :- repeat.

%!  forall(:Condition, :Action) is semidet.
%
%   Action holds for every solution of Condition.
forall(Condition, Action) :- \+ ( call(Condition), \+ call(Action) ).

%!  findall(+Template, :Goal, -List) is det.
%
%   List holds a copy of Template for each solution of Goal, in order.
findall(Template, Goal, List) :- findall(Template, Goal, List, []).

%!  findall(+Template, :Goal, -List, +Tail) is det.
%
%   As findall/3, with Tail at the end of List.
findall(Template, Goal, List, Tail) :-
    '$open_bag'(Bag),
    (   call(Goal), '$add_to_bag'(Bag, Template), fail
    ;   '$close_bag'(Bag, List, Tail)
    ).

%!  catch(:Goal, ?Catcher, :Recovery) is nondet.
%
%   Runs Goal. If it throws a term that unifies with Catcher, runs Recovery instead.
catch(Goal, Catcher, Recovery) :-
    '$push_catch'(Catcher, Recovery, Exited, quiet),
    call(Goal),
    '$exit_catch'(Exited).

%!  '$catch_to_report'(:Goal, ?Catcher, :Recovery) is nondet.
%
%   As catch/3, and the machine keeps a backtrace for the message.
'$catch_to_report'(Goal, Catcher, Recovery) :-
    '$push_catch'(Catcher, Recovery, Exited, reports),
    call(Goal),
    '$exit_catch'(Exited).

%!  setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%
%   Runs Setup and then Goal. Cleanup runs once Goal is over, however it ends.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    call(Setup),
    !,
    call_cleanup(Goal, Cleanup).

%!  call_cleanup(:Goal, :Cleanup) is nondet.
%
%   As setup_call_cleanup/3, with nothing to set up.
call_cleanup(Goal, Cleanup) :-
    '$must_be_callable'(Cleanup),
    '$mark'(Outside),
    '$push_cleanup'(ignore(Cleanup)),
    call(Goal),
    '$mark'(After),
    (   After =:= Outside + 1
    ->  '$pop_cleanup', ( call(Cleanup) -> true ; true )
    ;   true
    ).

%!  '$interpret'(+Body, +Module, +Mark) is nondet.
%
%   Runs a body that was not compiled. Its cuts go back to Mark.
'$interpret'((First, Second), Module, Mark) :- !,
    '$interpret'(First, Module, Mark),
    '$interpret'(Second, Module, Mark).
'$interpret'(!, _, Mark) :- !, '$cut'(Mark).
'$interpret'((Left ; Right), Module, Mark) :- !, either(Left, Right, Module, Mark).
'$interpret'('|'(Left, Right), Module, Mark) :- !, either(Left, Right, Module, Mark).
'$interpret'((If -> Then), Module, Mark) :- !, either((If -> Then), fail, Module, Mark).
'$interpret'((If *-> Then), Module, Mark) :- !, either((If *-> Then), fail, Module, Mark).
'$interpret'(Prefix:Goal, _, Mark) :- '$qualified_body'(Prefix:Goal, Module, Body), !,
    '$interpret'(Body, Module, Mark).
'$interpret'(Goal, Module, _) :- '$call'(Goal, Module).

either((If -> Then), Else, Module, Mark) :- !,
    (   '$mark'(Local), '$interpret'(If, Module, Local)
    ->  '$interpret'(Then, Module, Mark)
    ;   '$interpret'(Else, Module, Mark)
    ).
either((If *-> Then), Else, Module, Mark) :- !,
    (   '$mark'(Local), '$interpret'(If, Module, Local)
    *-> '$interpret'(Then, Module, Mark)
    ;   '$interpret'(Else, Module, Mark)
    ).
either(Left, _, Module, Mark) :- '$interpret'(Left, Module, Mark).
either(_, Right, Module, Mark) :- '$interpret'(Right, Module, Mark).

%!  '$answer'(+Goal, +Bindings, -Shown) is nondet.
%
%   Runs a query. Shown is `Bindings-[]`, or a plain copy of Bindings and its residual goals.
'$answer'(Goal, Bindings, Shown) :-
    call(user:Goal),
    (   term_attvars(Bindings, []) -> Shown = Bindings-[]
    ;   copy_term(Bindings, Copy, Goals) -> maplist(as_typed, Goals, Typed), Shown = Copy-Typed
    ).

as_typed(Goal, Typed) :- ( Goal = clpfd:Constraint -> Typed = Constraint ; Typed = Goal ).

%!  '$list_query'(+List) is nondet.
%
%   Runs a list that was typed as a query: as the program's hook says, or else as files to consult.
'$list_query'(List) :- ( '$prompt_goal'(List, Goal) -> call(user:Goal) ; consult(user:List) ).

%!  '$prompt_goal'(+List, -Goal) is nondet.
%
%   The program's prompt_term/2 wants Goal run in place of List.
'$prompt_goal'(List, Goal) :-
    '$definition'(user:prompt_term(_, _), _),
    copy_term(List, Copy),
    call(user:prompt_term(Copy, Goal)).

%!  '$wake'(+Woken) is nondet.
%
%   Runs what the machine has put off: `call-Goal`, or `Attributes-Value` for an
%   attributed variable that was bound.
'$wake'([]).
'$wake'([Reason-Value|Woken]) :- wake(Reason, Value), '$wake'(Woken).

wake(call, Goal) :- call(Goal).
wake([], _).
wake(att(Module, Attribute, More), Value) :-
    (   Module == '$coroutines' -> '$wake_coroutines'(Attribute, Value)
    ;   call(Module:attr_unify_hook(Attribute, Value))
    ),
    wake(More, Value).
