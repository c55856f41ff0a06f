//! Checks that the built-ins' transcripts say what SWI-Prolog says. It needs `swipl`:
//!
//!     cargo test --test peer -- --ignored

use std::fs;
use std::process::Command;

#[test]
#[ignore = "needs SWI-Prolog"]
fn swi_prolog_gives_the_recorded_answers() {
    let recorded = tempfile::NamedTempFile::new().unwrap();
    let mut checked = 0;
    let mut differences = String::new();
    for entry in fs::read_dir("fixtures/builtins").unwrap() {
        let path = entry.unwrap().path();
        let mut swipl = Command::new("swipl");
        swipl.env("LANG", "C.UTF-8").args(["tests/peer/record.pl", "--"]);
        assert!(
            swipl.arg(&path).arg(recorded.path()).output().unwrap().status.success(),
            "{path:?}"
        );
        let ours = fs::read_to_string(&path).unwrap();
        let theirs = fs::read_to_string(recorded.path()).unwrap();
        let diff = similar::TextDiff::from_lines(&ours, &theirs);
        differences += &diff.unified_diff().header(&path.to_string_lossy(), "swipl").to_string();
        checked += 1;
    }
    assert!(checked > 0);
    assert!(differences.is_empty(), "{differences}");
}
