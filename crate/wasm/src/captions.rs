//! Bindings for the captions stage of a video that has none.

use vera_job::readings::{self, captions::Captions};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = noCaptions)]
pub fn no_captions() -> Vec<u8> {
    readings::encode(&Captions { tracks: Vec::new() })
}
