//! Bindings for the published stage.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Throws, from_js};
use crate::stages::{self, published::FetchedCopy};

#[wasm_bindgen(js_name = publishedOutput)]
pub fn published_output(copy: Ts<FetchedCopy>) -> Throws<Vec<u8>> {
    Ok(stages::encode(&from_js(&copy)?))
}
