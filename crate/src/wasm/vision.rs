//! Bindings for the vision judge.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::job::CoreJob;
use super::{Throws, from_js, to_js};
use crate::Fault;
use crate::checks::review::vision::briefing::Briefing;
use crate::checks::review::vision::reply::Opinions;
use crate::context::Context;
use crate::stages::encode;

#[wasm_bindgen]
impl CoreJob {
    /// What the judge would be sent of this asset, if anything.
    pub fn briefing(&self, asset: usize) -> Throws<Option<Ts<Briefing>>> {
        Briefing::of(&Context::new(&self.0, asset)).ok().as_ref().map(to_js).transpose()
    }
}

#[wasm_bindgen(js_name = unsentOutput)]
pub fn unsent_output() -> Vec<u8> {
    encode(&None::<Opinions>)
}

/// Throws, saying how, when the answer is not what the briefing asks for.
#[wasm_bindgen(js_name = opinionsOutput)]
pub fn opinions_output(briefing: Ts<Briefing>, sent: &[usize], answer: &str) -> Throws<Vec<u8>> {
    Ok(encode(&Some(Opinions::read(&from_js(&briefing)?, sent, answer).map_err(Fault::malformed)?)))
}
