//! What a video or audio file declares about its tracks.

use super::{Phase, Stage};
use crate::context::Context;
use crate::phrase::round;
use crate::read::container::Container;
use crate::read::format::Format;
use crate::report::Description;

pub struct ContainerStage;

impl Stage for ContainerStage {
    type Order = ();
    type Output = Container;

    fn phase(_cx: &Context) -> Phase {
        Phase::Open
    }

    fn order(cx: &Context) -> Option<()> {
        cx.asset.is(Format::is_media).then_some(())
    }

    fn describe(container: &Container, description: &mut Description) {
        let Description { facts, coverage, .. } = description;
        facts.format = Some(container.name.clone());
        facts.duration = Some(round(container.duration(), 6));
        facts.bitrate = Some(container.bitrate().round());
        if let Some(video) = container.video.first() {
            let (width, height) = video.displayed_size();
            (facts.width, facts.height) = (Some(width), Some(height));
            facts.frame_rate = video.frame_rate().map(|rate| round(rate, 3));
            facts.video_codec = Some(video.playback.codec.name.clone());
            (coverage.frames, coverage.frames_declared) = (Some(0), Some(video.frame_times.len()));
        }
        if let Some(audio) = container.audio.first() {
            facts.audio_codec = Some(audio.playback.codec.name.clone());
            (facts.sample_rate, facts.channels) = (Some(audio.sample_rate), Some(audio.channels));
            coverage.audio_seconds = Some(0.0);
            coverage.audio_seconds_declared = Some(round(audio.playback.span().seconds(), 3));
        }
    }
}
