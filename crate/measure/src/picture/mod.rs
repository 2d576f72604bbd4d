//! The one pass over every frame.
//!
//! [`FramePass`] reads a full-size frame once and keeps nothing of it, so any number of workers can run it on parts of
//! a file. [`PictureMeter`] takes the reduced frames in the order shown, so the result is that of a single pass.

mod change;
pub mod close_up;
mod detail;
mod events;
mod fill;
mod margins;
pub mod meters;
pub mod print;
mod sketch;
mod sums;
mod tones;

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use vera_model::Fault;

pub use self::change::Change;
pub use self::detail::Detail;
pub use self::events::{
    BlankRun, Jerky, KeyReason, Lull, Material, Repeat, RepeatKind, Setting, Shots, Still, Stop, Stray, StrayKind,
};
pub use self::fill::Fill;
pub use self::margins::Margins;
pub use self::meters::Picture;
pub use self::meters::stats::FrameStats;
use self::meters::{FrameSamples, FrameView, Meters};
pub use self::tones::Tones;
use crate::backdrop::BackdropParams;
use crate::flash::FlashParams;
use crate::frame::{Frame, Grid, Unpacker};
use crate::zones::ZonesParams;

/// The settings that shape the measuring: a change to any of them decodes again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct PictureParams {
    pub flash: FlashParams,
    pub zones: ZonesParams,
    pub backdrop: BackdropParams,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ReducedFrame {
    pub time: f64,
    pub grid: Grid,
    samples: FrameSamples,
}

impl ReducedFrame {
    /// See [`FrameStats::hash`].
    pub fn hash(&self) -> u64 {
        self.samples.frames.hash()
    }
}

pub struct FramePass {
    params: PictureParams,
    unpacker: Unpacker,
}

impl FramePass {
    pub fn new(params: &PictureParams) -> Self {
        Self { params: params.clone(), unpacker: Unpacker::default() }
    }

    pub fn reduce(&mut self, frame: Frame) -> Result<ReducedFrame, Fault> {
        let planes = self.unpacker.unpack(frame)?;
        let (grid, luma) = Grid::with_luma(&planes, frame.format);
        let samples = FrameSamples::of(&self.params, &FrameView { frame, planes: &planes, grid: &grid, luma: &luma });
        Ok(ReducedFrame { time: frame.time, grid, samples })
    }

    pub fn print(&mut self, frame: Frame) -> Result<print::FramePrint, Fault> {
        print::FramePrint::of(&mut self.unpacker, frame)
    }

    /// In so many cells across and down.
    pub fn close_up(
        &mut self,
        frame: Frame,
        size: (usize, usize),
        rematrix: print::Rematrix,
    ) -> Result<close_up::CloseUp, Fault> {
        close_up::CloseUp::of(&mut self.unpacker, frame, size, rematrix)
    }
}

pub struct PictureMeter(Meters);

impl PictureMeter {
    pub fn new(params: &PictureParams) -> Self {
        Self(Meters::new(params))
    }

    pub fn push(&mut self, frame: ReducedFrame) {
        self.0.push(frame.time, &frame.grid, frame.samples);
    }

    /// The measurements so far, for frames that end at `end`. More frames may follow.
    pub fn result(&self, end: f64) -> Picture {
        self.0.result(end)
    }
}
