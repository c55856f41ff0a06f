% search_tree/1,2: an observer of the solver in observe.pl, which notes a node of the SLD tree
% each time that a goal is selected.
%
% The state is at(Tree, Branch, Outer, Scopes):
%   Tree     tree(Number, Query, MaxDepth, MaxNodes), where Query names the query's variables
%   Branch   branch(Node, Depth, Edge, Names, Uses): the newest node on this branch, the edge to the
%            next one, the variables that had no value at it, and how many clauses have been used
%   Outer    the goals that follow the running body
%   Scopes   the nodes back to which a cut or `->` prunes, innermost first

:- dynamic(node/7).         % Tree, Node, Parent, Kind, Goals, Edge, Bindings
:- dynamic(untried/3).      % Tree, Node, Edges
:- dynamic(node_count/2).   % Tree, Count

%!  search_tree(:Goal) is det.
%
%   Runs Goal for all its answers, and draws the SLD tree of that search.
search_tree(Goal) :- search_tree(Goal, []).

%!  search_tree(:Goal, +FileOrOptions) is det.
%
%   As search_tree/1, but writes a picture to a file such as 'tree.svg', or takes the options
%   file(File), depth(Levels) and nodes(Count).
search_tree(Module:Goal, Given) :-
    must_be(callable, Goal),
    ( is_list(Given) -> Options = Given ; Options = [file(Given)] ),
    maplist(check_option, Options),
    option(depth(MaxDepth), Options, 20),
    option(nodes(MaxNodes), Options, 80),
    '$goal_variables'(Goal, Names),
    '$unique_number'(Number),
    Tree = tree(Number, Names, MaxDepth, MaxNodes),
    setup_call_cleanup(assertz(node_count(Number, 0)),
                       search(Module:Goal, Tree, Options),
                       forget(Number)).

check_option(Option) :-
    (   var(Option) -> instantiation_error(Option)
    ;   ( Option = depth(Limit) ; Option = nodes(Limit) ) -> must_be(between(1, 10000), Limit)
    ;   Option = file(File)
    ->  must_be(text, File),
        % Any other name may be the program's own.
        (   string_lower(File, Name), sub_string(Name, _, _, 0, ".svg") -> true
        ;   domain_error(file_name_that_ends_in_svg, File)
        )
    ;   domain_error(search_tree_option, Option)
    ).

forget(Tree) :-
    retractall(node(Tree, _, _, _, _, _, _)),
    retractall(untried(Tree, _, _)),
    retractall(node_count(Tree, _)).

search(Goal, Tree, Options) :-
    Tree = tree(Number, Names, MaxDepth, MaxNodes),
    Start = at(Tree, branch(none, 0, "", Names, 0), [], [0]),
    catch(forall('$observe'(Goal, event, Start, End), succeed(End)), Ball, true),
    (   nonvar(Ball), Ball \== '$tree_is_full'
    ->  node_count(Number, Count),
        Newest is Count - 1,
        ( Ball = error(Formal, _) -> true ; Formal = Ball ),
        '$named_text'(Formal, [], 999, Text),
        add_node(Number, Newest, error, ["error:", Text], "", [], _),
        draw(Number, [], Options),
        throw(Ball)
    ;   forall(retract(untried(Number, Node, [_|_])),
               add_node(Number, Node, cut_off, ["..."], "", [], _)),
        findall(Note, limit_note(Number, Ball, MaxDepth, MaxNodes, Note), Notes),
        draw(Number, Notes, Options)
    ).

limit_note(Tree, _, MaxDepth, _, Note) :-
    once(node(Tree, _, _, cut_off, ["⋮"], _, _)),
    format(string(Note), "⋮ goes on below depth(~d). The rest is drawn as if it had failed.",
           [MaxDepth]).
limit_note(_, Ball, _, MaxNodes, Note) :-
    nonvar(Ball),
    format(string(Note), "... goes on beyond nodes(~d).", [MaxNodes]).

draw(Tree, Notes, Options) :-
    findall(node(Parent, Kind, Goals, Edge, Bindings),
            node(Tree, _, Parent, Kind, Goals, Edge, Bindings), Nodes),
    (   option(file(File), Options)
    ->  '$search_tree_svg'(Nodes, Notes, Picture),
        setup_call_cleanup(open(File, write, Stream, [encoding(utf8)]),
                           write(Stream, Picture),
                           close(Stream))
    ;   '$show_search_tree'(Nodes, Notes)
    ).

% Events

event(call(step(_:Goal, Kind, site(_, _, Rest)), How), State0, at(Tree, Branch, Outer, [Node])) :-
    select_goal(Goal, Rest, State0, at(Tree, Branch, Outer0, _)),
    arg(1, Branch, Node),
    ( Kind = negation(_) -> Outer = [] ; append(Rest, Outer0, Outer) ),
    ( compound(Kind) -> How = followed ; How = compiled ),
    (   Kind = clauses(Head)
    ->  copy_term_nat(Head, Pattern),
        findall(Edge, ( '$clause'(Pattern, _, _:Source), edge_of(Source, Edge) ), Edges),
        set_untried(Tree, Node, Edges)
    ;   true
    ).
