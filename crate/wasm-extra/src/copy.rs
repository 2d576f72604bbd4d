//! Bindings for the copy stage.

use tsify::Ts;
use vera_binding::{Throws, from_js, source};
use vera_job::readings;
use vera_stages::stage::copy::{self, CopyParams};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(js_name = readCopy)]
pub fn read_copy(file: &Blob, params: Ts<CopyParams>) -> Throws<Vec<u8>> {
    Ok(readings::encode(&copy::run(&mut source::open(file), &from_js(&params)?)?))
}
