//! The job's records from the pipeline that made it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::settings::UsageError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Standards {}

impl Standards {
    pub fn validate(&self) -> Result<(), UsageError> {
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PublishedCopy {}

impl PublishedCopy {
    pub fn validate(&self) -> Result<(), UsageError> {
        Ok(())
    }
}
