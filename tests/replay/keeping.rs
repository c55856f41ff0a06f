//! No command destroys what a user wrote.

use crate::Scratch;

const KEY: &str = "?- a(X).\nX = 1.\n";

#[test]
fn an_update_with_the_program_forgotten_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write("other.pl", "b(1).");
    let caught = "?- catch(a(X), _, fail).\nX = 1.\n";
    for key in [
        &format!("{caught}{KEY}"),
        "?- ann likes X.\nX = bob.\n",
        "?- consult(model).\ntrue.\n",
        "?- points(card(king, hearts), P).\nP = 40.\n",
    ] {
        for program in [&[][..], &["--consult=other.pl"]] {
            let arguments = [&["replay", "--update", "key.txt"], program].concat();
            scratch.write("key.txt", key).run(&arguments).expect(1, "key.txt is left as it is");
            assert_eq!(scratch.read("key.txt"), key);
        }
    }
    scratch.run(&["replay", "--update", "--games", "key.txt"]).expect(0, "1 updated");
}

#[test]
fn a_recording_replaces_nothing_and_a_false_start_leaves_no_file() {
    let scratch = Scratch::new();
    scratch.write("model.pl", "% replay: --seed 1\na(1).\n");
    scratch.type_into(&["modle.pl", "--record=key.txt"], "a(X).\n").expect(2, "modle.pl");
    assert!(!scratch.path("key.txt").exists());
    scratch.type_into(&["model.pl", "--record=key.txt"], "a(X).\n").expect(0, "X = 1.");
    for name in ["model.pl", "key.txt"] {
        let before = scratch.read(name);
        scratch.type_into(&["model.pl", "--record", name], "true.\n").expect(2, "it exists");
        assert_eq!(scratch.read(name), before);
    }
}

#[cfg(unix)]
#[test]
fn a_report_replaces_only_an_earlier_report() {
    use std::os::unix::fs::symlink;

    let scratch = Scratch::new();
    let files = [
        ("key.txt", KEY),
        ("ann.txt", "a(1)."),
        ("empty", ""),
        ("bob/a.pl", "a(1)."),
        ("bob/data.csv", "submission,passed,total\n"),
        ("grades.csv", "name,grade\n"),
    ];
    files.iter().for_each(|(name, text)| _ = scratch.write(name, text));
    symlink("ann.txt", scratch.path("soft.csv")).unwrap();
    symlink("new.csv", scratch.path("dangling.xml")).unwrap();
    std::fs::hard_link(scratch.path("key.txt"), scratch.path("hard.csv")).unwrap();
    let mark = |reports: &[&str]| {
        scratch.run(&[&["mark", "key.txt", "ann.txt", "empty", "bob"], reports].concat())
    };
    let others = ["bob/../ann.txt", "./empty", "soft.csv", "hard.csv", "bob"];
    for name in files.iter().map(|file| file.0).chain(others) {
        mark(&["--csv", name]).expect(2, "not a place for the marks");
        mark(&["--junit", name]).expect(2, "not a place for the marks");
    }
    for twin in ["new.csv", "bob/../new.csv", "dangling.xml"] {
        mark(&["--csv", "new.csv", "--junit", twin]).expect(2, "is named for another report");
    }
    files.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text));
    for _ in 0..2 {
        mark(&["--csv=marks.csv", "--junit=marks.xml"]).expect(1, "1/1");
    }
}
