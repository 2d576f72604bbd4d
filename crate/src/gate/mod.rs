//! The gate: from a report's rows to one answer that a pipeline can act on.

pub mod carry;
mod case;
mod changes;
mod decision;
pub mod earlier;
mod escalation;
mod judge_settings;
pub mod learning;
mod library;
pub mod likeness;
mod message;
pub mod pairing;
pub mod seal;
mod settings;
#[cfg(test)]
mod tests;
mod trail;
pub mod verify;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::case::{Case, failing_signals};
pub use self::changes::Changes;
pub use self::decision::{Choice, Decision, DecisionRequest, record_decision};
pub use self::escalation::{Escalation, Tally};
pub use self::judge_settings::{JudgeProtocol, JudgeSettings};
pub use self::message::{Defect, GateMessage, Recipients};
pub use self::settings::{CriterionReview, DroppedCopy, GateSettings};
pub use self::trail::{AssetTrail, trail};
use crate::job::Job;
use crate::report::AssetReport;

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
    /// The checks that a person can decide on: those of an escalation, or required ones that could not run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at_issue: Vec<String>,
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
    /// A checksum of the whole report. It shows an edit; it is no signature.
    #[serde(default)]
    pub seal: String,
}

/// The gate's answer to these rows. The report is sealed once that is in it.
pub fn decide(job: &Job, assets: &[AssetReport]) -> Gate {
    let settings = &job.settings.gate;
    let attempt = earlier::report(job).map_or(1, |report| report.gate.attempt.saturating_add(1));
    let case = Case::new(assets, attempt);
    let own = settings.decisions.iter().filter(|decision| decision.case == case.digest());
    let decisions: Vec<Decision> = earlier::decisions(job).iter().chain(own).cloned().collect();
    let open = case.without_skipped(earlier::decisions(job));
    let tallies = escalation::tallies(job, &open);
    let escalation = escalation::of(&open, &tallies);
    let (proceed, message) = message::answer(&case, escalation.as_ref(), &decisions, &settings.recipients);
    let is_for_a_person = escalation.is_some() || open.status == GateStatus::Uncertain;
    Gate {
        status: case.status,
        attempt,
        failing_signals: case.failing_signals(),
        escalation,
        at_issue: if is_for_a_person { open.blocking_checks() } else { Vec::new() },
        proceed,
        fingerprint: case.fingerprint(),
        tallies,
        changes: changes::since_previous(job, assets),
        decisions,
        message,
        seal: String::new(),
    }
}

/// The checks that a person skipped for this job, on earlier attempts.
pub fn skipped_earlier(job: &Job) -> BTreeSet<&str> {
    decision::skipped_checks(earlier::decisions(job))
}

/// Each name once, in the order first met.
fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.into_iter().filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}
