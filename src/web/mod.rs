//! What the playground in `web/` calls from its workers. Data crosses as JSON, whose shapes
//! `web/src/engine/types.ts` repeats.

mod browser;
mod pictures;
mod places;
mod prompt;
mod review;
mod screen;
mod testing;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(text: &str);
}

/// A panic reaches the page as a bare trap, so its message goes to the browser's console.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// The text of a file that the user has opened, however it was saved.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Result<String, JsError> {
    Ok(crate::source::decode(bytes)?.text)
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
