//! Input and output at the edge of the process: input that ends, and output that cannot be saved.

use std::fs;
use std::path::Path;
use std::process::Output;
use std::time::Duration;

use assert_cmd::Command;

const BINARY: &str = env!("CARGO_BIN_EXE_tarologic");

fn run_in(folder: &Path, goal: &str, input: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).args(["-q", "-g", goal, "-t", "halt"]).write_stdin(input);
    outcome(command.timeout(Duration::from_secs(60)).output().unwrap())
}

fn run(goal: &str, input: &str) -> (Option<i32>, String, String) {
    run_in(Path::new("."), goal, input)
}

fn outcome(output: Output) -> (Option<i32>, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn terms_characters_and_lines_share_one_input() {
    let goal = "read(A), read(B), read_line_to_string(user_input, C), get_single_char(D), \
                get_char(E), read(F), read(G), writeq([A, B, C, D, E, F, G])";
    let (_, printed, _) = run(goal, "a. b(\n1). rest\n  yes\nxlast.");
    assert_eq!(printed, "[a,b(1),\" rest\",121,x,last,end_of_file]");
}

#[test]
fn a_quote_or_comment_may_run_over_many_typed_lines() {
    let input = format!("/*{}*/ '{}'.\nb.", "a/b. c\n".repeat(20_000), "''. \\\n".repeat(20_000));
    assert_eq!(run("read(A), atom_length(A, N), read(B), write(N-B)", &input).1, "60000-b");
}

#[test]
fn a_menu_ends_when_its_input_has_run_out() {
    let steps = [
        "read(X)",
        "get_char(X)",
        "get_single_char(X)",
        "read_line_to_string(user_input, X)",
        "catch(read(X), _, fail)",
    ];
    for step in steps {
        let (status, _, errors) = run(&format!("repeat, {step}, X == quit"), "look.\n");
        assert!(matches!(status, Some(1 | 2)), "{step}: {status:?}");
        assert!(errors.contains("the input ran out"), "{step}: {errors}");
    }
}

#[test]
fn the_end_of_the_input_can_be_seen_many_times() {
    let result = run("forall(between(1, 100, _), read(end_of_file)), write(done)", "");
    assert_eq!(result, (Some(0), "done".into(), String::new()));
}

#[test]
fn a_file_left_open_is_saved_however_the_program_ends() {
    let folder = tempfile::tempdir().unwrap();
    for ending in ["true", "halt(3)", "fail", "throw(ball)"] {
        run_in(folder.path(), &format!("tell(kept), write({ending}), {ending}"), "");
        assert_eq!(fs::read_to_string(folder.path().join("kept")).unwrap(), ending);
    }
}

#[test]
fn a_bad_option_leaves_the_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("marks"), "precious").unwrap();
    let (status, ..) = run_in(folder.path(), "open(marks, write, _, [type(txt)])", "");
    assert_eq!(status, Some(2));
    assert_eq!(fs::read_to_string(folder.path().join("marks")).unwrap(), "precious");
}

#[test]
fn a_data_file_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = "\u{FEFF}café.".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for bytes in ["café.".as_bytes(), "\u{FEFF}café.\r\n".as_bytes(), b"caf\xE9.", &utf16] {
        fs::write(folder.path().join("data"), bytes).unwrap();
        assert_eq!(run_in(folder.path(), "see(data), read(X), write(X)", "").1, "café");
    }
}

