//! How many samples lie at the top of the scale, and just below it. Sound thins out toward the top unless it hits it.

use serde::{Deserialize, Serialize};

/// The amplitudes at which the two bands start. An encoder turns sound at full scale down by as much as a tenth.
const TOP: f32 = 0.85;
const BELOW: f32 = 0.75;
/// A tick is looked at in so many parts, each as long as the briefest beep.
const PARTS: usize = 4;

/// The shares of a tick's samples in each band.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Crowding {
    pub tick: usize,
    pub top: f32,
    pub below: f32,
    /// The highest share at the top, in one channel and one part of the tick.
    pub densest: f32,
}

#[derive(Clone, Default)]
pub(super) struct CrowdingMeter {
    ticks: usize,
    /// Only the ticks that reach a band.
    pub found: Vec<Crowding>,
}

impl CrowdingMeter {
    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let share = |samples: &[f32], floor: f32| {
            samples.iter().map(|sample| u32::from(sample.abs() >= floor)).sum::<u32>() as f32 / samples.len() as f32
        };
        let of_all = |floor: f32| tick.iter().map(|samples| share(samples, floor)).sum::<f32>() / tick.len() as f32;
        let both = of_all(BELOW);
        if both > 0.0 {
            let parts = tick.iter().flat_map(|samples| samples.chunks(samples.len().div_ceil(PARTS)));
            let (top, densest) = (of_all(TOP), parts.map(|part| share(part, TOP)).fold(0.0, f32::max));
            self.found.push(Crowding { tick: self.ticks, top, below: both - top, densest });
        }
        self.ticks += 1;
    }
}
