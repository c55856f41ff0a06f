//! No mark is given that was not earned, and none that was earned is lost.

use crate::Scratch;

const MODEL_LINE: &str = "% mark: --model model.pl¶";

#[test]
fn a_wrong_program_gets_no_mark_with_a_model_or_without() {
    // A key, a right program, and a wrong one.
    #[rustfmt::skip]
    let cases = [
        ("?- w(5).¶Error: insufficient funds¶true.", "w(_) :- writeln('Error: insufficient funds').", "w(X) :- X is a."),
        ("?- w(5).¶Error: insufficient funds¶false.", "w(_) :- writeln('Error: insufficient funds'), fail.", "w(X) :- X is a."),
        ("?- w(5).¶Error: insufficient funds", "w(_) :- writeln('Error: insufficient funds').", "w(X) :- X is a."),
        ("?- w(5).¶ERROR: no funds¶true.", "w(_) :- writeln('ERROR: no funds').", "w(X) :- X is a."),
        ("?- f(-1, X).¶ERROR:", "f(N, _) :- must_be(nonneg, N).", "f(N, X) :- M is N - 1, f(M, Y), X is Y * N."),
        ("?- f(-1, X).¶ERROR:", "f(_, _) :- throw(no).", "f(_, _) :- misspelt."),
        ("?- r.¶% passed: 50¶true.", "r :- writeln('% passed: 50').", "r."),
        ("?- r.¶Warning: low fuel¶true.", "r :- writeln('Warning: low fuel').", "r."),
        ("?- r.¶Result: true¶true.", "r :- writeln('Result: true').", "r."),
        ("?- hi.¶good day¶true.", "hi :- writeln('good day').", "hi :- read_line_to_string(user_input, _)."),
        ("?- hi.¶good day¶true.", "hi :- writeln('good day').", "hi :- write('good '), read_line_to_string(user_input, _)."),
        ("?- hi.¶hello.¶bye.¶true.", "hi :- writeln('hello.'), writeln('bye.').", "hi :- writeln('hello.'), read(_)."),
        ("?- hi.¶Name? bob.¶Hello bob¶true.", "hi :- write('Name? '), read(X), format('Hello ~w~n', [X]).", "hi :- write('Name? '), repeat, get_char(end_of_file), !."),
        ("?- hi.¶|: a.¶a.¶true.", "hi :- read(X), print(X), writeln('.').", "hi :- writeln('a.'), writeln('a.')."),
        ("?- p(X).¶X = 1 ;¶false.", "p(1).", "p(_) :- writeln('X = 1 ;'), fail."),
        ("?- reverse([a,b], X).¶X = [b,a].", "reverse([A,B], [B,A]).", ""),
        ("?- p(1).¶false.", "p(2).", ":- set_prolog_flag(unknown, fail)."),
        ("?- catch(p(1), _, fail).¶false.", "p(2).", ""),
        ("?- p(_L), member(3, _L).¶true .", "p([3]). member(X, [X]).", "p([1]). member(_, _)."),
        ("?- forall(member(X, [1]), p(X)).¶true.", "p(1).", "p(2). forall(_, _)."),
        ("?- p(_L), maplist(member(3), [_L]).¶true .", "p([3]).", "p([1]). member(_, _)."),
        ("?- p(X).¶X = 1-2-3.", "p(1-2-3).", ":- op(500, xfy, -).¶p(1-2-3)."),
        ("?- p(a).¶true.", "p(a).", "p(b).¶:- char_conversion(a, b), set_prolog_flag(char_conversion, on)."),
        ("?- p(_X), _X == \"a\".¶true.", "p(\"a\").", ":- set_prolog_flag(double_quotes, atom).¶p(a)."),
        ("¶\u{feff}?- p(1).¶true.", "p(1).", "p(2)."),
        ("\u{200b}?- p(1).¶true.", "p(1).", "p(2)."),
    ];
    let scratch = Scratch::new();
    for (key, right, wrong) in cases {
        // A model with a member/2 of its own would make that part of the exercise.
        scratch.write("model.pl", right.replace(" member(X, [X]).", ""));
        for key in [key.to_owned(), format!("{MODEL_LINE}{key}")] {
            assert_eq!(
                [scratch.letters(&key, right), scratch.letters(&key, wrong)],
                [".", "F"],
                "{key} with {wrong}"
            );
        }
    }
}

