% Messages that can be switched on by topic, and assertions.

:- dynamic(topic/2).

%!  debug(+Topic) is det.
%
%   Has debug/3 print the messages whose topic unifies with Topic.
debug(Topic) :- switch(Topic, true).

%!  nodebug(+Topic) is det.
%
%   Undoes debug/1.
nodebug(Topic) :- switch(Topic, false).

switch(Topic, IsOn) :- retractall(topic(Topic, _)), asserta(topic(Topic, IsOn)).

%!  debugging(?Topic) is nondet.
%
%   Messages on Topic are printed.
debugging(Topic) :- debugging(Topic, true).

%!  debugging(?Topic, ?IsOn) is nondet.
%
%   IsOn is `true` or `false`, by whether debug/1 or nodebug/1 last named Topic.
debugging(Topic, IsOn) :-
    ( ground(Topic) -> once(topic(Topic, Latest)), IsOn = Latest ; topic(Topic, IsOn) ).

%!  debug(+Topic, +Format, :Arguments) is det.
%
%   Prints a line on standard error, as format/2 would, if Topic is switched on.
debug(Topic, Format, Module:Arguments) :-
    (   \+ debugging(Topic)
    ->  true
    ;   Module:format(string(Text), Format, Arguments), format(user_error, "% ~s~n", [Text])
    ).

%!  assertion(:Goal) is det.
%
%   Raises an error if Goal fails or raises one. No variable is bound.
assertion(Goal) :-
    (   \+ catch(Goal, Ball, throw(error(assertion_error(Ball, Goal), _)))
    ->  throw(error(assertion_error(fail, Goal), _))
    ;   true
    ).
