//! Bindings for a job.

use tsify::Ts;
use vera_binding::{Throws, from_js, to_js};
use vera_checks::{judge, registry};
use vera_job::parcels::{self, Parcel};
use vera_job::readings::Update;
use vera_job::{Asset, PlanFile, skipping};
use vera_model::Fault;
use vera_model::plan::{MAX_PLAN_BYTES, Plan};
use vera_model::report::{AssetReport, Report, Skipped};
use vera_model::settings::Settings;
use vera_model::timeline::Timeline;
use vera_model::usage::{self, UsageError};
use vera_read::format::HEAD_BYTES;
use vera_stages::{Schedule, Task};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct JobBuilder {
    assets: Vec<Asset>,
    plans: Vec<PlanFile>,
    skipped: Vec<Skipped>,
}

#[wasm_bindgen]
impl JobBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How many of a file's first bytes `add` wants.
    #[wasm_bindgen(js_name = headBytes)]
    pub fn head_bytes(name: &str) -> usize {
        if Plan::is_file_name(name) { MAX_PLAN_BYTES as usize + 1 } else { HEAD_BYTES }
    }

    /// Returns whether the file is an asset, rather than a plan or a file to skip. One that a person named is never skipped.
    pub fn add(&mut self, path: &str, size: f64, head: &[u8], is_named: bool) -> Throws<bool> {
        let asset = Asset::new(path, size as u64, head);
        if Plan::is_file_name(&asset.name) {
            self.plans.push(PlanFile::read(path, head, registry::validate_limits)?);
            return Ok(false);
        }
        if let Some(reason) = skipping::reason(&asset).filter(|_| !is_named) {
            self.skipped.push(Skipped { name: path.to_owned(), reason: reason.to_owned() });
            return Ok(false);
        }
        self.assets.push(asset);
        Ok(true)
    }

    pub fn build(self, settings: &str) -> Throws<CoreJob> {
        Ok(CoreJob(Schedule::new(self.assets, self.plans, read_settings(settings)?)?.skipping(self.skipped)))
    }

    /// Stands in for a plan that `add` refused, so that `sort` knows which files it is for.
    #[wasm_bindgen(js_name = addUnreadPlan)]
    pub fn add_unread_plan(&mut self, path: &str) {
        self.plans.push(PlanFile::blank(path));
    }

    /// Sorts the files into deliverables that can each be checked as a job.
    pub fn sort(self, settings: &str) -> Throws<Vec<Ts<Parcel>>> {
        let parcels = parcels::sort(self.assets, self.plans, read_settings(settings)?, registry::validate_limits)?;
        parcels.iter().map(to_js).collect()
    }
}

fn read_settings(json: &str) -> Result<Settings, UsageError> {
    usage::from_json(&usage::read_json(json.as_bytes())?).map_err(|error| error.within("the options"))
}

#[wasm_bindgen]
pub struct CoreJob(pub(crate) Schedule);

#[wasm_bindgen]
impl CoreJob {
    pub fn configure(&mut self, settings: &str) -> Throws<()> {
        Ok(self.0.configure(read_settings(settings)?)?)
    }

    /// Takes what `earlier` has measured of the `kept` assets, and frees it.
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&mut self, earlier: CoreJob, kept: &[usize]) {
        self.0.take_over(earlier.0, kept);
    }

    #[wasm_bindgen(js_name = issueTasks)]
    pub fn issue_tasks(&mut self, asset: usize) -> Throws<Vec<Ts<Task>>> {
        self.0.issue_tasks(asset).iter().map(to_js).collect()
    }

    #[wasm_bindgen(js_name = handIn)]
    pub fn hand_in(&mut self, asset: usize, ticket: u32, output: &[u8], is_final: bool) {
        self.0.hand_in(asset, ticket, if is_final { Update::Done(output) } else { Update::Partial(output) });
    }

    #[wasm_bindgen(js_name = noteModelFile)]
    pub fn note_model_file(&mut self, asset: usize, ticket: u32, path: String, sha256: String) {
        self.0.note_model_file(asset, ticket, path, sha256);
    }

    pub fn fail(&mut self, asset: usize, ticket: u32, fault: Ts<Fault>) -> Throws<()> {
        self.0.hand_in(asset, ticket, Update::Failed(from_js(&fault)?));
        Ok(())
    }

    /// The video or audio that a caption file is of.
    #[wasm_bindgen(js_name = mediaOf)]
    pub fn media_of(&self, asset: usize) -> Option<usize> {
        self.0.job().media_of(asset)
    }

    pub fn retry(&mut self, asset: usize) {
        self.0.retry(asset);
    }

    #[wasm_bindgen(js_name = assetReport)]
    pub fn asset_report(&self, asset: usize) -> Throws<Ts<AssetReport>> {
        to_js(&vera_gate::asset_report(self.0.job(), asset))
    }

    pub fn report(&self) -> Throws<Ts<Report>> {
        to_js(&vera_gate::report(self.0.job()))
    }

    pub fn timeline(&self, asset: usize) -> Throws<Ts<Timeline>> {
        to_js(&judge::timeline(&registry::context(self.0.job(), asset)))
    }

    /// The plan that the asset is judged by.
    pub fn plan(&self, asset: usize) -> Throws<Ts<Plan>> {
        to_js(&self.0.job().rules_of(asset).written_plan())
    }
}
