//! Which asset of the previous report each asset is a new render of.

use super::pairing::{Identity, pair};
use super::{Decision, verify};
use crate::context::Context;
use crate::job::Job;
use crate::report::{AssetReport, Report};

#[derive(Debug, Clone, Default)]
pub struct Link {
    /// For each asset, its index in the previous report.
    pairs: Vec<Option<usize>>,
    verifies: bool,
}

/// The previous report, if it is of this job.
pub fn report(job: &Job) -> Option<&Report> {
    job.settings.gate.previous.as_ref().filter(|_| pairs(job).iter().any(Option::is_some))
}

pub fn verifies(job: &Job) -> bool {
    link(job).verifies
}

/// What people decided on earlier attempts. A report that does not verify vouches for no decision.
pub fn decisions(job: &Job) -> &[Decision] {
    report(job).filter(|_| verifies(job)).map_or(&[], |report| &report.gate.decisions)
}

pub fn pairs(job: &Job) -> &[Option<usize>] {
    &link(job).pairs
}

pub fn asset(job: &Job, index: usize) -> Option<&AssetReport> {
    job.settings.gate.previous.as_ref()?.assets.get((*pairs(job).get(index)?)?)
}

pub fn verified_asset<'a>(cx: &Context<'a>) -> Option<&'a AssetReport> {
    asset(cx.job, cx.index).filter(|_| verifies(cx.job))
}

fn link(job: &Job) -> &Link {
    job.settings.gate.memo.link.get_or_init(|| {
        let Some(previous) = &job.settings.gate.previous else { return Link::default() };
        let now: Vec<Identity> = (job.assets.iter().enumerate())
            .map(|(index, asset)| {
                Identity::new(&asset.folder, &asset.name, job.rules_of(index).plan.video_id.as_deref())
            })
            .collect();
        Link { pairs: pair(&now, &identities(previous), true), verifies: verify::holds(previous) }
    })
}

fn identities(report: &Report) -> Vec<Identity<'_>> {
    report
        .assets
        .iter()
        .map(|asset| Identity::new(&asset.folder, &asset.name, asset.trail.video_id.as_deref()))
        .collect()
}