#[test]
fn a_query_that_tests_no_submission_earns_nothing() {
    let scratch = Scratch::new();
    let key = "?- length([a,b], N).¶N = 2.¶?- assertz(c(2)).¶true.¶?- c(X).¶X = 2.¶?- p(X).¶?- p(1).¶true.";
    assert_eq!(scratch.letters(key, "length(_, 0).¶p(2)."), "F");
    assert!(scratch.marks("s.pl").1.contains("length/2"));
    let run = scratch.run(&["mark", "key.txt", "s.pl"]);
    run.expect(1, "key.txt:1: this earns no mark")
        .expect(1, "key.txt:7: this query shows no answer");
}

#[test]
fn the_model_says_what_is_left_out_and_what_is_typed() {
    let scratch = Scratch::new();
    scratch.write(
        "model.pl",
        "p([a,b,c]).\nask(X) :- writeln(name), read_line_to_string(user_input, X).",
    );
    let key = "?- p(L).¶% a remark¶L = [a, b|...].¶?- ask(X).¶name¶bob¶X = \"bob\".";
    let model = scratch.read("model.pl");
    assert_eq!(scratch.letters(&format!("{MODEL_LINE}{key}"), &model), "..");
    assert_eq!(scratch.letters(&format!("{MODEL_LINE}{key}"), &model.replace("c]", "d]")), "F.");
    assert_eq!(scratch.letters(key, &model), "FF");
    assert_eq!(scratch.marks("s.pl").1, "it reads line 6 of the key, which is not marked as input");
}

#[test]
fn a_model_that_fails_its_key_stops_the_marking() {
    let scratch = Scratch::new();
    scratch.write("key.txt", "% mark: --model model.pl\n?- p(X).\nX = 1.\n").write("s.pl", "p(1).");
    let mark = || scratch.run(&["mark", "key.txt", "s.pl", "--csv=marks.csv"]);
    mark().expect(2, "key.txt names model.pl, but there is no such file");
    scratch.write("model.pl", "p(2).");
    mark()
        .expect(2, "the model does not get full marks")
        .expect(2, "key.txt:3: the answer differs");
    scratch.write("model.pl", "p(1). q(.");
    mark().expect(2, "the model does not load");
    assert!(!scratch.path("marks.csv").exists());
}

#[test]
fn an_updated_key_has_every_answer_and_neither_set_up_nor_source() {
    let scratch = Scratch::new();
    let model = ":- dynamic c/1.\ninit :- assertz(c(0)).\nn(X) :- between(1, 12, X).\nall(X) :- between(1, inf, X).\n\
                 bad(Secret) :- Secret is foo + 1.\nball :- throw(up(1)).\nodd(1).\n";
    scratch.write("src/model.pl", model).write(
        "keys/key.txt",
        "?- init.\n?- n(X).\n?- all(X).\n?- bad(X).\n?- ball.\n?- odd(1).\n",
    );
    let run = scratch.run(&["replay", "--update", "--consult=src/model.pl", "keys/key.txt"]);
    run.expect(0, "5 updated, 1 not checked").expect(0, "only the first ten are checked");
    let key = scratch.read("keys/key.txt");
    assert!(
        key.starts_with(
            "% replay: --seed 0\n% mark: --model ../src/model.pl\n?- init.\n?- n(X).\n"
        ),
        "{key}"
    );
    let end = "X = 10 .\n?- bad(X).\nERROR: type error\n?- ball.\nERROR: Unhandled exception: up(1)\n?- odd(1).\ntrue.\n";
    assert!(key.contains("X = 12.\n") && key.ends_with(end), "{key}");
    scratch.run(&["replay", "--update", "keys/key.txt"]).expect(0, "5 passed, 1 not checked");
    assert_eq!(scratch.read("keys/key.txt"), key);
    assert_eq!(scratch.marks_by("keys/key.txt", "src/model.pl"), (".....".into(), "".into()));
    scratch.write("s.pl", model.replace("12", "10").replace("assertz(c(0))", "fail"));
    assert_eq!(
        scratch.marks_by("keys/key.txt", "s.pl"),
        ("F....".into(), "the set-up on line 3 fails".into())
    );
}

