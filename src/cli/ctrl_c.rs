//! Ctrl-C asks the query to stop. If the last one has not been noticed, it ends the process.

#[cfg(unix)]
use signal_hook::consts::SIGINT;

use crate::host::{Host, System};

#[cfg(unix)]
pub fn catch() {
    _ = signal_hook::flag::register_conditional_default(SIGINT, System.interrupt());
    _ = signal_hook::flag::register(SIGINT, System.interrupt());
}

/// The C library's imitation of signals would end the process with status 3, and crashes under Wine.
#[cfg(windows)]
pub fn catch() {
    _ = ctrlc::set_handler(|| {
        if System.interrupt().swap(true, std::sync::atomic::Ordering::Relaxed) {
            end_process();
        }
    });
}

pub fn end_process() -> ! {
    // A shell stops its loop only if the program died by the signal.
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    std::process::exit(super::INTERRUPTED)
}
