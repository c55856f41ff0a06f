
% Mistakes in what a goal is given: two terms that were meant to match, and do not.

:- dynamic(known_clashes/1).

% A call failed, and only one pair of subterms kept it from matching a head, or another term.
% Other is the place of that head, or `none`.
clash(Place, Goal, Mine, Theirs, Other) :-
    (   known_clashes(Clashes) -> true
    ;   findall(Clash, limit(500, distinct(Clash, found_clash(Clash))), Clashes),
        assertz(known_clashes(Clashes))
    ),
    member(clash(Place, Goal, Mine, Theirs, Other), Clashes).

found_clash(clash(Place, Shown, Mine, Theirs, Other)) :-
    distinct(Place-Goal, failed_call(_, _, Place, Kind, Goal)),
    copy_term(Goal, Shown),
    counterpart(Kind, Goal, Left, Right, Other),
    differences(Left, Right, [], [Mine-Theirs]).

counterpart(clauses, Goal, Goal, Head, Source-[1]) :- clause_for(Goal, Source, (Head :- _)).
counterpart(plain, Left = Right, Left, Right, none).
counterpart(plain, Left == Right, Left, Right, none).
counterpart(plain, Goal, Item, Element, none) :-
    ( Goal = member(Item, List) ; Goal = memberchk(Item, List) ),
    is_list(List),
    member(Element, List).

differences(Left, Right, Found0, Found) :-
    (   unify_with_occurs_check(Left, Right) -> Found = Found0
    ;   compound(Left), compound(Right), Left =.. [Name|Lefts], Right =.. [Name|Rights],
        same_length(Lefts, Rights)
    ->  foldl(differences, Lefts, Rights, Found0, Found)
    ;   nonvar(Left), nonvar(Right), Found0 == [], Found = [Left-Right]
    ).

% The goal or the head in which a term is written.
place_of_term(Source, Clause, Term, Source-Path) :-
    (   body_goal(Clause, Path, Goal), mentions(Goal, Term) -> true
    ;   mentions(Clause, Term), Path = [1]
    ).

% The clauses in which an atom, or a compound term's name, is written.
spelt_in(Name, Places) :-
    findall(Source, ( ( stored(Source, _, Clause) ; Source = query, stored_query(_, (_ :- Clause), _) ),
                      sub_term(Part, Clause), callable(Part), functor(Part, Name, _)
                    ), Places).

misspelling(mistake(logic, Title, [OddPlace-Label|Labels], [], [Help])) :-
    clash(Place, Goal, Mine, Theirs, Other),
    callable(Mine), callable(Theirs),
    functor(Mine, One, Arity), functor(Theirs, Another, Arity),
    is_slip(One, Another),
    member(Odd-Right, [Another-One, One-Another]),
    spelt_in(Odd, [Source]),
    spelt_in(Right, Uses),
    ( fails -> true ; exclude(==(query), Uses, [_, _|_]) ),
    % A grammar has words that differ by an ending.
    \+ ( member(Use, Uses), '$is_grammar_rule'(Use), Source \== query ),
    clause_of(Source, Clause, _),
    once(( part_at(Path, Clause, Term), callable(Term), Term =.. [Odd|Arguments] )),
    Respelt =.. [Right|Arguments],
    replaced(Path, Clause, Respelt, Changed),
    alters([Source-[Changed]], Proof),
    place_of_term(Source, Clause, Term, OddPlace),
    ( Other = Source-_ -> Labels = [Place-("~w fails"-[term(Goal)])] ; Labels = [] ),
    Title = "~w and ~w do not match"-[term(Odd), term(Right)],
    Label = "~w is written nowhere else"-[term(Odd)],
    proved("if they are the same thing, write ~w in ~w"-[term(Right), line(OddPlace)], Proof, Help).

% Short names that differ in one letter, and names that differ in a digit, are as a rule two things.
is_slip(One, Other) :-
    maplist(downcase_atom, [One, Other], [Lower, OtherLower]),
    (   Lower == OtherLower -> true
    ;   '$edit_distance'(One, Other, 1),
        maplist(atom_chars, [One, Other], [Letters, OtherLetters]),
        maplist(include(is_digit), [Letters, OtherLetters], [Digits, Digits]),
        maplist(length, [Letters, OtherLetters], [Length, OtherLength]),
        min(Length, OtherLength) >= 3,
        (   Length =\= OtherLength -> true
        ;   Length >= 5 -> true
        ;   msort(Letters, Sorted), msort(OtherLetters, Sorted)
        )
    ).

