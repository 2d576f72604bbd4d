//! The one pass over every audio sample.

use serde::{Deserialize, Serialize};

use crate::{Fault, Span};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// From the first sample heard to the end of the last, on the player's clock.
    pub span: Span,
}

pub struct SoundMeter {
    sample_rate: u32,
    channels: usize,
    start: f64,
    frames: u64,
}

impl SoundMeter {
    /// Channels come in WAV order (L, R, C, LFE, Ls, Rs). `start` is when the first sample plays.
    pub fn new(sample_rate: u32, channels: usize, start: f64) -> Result<Self, Fault> {
        Ok(Self { sample_rate, channels, start, frames: 0 })
    }

    /// Takes the next samples, with no gap: equally many for each channel, one channel after the other.
    pub fn push(&mut self, planar: &[f32]) {
        self.frames += (planar.len() / self.channels) as u64;
    }

    /// The measurements so far. More samples may follow.
    pub fn result(&self) -> Sound {
        Sound { span: Span::new(self.start, self.start + self.frames as f64 / f64::from(self.sample_rate)) }
    }
}
