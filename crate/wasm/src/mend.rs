//! Bindings for planning a mend, and for reviewing its copies.

use tsify::Ts;
use vera_binding::{Throws, from_js, to_js};
use vera_mend::order::MendOrder;
use vera_mend::plan::{self, MendOffer};
use vera_mend::review::{self, MendRecord};
use vera_model::report::Report;
use wasm_bindgen::prelude::*;

use crate::job::CoreJob;

#[wasm_bindgen]
impl CoreJob {
    #[wasm_bindgen(js_name = mendOffers)]
    pub fn mend_offers(&self, assets: &[usize]) -> Throws<Vec<Ts<MendOffer>>> {
        plan::offers(self.0.job(), &vera_gate::report(self.0.job()), assets).iter().map(to_js).collect()
    }

    /// Throws for a check that has no mend.
    #[wasm_bindgen(js_name = mendNeedsDeep)]
    pub fn mend_needs_deep(&self, only: Vec<String>) -> Throws<bool> {
        plan::validate(&only)?;
        Ok(plan::needs_deep(&vera_gate::report(self.0.job()), &only))
    }

    #[wasm_bindgen(js_name = mendOrders)]
    pub fn mend_orders(&self, assets: &[usize], only: Vec<String>) -> Throws<Vec<Ts<MendOrder>>> {
        plan::orders(self.0.job(), &vera_gate::report(self.0.job()), assets, &only).iter().map(to_js).collect()
    }

    /// On the job of the copies.
    #[wasm_bindgen(js_name = mendAgain)]
    pub fn mend_again(&self, order: Ts<MendOrder>, asset: usize) -> Throws<Option<Ts<MendOrder>>> {
        review::again(&from_js(&order)?, self.0.job(), asset).as_ref().map(to_js).transpose()
    }

    /// On the job of the copies.
    #[wasm_bindgen(js_name = mendReport)]
    pub fn mend_report(&self, before: Ts<Report>, records: Vec<Ts<MendRecord>>) -> Throws<Ts<Report>> {
        let records = records.iter().map(from_js).collect::<Result<_, _>>()?;
        to_js(&review::recorded(&from_js(&before)?, vera_gate::report(self.0.job()), records))
    }
}
