//! What the plan says of copy.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::settings::UsageError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SourcedFact {}

impl SourcedFact {
    pub fn validate(&self) -> Result<(), UsageError> {
        Ok(())
    }
}

pub fn check_selector(_selector: &str) -> Result<(), UsageError> {
    Ok(())
}
