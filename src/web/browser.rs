//! The host in a browser: the worker's clock, and the user's programs as files in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jiff::tz::{Offset, TimeZone};
use wasm_bindgen::prelude::*;

use crate::host::{Bare, Change, Entry, File, Folder, Host, Mode, Sandbox};

#[wasm_bindgen]
extern "C" {
    /// The services of `web/src/engine/services.ts`. Times are in milliseconds.
    #[derive(Clone)]
    pub type Worker;

    #[wasm_bindgen(method)]
    pub fn show(this: &Worker, json: &str);

    /// The time since 1970.
    #[wasm_bindgen(method)]
    pub fn now(this: &Worker) -> f64;

    #[wasm_bindgen(method)]
    fn sleep(this: &Worker, time: f64);

    #[wasm_bindgen(method, js_name = minutesEastOfGreenwich)]
    fn minutes_east_of_greenwich(this: &Worker) -> i32;

    #[wasm_bindgen(method, js_name = mustStop)]
    fn must_stop(this: &Worker) -> bool;

    #[wasm_bindgen(js_namespace = Math)]
    fn random() -> f64;
}

impl Worker {
    fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.now() / 1000.0).unwrap_or_default()
    }
}

pub struct Browser {
    worker: Worker,
    files: Sandbox,
    interrupt: Arc<AtomicBool>,
    started: Duration,
}

impl Browser {
    /// `files` is a JSON object of names and texts.
    pub fn new(worker: &Worker, files: &str) -> Result<Rc<Browser>, JsError> {
        let texts: BTreeMap<String, String> = serde_json::from_str(files)?;
        let files = Sandbox::new(Rc::new(Bare), Path::new("/playground"));
        for (name, text) in texts {
            files.put_bytes(name.as_ref(), text.into());
        }
        Ok(Rc::new(Browser {
            worker: worker.clone(),
            files,
            interrupt: Arc::default(),
            started: worker.time(),
        }))
    }
}

impl Host for Browser {
    fn now(&self) -> Duration {
        self.worker.time()
    }

    /// A browser does not tell it, so waiting counts too.
    fn cpu_time(&self) -> Duration {
        self.now().saturating_sub(self.started)
    }

    /// No other thread can set the interrupt flag here. So it is set when the machine looks at
    /// the stopwatch, which it does at every check while it has a time limit.
    fn stopwatch(&self) -> Duration {
        if self.worker.must_stop() {
            self.interrupt.store(true, Ordering::Relaxed);
        }
        self.now()
    }

    fn sleep(&self, time: Duration) -> bool {
        self.worker.sleep(time.as_secs_f64() * 1000.0);
        true
    }

    fn time_zone(&self) -> TimeZone {
        let offset = Offset::from_seconds(60 * self.worker.minutes_east_of_greenwich());
        offset.map_or(TimeZone::UTC, TimeZone::fixed)
    }

    fn entropy(&self) -> u64 {
        random().to_bits()
    }

    fn interrupt(&self) -> Arc<AtomicBool> {
        self.interrupt.clone()
    }

    fn folder(&self, which: Folder) -> Option<PathBuf> {
        self.files.folder(which)
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        self.files.open(path, mode)
    }

    fn inspect(&self, path: &Path) -> io::Result<Entry> {
        Ok(Entry { changed: self.started, ..self.files.inspect(path)? })
    }

    fn allows(&self, path: &Path, mode: Mode) -> bool {
        self.files.allows(path, mode)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.resolve(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.files.list(folder)
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        self.files.change(path, change)
    }
}
