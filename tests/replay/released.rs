//! What version 0.1.0 wrote with `--record` and `--update` still works.

use crate::{Scratch, fixture, fixture_path};

#[test]
fn the_released_worked_example_gets_the_same_marks() {
    let (scratch, key) = (Scratch::new(), fixture_path("marking/released/assignment.txt"));
    for (name, letters) in
        [("right", ".............."), ("catch_all", "FF.F........FF"), ("slips", ".F....FF.FFFFF")]
    {
        assert_eq!(
            scratch.marks_by(&key, &fixture_path(&format!("marking/submissions/{name}.pl"))).0,
            letters
        );
    }
}

#[test]
fn a_released_recording_and_a_released_key_replay_and_mark() {
    let (scratch, model) = (Scratch::new(), fixture("marking/released/model.pl"));
    scratch.write("model.pl", &model).write("right.pl", &model);
    scratch.write("wrong.pl", model.replace("cake", "gin").replace("Hello", "Hi"));
    scratch.write("reader.pl", "greet :- write('Name? '), repeat, get_char(end_of_file), !.");
    for (name, summary, letters) in [
        ("recording.txt", "6 passed\n", ["......", "F.F..F", "FFFFFF"]),
        ("updated.txt", "6 passed\n", ["....", "F...", "FFFF"]),
    ] {
        scratch.write(name, fixture(&format!("marking/released/{name}")));
        scratch.run(&["replay", "--consult=model.pl", name]).expect(0, summary);
        assert_eq!(
            ["right.pl", "wrong.pl", "reader.pl"].map(|file| scratch.marks_by(name, file).0),
            letters
        );
    }

    scratch.run(&["mark", "updated.txt", "reader.pl", "--feedback=out"]);
    let feedback = scratch.read("out/reader.txt");
    assert!(
        feedback.contains("expected: error: `a` is not") && !feedback.contains("X / 2"),
        "{feedback}"
    );

    // Without its program, a recording's `y` is not known to be input, and the row says so.
    std::fs::remove_file(scratch.path("model.pl")).unwrap();
    let (letters, problem) = scratch.marks_by("recording.txt", "right.pl");
    assert!(
        letters.starts_with("..F") && problem.contains("not marked as input"),
        "{letters} {problem}"
    );
}
