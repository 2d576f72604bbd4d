//! The facade of what only some jobs need: images, captions, copy, the models' stages, and mended copies.
//!
//! It is a module of its own, with its own memory, so that a first verdict does not wait for it. Only bytes and plain
//! values pass between it and the core.
#![cfg(target_arch = "wasm32")]

mod captions;
mod copy;
mod document;
mod image;
mod lips;
mod mend;
mod screen_text;
mod spelling;
mod transcript;
mod voice;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
