//! A person's decision, recorded beside the verdict.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Case, GateStatus, Recipients, message, seal, verify};
use crate::job::names::comparable;
use crate::phrase;
use crate::report::Report;
use crate::settings::UsageError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Choice {
    /// Lets these exact files through.
    ApproveAnyway,
    AbortJob,
    /// The named checks no longer stop these files, or their later renders. They still run and are reported.
    SkipThisCheck,
    /// Sends the job back, and its failures are counted from zero.
    RetryWithNewApproach,
}

impl Choice {
    pub const ALL: [Choice; 4] = [Self::ApproveAnyway, Self::AbortJob, Self::SkipThisCheck, Self::RetryWithNewApproach];
}

/// What a person says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
pub struct DecisionRequest {
    pub choice: Choice,
    /// The person's name.
    pub by: String,
    pub reason: String,
    /// When, in ISO 8601.
    pub at: String,
    /// The checks to skip. It may be left out when only one is at issue.
    #[serde(default)]
    pub checks: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
pub struct Decision {
    #[serde(flatten)]
    pub request: DecisionRequest,
    pub attempt: u32,
    /// A digest of the files, the plan and the faults that were decided on.
    pub case: String,
    /// Set when the job was approved over its signals.
    pub low_confidence: bool,
}

impl DecisionRequest {
    pub fn validate(&self) -> Result<(), UsageError> {
        const MACHINES: [&str; 9] =
            ["vera", "auto", "automatic", "bot", "ci", "default", "pipeline", "script", "system"];
        if [&self.by, &self.reason, &self.at].iter().any(|field| field.trim().is_empty()) {
            return Err(UsageError("a decision needs a name, a reason and a time".to_owned()));
        }
        let name = comparable(&self.by);
        if MACHINES.contains(&name.as_str()) || name.ends_with("[bot]") {
            let by = phrase::quoted(&self.by);
            return Err(UsageError(format!("a decision is a person's, and {by} names a machine; give your full name")));
        }
        Ok(())
    }
}

/// Adds a decision to a report that waits for one. The verdict and the status stay as they are.
pub fn record_decision(
    report: &mut Report,
    mut request: DecisionRequest,
    recipients: &Recipients,
) -> Result<(), UsageError> {
    request.validate()?;
    if !verify::holds(report) {
        return Err(UsageError("this report does not verify, so nothing can be decided on it".to_owned()));
    }
    let gate = &mut report.gate;
    if gate.at_issue.is_empty() {
        let state = if gate.proceed { "may go on" } else { "has attempts left, and goes back" };
        return Err(UsageError(format!("there is nothing to decide: the job {state}")));
    }
    let case = Case::new(&report.assets, gate.attempt);
    let at_issue = gate.at_issue.clone();
    let is_unclear = request.checks.is_empty() && at_issue.len() != 1;
    if request.choice == Choice::SkipThisCheck && (is_unclear || request.checks.iter().any(|id| !at_issue.contains(id)))
    {
        return Err(UsageError(format!("name the check to skip: {}", phrase::list(&at_issue, "or"))));
    }
    if request.choice != Choice::SkipThisCheck || request.checks.is_empty() {
        request.checks = at_issue;
    }
    let over_signals = gate.escalation.as_ref().is_some_and(|escalation| escalation.low_confidence);
    let low_confidence = over_signals && request.choice == Choice::ApproveAnyway;
    gate.decisions.push(Decision { request, attempt: gate.attempt, case: case.digest(), low_confidence });
    (gate.proceed, gate.message) = message::answer(&case, gate.escalation.as_ref(), &gate.decisions, recipients);
    seal::apply(report);
    Ok(())
}

/// The skips in force. Stopping the job or starting afresh ends them.
pub(super) fn skips(decisions: &[Decision]) -> impl Iterator<Item = &Decision> {
    let goes_on =
        |decision: &&Decision| matches!(decision.request.choice, Choice::ApproveAnyway | Choice::SkipThisCheck);
    decisions.iter().rev().take_while(goes_on).filter(|decision| decision.request.choice == Choice::SkipThisCheck)
}

pub(super) fn skipped_checks(decisions: &[Decision]) -> BTreeSet<&str> {
    skips(decisions).flat_map(|skip| skip.request.checks.iter().map(String::as_str)).collect()
}

/// The decision that settles this attempt, and whether it lets the job go on.
pub(super) fn standing<'a>(case: &Case, decisions: &'a [Decision]) -> Option<(&'a Decision, bool)> {
    let all_skipped =
        case.status != GateStatus::Cleared && case.without_skipped(decisions).status == GateStatus::Cleared;
    match decisions.last().filter(|decision| decision.case == case.digest()) {
        Some(decision) => Some((decision, all_skipped || decision.request.choice == Choice::ApproveAnyway)),
        None if all_skipped => {
            decisions.iter().rfind(|decision| decision.request.choice == Choice::SkipThisCheck).map(|skip| (skip, true))
        }
        None => None,
    }
}
