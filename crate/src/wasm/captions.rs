//! Bindings for the captions stage.

use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::{Throws, from_js, source};
use crate::stages::captions::CaptionsOrder;
use crate::stages::{self, captions};

#[wasm_bindgen(js_name = readCaptions)]
pub fn read_captions(file: &Blob, order: Ts<CaptionsOrder>) -> Throws<Vec<u8>> {
    Ok(stages::encode(&captions::run(&mut source::open(file), &from_js(&order)?)?))
}
