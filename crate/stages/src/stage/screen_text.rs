//! The text that is shown, with its place and times.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use vera_checks::check::Context;
use vera_checks::judge::{carry, needs};
use vera_checks::text::declared;
use vera_measure::picture::PictureParams;
use vera_model::Span;
use vera_model::report::Kind;

use super::picture::VideoParams;
use super::{Phase, Stage};

#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct ScreenTextParams {
    /// Null for an image.
    pub video: Option<VideoParams>,
    /// From the first frame to the end of the last.
    pub span: Span,
    /// Moments that are read besides one a second: key frames, and the middle of each declared text.
    pub key_times: Vec<f64>,
    /// The folder of the user's own models.
    pub address: Option<String>,
}

pub struct ScreenTextStage;

impl Stage for ScreenTextStage {
    type Params = ScreenTextParams;

    fn phase(_cx: &Context) -> Phase {
        Phase::Deep
    }

    fn params(cx: &Context) -> Option<ScreenTextParams> {
        let readings = &cx.asset.readings;
        if !needs(cx).screen_text || readings.picture.fault().is_some() {
            return None;
        }
        let (video, span) = if cx.kind() == Kind::Video {
            let track = readings.container.done()?.video.first()?;
            (Some(VideoParams::of(track, PictureParams::default())), track.playback.span())
        } else {
            (None, Span::new(0.0, readings.image.done()?.picture.end))
        };
        let mut description = cx.asset.description();
        description.mark_scene_starts(&cx.plan.scenes);
        carry::describe(cx, &mut description);
        let declared = declared::texts(cx).iter().filter_map(|text| text.span().overlap(span));
        let middles = declared.map(|shown| (shown.start + shown.end) / 2.0);
        let key_times = description.key_frames.iter().map(|frame| frame.time).chain(middles).collect();
        Some(ScreenTextParams { video, span, key_times, address: cx.settings.models.address.clone() })
    }
}
