% A family tree. "Run tests" checks the examples below.

%!  parent(?Parent, ?Child) is nondet.
parent(ada, ben).
parent(ada, cleo).
parent(ben, dora).
parent(cleo, emil).
parent(dora, finn).

%!  grandparent(?Elder, ?Child) is nondet.
%
%   Elder is a parent of one of Child's parents.
grandparent(Elder, Child) :-
    parent(Elder, Parent),
    parent(Parent, Child).

% ?- grandparent(ada, Who).
% Who = dora ;
% Who = emil.

%!  ancestor(?Elder, ?Person) is nondet.
%
%   Person descends from Elder.
ancestor(Elder, Person) :-
    parent(Elder, Person).
ancestor(Elder, Person) :-
    parent(Elder, Child),
    ancestor(Child, Person).

% ?- ancestor(finn, ada).
% false.

%!  sibling(?One, ?Other) is nondet.
%
%   Two different people share a parent.
sibling(One, Other) :-
    parent(Parent, One),
    parent(Parent, Other),
    One \== Other.

:- begin_tests(family).

test(siblings, all(Other == [cleo])) :-
    sibling(ben, Other).

test(only_child, fail) :-
    sibling(finn, _).

:- end_tests(family).