event(clause(Clause, _), at(Tree, branch(Node, Depth, _, Names0, Uses0), Outer, Scopes),
      at(Tree, branch(Node, Depth, Edge, Names, Uses), Outer, Scopes)) :-
    arg(3, Clause, Source),
    edge_of(Source, Edge),
    arg(1, Tree, Number),
    (   untried(Number, Node, Edges), append(_, [Edge|Later], Edges)
    ->  set_untried(Tree, Node, Later)
    ;   true
    ),
    '$clause_variables'(Clause, Own),
    ( Own == [] -> Uses = Uses0 ; Uses is Uses0 + 1 ),
    maplist(renamed(Uses), Own, New),
    append(Names0, New, Names).
event(exit(step(_, Kind, _), at(_, Branch0, _, [Node|_]), More), at(Tree, _, Outer, Scopes),
      at(Tree, Branch, Outer, Scopes)) :-
    (   Kind = negation(_) -> with_edge("so \\+ holds", Branch0, Branch)
    ;   compound(Kind) -> Branch = Branch0
    ;   Branch = Branch0,
        ( More == more -> set_untried(Tree, Node, ["other answers"]) ; set_untried(Tree, Node, []) )
    ).
event(fail(_, at(Tree, _, _, [Node])), State, State) :-
    set_untried(Tree, Node, []),
    arg(1, Tree, Number),
    (   node(Number, _, Node, _, _, _, _) -> true
    ;   add_node(Number, Node, failure, ["fail"], "", [], _)
    ).
event(refuted, State, State) :-
    State = at(Tree, Branch, _, [Negation|_]),
    grow(Tree, goals, true, Branch, branch(Proved, _, _, _, _)),
    prune(Tree, Proved, Negation),
    arg(1, Tree, Number),
    add_node(Number, Negation, failure, ["fail"], "so \\+ fails", [], _).
event(cut(site(_, _, Rest)), State0, State) :-
    % The machine has already cut, so the tree shows that even where it is cut off.
    State0 = at(Tree, branch(Node, _, _, _, _), _, [Scope|_]),
    prune(Tree, Node, Scope),
    select_goal(!, Rest, State0, State).
event(either(Goal, Site), State0, State) :-
    fork(Goal, Site, "left", "right", State0, State).
event(or(_), State0, State) :-
    take_second("right", State0, State).
event(if(Goal, Site), State0, at(Tree, Branch, Outer, [Node|Scopes])) :-
    (   Goal = (_ ; _) -> fork(Goal, Site, "if", "else", State0, State)
    ;   State = State0
    ),
    State = at(Tree, Branch, Outer, Scopes),
    % Without an else branch there is no node of its own, and the next one is the condition's.
    ( Goal = (_ ; _) -> arg(1, Branch, Node) ; arg(1, Tree, Number), node_count(Number, Node) ).
event(then(Goal), at(Tree, Branch, Outer, [Scope|Scopes]), at(Tree, Branch, Outer, Scopes)) :-
    arg(1, Branch, Node),
    (   Goal = ((_ *-> _) ; _) -> prune(Tree, Scope, Scope)
    ;   Goal = (_ *-> _) -> true
    ;   prune(Tree, Node, Scope)
    ).
event(else(_, _), at(Tree, Branch, Outer, [_|Scopes]), State) :-
    take_second("else", at(Tree, Branch, Outer, Scopes), State).

fork(Goal, site(_, _, Rest), First, Second, State0, at(Tree, Branch, Outer, Scopes)) :-
    select_goal(Goal, Rest, State0, at(Tree, Branch0, Outer, Scopes)),
    with_edge(First, Branch0, Branch),
    arg(1, Branch, Node),
    set_untried(Tree, Node, [Second]).

take_second(Edge, at(Tree, Branch0, Outer, Scopes), at(Tree, Branch, Outer, Scopes)) :-
    with_edge(Edge, Branch0, Branch),
    arg(1, Branch, Node),
    set_untried(Tree, Node, []).

edge_of(Source, Edge) :- ( Source == none -> Edge = "asserted" ; Edge = Source ).

with_edge(Edge, branch(Node, Depth, _, Names, Uses), branch(Node, Depth, Edge, Names, Uses)).

set_untried(tree(Number, _, _, _), Node, Edges) :-
    retractall(untried(Number, Node, _)),
    ( Edges == [] -> true ; assertz(untried(Number, Node, Edges)) ).

% Marks what is untried at Node and its ancestors, up to Scope.
prune(Tree, Node, Scope) :-
    arg(1, Tree, Number),
    (   integer(Node), Node >= Scope
    ->  (   retract(untried(Number, Node, Edges))
        ->  length(Edges, Count),
            ( Count > 3 -> format(string(Many), "~d clauses", [Count]), Shown = [Many] ; Shown = Edges ),
            forall(member(Edge, Shown), add_node(Number, Node, pruned, ["pruned"], Edge, [], _))
        ;   true
        ),
        once(node(Number, Node, Parent, _, _, _, _)),
        prune(Tree, Parent, Scope)
    ;   true
    ).

