//! What a report keeps of an asset for later checks, and for checking the report itself.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::likeness::{self, Likeness};
use super::{carry, earlier};
use crate::checks::Check;
use crate::checks::standards::signals::{self, Signals};
use crate::context::Context;
use crate::digest;
use crate::plan::standards::UploadSignal;
use crate::report::{Domain, Row};

/// How many earlier renders an asset remembers.
pub(super) const MAX_EARLIER: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
pub struct AssetTrail {
    /// The SHA-256 of the text `SHA256:PLAN_SHA256`: one name for this file under this plan.
    #[serde(default)]
    pub fingerprint: String,
    /// The plan's `video_id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video_id: Option<String>,
    /// The checks that had to run.
    #[serde(default)]
    pub required_checks: Vec<String>,
    /// The SHA-256s of earlier attempts, newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_renders: Vec<String>,
    /// For the picture and the sound, a digest of all that their rows rest on.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[tsify(type = "Partial<Record<Domain, string>>")]
    pub bases: BTreeMap<Domain, String>,
    /// The pre-upload signals in force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<UploadSignal>,
    /// A sketch of the footage and the script, for finding repeats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub likeness: Option<Likeness>,
}

pub fn trail(cx: &Context, rows: &[Row]) -> AssetTrail {
    let before = earlier::asset(cx.job, cx.index).into_iter();
    let renders = before.flat_map(|asset| asset.sha256.iter().chain(&asset.trail.earlier_renders));
    let basis = |domain| Some((domain, carry::basis_to_keep(cx, domain, rows)?));
    AssetTrail {
        fingerprint: fingerprint(cx.asset.sha256(), cx.rules.plan_sha256.as_deref()),
        video_id: cx.plan.video_id.clone(),
        required_checks: rows.iter().filter(|row| row.required).map(|row| row.check.clone()).collect(),
        earlier_renders: renders.take(MAX_EARLIER).cloned().collect(),
        bases: [Domain::Audio, Domain::Visual].into_iter().filter_map(basis).collect(),
        signals: if Signals::applies(cx) { signals::in_force(cx) } else { Vec::new() },
        likeness: likeness::of(cx),
    }
}

pub fn fingerprint(sha256: Option<&str>, plan_sha256: Option<&str>) -> String {
    digest::of_bytes(format!("{}:{}", sha256.unwrap_or_default(), plan_sha256.unwrap_or_default()).as_bytes())
}
