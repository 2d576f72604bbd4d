//! The gate: from a report's rows to one answer that a pipeline can act on.

pub mod carry;
mod changes;
mod decision;
pub mod earlier;
mod escalation;
pub mod learning;
pub mod likeness;
mod message;
mod settings;
#[cfg(test)]
mod tests;
mod trail;
pub mod verify;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::changes::Changes;
pub use self::decision::{Choice, Decision, DecisionRequest, record_decision};
pub use self::escalation::{Escalation, Tally};
pub use self::message::{Defect, GateMessage, Recipients};
pub use self::settings::{CriterionReview, DroppedCopy, GateSettings};
pub use self::trail::{AssetTrail, trail};
use crate::checks::Check;
use crate::checks::standards::signals::Signals;
use crate::digest;
use crate::job::Job;
use crate::report::{AssetReport, Row, RowResult, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum GateStatus {
    Cleared,
    Failed,
    /// Nothing failed, but a required check did not run or is unsure.
    Uncertain,
    #[serde(rename = "DOMAIN_11_WARNING")]
    Warning,
    #[serde(rename = "DOMAIN_11_HOLD")]
    Hold,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
pub struct Gate {
    /// It follows from the rows alone. No decision changes it.
    pub status: GateStatus,
    /// From 1.
    pub attempt: u32,
    pub failing_signals: Vec<String>,
    /// Set when a person must choose what happens next.
    pub escalation: Option<Escalation>,
    /// Whether the job may go on: it is cleared, or a person let it through.
    pub proceed: bool,
    /// The digest of the assets' fingerprints, in order.
    pub fingerprint: String,
    /// How often each domain and signal has failed, over all attempts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<Tally>,
    /// How this attempt differs from the one before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// What people decided, on this attempt and earlier ones, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    /// The answer for the pipeline.
    pub message: GateMessage,
}

pub fn decide(job: &Job, assets: &[AssetReport]) -> Gate {
    let settings = &job.settings.gate;
    let previous = earlier::report(job);
    let attempt = previous.map_or(1, |report| report.gate.attempt.saturating_add(1));
    let inherited = previous.filter(|_| earlier::verifies(job)).map_or(&[][..], |report| &report.gate.decisions);
    let case = Case::new(assets, attempt);
    let own = settings.decisions.iter().filter(|decision| decision.case == case.digest());
    let decisions: Vec<Decision> = inherited.iter().chain(own).cloned().collect();
    let skipped = decision::skipped_checks(inherited);
    let tallies = escalation::tallies(job, &case, &skipped);
    let escalation = escalation::of(&case, &tallies, &skipped);
    let (proceed, message) = message::answer(&case, escalation.as_ref(), &decisions, &settings.recipients);
    Gate {
        status: case.status,
        attempt,
        failing_signals: case.failing_signals(),
        escalation,
        proceed,
        fingerprint: case.fingerprint(),
        tallies,
        changes: changes::since_previous(job, assets),
        decisions,
        message,
    }
}

/// One attempt's rows, as the gate sees them.
struct Case<'a> {
    assets: &'a [AssetReport],
    attempt: u32,
    status: GateStatus,
    /// The rows that keep the job from being cleared, each with its asset's index.
    blockers: Vec<(usize, &'a Row)>,
}

impl<'a> Case<'a> {
    fn new(assets: &'a [AssetReport], attempt: u32) -> Self {
        let rows = assets.iter().enumerate().flat_map(|(index, asset)| asset.rows.iter().map(move |row| (index, row)));
        let mut blockers: Vec<_> = rows.filter(|(_, row)| row.verdict() > Verdict::PassWithWarnings).collect();
        blockers.sort_by_key(|(_, row)| row.result != RowResult::Fail);
        let failed = || blockers.iter().map(|(_, row)| row).filter(|row| row.result == RowResult::Fail);
        let is_hold = |row: &&Row| row.measured.get("status") == Some(&serde_json::json!(GateStatus::Hold));
        let status = if failed().any(|row| row.check != Signals::ID) {
            GateStatus::Failed
        } else if failed().any(is_hold) {
            GateStatus::Hold
        } else if failed().next().is_some() {
            GateStatus::Warning
        } else if Verdict::worst(assets.iter().map(|asset| Verdict::of_rows(&asset.rows))) == Verdict::Incomplete {
            GateStatus::Uncertain
        } else {
            GateStatus::Cleared
        };
        Self { assets, attempt, status, blockers }
    }

    fn fingerprint(&self) -> String {
        digest::of_value(&self.assets.iter().map(|asset| &asset.trail.fingerprint).collect::<Vec<_>>())
    }

    /// Ties a decision to what was put before the person: these files, this plan, this attempt and these faults.
    fn digest(&self) -> String {
        let fault = |(index, row): &(usize, &Row)| {
            let messages: Vec<_> = row.findings.iter().map(|finding| &finding.message).collect();
            serde_json::json!([index, row.check, row.result, messages])
        };
        digest::of_value(&(self.fingerprint(), self.attempt, self.blockers.iter().map(fault).collect::<Vec<_>>()))
    }

    fn failing_signals(&self) -> Vec<String> {
        distinct(self.blockers.iter().flat_map(|(_, row)| failing_signals(row)))
    }

    fn blocking_checks(&self) -> Vec<String> {
        distinct(self.blockers.iter().map(|(_, row)| row.check.as_str()))
    }
}

fn failing_signals(row: &Row) -> impl Iterator<Item = &str> {
    let names = row.measured.get("failing").filter(|_| row.check == Signals::ID).and_then(|names| names.as_array());
    names.into_iter().flatten().filter_map(|name| name.as_str())
}

/// Each name once, in the order first met.
fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.into_iter().filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}
