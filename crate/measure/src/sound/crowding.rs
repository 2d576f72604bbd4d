//! How many samples lie at the top of the scale, and just below it. Sound thins out toward the top unless it hits it.

use serde::{Deserialize, Serialize};

/// The amplitudes at which the two bands start. An encoder turns sound at full scale down by as much as a tenth.
const TOP: f32 = 0.85;
const BELOW: f32 = 0.75;

/// The shares of a tick's samples in each band.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Crowding {
    pub tick: usize,
    pub top: f32,
    pub below: f32,
}

#[derive(Clone, Default)]
pub(super) struct CrowdingMeter {
    ticks: usize,
    /// Only the ticks that reach a band.
    pub found: Vec<Crowding>,
}

impl CrowdingMeter {
    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let share = |floor: f32| {
            let count = |samples: &Vec<f32>| samples.iter().map(|sample| u32::from(sample.abs() >= floor)).sum::<u32>();
            tick.iter().map(count).sum::<u32>() as f32 / (tick.len() * tick[0].len()) as f32
        };
        let both = share(BELOW);
        if both > 0.0 {
            let top = share(TOP);
            self.found.push(Crowding { tick: self.ticks, top, below: both - top });
        }
        self.ticks += 1;
    }
}
