//! The cues of a caption file, or of a video's caption tracks.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::checks::Skip;
use crate::context::Context;
use crate::read::captions::CaptionTrack;
use crate::read::format::Format;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Captions {
    pub tracks: Vec<CaptionTrack>,
}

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

/// The asset's own tracks: the one of a caption file, those inside a video, or none.
pub fn tracks<'a>(cx: &Context<'a>) -> Result<&'a [CaptionTrack], Skip> {
    if !cx.asset.is(Format::is_captions) && CaptionsStage::order(cx).is_none() {
        return Ok(&[]);
    }
    Ok(&cx.read(&cx.asset.readings.captions)?.tracks)
}
