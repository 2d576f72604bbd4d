//! Which parts of a track are played, and when: the step from the demuxer's clock to the player's.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Codec;
use crate::Span;

/// A stretch of a track that is played in one piece. Seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename = "TrackEdit")]
pub struct Edit {
    /// What is played, on the demuxer's clock.
    pub source: Span,
    /// When it is played, on the player's clock.
    pub played: Span,
}

/// All that a decoder must know to play a track as a player would.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename = "TrackPlayback")]
pub struct Playback {
    pub track_id: u32,
    pub codec: Codec,
    pub edits: Vec<Edit>,
}

impl Edit {
    pub fn unchanged(span: Span) -> Self {
        Self { source: span, played: span }
    }

    /// When a frame is first shown. One that is already on screen when the edit starts is shown from there.
    pub fn place(&self, time: f64) -> f64 {
        self.played.start + (time - self.source.start).max(0.0) * self.played.seconds() / self.source.seconds()
    }

    /// The frames that this edit shows, out of all the track's, which are in order.
    pub fn shown<'a>(&self, times: &'a [f64]) -> &'a [f64] {
        let first = times.partition_point(|time| *time <= self.source.start + Span::SLACK_S).saturating_sub(1);
        let end = times.partition_point(|time| *time < self.source.end - Span::SLACK_S);
        times.get(first..end).unwrap_or_default()
    }
}

impl Playback {
    /// From the start of the first edit to the end of the last.
    pub fn span(&self) -> Span {
        let ends = self.edits.first().zip(self.edits.last());
        ends.map(|(first, last)| Span::new(first.played.start, last.played.end)).unwrap_or_default()
    }

    /// The times at which frames are shown, given all the track's times in order, on the demuxer's clock.
    pub fn frame_times(&self, times: &[f64]) -> impl Iterator<Item = f64> {
        self.edits.iter().flat_map(move |edit| edit.shown(times).iter().map(|time| edit.place(*time)))
    }
}
