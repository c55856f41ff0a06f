//! The `% mark:` lines of a key.

use crate::Scratch;

#[test]
fn each_option_changes_what_passes_in_mark_and_in_replay() {
    // The options, the queries, a program, and its letters.
    #[rustfmt::skip]
    let cases = [
        ("--answers set", "?- p(X).¶X = 1 ;¶X = f(_).", "p(f(_)). p(1). p(1).", "."),
        ("--answers set", "?- p(X).¶X = 1 ;¶X = 1 ;¶X = 2 ;¶false.", "p(2). p(1).", "."),
        ("--answers set", "?- p(X).¶X = 1 ;¶X = 2.", "p(2). p(1). p(3).", "F"),
        ("--answers set", "?- p(X).¶X = 1 ;¶X = 2.", "p(2).", "F"),
        ("--answers set", "?- p(X).¶X = 1 ;¶X = 2.", "p(2). p(1). p(_) :- throw(up).", "F"),
        ("--answers set", "?- p(X).¶X = 1 ;¶X = 2 .", "p(X) :- between(0, inf, X).", "."),
        ("--answers set", "?- p(X).¶hello¶X = 1.", "p(1).", "F"),
        ("--answers set", "?- p(1).¶true.¶?- p(2).¶false.", "p(1). p(1).", ".."),
        ("--answers bag", "?- p(1).¶true.", "p(1). p(1).", "F"),
        ("--answers=bag", "?- p(X).¶X = 1 ;¶X = 2 ;¶X = 1.", "p(1). p(1). p(2).", "."),
        ("--answers bag", "?- p(X).¶X = 1 ;¶X = 2 ;¶X = 1.", "p(1). p(2). p(2).", "F"),
        ("--output ignore", "?- p(X).¶Name? |: a.¶Hello¶X = a.", "p(X) :- writeln(who), read(X), writeln('X = b.').", "."),
        ("--output ignore", "?- p(X).¶Name? |: a.¶Hello¶X = a.", "p(X) :- read(X).", "."),
        ("--output ignore", "?- p(X).¶Name? |: a.¶Hello¶X = a.", "p(b) :- read(_).", "F"),
        ("--output ignore", "?- p(1).¶Hello¶?- p(2).¶Hello", "p(1) :- write(hi).", ".F"),
        ("--output ignore", "?- p(1).¶Hello¶ERROR: type error", "p(_) :- write(hi), _ is a.", "."),
        ("--tolerance 0.01", "?- p(X).¶about 3.14.¶X = [3.14, 2].", "p([3.1416, 2.0]) :- writeln('about 3.142.').", "."),
        ("--tolerance 0.01", "?- p(X).¶X = 3.14.", "p(3.16).", "F"),
        ("--forbid \"findall/3, !/0\"", "?- p.¶true.¶?- q.¶true.", "p :- r. q. r :- ( true -> ! ; true ).", "F."),
        ("--forbid findall/3", "?- findall(x, p, _).¶true.", "p :- _ = findall(a, b, c).", "."),
        ("--forbid findall/3", "?- p.¶true.", "p :- call(findall(x), true, _).", "F"),
        ("--forbid findall/3", "?- p.¶true.", "p :- G =.. [findall, x, true, _], G.", "F"),
        ("--forbid reverse/2", "?- p.¶true.", "p :- maplist([X]>>(lists:reverse(X, _)), [[]]).", "F"),
        ("--forbid reverse/2", "?- p.¶true.", "p :- phrase(g, []). g --> h. h --> { reverse([], _) }.", "F"),
        ("--forbid reverse", "?- p.¶true.", "p :- reverse([], _). reverse([], []).", "."),
        ("--given given.pl", "?- p(X).¶X = tea.", "p(X) :- likes(ann, X). likes(ann, gin).", "."),
        ("--given given.pl", "?- p(X).¶X = tea.", ":- consult(given).¶p(X) :- ann likes X.", "."),
        ("--given given.pl", "?- check.¶true .", "q([1]). check.", "F"),
        ("--given given.pl", "?- check.¶true .", "q([3]).", "."),
        ("--name a", "?- add.¶true.¶% mark: --name b¶?- c(_).¶false.", ":- dynamic c/1.¶add :- assertz(c(1)).", ".."),
    ];
    let scratch = Scratch::new();
    scratch.write(
        "given.pl",
        ":- op(700, xfx, likes).\nann likes tea.\ncheck :- q(L), member(3, L).\n",
    );
    for (options, queries, program, letters) in cases {
        let key = format!("% mark: {options}¶{queries}");
        assert_eq!(scratch.letters(&key, program), letters, "{key} with {program}");
        scratch.run(&["replay", "s.pl", "key.txt"]).expect(letters.contains('F').into(), " passed");
    }
    assert_eq!(
        scratch.letters("% mark: --given given.pl¶?- check.¶true .", "q([1]). member(_, _)."),
        "F"
    );
}