#[test]
fn terms_are_read_whole_across_the_chunks_of_a_long_file() {
    let folder = tempfile::tempdir().unwrap();
    let terms =
        ["f(1.5,'é. a'). ", "/* a.\n b. */ f(1.5,\n'é. a').\n", "f(1.5,'é. \\\na'). % c.\n"];
    for term in terms {
        fs::write(folder.path().join("data"), term.repeat(20_000)).unwrap();
        let goal =
            "read_file_to_terms(data, All, []), length(All, N), sort(All, Set), writeq(N-Set)";
        assert_eq!(run_in(folder.path(), goal, "").1, "20000-[f(1.5,'é. a')]", "{term}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_whenever_it_is_noticed() {
    for rest in ["tab(S, 100000)", "flush_output(S)", "close(S)", "true", "halt"] {
        let (status, _, errors) = run(&format!("open('/dev/full', write, S), nl(S), {rest}"), "");
        assert!(matches!(status, Some(1 | 2)), "{rest}: {status:?}");
        assert!(errors.contains("No space left on device"), "{rest}: {errors}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let goal = "forall(between(1, 1000000, N), catch(writeln(N), _, true)), halt(3)";
    let mut command = std::process::Command::new(BINARY);
    let output = command.args(["-q", "-g", goal]).stdout(writer).output().unwrap();
    assert_eq!(outcome(output), (Some(0), String::new(), String::new()));
}

#[test]
fn a_data_file_is_decoded_as_a_program_is() {
    let padding = b"p.\n".repeat(30_000);
    let wide: Vec<u8> = "\u{feff}a('café').".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[&[u8]]; 6] = [
        &[&padding, b"a('caf\xe9')."],
        &[&padding, "a('café').".as_bytes()],
        // The first chunk ends inside the character.
        &[&b" ".repeat((1 << 16) - 7), "a('café').".as_bytes()],
        // What is valid UTF-8 in the first chunk is not, in a file that turns out otherwise.
        &[b"a('d\xe9j\xe0').\n", &padding, b"a('caf\xe9')."],
        &[b"\xef\xbb\xbf", "a('café').\r\n".as_bytes()],
        &[&wide],
    ];
    for parts in files {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("data.pl"), parts.concat()).unwrap();
        let goal = "read_file_to_terms('data.pl', Terms, []), findall(X, member(a(X), Terms), Xs), \
                    consult(data), findall(X, a(X), Xs), last(Xs, Last), write(Last)";
        assert_eq!(run_in(folder.path(), goal, "").1, "café");
    }
}

#[test]
fn a_data_file_keeps_its_last_byte() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("word"), b"caf\xe9").unwrap();
    let goal = "forall(member(Options, [[], [encoding(iso_latin_1)], [encoding(utf8)]]), \
                (read_file_to_string(word, Text, Options), writeln(Text)))";
    assert_eq!(run_in(folder.path(), goal, "").1, "café\ncafé\ncaf\u{fffd}\n");
}

#[test]
fn writing_a_huge_shared_term_obeys_a_time_limit() {
    let goal = "length(L, 40), foldl([_, A, (A, A)]>>true, L, a, T), open_null_stream(S), \
                forall(member(Depth, [0, 60]), \
                       catch(call_with_time_limit(0.01, write_term(S, T, [max_depth(Depth)])), \
                             E, writeln(E)))";
    assert_eq!(run(goal, "").1, "time_limit_exceeded\n".repeat(2));
}

#[test]
fn a_protocol_holds_the_dialogue() {
    let folder = tempfile::tempdir().unwrap();
    let typed =
        "protocol(log).\nmember(X, [1, 2]).\n;\nwrite(a), read(_), fail.\nb.\nnoprotocol.\n";
    Command::new(BINARY).current_dir(&folder).write_stdin(typed).assert().success();
    assert_eq!(
        fs::read_to_string(folder.path().join("log")).unwrap(),
        "true.\n\n?- member(X, [1, 2]).\nX = 1 ;\nX = 2.\n\n\
         ?- write(a), read(_), fail.\nab.\n\nfalse.\n\n?- noprotocol.\n"
    );
}

#[test]
fn answers_are_cut_at_the_depth_that_the_flag_asks_for() {
    let typed = "set_prolog_flag(answer_write_options, [max_depth(4)]).\nnumlist(1, 9, L).\n";
    let printed = outcome(Command::new(BINARY).write_stdin(typed).output().unwrap()).1;
    assert!(printed.contains("L = [1, 2, 3|...]."), "{printed}");
}
