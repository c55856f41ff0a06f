% What SWI-Prolog runs on several threads is run here one goal after another, with the same answers.

%!  concurrent_maplist(:Goal/1, +As) is semidet.
%
%   As maplist/2, taking the first answer for each element.
concurrent_maplist(Goal, As) :- maplist(first(Goal), As).

%!  concurrent_maplist(:Goal/2, +As, ?Bs) is semidet.
%
%   As maplist/3, taking the first answer for each element.
concurrent_maplist(Goal, As, Bs) :- maplist(first(Goal), As, Bs).

%!  concurrent_maplist(:Goal/3, +As, ?Bs, ?Cs) is semidet.
%
%   As maplist/4, taking the first answer for each element.
concurrent_maplist(Goal, As, Bs, Cs) :- maplist(first(Goal), As, Bs, Cs).

first(Goal, A) :- call(Goal, A), !.
first(Goal, A, B) :- call(Goal, A, B), !.
first(Goal, A, B, C) :- call(Goal, A, B, C), !.

%!  concurrent_forall(:Condition, :Action) is semidet.
%
%   The same as forall/2.
concurrent_forall(Condition, Action) :- forall(Condition, Action).

%!  concurrent_forall(:Condition, :Action, +Options) is semidet.
%
%   The same as forall/2, whatever the option threads(N).
concurrent_forall(Condition, Action, Options) :- check(Options), forall(Condition, Action).

%!  concurrent_and(:Generator, :Test) is nondet.
%
%   The same as `Generator, Test`.
concurrent_and(Generator, Test) :- call(Generator), call(Test).

%!  concurrent_and(:Generator, :Test, +Options) is nondet.
%
%   The same as `Generator, Test`, whatever the option threads(N).
concurrent_and(Generator, Test, Options) :- check(Options), concurrent_and(Generator, Test).

%!  concurrent(+Threads, :Term, +Options) is semidet.
%
%   Runs each of a list of goals once.
concurrent(Threads, Module:Goals, Options) :-
    must_be(positive_integer, Threads),
    must_be(list(callable), Goals),
    check(Options),
    maplist(run(Module), Goals).

run(Module, Goal) :- call(Module:Goal), !.

check(Options) :- '$options'(Options, thread_option, [threads(positive_integer)], _).
