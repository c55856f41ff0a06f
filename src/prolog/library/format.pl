% Formatted output, output to text, and the user's portray/1.

%!  format(+Format) is det.
%
%   Writes Format, carrying out directives such as ~n.
format(Format) :- format(current_output, Format, []).

%!  format(+Format, :Arguments) is det.
%
%   Writes Format, with directives such as ~w, ~a and ~2f replaced by Arguments.
format(Format, Arguments) :- format(current_output, Format, Arguments).

%!  format(+Output, +Format, :Arguments) is det.
%
%   As format/2, to a stream or to atom(A), string(S), codes(Cs) or chars(Cs).
format(Output, Format, Qualified) :-
    ( Qualified = Module:Arguments, atom(Module) -> true ; Module = user, Arguments = Qualified ),
    '$format'(Output, Format, Arguments, [], Goals),
    (   Goals == []
    ->  true
    ;   outputs(Goals, Module, Written),
        '$format'(Output, Format, Arguments, Written, [])
    ).

% What each goal wrote, up to the first that went wrong.
outputs([], _, []).
outputs([Goal|Goals], Module, [Text|Texts]) :-
    (   catch(with_output_to(string(Text), run(Goal, Module)), Ball, Text = throw(Ball))
    ->  true
    ;   Text = false
    ),
    ( string(Text) -> outputs(Goals, Module, Texts) ; Texts = [] ).

run(print(Term), _) :- print(Term).
run(write_term(Term, Options), Module) :- write_term(Term, Module:Options).
run(call(Goal), Module) :- \+ \+ call(Module:Goal).

%!  ansi_format(+Style, +Format, :Arguments) is det.
%
%   As format/2. The Style is ignored.
ansi_format(_, Format, Arguments) :- format(current_output, Format, Arguments).

%!  sformat(-String, +Format) is det.
%
%   String is what format/1 would write.
sformat(String, Format) :- format(string(String), Format, []).

%!  sformat(-String, +Format, :Arguments) is det.
%
%   String is what format/2 would write.
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).

%!  with_output_to(+Output, :Goal) is semidet.
%
%   Runs Goal once, with its output going to atom(A), string(S), codes(Cs) or chars(Cs).
with_output_to(Output, Goal) :-
    (   '$is_sink'(Output)
    ->  '$begin_capture'(Id, Previous),
        % This is call_cleanup/2 around once/1, without the cost of their calls.
        '$push_cleanup'('$end_capture'(Id, Previous)),
        once(Goal),
        '$captured'(Id, Text),
        '$pop_cleanup',
        '$end_capture'(Id, Previous),
        '$fill_sink'(Output, Text)
    ;   writing_to(Output, Goal)
    ).

writing_to(Stream, Goal) :-
    current_output(Old),
    setup_call_cleanup(set_output(Stream), once(Goal), ( is_stream(Old) -> set_output(Old) ; true )).

%!  print(+Term) is det.
%
%   As writeq/1, letting the user's portray/1 write any part of Term.
print(Term) :- print(current_output, Term).

%!  print(+Stream, +Term) is det.
%
%   As print/1, to Stream.
print(Stream, Term) :- '$print_options'(Options), write_term(Stream, Term, user:Options).

%!  write_term(+Term, :Options) is det.
%
%   Writes Term, with options such as quoted(true), max_depth(10) and ignore_ops(true).
write_term(Term, Options) :- write_term(current_output, Term, Options).

%!  write_term(+Stream, +Term, :Options) is det.
%
%   As write_term/2, to Stream.
write_term(Stream, Term, Qualified) :-
    strip_module(Qualified, Module, Options),
    portrayed_term(Term, Module, Options, Shown, AllOptions),
    '$write_term'(Stream, Shown, AllOptions).

portrayed_term(Term, Module, Options, Shown, AllOptions) :-
    (   '$portrays'(Options), portrayer(Module, Options, Hook), acyclic_term(Term)
    ->  portrayed(Hook, Term, Shown, Names, []),
        AllOptions = ['$portrayed'(Names)|Options]
    ;   Shown = Term, AllOptions = Options
    ).

portrayer(Module, Options, Hook) :-
    (   memberchk(portray_goal(Goal), Options)
    ->  Hook = portray_with(Module:Goal, Options)
    ;   '$definition'(user:portray(_), _),
        Hook = user:portray
    ).

portray_with(Goal, Options, Term) :- call(Goal, Term, Options).

% Each part that the hook takes becomes a variable, whose name is what it wrote.
portrayed(Hook, Term, Shown, Names, Rest) :-
    (   var(Term)
    ->  Shown = Term, Names = Rest
    ;   with_output_to(atom(Text), \+ \+ call(Hook, Term))
    ->  Names = [Text = Shown|Rest]
    ;   Term = [_|_]
    ->  each_portrayed(Hook, Term, Shown, Names, Rest)
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        each_portrayed(Hook, Arguments, ShownArguments, Names, Rest),
        compound_name_arguments(Shown, Name, ShownArguments)
    ;   Shown = Term, Names = Rest
    ).

each_portrayed(Hook, List, Shown, Names, Rest) :-
    (   nonvar(List), List = [Item|Items]
    ->  Shown = [ShownItem|ShownItems],
        portrayed(Hook, Item, ShownItem, Names, More),
        each_portrayed(Hook, Items, ShownItems, More, Rest)
    ;   Shown = List, Names = Rest
    ).

%!  display(+Term) is det.
%
%   Writes Term without operators or list notation.
display(Term) :- display(current_output, Term).

%!  display(+Stream, +Term) is det.
%
%   As display/1, to Stream.
display(Stream, Term) :-
    '$write_term'(Stream, Term, [quoted(true), ignore_ops(true), no_lists(true), brace_terms(false)]).

%!  term_to_atom(?Term, ?Atom) is semidet.
%
%   Atom is the text of Term. It is read if it is given, and otherwise written.
term_to_atom(Term, Atom) :-
    (   var(Atom)
    ->  '$term_text'(Term, [quoted(true), character_escapes_unicode(false)], Text), '$fill_sink'(atom(Atom), Text)
    ;   read_term_from_atom(Atom, Term, [])
    ).

%!  term_string(?Term, ?String) is semidet.
%
%   As term_to_atom/2, with a string.
term_string(Term, String) :- term_string(Term, String, []).

%!  term_string(?Term, ?String, +Options) is semidet.
%
%   As term_string/2, with the options of read_term/2 or write_term/2.
term_string(Term, String, Options) :-
    (   var(String)
    ->  portrayed_term(Term, user, Options, Shown, AllOptions),
        '$term_text'(Shown, [quoted(true)|AllOptions], String)
    ;   read_term_from_atom(String, Term, Options)
    ).

%!  atom_to_term(+Atom, -Term, -Bindings) is semidet.
%
%   Reads Term from Atom. Bindings holds Name = Variable for each of its variables.
atom_to_term(Atom, Term, Bindings) :- read_term_from_atom(Atom, Term, [variable_names(Bindings)]).