is_digit(Character) :- char_type(Character, digit).

% The same text, as a string, an atom or a number.
text_clash(mistake(logic, Title, [Place-Label|Labels], [], [Help])) :-
    clash(Place, Goal, Mine, Theirs, Other),
    text_kind(Mine, MyKind), text_kind(Theirs, TheirKind),
    MyKind \== TheirKind,
    atom_string(Mine, Text), atom_string(Theirs, Text),
    written(Place, Clause, Names, Written),
    Place = Source-Path,
    (   member(Old-New, [Mine-Theirs, Theirs-Mine]),
        mentions(Clause, Old),
        substituted(Old, New, Clause, Changed),
        Advice = "write ~w for ~w"-[term(New), term(Old)]
    ;   member(Old-New, [Mine-Theirs, Theirs-Mine]),
        member(_=Variable, Names),
        value_in(Written, Goal, Variable, Value), Value == Old,
        conversion(Old, New, Variable, Converted, Conversion),
        substituted(Variable, Converted, Written, NewGoal),
        replaced(Path, Clause, (Conversion, NewGoal), Changed),
        fresh_name('Converted', Names, Name),
        Advice = "convert it first: ~w"-[term((Conversion, NewGoal), [Name=Converted|Names])]
    ;   Changed = none
    ),
    ( Changed == none -> fails, Help = "use one kind of term in both places"
    ; alters([Source-[Changed]], Proof), proved(Advice, Proof, Help)
    ),
    ( Other == none -> Labels = [] ; Labels = [Other-("this has the ~w"-[TheirKind])] ),
    Title = "the ~w ~w does not match the ~w ~w"-[MyKind, term(Mine), TheirKind, term(Theirs)],
    Label = "~w fails"-[term(Goal)].

text_kind(Term, Kind) :-
    ( string(Term) -> Kind = string ; atom(Term) -> Kind = atom ; number(Term) -> Kind = number ).

conversion(Old, New, From, To, Goal) :-
    (   atom(New), string(Old) -> Goal = atom_string(To, From)
    ;   string(New) -> Goal = atom_string(From, To)
    ;   string(Old) -> Goal = number_string(To, From)
    ;   atom(Old) -> Goal = atom_number(From, To)
    ;   Goal = term_to_atom(From, To)
    ).

% A character, as an atom on one side and as its code on the other.
character_clash(mistake(logic, Title, Labels, Notes, [Help])) :-
    fails,
    once(( clash_of_characters(Place, Atom, Code) )),
    Here = Place-("~w meets ~w here"-[term(Atom), Code]),
    (   called(_, _, Source-Path, plain, Goal),
        Goal =.. [Name, _, _],
        other_splitter(Name, OtherName, Gives),
        written(Source-Path, Clause, _, Written),
        Written =.. [_|Arguments],
        Swapped =.. [OtherName|Arguments],
        replaced(Path, Clause, Swapped, Changed),
        cures([Source-[Changed]], Proof)
    ->  Labels = [(Source-Path)-("this gives ~w"-[Gives]), Here],
        proved("use `~w`"-[OtherName], Proof, Help)
    ;   Labels = [Here],
        Help = "use atoms on both sides, as in `[a, b]`, or codes on both, as `atom_codes/2` gives"
    ),
    (   Place = Rule-_, '$is_grammar_rule'(Rule)
    ->  Notes = ["in a grammar rule, text in double quotes stands for a list of codes"]
    ;   Notes = []
    ),
    Title = "atoms are compared with character codes".

clash_of_characters(Place, Atom, Code) :-
    (   clash(Place, _, Mine, Theirs, _)
    ;   failed_call(_, _, Place, plain, Left = Right), is_list_cell(Left), is_list_cell(Right),
        Left = [Mine|_], Right = [Theirs|_]
    ),
    member(Atom-Code, [Mine-Theirs, Theirs-Mine]),
    atom(Atom), integer(Code),
    atom_codes(Atom, [Code|More]),
    ( More == [] -> true ; Place = Rule-_, '$is_grammar_rule'(Rule) ).

other_splitter(atom_chars, atom_codes, "characters as atoms").
other_splitter(string_chars, string_codes, "characters as atoms").
other_splitter(number_chars, number_codes, "characters as atoms").
other_splitter(atom_codes, atom_chars, "codes").
other_splitter(string_codes, string_chars, "codes").
other_splitter(number_codes, number_chars, "codes").

