//! Bindings for the published stage.

use tsify::Ts;
use vera_binding::{Throws, from_js};
use vera_job::readings;
use vera_job::readings::fetches::FetchedCopy;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = publishedOutput)]
pub fn published_output(copy: Ts<FetchedCopy>) -> Throws<Vec<u8>> {
    Ok(readings::encode(&from_js(&copy)?))
}
