//! Text on screen: all that is done before and after the two models (PP-OCR) that find lines and read them.
//!
//! A [`Reader`] scans the picture five times a second, which times each line and tells where text may have
//! appeared. It asks its caller to run a model only on those places, and only on lines that it has not read before.

mod alphabet;
mod detect;
mod ink;
mod reader;
mod recall;
mod recognise;
mod schedule;
mod search;
mod strip;
mod strokes;
#[cfg(test)]
mod tests;
mod thumbnail;
mod track;

use serde::{Deserialize, Serialize};
use vera_model::{Region, Span};

pub use self::alphabet::Alphabet;
use self::reader::SCAN_SIDE;
pub use self::reader::{ModelInput, Reader};
pub use self::schedule::{Moment, SCAN_S, Schedule};
pub use self::search::READ_EVERY_S;
use crate::backdrop::contrast::Contrast;

/// One line of text, for as long as it stayed the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TextLine {
    pub text: String,
    /// The recogniser's, from 0 to 1.
    pub confidence: f32,
    pub span: Span,
    /// Around the letters themselves.
    pub region: Region,
    /// The font's size, as a share of the frame's height.
    pub size: f64,
    pub ink: [u8; 3],
    /// Through the span, fades aside.
    pub contrast: Vec<(Span, Contrast)>,
    /// Whether it is level, crisp, evenly coloured and fixed, as text that an editor set is and filmed text is not.
    pub is_typeset: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TextTrack {
    /// By their start.
    pub lines: Vec<TextLine>,
    /// Frames that were read, or found to be the same as the last one read.
    pub frames_read: usize,
    /// Frames that were to be scanned, and would not decode.
    pub frames_missed: usize,
    /// Every character that the recogniser can write.
    pub alphabet: String,
}