#[test]
fn a_wrong_line_is_named() {
    let scratch = Scratch::new();
    for (options, cause) in [
        ("--pionts 2", "unexpected argument '--pionts'"),
        ("--name Q1 children", "unexpected argument 'children'"),
        ("--points 1,5", "--points needs a number"),
        ("--answers sorted", "--answers needs set or bag"),
        ("--name --all", "--name needs a value"),
        ("--name Ann's", "a quote is not closed"),
        ("–hidden", "unexpected argument '–hidden'"),
    ] {
        scratch.write("key.txt", format!("?- p.\ntrue.\n% mark: {options}\n")).write("s.pl", "p.");
        scratch
            .run(&["mark", "key.txt", "s.pl"])
            .expect(2, &format!("key.txt:3: the `mark:` line is wrong: {cause}"));
    }
    scratch.write("key.txt", "% mark: --forbid findal/3\n?- p.\ntrue.\n");
    scratch
        .run(&["mark", "key.txt", "s.pl"])
        .expect(0, "forbids findal/3, but there is no such predicate");
}

#[test]
fn an_update_rewrites_unordered_answers_only_when_they_differ() {
    let scratch = Scratch::new();
    let key =
        "% replay: --seed 0\n% mark: --model model.pl --answers set\n?- p(X).\nX = 2 ;\nX = 1.\n";
    scratch.write("key.txt", key).write("model.pl", "p(1). p(2).");
    scratch.run(&["replay", "--update", "key.txt"]).expect(0, "1 passed\n");
    scratch
        .write("model.pl", "p(3). p(1).")
        .run(&["replay", "--update", "key.txt"])
        .expect(0, "1 updated");
    assert_eq!(scratch.read("key.txt"), key.replace('2', "3"));
}

const KEY: &str = "\
% mark: --model model.pl --points 2 --file a3.pl
% mark: --name Sums --points 0
?- assertz(seen(1)).
true.
% mark: --points 0.5
?- p(1).
true.
?- p(2).
true.
% mark: --name \"All or none\" --all
?- q(1).
true.
?- q(2).
false.
% mark: --name Secret --hidden --points 3
?- r(confidential, X).
X = classified.
";

#[test]
fn questions_are_weighted_and_hidden_in_every_report() {
    let scratch = Scratch::new();
    scratch.write("key.txt", KEY).write("model.pl", "p(1). p(2). q(1). r(_, classified).");
    scratch
        .write("ann/x/A3-1.PL", "p(1). q(_) :- fail. r(X, _) :- writeln(X).")
        .write("ann/model.pl", scratch.read("model.pl"));
    let reports =
        ["--csv=marks.csv", "--feedback=out", "--gradescope=results.json", "--junit=marks.xml"];
    let run = scratch.run(&[&["mark", "key.txt", "ann"][..], &reports].concat());
    run.expect(
        0,
        "0.5/8      2/5  .FF.F\n\npass rate  question\n       0%  Sums\n       0%  All or none\n",
    );
    assert_eq!(scratch.rows("marks.csv")[0].join(","), "ann,2,5,pass,fail,fail,pass,fail,,0.5,8,");

    let feedback = scratch.read("out/ann.txt");
    assert!(
        feedback.contains("Score: 0.5/8\n")
            && feedback.contains("?- p(2).")
            && feedback.ends_with("\n0/3  Secret\n"),
        "{feedback}"
    );
    let text = scratch.read("results.json");
    let results: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&results["score"], &results["tests"][1]["max_score"]), (&0.5.into(), &4.0.into()));
    assert_eq!(
        (&results["tests"][2]["name"], &results["tests"][2]["status"]),
        (&"Secret".into(), &"failed".into())
    );
    assert!(
        ["confidential", "classified", "model"]
            .iter()
            .all(|secret| !(feedback.clone() + &text).contains(secret))
    );
    scratch.run(&[&["mark", "key.txt", "ann"][..], &reports].concat()).expect(0, "0.5/8");
    scratch
        .run(&["mark", "key.txt", "ann", "--csv=model.pl"])
        .expect(2, "not a place for the marks");
    scratch
        .run(&["mark", "key.txt", "ann", "ann", "--gradescope=results.json"])
        .expect(2, "takes one submission");
}