% A goal that is written as an argument, where it is only a term.
nested_call(mistake(logic, Title, [Place-"this is passed on as it stands"], [Note], [Help])) :-
    (   fails, clash(Place, _, Value, Theirs, _), compound(Value), \+ same_predicate(Value, Theirs)
    ;   in_answer(Value), is_function_call(Value), used_clause(Source, Clause, _),
        ( Path = [1] ; body_goal(Clause, Path, _) ),
        Place = Source-Path
    ),
    written(Place, Clause, Names, Written),
    part_at([Position|Inner], Written, Nested),
    compound(Nested),
    subsumes_term(Nested, Value),
    unnested(Nested, Result, First, Last),
    replaced([Position|Inner], Written, Result, Unnested),
    ( Unnested = (Left = Sum), is_operation(Sum) -> Plain = (Left is Sum) ; Plain = Unnested ),
    append([First, [Plain], Last], Goals),
    conjunction(Goals, Sequence),
    Place = Source-Path,
    (   Path == [1]
    ->  Clause = (_ :- Body), append(First, Last, [Extra]),
        ( Body == true -> Changed = (Plain :- Extra) ; Changed = (Plain :- Body, Extra) ),
        Shown = Changed
    ;   replaced(Path, Clause, Sequence, Changed), Shown = Sequence
    ),
    alters([Source-[Changed]], Proof),
    fresh_name('Value', Names, Name),
    Title = "~w is an argument, so it is never run"-[term(Nested, Names)],
    Note = "an argument is plain data: a predicate returns no value, and only a goal is a test",
    proved("make it a goal of its own: ~w"-[term(Shown, [Name=Result|Names])], Proof, Help).

is_function_call(Term) :-
    compound(Term),
    functor(Term, Name, Arity),
    Longer is Arity + 1,
    ( is_defined(Name/Longer) -> true ; memberchk(Name/Arity, [length/1, append/2, reverse/1]) ).

% The goals that go before and after the one that has Result in place of Nested.
unnested(Nested, Result, [], [Result \= Value]) :- ( Nested = (\+ Value) ; Nested = not(Value) ).
unnested(Nested, Result, [Goal], []) :-
    is_function_call(Nested),
    Nested =.. [Name|Arguments],
    ( append(Arguments, [Result], All) ; All = [Result|Arguments] ),
    Goal =.. [Name|All].
unnested(Nested, Result, [Nested], []) :-
    indicator(Nested, Name),
    is_defined(Name),
    last_argument(Nested, _, Result),
    var(Result).

% A name with a small letter where a variable is meant, as in `[h|t]`.
name_for_variable(mistake(logic, Title, [Other-Label], [], [Help])) :-
    fails,
    failed_call(_, _, _, clauses, Goal),
    clause_for(Goal, Source, (Head0 :- _)),
    Head0 \= Goal,
    clause_of(Source, Clause, _),
    Clause = (Head :- _),
    findall(Atom, ( part_at([_|_], Head, Atom), stands_for_variable(Atom, Source, Clause) ), Found),
    sort(Found, Atoms),
    Atoms = [First|_],
    foldl(made_variable, Atoms, Clause, Changed),
    cures([Source-[Changed]], Proof),
    head_place(Source, Other),
    maplist(capitalised, Atoms, Capitals),
    atomic_list_concat(Capitals, '`, `', Listed),
    Title = "~w is an atom, and matches only itself"-[term(First)],
    Label = "~w does not match this"-[term(Goal)],
    proved("a variable starts with a capital letter: write `~w`"-[Listed], Proof, Help).

% It is in this clause alone, and is there more than once, or is the tail of a list.
stands_for_variable(Atom, Source, Clause) :-
    atom(Atom), Atom \== [],
    spelt_in(Atom, Places),
    forall(member(Place, Places), Place == Source),
    (   Places = [_, _|_] -> true
    ;   sub_term(Cell, Clause), is_list_cell(Cell), Cell = [First|Tail], atom(Tail), Tail \== [],
        ( Atom == Tail ; Atom == First ), !
    ).

made_variable(Atom, Clause, Changed) :- substituted(Atom, _, Clause, Changed).

capitalised(Atom, Capital) :-
    sub_atom(Atom, 0, 1, _, First), sub_atom(Atom, 1, _, 0, Rest),
    upcase_atom(First, Upper),
    atom_concat(Upper, Rest, Capital).
