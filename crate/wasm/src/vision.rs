//! Bindings for the vision judge.

use tsify::Ts;
use vera_binding::{Throws, from_js, to_js};
use vera_checks::registry;
use vera_checks::review::vision::briefing::Briefing;
use vera_checks::review::vision::inquiry::{self, JudgeQuestion};
use vera_job::readings::vision::Opinions;
use wasm_bindgen::prelude::*;

use crate::job::CoreJob;
use vera_job::readings::encode;

#[wasm_bindgen]
impl CoreJob {
    /// What the judge would be sent of this asset, if anything.
    pub fn briefing(&self, asset: usize) -> Throws<Option<Ts<Briefing>>> {
        Briefing::of(&registry::context(self.0.job(), asset)).ok().as_ref().map(to_js).transpose()
    }
}

#[wasm_bindgen(js_name = unsentOutput)]
pub fn unsent_output() -> Vec<u8> {
    encode(&None::<Opinions>)
}

#[wasm_bindgen]
pub struct Inquiry(inquiry::Inquiry);

#[wasm_bindgen]
impl Inquiry {
    #[wasm_bindgen(constructor)]
    pub fn new(briefing: &Ts<Briefing>, drawn: &[usize]) -> Throws<Inquiry> {
        Ok(Self(inquiry::Inquiry::new(from_js(briefing)?, drawn)))
    }

    pub fn question(&self) -> Throws<Option<Ts<JudgeQuestion>>> {
        self.0.question().as_ref().map(to_js).transpose()
    }

    /// Throws, saying how, when the answer is not what was asked for.
    pub fn answer(&mut self, answer: &str) -> Throws<()> {
        Ok(self.0.answer(answer)?)
    }

    #[wasm_bindgen(js_name = askLess)]
    pub fn ask_less(&mut self) -> bool {
        self.0.ask_less()
    }

    pub fn output(&self) -> Vec<u8> {
        encode(&self.0.opinions())
    }
}
