% Grammar rules that repeat, or may leave out, other grammar rules.

%!  sequence(:Element/3, ?List, ?Before, ?After) is nondet.
%
%   The grammar rule sequence//2: Element, for each of List. The longest match comes first.
sequence(Element, List, Before, After) :- elements(List, Element, Before, After).

elements([Item|Items], Element, Before, After) :-
    call(Element, Item, Before, Between),
    elements(Items, Element, Between, After).
elements([], _, After, After).

%!  sequence(:Element/3, :Grammar, ?List, ?Before, ?After) is nondet.
%
%   The grammar rule sequence//3: as sequence//2, with Grammar between the elements. An element
%   must follow each separator that is read.
sequence(Element, Separator, List, Before, After) :-
    (   separated(List, Element, Separator, Before, Rest)
    *-> After = Rest
    ;   var(List), call(Element, _, Before, _)
    ->  fail
    ;   List = [], After = Before
    ).

separated([Item|Items], Element, Separator, Before, After) :-
    call(Element, Item, Before, Between),
    (   Items \== [], phrase(Separator, Between, Next)
    ->  !, separated(Items, Element, Separator, Next, After)
    ;   Items = [], After = Between
    ).

%!  sequence(:Grammar, :Element/3, :Grammar, :Grammar, ?List, ?Before, ?After) is semidet.
%
%   The grammar rule sequence//5: a start, then sequence//3, then an end.
sequence(Start, Element, Separator, End, List, Before, After) :-
    phrase(Start, Before, First),
    sequence(Element, Separator, List, First, Last),
    phrase(End, Last, After),
    !.

%!  optional(:Grammar, :Grammar, ?Before, ?After) is det.
%
%   The grammar rule optional//2: the first grammar if it matches, and otherwise the second.
optional(Match, Default, Before, After) :-
    ( phrase(Match, Before, Rest) -> true ; once(phrase(Default, Before, Rest)) ),
    After = Rest.

%!  foreach(:Generator, :Grammar, ?Before, ?After) is det.
%
%   The grammar rule foreach//2: Grammar, for each answer of Generator.
foreach(Generator, Element, Before, After) :- foreach(Generator, Element, [], Before, After).

%!  foreach(:Generator, :Grammar, :Grammar, ?Before, ?After) is det.
%
%   The grammar rule foreach//3: as foreach//2, with a separator between the elements.
foreach(Generator, Element, Separator, Before, After) :-
    term_variables(Generator, Own),
    term_variables(Generator-Element, All),
    append(Own, Shared, All),
    findall(Shared-Element, Generator, Pairs),
    pairs_keys_values(Pairs, Copies, Elements),
    maplist(=(Shared), Copies),
    each(Elements, Separator, Before, After).

each([], _, After, After).
each([Element|Elements], Separator, Before, After) :-
    phrase(Element, Before, Between),
    ( Elements == [] -> Next = Between ; phrase(Separator, Between, Next) ),
    each(Elements, Separator, Next, After).
