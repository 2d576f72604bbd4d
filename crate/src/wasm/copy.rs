//! Bindings for the copy stage.

use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::{Throws, from_js, source};
use crate::read::format::Format;
use crate::stages::{self, copy};

#[wasm_bindgen(js_name = readCopy)]
pub fn read_copy(file: &Blob, format: Ts<Format>) -> Throws<Vec<u8>> {
    Ok(stages::encode(&copy::run(&mut source::open(file), from_js(&format)?)?))
}
