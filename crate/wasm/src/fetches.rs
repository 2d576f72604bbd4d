//! Bindings for the fetches stage.

use tsify::Ts;
use vera_binding::{Throws, from_js};
use vera_job::readings;
use vera_job::readings::fetches::Fetched;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = fetchesOutput)]
pub fn fetches_output(fetched: Vec<Ts<Fetched>>) -> Throws<Vec<u8>> {
    Ok(readings::encode(&fetched.iter().map(from_js).collect::<Throws<Vec<_>>>()?))
}
