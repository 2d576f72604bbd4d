//! Bindings for the exports.

use tsify::Ts;
use vera_binding::{Throws, from_js, to_js};
use vera_export::{ExportFormat, Exported, Still};
use vera_model::report::Report;
use vera_model::usage;
use wasm_bindgen::prelude::*;

fn read(json: &str) -> Throws<Report> {
    Ok(usage::from_json(&usage::read_json(json.as_bytes())?).map_err(|error| error.within("the report"))?)
}

#[wasm_bindgen(js_name = stillsWanted)]
pub fn stills_wanted(report: &str) -> Throws<Vec<Ts<Still>>> {
    vera_export::stills_wanted(&read(report)?).iter().map(to_js).collect()
}

#[wasm_bindgen(js_name = exportReport)]
pub fn export_report(report: &str, format: Ts<ExportFormat>, stills: Vec<Ts<Still>>) -> Throws<Ts<Exported>> {
    let stills = stills.iter().map(from_js).collect::<Throws<Vec<Still>>>()?;
    to_js(&vera_export::export(&read(report)?, from_js(&format)?, &stills))
}
