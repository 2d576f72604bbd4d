//! Every frame of a video, decoded and measured.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct VideoPicture {
    pub picture: vera_measure::picture::Picture,
}

pub struct PictureStage;

impl Stage for PictureStage {
    type Order = ();
    type Output = VideoPicture;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }

    fn describe(output: &VideoPicture, description: &mut crate::report::Description) {
        crate::checks::picture::overview::describe(&output.picture, description);
    }

    fn draw(output: &VideoPicture, timeline: &mut crate::timeline::Timeline) {
        crate::checks::picture::overview::draw(&output.picture, timeline);
    }
}

/// What shapes the measuring of this asset's frames, whether it is a video or an image.
pub fn picture_order(cx: &Context) -> vera_measure::picture::PictureOrder {
    vera_measure::picture::PictureOrder {
        flash: crate::checks::picture::flash::order(cx),
        zones: crate::checks::picture::zones::order(cx),
        backdrop: crate::checks::text::legibility::order(cx),
    }
}
