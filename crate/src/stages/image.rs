//! A still or animated image, walked frame by frame.

pub use vera_measure::image::Image;
use vera_measure::picture::PictureOrder;

use super::{Phase, Stage};
use crate::checks::picture::overview;
use crate::context::Context;
use crate::read::format::Format;
use crate::report::Description;
use crate::timeline::Timeline;

pub struct ImageStage;

impl Stage for ImageStage {
    type Order = PictureOrder;
    type Output = Image;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(cx: &Context) -> Option<PictureOrder> {
        cx.asset.is(Format::is_image).then(|| super::picture::picture_order(cx))
    }

    fn describe(image: &Image, description: &mut Description) {
        overview::describe(&image.picture, description);
        description.coverage.frames_declared = Some(image.frames);
        let facts = &mut description.facts;
        facts.format = Some(image.format.clone());
        (facts.width, facts.height) = (Some(image.width), Some(image.height));
        facts.duration = image.duration();
        facts.frame_rate = image.duration().map(|seconds| crate::phrase::round(image.frames as f64 / seconds, 3));
    }

    fn draw(image: &Image, timeline: &mut Timeline) {
        if image.is_animated() {
            overview::draw(&image.picture, timeline);
        }
    }
}
