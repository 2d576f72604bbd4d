//! Text that the plan says the render shows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::settings::UsageError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclaredText {}

impl DeclaredText {
    pub fn validate(&self) -> Result<(), UsageError> {
        Ok(())
    }
}
