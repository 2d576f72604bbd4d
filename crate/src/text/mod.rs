//! Text from somewhere, with its place: what copy, captions, speech and on-screen text have in common.

mod sources;

pub use self::sources::{Passages, needs_screen, needs_speech, passages, wants_models};
use crate::{Region, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Copy,
    Captions,
    Screen,
    Speech,
}

/// Words that are read or heard together: a paragraph, a cue, a title on screen, a stretch of speech.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub origin: Origin,
    pub text: String,
    /// Where each part of `text` is, by rising `offset`; the first has offset 0.
    pub places: Vec<Place>,
}

/// The place of a passage's text from byte `offset` up to the next place.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Place {
    pub offset: usize,
    pub line: Option<u32>,
    pub span: Option<Span>,
    pub region: Option<Region>,
}
