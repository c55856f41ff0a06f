% Relations between integers.

%!  between(+Low, +High, ?Value) is nondet.
%
%   Value is an integer from Low to High. High may be `inf`.
between(Low, High, Value) :-
    '$must_be_integer'(Low),
    (   ( High == inf ; High == infinite )
    ->  ( var(Value) -> count_from(Low, Value) ; '$must_be_integer'(Value), Value >= Low )
    ;   '$must_be_integer'(High),
        (   var(Value)
        ->  Low =< High, count(Low, High, Value)
        ;   '$must_be_integer'(Value), Value >= Low, Value =< High
        )
    ).

count(Low, High, Value) :-
    (   Low =:= High
    ->  Value = Low
    ;   ( Value = Low ; Next is Low + 1, count(Next, High, Value) )
    ).

count_from(Low, Low).
count_from(Low, Value) :- Next is Low + 1, count_from(Next, Value).
