//! Parts of the frame that must hold something, or stay clear.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::settings::UsageError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Zone {}

impl Zone {
    pub fn validate(&self) -> Result<(), UsageError> {
        Ok(())
    }
}
