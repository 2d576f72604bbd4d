//! Bindings for the gate: reading, verifying and deciding on reports.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::Value;
use tsify::{Ts, Tsify};
use vera_binding::{Throws, from_js, source, to_js};
use vera_gate::learning::{self, Lessons};
use vera_gate::verify::{self, Exhibit, MAX_REPORT_BYTES, Verification};
use vera_job::pairing::{self, Identity};
use vera_model::plan::MAX_PLAN_BYTES;
use vera_model::report::{DecisionRequest, Report};
use vera_model::settings::{GateSettings, JudgeSettings, Recipients};
use vera_model::usage::{self, UsageError};
use vera_model::{Fault, digest, phrase};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

fn json_of(name: &str, file: &Blob) -> Throws<Value> {
    if file.size() > MAX_REPORT_BYTES as f64 {
        return Err(UsageError(format!("a report may be {} at most", phrase::bytes(MAX_REPORT_BYTES)))
            .within(name)
            .into());
    }
    let mut bytes = Vec::new();
    source::open(file).read_to_end(&mut bytes).map_err(Fault::from)?;
    Ok(usage::read_json(&bytes).map_err(|error| error.within(name))?)
}

/// Reports cross as JSON text, so that the core holds one reader of them.
fn report_of(json: &str) -> Throws<Report> {
    Ok(verify::read(&usage::read_json(json.as_bytes())?)?)
}

/// The gate's settings, with the judge's budget and the recipients that hold when none are chosen.
#[wasm_bindgen(js_name = gateDefaults)]
pub fn gate_defaults() -> Throws<Ts<GateSettings>> {
    to_js(&GateSettings { judge: Some(JudgeSettings::default()), ..GateSettings::default() })
}

#[wasm_bindgen(js_name = readReport)]
pub fn read_report(name: &str, file: &Blob) -> Throws<Ts<Report>> {
    to_js(&verify::read(&json_of(name, file)?).map_err(|error| error.within(name))?)
}

#[wasm_bindgen(js_name = readRecipients)]
pub fn read_recipients(name: &str, file: &Blob) -> Throws<Ts<Recipients>> {
    to_js(&usage::from_json(&json_of(name, file)?).map_err(|error| error.within(name))?)
}

#[wasm_bindgen(js_name = verifyReport)]
pub fn verify_report(name: &str, report: &Blob, names: Vec<String>, files: Vec<Blob>) -> Throws<Ts<Verification>> {
    let json = json_of(name, report)?;
    let exhibit = |(name, file): (String, &Blob)| {
        let plan = (file.size() <= MAX_PLAN_BYTES as f64).then(|| json_of(&name, file).ok()).flatten();
        let plan_sha256 = plan.and_then(|plan| verify::plan_digest(&plan, &json));
        Ok(Exhibit { sha256: sha256_of_file(file)?, name, plan_sha256 })
    };
    to_js(&verify::verify(&json, &names.into_iter().zip(&files).map(exhibit).collect::<Throws<Vec<_>>>()?))
}

#[wasm_bindgen(js_name = sha256OfFile)]
pub fn sha256_of_file(file: &Blob) -> Throws<String> {
    const CHUNK_BYTES: usize = 8 << 20;
    let mut reader = std::io::BufReader::with_capacity(CHUNK_BYTES, source::open(file));
    let mut hasher = digest::Hasher::default();
    loop {
        let chunk = reader.fill_buf().map_err(Fault::from)?;
        let length = chunk.len();
        if length == 0 {
            return Ok(hasher.finish());
        }
        hasher.update(chunk);
        reader.consume(length);
    }
}

#[wasm_bindgen(js_name = recordDecision)]
pub fn record_decision(report: &str, request: Ts<DecisionRequest>, recipients: Ts<Recipients>) -> Throws<Ts<Report>> {
    let mut report = report_of(report)?;
    vera_gate::record_decision(&mut report, from_js(&request)?, &from_js(&recipients)?)?;
    to_js(&report)
}

#[wasm_bindgen(js_name = interruptedReport)]
pub fn interrupted_report(report: &str) -> Throws<Ts<Report>> {
    to_js(&vera_gate::interrupted(report_of(report)?, &Recipients::default()))
}

#[wasm_bindgen]
pub fn lessons(reports: Vec<String>) -> Throws<Ts<Lessons>> {
    to_js(&learning::lessons(&reports.iter().map(|json| report_of(json)).collect::<Throws<Vec<_>>>()?))
}

#[derive(Deserialize, Tsify)]
pub struct JobOutline {
    files: Vec<FileOutline>,
}

#[derive(Deserialize, Tsify)]
pub struct FileOutline {
    name: String,
    #[serde(default)]
    folder: String,
    #[serde(default)]
    video_id: Option<String>,
}

/// The indexes of the earlier jobs that `job` looks like a later render of.
#[wasm_bindgen(js_name = earlierRenders)]
pub fn earlier_renders(job: Ts<JobOutline>, earlier: Vec<Ts<JobOutline>>) -> Throws<Vec<u32>> {
    fn identities(job: &JobOutline) -> Vec<Identity<'_>> {
        job.files.iter().map(|file| Identity::new(&file.folder, &file.name, file.video_id.as_deref())).collect()
    }
    let (job, earlier) = (from_js(&job)?, earlier.iter().map(from_js).collect::<Throws<Vec<_>>>()?);
    let now = identities(&job);
    let found = (0..).zip(&earlier).filter(|(_, before)| pairing::is_later_render(&now, &identities(before)));
    Ok(found.map(|(index, _)| index).collect())
}
