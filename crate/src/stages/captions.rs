//! The cues of a caption file, or of a video's caption tracks.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Captions {}

pub struct CaptionsStage;

impl Stage for CaptionsStage {
    type Order = ();
    type Output = Captions;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
