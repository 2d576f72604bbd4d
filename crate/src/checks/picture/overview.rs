//! What the report and the timeline show of the picture, apart from findings.

use vera_measure::picture::{FrameStats, KeyReason, Picture};

use crate::phrase::round;
use crate::report::{Description, KeyFrame};
use crate::timeline::{MarkKind, Timeline};

pub fn describe(picture: &Picture, description: &mut Description) {
    description.coverage.frames = Some(picture.times.len());
    let key_frames = picture.key_frames().into_iter().map(|(frame, reason)| {
        let reason = match reason {
            KeyReason::Start => "start",
            KeyReason::Cut => "cut",
            KeyReason::Change => "change",
        };
        KeyFrame { time: round(picture.times[frame], 6), reason: reason.to_owned() }
    });
    description.key_frames = key_frames.collect();
}

pub fn draw(picture: &Picture, timeline: &mut Timeline) {
    timeline.frame_times.clone_from(&picture.times);
    let mut curve = |id, unit, value: fn(&FrameStats) -> f32| {
        timeline.curve(id, unit, picture.times.iter().copied().zip(picture.frames.iter().map(value)));
    };
    curve("luma", "%", |frame| 100.0 * frame.tones.luma);
    curve("contrast", "%", |frame| 100.0 * frame.tones.contrast);
    curve("saturation", "%", |frame| 100.0 * frame.tones.saturation);
    curve("motion", "%", |frame| frame.change.motion / 2.55);
    curve("sharpness", "%", |frame| frame.detail.softness.map_or(f32::NAN, |octaves| 100.0 * (-octaves).exp2()));
    curve("blocking", "levels", |frame| frame.detail.blocking);
    super::palette::draw(picture, timeline);
    super::zones::draw(picture, timeline);
    for cut in picture.edits().cuts {
        timeline.mark(MarkKind::Cut, picture.span(cut..cut), "");
    }
}
