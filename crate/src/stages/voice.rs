//! Where there is speech, and how it sounds.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Voice {}

pub struct VoiceStage;

impl Stage for VoiceStage {
    type Order = ();
    type Output = Voice;

    fn phase(_cx: &Context) -> Phase {
        Phase::Deep
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