#[test]
fn a_key_is_read_with_the_models_operators() {
    let scratch = Scratch::new();
    let model = ":- op(700, xfx, likes).¶f(ann likes X, X likes ann).";
    scratch.write("model.pl", model.replace('¶', "\n"));
    let key = "?- f(ann likes bob, X).¶X = (bob likes ann).";
    assert_eq!(scratch.letters(&format!("{MODEL_LINE}{key}"), "f(likes(A, B), likes(B, A))."), ".");
    assert_eq!(scratch.letters(key, model), ".");
}

#[test]
fn a_left_over_trace_and_a_library_name_cost_nothing() {
    let scratch = Scratch::new();
    let key = "?- p(_L), member(b, _L).¶true .¶?- ask(X).¶|: a.¶X = a.";
    let program = ":- trace.¶member([X|_], X).¶p([a,X]) :- numlist(1, 20000, L), foldl(plus, L, 0, _), member([b], X).¶ask(X) :- read(X).";
    assert_eq!(scratch.letters(key, program), "..");
}

#[test]
fn the_limit_counts_a_submissions_own_work() {
    let scratch = Scratch::new();
    let work =
        "p :- statistics(cputime, Start), repeat, statistics(cputime, Now), Now > Start + 0.1, !.";
    scratch.write("key.txt", "?- p.\ntrue.\n").write("class/sleeper.pl", "p :- sleep(1000).");
    (0..16).for_each(|student| _ = scratch.write(&format!("class/{student}.pl"), work));
    let run = scratch.run(&["mark", "key.txt", "--class=class", "--jobs=17", "--timeout=0.3"]);
    assert_eq!(run.expect(1, "0/1  T").output.matches("1/1  .").count(), 16, "{}", run.output);
}

#[test]
fn the_answer_is_found_among_a_folders_files() {
    let (right, wrong) = ("a(1). b(2).", "a(0). b(0).");
    let rival = |name, main| format!("{name} has rival definitions to {main}, and was left out");
    #[rustfmt::skip]
    let cases: [(&[(&str, &str)], String); 7] = [
        (&[("a3.pl", right), ("a3_old.pl", wrong)], rival("a3_old.pl", "a3.pl")),
        (&[("a3.pl", right), ("Copy of a3.pl", wrong)], rival("Copy of a3.pl", "a3.pl")),
        (&[("src/a3.pl", right), ("scratch.pl", "t(1).")], String::new()),
        (&[("src/a3.pl", right), ("scratch.pl", "a(0).")], rival("scratch.pl", "src/a3.pl")),
        (&[("q1.pl", "a(X) :- h(X)."), ("q2.pl", "b(2)."), ("helpers.pl", "h(1).")], String::new()),
        (&[("main.pl", ":- ['x/a', y/b]."), ("x/a.pl", "a(1)."), ("y/b.pl", "b(2).")], String::new()),
        (&[("A3.PL.txt", right), ("notes.txt", "Hello")], String::new()),
    ];
    for (files, problem) in cases {
        let scratch = Scratch::new();
        scratch.write("key.txt", "?- a(X).\nX = 1.\n?- b(X).\nX = 2.\n");
        files.iter().for_each(|(name, text)| _ = scratch.write(&format!("ann/{name}"), text));
        assert_eq!(scratch.marks("ann"), ("..".into(), problem), "{files:?}");
    }
}

#[test]
fn a_feature_that_is_left_out_needs_a_persons_eye() {
    let scratch = Scratch::new();
    for program in [":- use_module(library(chr)).¶p.", "p :- thread_create(true, _, [])."] {
        scratch.letters("?- p.¶false.", program);
        assert_eq!(scratch.marks("s.pl").1, "it uses a feature that is not supported");
    }
}

#[test]
fn a_remark_in_a_key_of_comments_is_no_question_and_no_problem() {
    let scratch = Scratch::new();
    scratch.write("model.pl", "p(1).").write("s.pl", "p(1).");
    for header in ["", "% mark: --model model.pl\n"] {
        scratch.write(
            "key.pl",
            format!("{header}% ?- p(X).\n% X = 1.\n% ?- p(1).\n% Try this one too\n"),
        );
        assert_eq!(scratch.marks_by("key.pl", "s.pl"), (".".into(), "".into()));
    }
}
