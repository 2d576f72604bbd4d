//! SRT, WebVTT, and the caption tracks of an MP4.

use serde::{Deserialize, Serialize};

use crate::Span;

/// The cues of one caption file, or of one track of a video.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaptionTrack {
    /// The track's id in its video. A file has none.
    pub id: Option<u32>,
    /// A BCP 47 tag, from the file's name or header, the track, or the script that the cues are written in.
    pub language: Option<String>,
    pub disabled: bool,
    /// In the order written, which may not be that of their times. A cue may be empty, or end before it starts.
    pub cues: Vec<Cue>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub span: Span,
    /// The line of its times in a file.
    pub line: Option<u32>,
    /// What a viewer reads: no markup, with `\n` between lines.
    pub text: String,
}
