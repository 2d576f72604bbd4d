//! Bindings for the fetches stage.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Throws, from_js};
use crate::stages::{self, fetches::Fetched};

#[wasm_bindgen(js_name = fetchesOutput)]
pub fn fetches_output(fetched: Vec<Ts<Fetched>>) -> Throws<Vec<u8>> {
    Ok(stages::encode(&fetched.iter().map(from_js).collect::<Throws<Vec<_>>>()?))
}
