//! What the user chose for a job.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::gate::GateSettings;
use crate::report::Waiver;
use crate::stages::transcript::ModelSettings;

#[derive(Debug, Clone, Default, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A profile's name. It outranks the plan's `profile`.
    #[tsify(optional)]
    pub profile: Option<String>,
    /// The user's own profiles, beside the built-in ones.
    #[tsify(type = "Profile[]")]
    pub profiles: Vec<Value>,
    /// The plan for every asset. It outranks plans among the files.
    #[tsify(optional, type = "Plan")]
    pub plan: Option<Value>,
    /// Runs, and requires, the checks that need a model.
    pub deep: bool,
    pub models: ModelSettings,
    pub waivers: Vec<Waiver>,
    pub gate: GateSettings,
    /// When the job was started, in ISO 8601.
    #[tsify(optional)]
    pub checked_at: Option<String>,
}

/// A plan, profile or option that cannot be used. The job does not start.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// Reads a user's JSON file, in UTF-8 or, by its byte-order mark, UTF-16.
pub fn read_json(bytes: &[u8]) -> Result<Value, UsageError> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(UsageError(format!("the text is not valid {}; save the file as UTF-8", encoding.name())));
    }
    serde_json::from_str(&text).map_err(|error| UsageError(format!("this is not valid JSON: {error}")))
}

/// Turns JSON into `T`, naming the key at fault.
pub fn from_json<T: serde::de::DeserializeOwned>(json: &Value) -> Result<T, UsageError> {
    serde_path_to_error::deserialize(json).map_err(|error| match error.path().iter().len() {
        0 => UsageError(error.inner().to_string()),
        _ => UsageError(format!("at {}: {}", error.path(), error.inner())),
    })
}

impl UsageError {
    /// Says which file or record the error is in.
    pub fn within(self, what: &str) -> Self {
        Self(format!("{what}: {}", self.0))
    }
}
