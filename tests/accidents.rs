//! Each accident in `fixtures/accidents.pl` works or raises a catchable error, and the next
//! query still finds the database.

use assert_cmd::Command;

fn run(limit: &str, query: &str) {
    let mut tarologic = Command::new(env!("CARGO_BIN_EXE_tarologic"));
    tarologic.args(["fixtures/accidents.pl", "--stack-limit", limit]);
    let typed = format!("assertz(marker(1)).\nonce(({query})).\nmarker(M).\n");
    let output = tarologic.write_stdin(typed).assert().success().get_output().clone();
    let answers = String::from_utf8(output.stdout).unwrap();
    let answers: Vec<&str> = answers.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(
        answers,
        ["true.", "true.", "M = 1."],
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

macro_rules! accidents {
    ($module:ident, $limit:literal, $query:literal: $($name:ident)*) => {
        mod $module {
            $(#[test]
            fn $name() {
                super::run($limit, &format!($query, stringify!($name)));
            })*
        }
    };
}

accidents!(survives, "1g", "survives({})":
    deep_successor deep_list deep_sum deep_prefix deep_body cycles shared_subterms huge_integers
    long_exponent huge_requests);

accidents!(needs_little_memory, "16m", "survives({})": passing_atoms assignments);

accidents!(overflows, "32m", "raises(overflows({}), resource_error(_))":
    recursion choice_points one_list findall assertz atoms one_atom one_integer many_variables);
