//! Ends a worker that has run past its time in a step that looks at no clock.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use crate::host::{Host, System};

/// The exit status of a worker that has given up on a step.
pub const OUT_OF_TIME: i32 = 3;
/// How far past its limit such a step may run.
const PATIENCE: Duration = Duration::from_secs(2);

/// The processor time at which to give up.
static DEADLINE: Mutex<Duration> = Mutex::new(Duration::MAX);

pub fn start() {
    // Without this thread only the interpreter's own time limit holds, which is nearly always enough.
    _ = thread::Builder::new().spawn(|| {
        while DEADLINE.lock().is_ok_and(|deadline| System.cpu_time() < *deadline) {
            thread::sleep(PATIENCE / 10);
        }
        std::process::exit(OUT_OF_TIME)
    });
}

/// Gives the next step this much processor time.
pub fn allow(time: Duration) {
    if let Ok(mut deadline) = DEADLINE.lock() {
        *deadline = System.cpu_time() + time + PATIENCE;
    }
}
