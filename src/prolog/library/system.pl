% Dates, and measuring and limiting the time that goals take.

%!  date(-Date) is det.
%
%   Date is today, as date(Year, Month, Day).
date(Date) :- get_time(Now), stamp_date_time(Now, Full, local), date_time_value(date, Full, Date).

%!  date_time_value(?Key, +Date, ?Value) is nondet.
%
%   Value is the year, month, day, hour, minute, second, date or time of a date/9 term.
date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Summer), Summer) :- Summer \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

%!  day_of_the_week(+Date, -Day) is det.
%
%   Day is 1 if date(Year, Month, Day) is a Monday, and so on to 7.
day_of_the_week(Date, Day) :- '$time_text'('%u', Date, Text), number_string(Day, Text).

%!  format_time(+Output, +Format, +Time) is det.
%
%   Writes a time stamp or a date, with directives such as %Y-%m-%d. Output is as in format/3.
format_time(Output, Format, Time) :- '$time_text'(Format, Time, Text), format(Output, '~s', [Text]).

%!  call_with_time_limit(+Seconds, :Goal) is semidet.
%
%   Runs Goal once, and throws time_limit_exceeded if it takes longer than Seconds.
call_with_time_limit(Seconds, Goal) :-
    (   Seconds > 0
    ->  setup_call_cleanup('$push_alarm'(Seconds), once(Goal), '$pop_alarm')
    ;   throw(time_limit_exceeded)
    ).

%!  time(:Goal) is nondet.
%
%   Runs Goal, and reports on standard error what each answer cost.
time(Goal) :-
    reading(Start),
    Since = since(Start),
    (   catch(call_cleanup(Goal, IsLast = true), Ball, ( report(Since), throw(Ball) )),
        report(Since),
        (   IsLast == true -> !
        ;   ( true ; reading(Again), nb_setarg(1, Since, Again), fail )
        )
    ;   report(Since), fail
    ).

reading(reading(Inferences, Cpu, Wall)) :-
    get_time(Wall), statistics(cputime, Cpu), statistics(inferences, Inferences).

report(since(reading(Inferences0, Cpu0, Wall0))) :-
    reading(reading(Inferences1, Cpu1, Wall1)),
    Inferences is Inferences1 - Inferences0,
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0,
    ( Wall > 0 -> Share is min(100, round(100 * Cpu / Wall)) ; Share = 100 ),
    ( Cpu > 0 -> Lips is round(Inferences / Cpu) ; Lips = 'Infinite' ),
    format(user_error, '~N% ~D inferences, ~3f CPU in ~3f seconds (~d% CPU, ~w Lips)~n',
           [Inferences, Cpu, Wall, Share, Lips]).

%!  statistics is det.
%
%   Reports on standard error the time and memory used so far.
statistics :-
    reading(reading(Inferences, Cpu, _)),
    statistics(memory, [Used, Free]),
    format(user_error, '~N% ~3f seconds cpu time for ~D inferences~n% ~D bytes in use, ~D free~n',
           [Cpu, Inferences, Used, Free]).

%!  format_time(+Output, +Format, +Time, +Locale) is det.
%
%   As format_time/3. The only Locale is `posix`.
format_time(Output, Format, Time, Locale) :-
    ( Locale == posix -> format_time(Output, Format, Time) ; domain_error(locale, Locale) ).

%!  day_of_the_year(+Date, -Day) is det.
%
%   date(Year, Month, Day) is this Day of its year, counted from 1.
day_of_the_year(Date, Day) :- '$time_text'('%j', Date, Text), number_string(Day, Text).

%!  parse_time(+Text, -Time) is semidet.
%
%   Time is the stamp of a date such as `2020-01-02` or `2020-01-02T03:04:05+01:00`.
parse_time(Text, Time) :- parse_time(Text, iso_8601, Time).

%!  parse_time(+Text, ?Format, -Time) is semidet.
%
%   As parse_time/2. The only Format is `iso_8601`.
parse_time(Text, Format, Time) :-
    ( Format = iso_8601 -> true ; domain_error(time_format, Format) ),
    atom_codes(Text, Codes),
    once(( digits(4, Year, Codes, A), digits_after(`-`, Month, A, B), digits_after(`-`, Day, B, C),
           time_of_day(Hour, Minute, Second, C, D), zone(Offset, D) )),
    date_time_stamp(date(Year, Month, Day, Hour, Minute, Second, Offset, -, -), Time).

time_of_day(0, 0, 0, [], []).
time_of_day(Hour, Minute, Second, [Mark|Codes], Rest) :-
    memberchk(Mark, `T `),
    digits(2, Hour, Codes, A),
    digits_after(`:`, Minute, A, B),
    (   digits_after(`:`, Whole, B, C)
    ->  (   C = [0'.|D], between(1, 9, Places), digits(Places, Part, D, Rest)
        *-> Second is Whole + Part / 10.0 ** Places
        ;   Second = Whole, Rest = C
        )
    ;   Second = 0, Rest = B
    ).

% With no zone, the time is local.
zone(_, []).
zone(0, `Z`).
zone(Offset, [Sign|Codes]) :-
    memberchk(Sign-West, [0'+ - -1, 0'- - 1]),
    digits(2, Hours, Codes, Rest),
    ( Rest == [] -> Minutes = 0 ; digits_after(`:`, Minutes, Rest, []) ),
    Offset is West * (Hours * 60 + Minutes) * 60.

digits_after([Separator], Number, Codes, Rest) :-
    ( Codes = [Separator|After] -> true ; After = Codes ),
    digits(2, Number, After, Rest).

digits(Count, Number, Codes, Rest) :-
    length(Digits, Count),
    append(Digits, Rest, Codes),
    forall(member(Digit, Digits), between(0'0, 0'9, Digit)),
    number_codes(Number, Digits).
