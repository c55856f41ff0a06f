% One-way roads that run in circles.
% Without the `table` lines, these rules would loop for ever.

road(york, leeds, 24).
road(york, hull, 38).
road(leeds, sheffield, 35).
road(leeds, hull, 60).
road(sheffield, york, 57).
road(hull, lincoln, 46).
road(sheffield, lincoln, 47).

%!  reaches(?From, ?To) is nondet.
%
%   Some roads lead from one town to the other.
:- table reaches/2.

reaches(From, To) :-
    reaches(From, Via),
    road(Via, To, _).
reaches(From, To) :-
    road(From, To, _).

% ?- reaches(lincoln, york).
% false.

%!  distance(?From, ?To, -Miles) is nondet.
%
%   The shortest way is so long. The table keeps only the least value of Miles.
:- table distance(_, _, min).

distance(From, To, Miles) :-
    road(From, To, Miles).
distance(From, To, Miles) :-
    distance(From, Via, First),
    road(Via, To, Last),
    Miles is First + Last.

% ?- distance(york, lincoln, Miles).
% Miles = 84.
