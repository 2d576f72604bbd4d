//! What the report and the timeline show of the picture, apart from findings.

use vera_measure::picture::Picture;

use crate::report::Description;
use crate::timeline::Timeline;

pub fn describe(picture: &Picture, description: &mut Description) {
    description.coverage.frames = Some(picture.times.len());
}

pub fn draw(picture: &Picture, timeline: &mut Timeline) {
    timeline.frame_times.clone_from(&picture.times);
}
