//! Bindings for placing a job among earlier results.

use tsify::Ts;
use vera_binding::{Throws, from_js, to_js};
use vera_gate::placement::{self, Placement, ResultOutline};
use wasm_bindgen::prelude::*;

use crate::job::CoreJob;

fn outlines(results: &[Ts<ResultOutline>]) -> Throws<Vec<ResultOutline>> {
    results.iter().map(from_js).collect()
}

#[wasm_bindgen]
impl CoreJob {
    /// The assets whose SHA-256 `placeAmong` needs.
    #[wasm_bindgen(js_name = filesToCompare)]
    pub fn files_to_compare(&self, results: Vec<Ts<ResultOutline>>) -> Throws<Vec<usize>> {
        Ok(placement::files_to_compare(self.0.job(), &outlines(&results)?))
    }

    /// `results` are newest first. It gives nothing for a first attempt.
    #[wasm_bindgen(js_name = placeAmong)]
    pub fn place_among(&self, results: Vec<Ts<ResultOutline>>, digests: Vec<String>) -> Throws<Option<Ts<Placement>>> {
        placement::place(self.0.job(), &outlines(&results)?, &digests).as_ref().map(to_js).transpose()
    }
}
