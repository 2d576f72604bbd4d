//! The gate: from a report's rows to one answer that a pipeline can act on.

pub mod carry;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::context::Context;
use crate::job::Job;
use crate::report::{AssetReport, Row, Verdict};
use crate::settings::UsageError;

#[derive(Debug, Clone, Default, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct GateSettings {}

impl GateSettings {
    pub fn validate(&self) -> Result<(), UsageError> {
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum GateStatus {
    Cleared,
    Failed,
    Uncertain,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
pub struct Gate {
    pub status: GateStatus,
}

/// What later checks of the same job need to know of an asset.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
pub struct AssetTrail {}

pub fn trail(_cx: &Context, _rows: &[Row]) -> AssetTrail {
    AssetTrail {}
}

pub fn decide(_job: &Job, assets: &[AssetReport]) -> Gate {
    let status = match Verdict::worst(assets.iter().map(|asset| asset.verdict)) {
        Verdict::Fail => GateStatus::Failed,
        Verdict::Incomplete => GateStatus::Uncertain,
        Verdict::Pass | Verdict::PassWithWarnings => GateStatus::Cleared,
    };
    Gate { status }
}
