//! `tarologic mark`.

use crate::{Scratch, fixture_path};

const KEY: &str = "?- [a3].\ntrue.\n?- a(X).\nX = 1.\n?- b(X).\nX = 2.\n";

/// Marks one program against [`KEY`], and returns its name and its marks.
fn row(scratch: &Scratch, program: &str) -> String {
    scratch.write("key.txt", KEY).write("s.pl", program);
    scratch.run(&[
        "mark",
        "key.txt",
        "s.pl",
        "--timeout=1",
        "--stack-limit=16m",
        "--csv=marks.csv",
    ]);
    scratch.rows("marks.csv")[0][..5].join(",")
}

#[test]
fn the_worked_example_gets_its_marks() {
    let (scratch, key) = (Scratch::new(), fixture_path("marking/key.txt"));
    scratch.run(&["replay", &key]).expect(0, "14 passed");
    let marks = [
        ("right", "14/14  .............."),
        ("catch_all", "9/14  FF.F........FF"),
        ("early_floor", "11/14  ..........F.FF"),
        ("slips", "6/14  .F....FF.FFFFF"),
        ("endless", "7/14  ......FF.FFFFT"),
    ];
    let files = marks.map(|(name, _)| fixture_path(&format!("marking/submissions/{name}.pl")));
    let options = ["mark", "--timeout=2", "--stack-limit=4m", &key];
    let run = scratch
        .run(&options.into_iter().chain(files.iter().map(String::as_str)).collect::<Vec<_>>());
    for (line, (name, marks)) in
        run.expect(1, "actual:   P = 3+(0+0)").output.lines().skip(1).zip(marks)
    {
        assert!(line.contains(name) && line.ends_with(marks), "{}", run.output);
    }
    scratch.run(&["mark", &key, &files[0]]).expect(0, "14/14");
}

#[test]
fn an_accident_costs_only_the_queries_that_it_touches() {
    let scratch = Scratch::new();
    for (program, first) in [
        ("a(_) :- catch((repeat, fail), _, true).", "timeout"),
        ("a(_) :- setup_call_cleanup(true, (repeat, fail), (repeat, fail)).", "timeout"),
        ("a(_) :- halt.", "fail"),
        ("a(X) :- a(X), a(X).", "fail"),
        ("a(_) :- repeat, format('~*c', [9999, 0'x]), fail.", "fail"),
        ("a(1 :- .", "fail"),
        (":- halt.", "fail"),
        (":- repeat, fail.", "fail"),
        (":- initialization(halt(3)).", "fail"),
    ] {
        assert_eq!(
            row(&scratch, &format!("{program}\nb(2).\n")),
            format!("s.pl,1,2,{first},pass"),
            "{program}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_named_pipe_holds_nothing_up() {
    let scratch = Scratch::new();
    scratch.write("key.txt", format!("?- assertz(c(2)).\n{KEY}"));
    // Opening a named pipe blocks where no time limit is looked at.
    scratch.write("s/s.pl", "a(X) :- see(pipe), read(X).\nb(X) :- c(X).");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(scratch.path("s/pipe"))
            .status()
            .unwrap()
            .success()
    );
    scratch.run(&["mark", "--timeout=1", "key.txt", "s"]).expect(1, "1/2  F.");
}

#[test]
fn a_submission_reads_only_its_own_files_and_changes_no_real_one() {
    let scratch = Scratch::new();
    scratch.write("other.pl", "a(1).");
    let key = scratch.path("key.txt").display().to_string().replace('\\', "/");
    let program = &format!(
        ":- consult(other).\nb(2) :- member(F, ['key.txt', '../key.txt', '{key}']), exists_file(F)."
    );
    assert_eq!(row(&scratch, program), "s.pl,0,2,fail,fail");
    let writer = "a(1) :- tell('s.pl'), told, tell('new.txt'), write('2.'), told.\nb(X) :- see('new.txt'), read(X), seen.";
    assert_eq!(row(&scratch, writer), "s.pl,2,2,pass,pass");
    assert_eq!(scratch.read("s.pl"), writer);
    assert_eq!(
        row(
            &scratch,
            "a(1) :- tell(big), repeat, format('~*c', [999999, 0'x]), fail.\nb(2) :- figure(king)."
        ),
        "s.pl,0,2,fail,fail"
    );
    assert_eq!(
        row(&scratch, "a(_) :- writeln('X = 1.').\nb(_) :- writeln('[0,1,\"\",\"\"]')."),
        "s.pl,0,2,fail,fail"
    );
    assert!(!scratch.path("new.txt").exists());

    scratch
        .write("ann/a3/main.pl", ":- consult('lib/a').\nb(X) :- see('data.txt'), read(X), seen.");
    scratch
        .write("ann/a3/lib/a.pl", "a(1).")
        .write("ann/a3/data.txt", "2.")
        .write("bob/a3.doc", "");
    let run = scratch.run(&["mark", "key.txt", "ann", "bob", "."]);
    run.expect(1, "2/2  ..").expect(1, "holds no Prolog file").expect(1, "holds the key");
}

#[test]
fn an_empty_submission_passes_no_expected_error() {
    let scratch = Scratch::new();
    scratch
        .write("key.txt", "?- a(1).\nERROR: refused\n")
        .write("empty.pl", "")
        .write("s.pl", "a(_) :- throw(no).");
    scratch.run(&["mark", "key.txt", "empty.pl"]).expect(1, "0/1");
    scratch.run(&["mark", "key.txt", "s.pl"]).expect(0, "1/1");
}

#[test]
fn wrong_usage_is_named() {
    let scratch = Scratch::new();
    scratch.write("key.txt", KEY).write("bare.txt", "?- a(X).\n").write("s.pl", "a(1).");
    scratch.run(&["mark", "bare.txt", "s.pl"]).expect(1, "nothing was checked");
    scratch.run(&["mark", "key.txt", "t.pl"]).expect(2, "cannot read t.pl");
    scratch
        .run(&["mark", "key.txt", "--csv", "s.pl", "s.pl"])
        .expect(2, "not a place for the marks");
}

#[cfg(unix)]
#[test]
fn names_and_answers_stay_text_in_every_report() {
    let (scratch, name) = (Scratch::new(), "=1+1,\"<b>\u{1b}[2J.pl");
    scratch.write("key.txt", KEY).write(name, "a('<b>&]]>') :- write('\\e[2J\\r\\x9b\\').\nb(2).");
    let run = scratch.run(&["mark", "key.txt", name, "--csv=marks.csv", "--junit=marks.xml"]);
    let csv = "\u{feff}submission,passed,total,a(X).,b(X).,id,score,max_score,problem\n\"'=1+1,\"\"<b>␛[2J.pl\",1,2,fail,pass,,1,2,\n";
    assert_eq!(scratch.read("marks.csv"), csv);
    let xml = scratch.read("marks.xml");
    assert!(
        xml.contains("&lt;b&gt;&amp;]]&gt;") && xml.contains("tests=\"2\"") && !xml.contains("<b>"),
        "{xml}"
    );
    assert!(!(xml + &run.output).contains(|next: char| next.is_control() && next != '\n'));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_costs_no_marks() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    scratch.write("key.txt", "?- a(X).\nX = 1.\n").write("zoe/notes.txt", "");
    let name = std::ffi::OsStr::from_bytes(b"zo\xeb.pl");
    std::fs::write(scratch.path("zoe").join(name), "a(1).\n").unwrap();
    scratch.run(&["mark", "key.txt", "zoe"]).expect(0, "1/1");
}
