//! Whole classes, as they are downloaded.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Scratch;

const KEY: &str = "?- a(X).\nX = 1.\n";
const RIGHT: &[u8] = b"a(1).";

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Marks the files as a folder, as a zip, and as a zip of their folder. A row is `name|id|score|problem`.
#[track_caller]
fn expect_rows(files: &[(&str, &[u8])], rows: &[&str]) {
    let scratch = Scratch::new();
    let inside: Vec<String> = files.iter().map(|file| format!("class/{}", file.0)).collect();
    let inside: Vec<(&str, &[u8])> =
        inside.iter().zip(files).map(|(name, file)| (name.as_str(), file.1)).collect();
    inside.iter().for_each(|(name, bytes)| _ = scratch.write(name, bytes));
    scratch
        .write("key.txt", KEY)
        .write("flat.zip", zipped(files))
        .write("whole.zip", zipped(&inside));
    for class in ["class", "flat.zip", "whole.zip"] {
        scratch
            .run(&["mark", "key.txt", "--class", class, "--csv=marks.csv"])
            .expect(1, "pass rate");
        let found = scratch
            .rows("marks.csv")
            .into_iter()
            .map(|row| [0, 4, 5, 7].map(|column| row[column].clone()).join("|"));
        assert_eq!(found.collect::<Vec<_>>(), rows, "{class}");
    }
}

#[test]
fn a_moodle_download_has_a_row_for_each_student() {
    let own = zipped(&[("work/a3.pl", RIGHT), ("__MACOSX/work/._a3.pl", b"\0")]);
    expect_rows(
        &[
            ("Ann Lee_11_assignsubmission_file/a3.pl", RIGHT),
            ("Ann Lee_11_assignsubmission_onlinetext/onlinetext.html", b"<p>"),
            ("Ann Lee_12_assignsubmission_file_/a3.pl", b"a(2)."),
            ("Bob_13_assignsubmission_file_my_a3.pl", RIGHT),
            ("Cy_14_assignsubmission_file/a3.docx", b""),
            ("Di_16_assignsubmission_file/a3.zip", b"not a zip"),
            ("Zoë_15_assignsubmission_file/work.zip", &own),
        ],
        &[
            "Ann Lee|11|1|",
            "Ann Lee|12|0|",
            "Bob|13|1|",
            "Cy|14|0|the submission holds no Prolog file",
            "Di|16|0|a3.zip was not unpacked: it is not a zip, or is damaged",
            "Zoë|15|1|",
        ],
    );
}

#[test]
fn a_canvas_download_has_a_row_for_each_student() {
    expect_rows(
        &[
            ("leeann_502_9002_a3-1.pl", b":- consult(my_facts).\na(X) :- f(X)."),
            ("leeann_502_9003_my_facts-2.pl", b"f(1)."),
            ("raybob_LATE_503_9004_a3.pl", b"a(2)."),
            ("LATE_anon_77_9005_a3.pl", RIGHT),
            ("anon_78_9006_a3.zip", &zipped(&[("a3.pl", RIGHT)])),
        ],
        &["anon_77|77|1|", "anon_78|78|1|", "leeann|502|1|", "raybob|503|0|"],
    );
}

#[test]
fn a_folder_for_each_student_is_a_class() {
    let files: [(&str, &[u8]); 4] = [
        ("ann/src/a3.pl", RIGHT),
        ("ann/.git/old.pl", b"a(2)."),
        ("bob/a3.pl", b"a(2)."),
        (".DS_Store", b""),
    ];
    expect_rows(&files, &["ann||1|", "bob||0|"]);
}

#[test]
fn a_zip_stays_inside_and_a_large_one_is_refused() {
    let scratch = Scratch::new();
    let outside = scratch.path("outside.pl").display().to_string();
    scratch.write("key.txt", KEY).write(
        "ann.zip",
        zipped(&[("../../outside.pl", b"a(2)."), (&outside, b""), ("a3.pl", RIGHT)]),
    );
    assert_eq!(scratch.marks("ann.zip"), (".".into(), "outside.pl leads outside the zip".into()));
    assert!(!scratch.path("outside.pl").exists());

    // The size that a zip states is at this offset of each entry in its directory.
    let stating = |size: u32| {
        let mut zip = zipped(&[("a3.pl", RIGHT)]);
        let entry = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        zip[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        zip
    };
    let problem = |size| scratch.write("bob.zip", stating(size)).marks("bob.zip").1;
    assert_eq!(
        problem(65 << 20),
        "bob.zip was not unpacked: it holds more than 64 MiB or 10000 files"
    );
    assert_eq!(problem(2), "a3.pl is damaged");
    scratch
        .write("class.zip", stating(3 << 30))
        .run(&["mark", "key.txt", "--class=class.zip"])
        .expect(2, "more than 2048 MiB");
}

#[test]
fn names_survive_a_spreadsheet_jenkins_and_the_feedback_folder() {
    let scratch = Scratch::new();
    scratch.write("key.txt", "?- a(X);=(X,2).\nX = 1 .\n");
    for name in ["ann;=1+1;.pl", "Zoë.pl", "j.smith/a3.pl", "j.smith.pl"] {
        scratch.write(&format!("class/{name}"), RIGHT);
    }
    for _ in 0..2 {
        let reports = ["--csv=class/marks.csv", "--junit=marks.xml", "--feedback=class/out"];
        scratch
            .run(&[&["mark", "key.txt", "--class=class"][..], &reports].concat())
            .expect(0, "100%");
    }
    let csv = scratch.read("class/marks.csv");
    assert!(
        csv.starts_with('\u{feff}')
            && csv.contains("\n\"ann;=1+1;.pl\",1,")
            && csv.contains(";'=(X"),
        "{csv}"
    );
    let xml = scratch.read("marks.xml");
    assert!(xml.contains("classname=\"Zoë\"") && xml.contains("classname=\"j_smith\""), "{xml}");
    assert!(
        scratch
            .read("class/out/j.smith (2).txt")
            .starts_with("Feedback for j.smith.pl\nScore: 1/1\n")
    );
}

#[cfg(unix)]
#[test]
fn few_file_handles_cost_no_marks() {
    let scratch = Scratch::new();
    (0..24).for_each(|student| {
        _ = scratch.write("key.txt", KEY).write(&format!("class/{student}/a.pl"), RIGHT)
    });
    let script = format!(
        "ulimit -n 16; exec '{}' mark key.txt --class class --jobs 24",
        env!("CARGO_BIN_EXE_tarologic")
    );
    let output = std::process::Command::new("sh")
        .args(["-c", &script])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_borrow_another_students_work() {
    let scratch = Scratch::new();
    scratch.write("key.txt", KEY).write("class/ann/a.pl", RIGHT).write("class/bob/notes.txt", "");
    std::os::unix::fs::symlink("../ann/a.pl", scratch.path("class/bob/a.pl")).unwrap();
    scratch
        .run(&["mark", "key.txt", "--class=class"])
        .expect(1, "bob: a.pl is not a file of the submission's own");
    assert_eq!(scratch.marks("class/bob").0, "F");
}
