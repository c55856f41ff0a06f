//! `--update` and `--record`.

use std::fs;

use crate::{Scratch, fixture};

#[test]
fn update_changes_only_what_differs() {
    #[rustfmt::skip]
    let cases = [
        ("% ?- p(X).  \n% X=1 ;   \n%   X = 5 ;\n% X=3. % why\n% Prose.\n", "% ?- p(X).  \n% X=1 ;   \n%   X = 2 ;\n% X=3. % why\n% Prose.\n"),
        ("% ?- p(X).\n% X = 1.\n% Prose.", "% ?- p(X).\n% X = 1 ;\n% X = 2 ;\n% X = 3.\n% Prose."),
        ("% ?- X = 1.\n% X = 1 ;\n% X = 2 ;\n% X = 3.\n% Prose.\n", "% ?- X = 1.\n% X = 1.\n% Prose.\n"),
        ("% ?- p(X).\n%\n% X = 7 ? ;\n%\n% X = 2 ?\n%\n% yes\n", "% ?- p(X).\n%\n% X = 1 ? ;\n%\n% X = 2 ?\n%\n% yes\n"),
        ("/* ?- p(4). true. */ a.\n", "/* ?- p(4). false. */ a.\n"),
        ("% ?- p(X).   % X = 9\n", "% ?- p(X).   % X = 1\n"),
        ("/*\n * ?- hil, X = a.\n * false.\n */\n", "/*\n * ?- hil, X = a.\n * hello\n * X = a.\n */\n"),
        ("% ?- p(1).\n% ERROR: one\n% ERROR: two\n", "% ?- p(1).\n% true.\n"),
        ("% ?- ask(X), hil.\n% Nom? bob.\n% hullo\n% X = bob.\n", "% ?- ask(X), hil.\n% Name? bob.\n% hello\n% X = bob.\n"),
        ("% ?- ask2(X).\n% Who?\n% |: bob.\n% X = ann.\n", "% ?- ask2(X).\n% Name?\n% |: bob.\n% X = bob.\n"),
        ("% ?- hil.\n% hullo\n", "% ?- hil.\n% hello\n"),
        ("a. % ?- q(X).\nb.\n", "a. % ?- q(X).\n% X = 1 ;\n% X = 2.\nb.\n"),
    ];
    let scratch = Scratch::new();
    scratch.write("program.pl", fixture("pasted/program.pl"));
    for (before, after) in cases {
        scratch
            .write("a.pl", before)
            .run(&["replay", "--consult=program.pl", "--update", "a.pl"])
            .expect(0, "1 updated");
        assert_eq!(scratch.read("a.pl"), after);
        scratch.run(&["replay", "--consult=program.pl", "a.pl"]).expect(0, "1 passed\n");
    }
}

#[test]
fn update_leaves_what_it_cannot_put_right() {
    let scratch = Scratch::new();
    for text in [
        "% ?- repeat, fail.\n% true.\n",
        "/* ?- writeln('*'), X = '*\\x2f\\'.\nX = a. */\n",
        "% ?- writeln(hello).\n% Written for the second assignment.\n",
        "broken(.\n% ?- X = 1.\n% X = 2.\n",
    ] {
        scratch
            .write("a.pl", text)
            .run(&["replay", "--update", "--timeout=0.3", "a.pl"])
            .expect(1, "1 failed");
        assert_eq!(scratch.read("a.pl"), text);
    }
}

#[test]
fn a_file_replays_and_updates_however_it_was_saved() {
    let savings: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("{}\u{1a}", text.replace('\n', "\r")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| {
            format!("\u{feff}{}", text.trim_end())
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| text.chars().map(|next| next as u8).collect(),
    ];
    let right = "Café\n?- writeln('é é'), X = é.\né\u{a0}é\nX\u{a0}= é.\n\n?- member(X, [1, 2]).\nX = 1 ;\nX = 2.\n";
    let scratch = Scratch::new();
    for save in savings {
        scratch.write("a b.txt", save(right)).run(&["replay", "a b.txt"]).expect(0, "2 passed");
        scratch.write("a b.txt", save(&right.replace(" ;\nX = 2.", ".")));
        scratch.run(&["replay", "a b.txt"]).expect(1, "a b.txt:7: there is a further answer");
        scratch.run(&["replay", "--update", "a b.txt"]).expect(0, "1 updated");
        assert_eq!(fs::read(scratch.path("a b.txt")).unwrap(), save(right));
    }
}

#[test]
fn a_recorded_game_replays_with_its_seed() {
    let scratch = Scratch::new();
    let typed = "game(ann, bob).\n\n[card(kng,hearts)]\n[card(2,clubs),\ncard(2,clubs)]\nmaybe\ny\n\n\nn\n\
                 X is random(1000000).\nmember(X,\n[a,b,c]).\n;\nfoo(.\nX is a.\n[card(king,hearts)]\nplay(R).\n1.\n";
    scratch.type_into(&["--record", "game.txt", "-g", "rules(sample)"], typed).expect(0, "");
    scratch.run(&["replay", "game.txt"]).expect(0, "7 passed");
    scratch.write("other.txt", scratch.read("game.txt").replace("--seed ", "--seed 1"));
    scratch.run(&["replay", "other.txt"]).expect(1, "2 failed");
}

#[test]
fn a_recording_names_its_program_and_replaces_no_other_file() {
    let scratch = Scratch::new();
    scratch.write("work/my program.pl", fixture("pasted/program.pl"));
    scratch.type_into(
        &["work/my program.pl", "--seed=3", "--record=work/a.txt"],
        "ask(X).\nbob.\nhalt.\n",
    );
    let recorded = "% replay: --seed 3\n% mark: --model \"my program.pl\"\n\n?- ask(X).\nName? |: bob.\nX = bob.\n\n?- halt.\n";
    assert_eq!(scratch.read("work/a.txt"), recorded);
    scratch.run(&["replay", "work/a.txt"]).expect(0, "1 passed\n");
    scratch.run(&["--record", "work/my program.pl"]).expect(2, "it exists");
    assert_eq!(scratch.read("work/my program.pl"), fixture("pasted/program.pl"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_query_is_recorded_as_a_comment() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let scratch = Scratch::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
    command.arg("--record").arg(scratch.path("a.txt")).stderr(Stdio::null());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let typed = b"writeln(go), flush_output, repeat, fail.\nX = 1.\n";
    child.stdin.take().unwrap().write_all(typed).unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap();
    child.wait().unwrap();
    assert!(scratch.read("a.txt").contains("% Interrupted: writeln(go)"));
    scratch.run(&["replay", "a.txt"]).expect(0, "1 passed\n");
}

#[test]
fn recording_a_pipe_keeps_the_trace_out_of_the_output() {
    let scratch = Scratch::new();
    let typed = "trace, write(a), card(king, S).\n\n\n\ns\nnodebug.\nX = 1.\n";
    let run = scratch.type_into(&["--record", "a.txt"], typed);
    assert!(run.errors.contains("Call:") && !run.output.contains("Call:"), "{}", run.output);
    assert!(scratch.read("a.txt").contains(" ? skip\n"), "{}", scratch.read("a.txt"));
    scratch.run(&["replay", "a.txt"]).expect(0, "3 passed");
}
