% Relations between integers.

%!  between(+Low, +High, ?Value) is nondet.
%
%   Value is an integer from Low to High. High may be `inf`.
between(Low, High, Value) :-
    (   var(Value), integer(Low), integer(High), Low > -1_000_000_000_000, High < 1_000_000_000_000
    ->  Low =< High, '$between'(Low, High, Value)
    ;   '$must_be_integer'(Low),
        (   ( High == inf ; High == infinite )
        ->  ( var(Value) -> count_from(Low, Value) ; '$must_be_integer'(Value), Value >= Low )
        ;   '$must_be_integer'(High),
            (   var(Value)
            ->  Low =< High, count_from(Low, Next), ( Next =:= High -> ! ; true ), Value = Next
            ;   '$must_be_integer'(Value), Value >= Low, Value =< High
            )
        )
    ).

count_from(Low, Low).
count_from(Low, Value) :- Next is Low + 1, count_from(Next, Value).

%!  divmod(+Dividend, +Divisor, -Quotient, -Remainder) is det.
%
%   Quotient is `Dividend div Divisor`, and Remainder is `Dividend mod Divisor`.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    '$must_be_integer'(Dividend),
    '$must_be_integer'(Divisor),
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.

%!  nth_integer_root_and_remainder(+Degree, +Integer, -Root, -Remainder) is det.
%
%   Integer is `Root^Degree + Remainder`, with Remainder as near to zero as its sign allows.
nth_integer_root_and_remainder(Degree, Integer, Root, Remainder) :-
    '$integer_root'(Degree, Integer, Root),
    Remainder is Integer - Root^Degree.

%!  abs(+Number, -Absolute) is det.
%
%   Absolute is Number without its sign.
abs(Number, Absolute) :- Absolute is abs(Number).
