//! The display of the tracer and of `why/1`, and the steps that their Prolog is built from.

mod failure;
mod goals;
mod outline;
mod ports;
mod proof;
mod spying;
mod why;
mod written;

use crate::world::{Builtin, Machine};
pub use spying::prompt_label;

pub const TABLES: &[&[Builtin]] =
    &[goals::BUILTINS, ports::BUILTINS, spying::BUILTINS, why::BUILTINS];

/// Calls are intercepted only while the tracer could stop somewhere, or `why/1` is running.
fn update_interception(machine: &mut Machine) {
    let is_needed = !machine.state::<spying::Tracer>().is_idle()
        || machine.state::<why::Inquiry>().is_running();
    machine.intercept_calls(is_needed);
}
