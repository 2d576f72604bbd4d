//! Bindings for the captions stage.

use tsify::Ts;
use vera_binding::{Throws, from_js, source};
use vera_job::readings;
use vera_stages::stage::captions::{self, CaptionsParams};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(js_name = readCaptions)]
pub fn read_captions(file: &Blob, params: Ts<CaptionsParams>) -> Throws<Vec<u8>> {
    Ok(readings::encode(&captions::run(&mut source::open(file), &from_js(&params)?)?))
}
