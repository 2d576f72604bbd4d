//! Bindings for plans, profiles and the list of checks.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Throws, to_js};
use crate::checks::registry;
use crate::plan::Plan;
use crate::profile::Profile;
use crate::report::{Domain, Waiver};
use crate::settings;

#[derive(Serialize, Tsify)]
pub struct Catalogue {
    profiles: Vec<Profile>,
    checks: Vec<CheckInfo>,
}

#[derive(Serialize, Tsify)]
pub struct CheckInfo {
    id: &'static str,
    title: &'static str,
    domain: Domain,
    waivable: bool,
    #[tsify(type = "Record<string, unknown>")]
    defaults: serde_json::Map<String, serde_json::Value>,
}

#[wasm_bindgen]
pub fn catalogue() -> Throws<Ts<Catalogue>> {
    let checks = registry::all().map(|entry| CheckInfo {
        id: entry.id,
        title: entry.title,
        domain: entry.domain,
        waivable: Waiver::is_allowed_for(entry.id),
        defaults: (entry.resolve)(&serde_json::json!({})).unwrap_or_default(),
    });
    to_js(&Catalogue { profiles: Profile::built_in().to_vec(), checks: checks.collect() })
}

#[wasm_bindgen(js_name = readPlan)]
pub fn read_plan(name: &str, bytes: &[u8]) -> Throws<Ts<Plan>> {
    to_js(&Plan::read(bytes).map_err(|error| error.within(name))?)
}

#[wasm_bindgen(js_name = readProfile)]
pub fn read_profile(name: &str, bytes: &[u8]) -> Throws<Ts<Profile>> {
    let profile = settings::read_json(bytes).and_then(|json| Profile::from_json(&json));
    to_js(&profile.map_err(|error| error.within(name))?)
}
