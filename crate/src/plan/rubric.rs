//! The criteria that an asset is reviewed against.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::settings::UsageError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rubric {}

impl Rubric {
    pub fn validate(&self) -> Result<(), UsageError> {
        Ok(())
    }
}
