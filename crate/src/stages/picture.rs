//! Every frame of a video, decoded and measured.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use vera_measure::frame::{ColourMatrix, Transfer};
use vera_measure::picture::{Picture, PictureOrder};

use super::{Phase, Stage};
use crate::Span;
use crate::context::Context;
use crate::read::container::Playback;
use crate::report::{Description, Domain};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct VideoPicture {
    pub picture: Picture,
    /// Where the decoder failed, so that nothing was seen.
    pub damaged: Vec<Span>,
    /// The frames' stored size at the start, and wherever it changes.
    pub sizes: Vec<FrameSize>,
    /// Whether the browser gave HDR frames only as it would draw them on an SDR screen.
    pub tone_mapped: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FrameSize {
    pub time: f64,
    pub width: usize,
    pub height: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, Tsify)]
pub struct VideoOrder {
    pub playback: Playback,
    pub rotation: u16,
    pub flip: bool,
    pub pixel_aspect: f64,
    pub matrix: ColourMatrix,
    pub transfer: Transfer,
    pub full_range: Option<bool>,
    pub measuring: PictureOrder,
}

pub struct PictureStage;

impl Stage for PictureStage {
    type Order = VideoOrder;
    type Output = VideoPicture;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(cx: &Context) -> Option<VideoOrder> {
        let track = cx.asset.readings.container.done()?.video.first()?;
        (!crate::gate::carry::is_carried(cx, Domain::Visual)).then(|| VideoOrder {
            playback: track.playback.clone(),
            rotation: track.rotation,
            flip: track.flip,
            pixel_aspect: track.pixel_aspect,
            matrix: track.colour.matrix(track.width as usize, track.height as usize),
            transfer: track.colour.transfer(),
            full_range: track.colour.full_range,
            measuring: picture_order(cx),
        })
    }

    fn describe(output: &VideoPicture, description: &mut Description) {
        crate::checks::picture::overview::describe(&output.picture, description);
    }

    fn draw(output: &VideoPicture, timeline: &mut crate::timeline::Timeline) {
        crate::checks::picture::overview::draw(&output.picture, timeline);
    }
}

/// What shapes the measuring of this asset's frames, whether it is a video or an image.
pub fn picture_order(cx: &Context) -> PictureOrder {
    PictureOrder {
        flash: crate::checks::picture::flash::order(cx),
        zones: crate::checks::picture::zones::order(cx),
        backdrop: crate::checks::text::legibility::order(cx),
    }
}