% Nodes

select_goal(Goal, Rest, at(Tree, Branch0, Outer, Scopes), at(Tree, Branch, Outer, Scopes)) :-
    append([Goal|Rest], Outer, Goals),
    grow(Tree, goals, Goals, Branch0, Branch).

succeed(at(Tree, Branch, _, _)) :- grow(Tree, success, answer, Branch, _).

% Adds the next node of a branch. It fails at the limit on depth, and throws at that on nodes.
grow(Tree, Kind, Content, branch(Parent, Depth0, Edge, Names0, Uses),
     branch(Node, Depth, "", Names, Uses)) :-
    Tree = tree(Number, Query, MaxDepth, MaxNodes),
    Depth is Depth0 + 1,
    split_names(Names0, [], Unbound, Bound),
    term_variables(Bound-Content, Variables),
    % A made-up name is not used again on this branch.
    findall(Name=_, ( member(Name=_, Bound), is_hidden(Name=_) ), Spent),
    append(Unbound, Spent, Taken),
    foldl(name_variable, Variables, Taken, Names),
    equations(Bound, Names, Bindings),
    node_count(Number, Count),
    (   Count >= MaxNodes
    ->  set_untried(Tree, Parent, [Edge]),
        throw('$tree_is_full')
    ;   Depth > MaxDepth, Content = [_|_]
    ->  add_node(Number, Parent, cut_off, ["⋮"], Edge, Bindings, _),
        fail
    ;   texts(Content, Query, Names, Texts),
        add_node(Number, Parent, Kind, Texts, Edge, Bindings, Node)
    ).

add_node(Tree, Parent, Kind, Goals, Edge, Bindings, Node) :-
    once(retract(node_count(Tree, Node))),
    Count is Node + 1,
    assertz(node_count(Tree, Count)),
    assertz(node(Tree, Node, Parent, Kind, Goals, Edge, Bindings)).

% Of two names for one variable, the older stays.
split_names([], Reversed, Unbound, []) :- reverse(Reversed, Unbound).
split_names([Name=Value|Names], Kept, Unbound, Bound) :-
    (   var(Value), \+ has_name(Kept, Value)
    ->  split_names(Names, [Name=Value|Kept], Unbound, Bound)
    ;   Bound = [Name=Value|Others],
        split_names(Names, Kept, Unbound, Others)
    ).

has_name(Names, Variable) :- member(_=Other, Names), Other == Variable, !.

name_variable(Variable, Names0, Names) :-
    (   has_name(Names0, Variable)
    ->  Names = Names0
    ;   between(1, inf, Index), atom_concat('_', Index, Name), \+ memberchk(Name=_, Names0)
    ->  append(Names0, [Name=Variable], Names)
    ).

% Each use of a clause has variables of its own, told apart by a subscript.
renamed(Use, Name=Value, Renamed=Value) :-
    number_codes(Use, Digits),
    maplist(plus(0x2050), Digits, Subscript),
    format(atom(Renamed), '~a~s', [Name, Subscript]).

texts(true, _, _, ["true"]).
texts(answer, Query, Names, Texts) :-
    split_names(Query, [], _, Bound),
    equations(Bound, Names, Answer),
    ( Answer == [] -> Texts = ["success"] ; Texts = ["success:"|Answer] ).
texts([Goal|Goals], _, Names, Texts) :-
    goal_texts([Goal|Goals], Names, 6, Texts).

% The first few goals, each with the comma or the arrow that follows it.
goal_texts([], _, _, []).
goal_texts([Goal|Goals], Names, Room, Texts) :-
    (   Room =:= 0 -> Texts = ["..."]
    ;   nonvar(Goal), Goal = (First, Second) -> goal_texts([First, Second|Goals], Names, Room, Texts)
    ;   nonvar(Goal), Goal = '$then'(Then) -> goal_texts([Then|Goals], Names, Room, Texts)
    ;   '$named_text'(Goal, Names, 999, Bare),
        (   Goals = [] -> Text = Bare
        ;   Goals = [Next|_], nonvar(Next), Next = '$then'(_) -> string_concat(Bare, " ->", Text)
        ;   string_concat(Bare, ",", Text)
        ),
        Texts = [Text|Others],
        Left is Room - 1,
        goal_texts(Goals, Names, Left, Others)
    ).

equations(Bound, Names, Texts) :-
    exclude(is_hidden, Bound, Shown),
    equation_texts(Shown, Names, Texts).

is_hidden(Name=_) :- sub_atom(Name, 0, 1, _, '_').

equation_texts([], _, []).
equation_texts([Name=Value|Bound], Names, [Text|Texts]) :-
    '$named_text'(Value, Names, 699, Written),
    ( Bound == [] -> End = "" ; End = "," ),
    format(string(Text), "~a = ~w~w", [Name, Written, End]),
    equation_texts(Bound, Names, Texts).
