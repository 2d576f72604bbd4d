//! Bindings for the exports.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Throws, from_js, to_js};
use crate::export::{self, ExportFormat, Exported, Still};
use crate::report::Report;
use crate::settings;

fn read(json: &str) -> Throws<Report> {
    Ok(settings::from_json(&settings::read_json(json.as_bytes())?).map_err(|error| error.within("the report"))?)
}

#[wasm_bindgen(js_name = stillsWanted)]
pub fn stills_wanted(report: &str) -> Throws<Vec<Ts<Still>>> {
    export::stills_wanted(&read(report)?).iter().map(to_js).collect()
}

#[wasm_bindgen(js_name = exportReport)]
pub fn export_report(report: &str, format: Ts<ExportFormat>, stills: Vec<Ts<Still>>) -> Throws<Ts<Exported>> {
    let stills = stills.iter().map(from_js).collect::<Throws<Vec<Still>>>()?;
    to_js(&export::export(&read(report)?, from_js(&format)?, &stills))
}
