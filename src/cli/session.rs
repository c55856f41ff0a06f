//! The command with no subcommand: load files, run goals, then answer queries.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::Ordering;

use clap::{ValueEnum, ValueHint};

use super::choices::Choices;
use super::ctrl_c;
use super::transcripts::{opening, saving};
use super::{FAILURE, SUCCESS, WRONG_USAGE, cannot, complain, console_failed, wants_colour};
use crate::diagnostics::{self, Severity};
use crate::host::{CANCELLED, System};
use crate::session::{self, Frontend, Games, Outcome, Settings};
use crate::streams::Console;
use crate::term::Stop;
use crate::terminal::{Pipe, Terminal};
use crate::transcript::Opening;
use crate::world::Machine;

const HELP_LINE: &str = "Type help. for help, and halt. or Ctrl-D to leave.";

#[derive(clap::Args)]
pub struct Options {
    /// Programs to load. With none, the two games are loaded
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<String>,
    /// Load FILE first, as SWI-Prolog's option does. `none` loads nothing
    #[arg(short = 'f', value_name = "FILE", value_hint = ValueHint::FilePath)]
    first_file: Option<String>,
    /// Load FILE next, as SWI-Prolog's option does. May be given several times
    #[arg(short = 's', short_alias = 'l', value_name = "FILE", value_hint = ValueHint::FilePath)]
    scripts: Vec<String>,
    /// What an error while loading does, besides being printed [default: status]
    #[arg(long, value_enum, value_name = "ACTION")]
    on_error: Option<OnError>,
    /// What a warning does, besides being printed [default: print]
    #[arg(long, value_enum, value_name = "ACTION")]
    on_warning: Option<OnError>,
    /// Run GOAL after loading. May be given several times
    #[arg(short, long = "goal", value_name = "GOAL")]
    goals: Vec<String>,
    /// Run GOAL in place of the prompt, then leave
    #[arg(short, long, value_name = "GOAL")]
    toplevel: Option<String>,
    /// Show no banner and no advice
    #[arg(short, long)]
    quiet: bool,
    /// Wait for Enter at the end, in a window that would close at once
    #[arg(long)]
    pause: bool,
    #[command(flatten)]
    choices: Choices,
    /// Words for the program, which reads them from the flag argv
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<String>,
    /// Save the dialogue as a transcript that `tarologic replay` can check
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum OnError {
    /// Nothing more
    Print,
    /// The exit status becomes 1
    Status,
    /// The program ends with status 2, once that file is loaded
    Halt,
}

/// Returns the exit status.
pub fn run(mut options: Options) -> i32 {
    // SWI-Prolog leaves its name out of `argv`, and scripts that use its options rely on that.
    if options.first_file.is_none() && options.scripts.is_empty() {
        options.arguments.insert(0, "tarologic".into());
    }
    let first_file = options.first_file.take().filter(|name| name != "none");
    options.files.splice(..0, first_file.into_iter().chain(options.scripts.drain(..)));
    let options = &options;
    ctrl_c::catch();
    let status = if io::stdin().is_terminal() {
        run_on(Terminal::new(wants_colour(&io::stdout())), options)
    } else {
        run_on(Pipe::default(), options)
    };
    if options.pause {
        let mut console = Pipe::default();
        console.write_error("\nThe program has ended. Press Enter to close.");
        _ = console.read_line("");
    }
    status
}

fn run_on(frontend: impl Frontend + 'static, options: &Options) -> i32 {
    let mut settings = options.choices.settings();
    let Some(path) = &options.record else { return run_with(frontend, settings, options) };
    settings.seed.get_or_insert_with(|| rand::random::<u32>().into());
    let opening = Opening { seed: settings.seed, ..opening(&options.choices) };
    match saving::recorder(frontend, path, &opening, &options.files) {
        Ok(recorder) => run_with(recorder, settings, options),
        Err(error) => complain(&cannot("record to", path, &error)),
    }
}

fn run_with(frontend: impl Frontend + 'static, settings: Settings, options: &Options) -> i32 {
    let frontend = Rc::new(RefCell::new(frontend));
    let mut machine = settings.machine(Rc::new(System), frontend.clone());
    if wants_colour(&io::stderr()) {
        diagnostics::use_colour(&mut machine);
    }
    let started = start(&mut machine, &*frontend, options);
    // Counted now, because nothing typed at the prompt changes the status.
    let is_loaded = diagnostics::load_errors(&mut machine) == 0;
    let is_faulted = [(options.on_error, Severity::Error), (options.on_warning, Severity::Warning)]
        .into_iter()
        .any(|(action, severity)| {
            action.is_some_and(|action| action != OnError::Print)
                && diagnostics::has_shown(&machine, severity)
        });

    let ended = match started {
        Break(Exit::Status(status)) => Ok(status),
        Break(Exit::Interrupted) if options.toplevel.is_some() || !io::stdin().is_terminal() => {
            Err(CANCELLED.into())
        }
        Break(Exit::Interrupted) => {
            frontend.borrow_mut().write_error("\n");
            prompt(&mut machine, &*frontend, options)
        }
        Continue(()) => prompt(&mut machine, &*frontend, options),
    };
    if ended.as_ref().is_err_and(|error| error.kind() == CANCELLED) {
        // With the flag set, output is saved only where that needs no waiting.
        machine.limits.interrupt.store(true, Ordering::Relaxed);
        machine.world.streams.finish();
        ctrl_c::end_process();
    }
    let is_excused = machine.world.has_chosen_status || options.on_error == Some(OnError::Print);
    let is_faulted = is_faulted && !machine.world.has_chosen_status;
    let is_saved = machine.world.streams.finish();
    // The system frees a large database faster than we can.
    std::mem::forget(machine);
    let status = match ended {
        // That the output was lost has just been reported.
        Err(_) if !is_saved => FAILURE,
        ended => ended.unwrap_or_else(|error| console_failed(&error)),
    };
    let is_sound = (is_loaded || is_excused) && is_saved && !is_faulted;
    if status == SUCCESS && !is_sound { FAILURE } else { status }
}

fn prompt(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    options: &Options,
) -> io::Result<i32> {
    if !options.quiet && io::stdin().is_terminal() {
        frontend.borrow_mut().start_line(machine.world.streams.column)?;
        _ = io::stderr().write_all(banner(options).as_bytes());
    }
    session::converse(machine, frontend, !options.quiet && io::stderr().is_terminal())
}

fn banner(options: &Options) -> String {
    let title = concat!("Tarologic ", env!("CARGO_PKG_VERSION"), ", a Prolog interpreter.");
    let first_step = match options.files.is_empty() {
        true => "Try value([card(king,hearts)], P). or deal_game(ann, bob). or play(Result).",
        false => "Try a query, and why(Query). to see how it is proved. make. loads your edits.",
    };
    format!("{title}\n{first_step}\n{HELP_LINE}\n\n")
}

/// Why start-up did not run to its end.
enum Exit {
    Status(i32),
    /// A person at a terminal still gets the prompt, with what has been loaded.
    Interrupted,
}

/// Does all that comes before the prompt.
fn start(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    options: &Options,
) -> ControlFlow<Exit> {
    if options.arguments != ["tarologic"] {
        let outcome = session::set_arguments(machine, &options.arguments);
        settle(machine, &outcome, None)?;
    }
    if options.choices.games || options.files.is_empty() {
        let games = if options.choices.games { Games::Stay } else { Games::StepAside };
        let outcome = session::load_games(machine, games);
        settle(machine, &outcome, None)?;
    }
    for file in &options.files {
        let outcome = session::consult(machine, file);
        settle(machine, &outcome, None)?;
        if options.on_error == Some(OnError::Halt) && diagnostics::load_errors(machine) > 0
            || options.on_warning == Some(OnError::Halt)
                && diagnostics::has_shown(machine, Severity::Warning)
        {
            return Break(Exit::Status(WRONG_USAGE));
        }
    }
    for goal in &options.goals {
        run_goal(machine, frontend, goal)?;
    }
    if !options.files.is_empty() {
        let outcome = session::run_main(machine);
        settle(machine, &outcome, None)?;
    }
    // As in SWI-Prolog, `-t prolog` names the usual prompt.
    if let Some(goal) = options.toplevel.as_deref().filter(|&goal| goal != "prolog") {
        run_goal(machine, frontend, goal)?;
        return Break(Exit::Status(SUCCESS));
    }
    Continue(())
}

fn run_goal(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    goal: &str,
) -> ControlFlow<Exit> {
    frontend.borrow_mut().begin_query(goal);
    let outcome = session::run_goal(machine, goal);
    settle(machine, &outcome, Some(goal))
}

/// Reports a step that did not succeed, and breaks with its exit status.
fn settle(machine: &mut Machine, outcome: &Outcome, goal: Option<&str>) -> ControlFlow<Exit> {
    let (status, message) = match outcome {
        Outcome::Answered => return Continue(()),
        Outcome::Failed => (FAILURE, goal.map(|goal| format!("error: the goal `{goal}` failed\n"))),
        Outcome::Stopped(Stop::Halt(status)) => (*status, None),
        Outcome::Stopped(Stop::Interrupt) => return Break(Exit::Interrupted),
        Outcome::Stopped(Stop::Abort | Stop::TimeLimit) => (FAILURE, None),
        Outcome::Unreadable(_) | Outcome::Exception(_) => {
            (WRONG_USAGE, outcome.message(machine, goal))
        }
    };
    if let Some(message) = message {
        machine.world.streams.console.borrow_mut().write_error(&message);
    }
    Break(Exit::Status(status))
}
