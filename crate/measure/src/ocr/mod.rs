//! Text on screen: what is done before and after the models that find and read it.

use serde::{Deserialize, Serialize};

use crate::backdrop::contrast::Contrast;
use crate::{Region, Span};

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
    /// Through the span.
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
    /// Every character that the recogniser can write.
    pub alphabet: String,
}

/// The picture is looked at this often, so a line's start and end are each known to within this.
pub const GLANCE_S: f64 = 0.2;
