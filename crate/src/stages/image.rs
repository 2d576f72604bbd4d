//! A still or animated image, walked frame by frame.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Image {
    pub picture: vera_measure::picture::Picture,
}

pub struct ImageStage;

impl Stage for ImageStage {
    type Order = ();
    type Output = Image;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }

    fn describe(output: &Image, description: &mut crate::report::Description) {
        crate::checks::picture::overview::describe(&output.picture, description);
    }

    fn draw(output: &Image, timeline: &mut crate::timeline::Timeline) {
        crate::checks::picture::overview::draw(&output.picture, timeline);
    }
}

impl Image {
    pub fn is_animated(&self) -> bool {
        false
    }
}
