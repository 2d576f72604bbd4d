//! Bindings for plans, profiles, house words and the list of checks.

use serde::Serialize;
use tsify::{Ts, Tsify};
use vera_binding::{Throws, to_js};
use vera_checks::registry;
use vera_model::plan::Plan;
use vera_model::profile::Profile;
use vera_model::report::{Basic, CheckRole, Domain, Group};
use vera_model::usage;
use wasm_bindgen::prelude::*;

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
    group: Group,
    /// Whether its findings are damage to the file, which may be the cause of the others.
    finds_damage: bool,
    basics: Vec<(Basic, &'static str)>,
    waivable: bool,
    roles: Vec<CheckRole>,
    #[tsify(type = "Record<string, unknown>")]
    defaults: serde_json::Map<String, serde_json::Value>,
}

#[wasm_bindgen]
pub fn catalogue() -> Throws<Ts<Catalogue>> {
    let checks = registry::all().map(|entry| CheckInfo {
        id: entry.id,
        title: entry.title,
        domain: entry.domain,
        group: entry.group,
        finds_damage: entry.vouches_for_tracks,
        basics: entry.basics.to_vec(),
        waivable: entry.waivable,
        roles: entry.roles.to_vec(),
        defaults: (entry.resolve)(&serde_json::json!({})).unwrap_or_default(),
    });
    to_js(&Catalogue { profiles: Profile::built_in().to_vec(), checks: checks.collect() })
}

/// Whether a file of one of these names is a plan.
#[wasm_bindgen(js_name = holdsPlan)]
pub fn holds_plan(names: Vec<String>) -> bool {
    names.iter().any(|name| Plan::is_file_name(name))
}

#[wasm_bindgen(js_name = readPlan)]
pub fn read_plan(name: &str, bytes: &[u8]) -> Throws<Ts<Plan>> {
    to_js(&Plan::read(bytes, registry::validate_limits).map_err(|error| error.within(name))?)
}

#[wasm_bindgen(js_name = readProfile)]
pub fn read_profile(name: &str, bytes: &[u8]) -> Throws<Ts<Profile>> {
    let profile = usage::read_json(bytes).and_then(|json| Profile::from_json(&json, registry::validate_limits));
    to_js(&profile.map_err(|error| error.within(name))?)
}

#[wasm_bindgen(js_name = readWords)]
pub fn read_words(name: &str, bytes: &[u8]) -> Throws<Vec<String>> {
    Ok(vera_read::word_list::read(bytes).map_err(|error| error.within(name))?)
}
