//! The words that are said, with their times.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Transcript {}

pub struct TranscriptStage;

impl Stage for TranscriptStage {
    type Order = ();
    type Output = Transcript;

    fn phase(_cx: &Context) -> Phase {
        Phase::Deep
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}

/// The words, for the checks that read text from anywhere.
pub fn passages(_output: &Transcript) -> Vec<crate::text::Passage> {
    Vec::new()
}

/// Which models to use, and where they are.
#[derive(Debug, Clone, Default, Serialize, Deserialize, tsify::Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// The address of a folder of the user's own models, which is tried before the site's.
    #[tsify(optional)]
    pub address: Option<String>,
    /// The name of a Whisper model's folder, such as "whisper-tiny" for languages other than English.
    #[tsify(optional)]
    pub whisper: Option<String>,
}
