//! Unit tests as a key, and beside the examples.

use crate::Scratch;

const TESTS: &str = "\
:- consult(lists3).
% mark: --name Sums --points 2
:- begin_tests(sums).
test(empty, true(S == 0)) :- total([], S).
test(some, [forall(member(L-S, [[1]-1, [1,2]-3]))]) :- total(L, S).
test(later, blocked(not_yet)) :- total(a, _).
:- end_tests(sums).
% mark: --name Reversing --hidden
:- begin_tests(reversing).
test(secret, nondet) :- reverse([a,b], L), has_b(L).
test(nothing, fail) :- total(a, _).
:- end_tests(reversing).
has_b(L) :- member(b, L), L = [b|_].
";
const RIGHT: &str =
    "total([], 0).\ntotal([X|Xs], S) :- total(Xs, T), S is X + T.\nreverse([A,B], [B,A]).\n";

#[test]
fn a_file_of_tests_is_a_key() {
    let scratch = Scratch::new();
    scratch.write("lists3.pl", RIGHT);
    for header in ["", "% mark: --model lists3.pl\n"] {
        scratch.write("tests.plt", format!("{header}{TESTS}"));
        for (program, letters) in [
            (RIGHT, "...."),
            ("", "FFFF"),
            (":- set_prolog_flag(unknown, fail).", "FFFF"),
            ("total(_, 0) :- halt. reverse(L, L). has_b(_).", "FFFF"),
            ("total([], 0). reverse(_, [b]). member(_, _) :- fail.", ".F.."),
            (
                "term_expansion((test(N, _) :- _), (test(N, []) :- total(_, _))). total(_, 7).",
                "FFFF",
            ),
            ("total(_, _) :- catch(see('tests.plt'), _, fail).", "FFF."),
        ] {
            assert_eq!(
                scratch.write("s.pl", program).marks_by("tests.plt", "s.pl").0,
                letters,
                "{header}{program}"
            );
        }
    }
    scratch.write("s.pl", "total(_, 1).");
    let run = scratch.run(&["mark", "tests.plt", "s.pl", "--feedback=out"]);
    run.expect(1, "0/6")
        .expect(1, "tests.plt:7: this test earns no mark, since it is skipped: not_yet");
    let feedback = scratch.read("out/s.txt");
    assert!(
        feedback.contains("tests.plt:5: ")
            && feedback.contains("test sums:empty")
            && !feedback.contains("secret"),
        "{feedback}"
    );
}

#[test]
fn replay_runs_a_files_tests_with_its_examples() {
    let scratch = Scratch::new();
    let tests = ":- begin_tests(p).\ntest(one) :- p(1).\ntest(two) :- p(2).\n:- end_tests(p).\n";
    scratch.write("a.pl", format!("p(1).\n% ?- p(X).\n% X = 1.\n{tests}"));
    scratch
        .run(&["replay", "a.pl"])
        .expect(1, "a.pl:6: ")
        .expect(1, "test p:two")
        .expect(1, "2 passed, 1 failed");
    scratch.write("b.pl", "p(1). p(2).").write("b.plt", tests).write("c.pl", "p(3).");
    scratch.run(&["replay", "b.plt"]).expect(0, "2 passed\n");
    scratch.run(&["replay", "c.pl", "b.plt"]).expect(1, "0 passed, 2 failed");
}
