//! Sound that stops dead. Anything played or said dies away over tens of milliseconds; an edit or a lost buffer does not.

use serde::{Deserialize, Serialize};

use super::{Clock, peak};

const CELL_S: f64 = 0.001;
/// Cells that hold at least a half-wave of the deepest bass.
const EDGE_CELLS: usize = 8;
/// Cells before a stop in which the sound must have been going on, and not already dying away.
const LEAD_CELLS: usize = 6 * EDGE_CELLS;
const FALL: f32 = 8.0;
const QUIETEST: f32 = 0.005;
const AT_ONCE_S: f64 = 0.0035;
/// A stop is followed for this long.
const LONGEST_GAP_S: f64 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub time: f64,
    /// The amplitude just before.
    pub level: f32,
    /// The lowest amplitude reached after.
    pub floor: f32,
    /// The lowest amplitude reached at once, before a voice that is stopped by the lips has died away.
    pub first_floor: f32,
    /// When the sound came back, if it did within a second.
    pub resumed: Option<f64>,
    /// The amplitude in the first milliseconds after it came back.
    pub resumed_level: f32,
}

#[derive(Clone)]
pub(super) struct DropoutMeter {
    clock: Clock,
    cell: usize,
    /// The loudest channel's magnitude, for samples that do not fill a cell yet.
    magnitudes: Vec<f32>,
    cells: Vec<f32>,
    first_cell: u64,
    open: Option<Stop>,
    found: Vec<Stop>,
}

impl DropoutMeter {
    pub fn new(clock: Clock) -> Self {
        let cell = clock.samples(CELL_S);
        Self { clock, cell, magnitudes: Vec::new(), cells: Vec::new(), first_cell: 0, open: None, found: Vec::new() }
    }

    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let kept = self.magnitudes.len();
        self.magnitudes.resize(kept + tick[0].len(), 0.0);
        for channel in tick {
            for (loudest, sample) in self.magnitudes[kept..].iter_mut().zip(channel) {
                *loudest = f32::from_bits(loudest.to_bits().max(sample.abs().to_bits()));
            }
        }
        let mut cells = std::mem::take(&mut self.cells);
        cells.extend(self.magnitudes.chunks_exact(self.cell).map(peak));
        self.magnitudes.drain(..self.magnitudes.len() / self.cell * self.cell);
        for around in cells.windows(LEAD_CELLS + 1 + EDGE_CELLS) {
            self.step(&around[..LEAD_CELLS], &around[LEAD_CELLS + 1..]);
            self.first_cell += 1;
        }
        cells.drain(..cells.len().saturating_sub(LEAD_CELLS + EDGE_CELLS));
        self.cells = cells;
    }

    /// Looks at the one cell between `lead` and `next`.
    fn step(&mut self, lead: &[f32], next: &[f32]) {
        let time = self.clock.time((self.first_cell + LEAD_CELLS as u64 + 1) * self.cell as u64);
        let ahead = peak(next);
        let Some(stop) = &mut self.open else {
            self.open = level_that_stops(lead, ahead).map(|level| Stop {
                time,
                level,
                floor: ahead,
                first_floor: ahead,
                resumed: None,
                resumed_level: 0.0,
            });
            return;
        };
        stop.floor = stop.floor.min(ahead);
        if time - stop.time < AT_ONCE_S {
            stop.first_floor = stop.floor;
        }
        if next[0] * FALL > stop.level {
            (stop.resumed, stop.resumed_level) = (Some(time), ahead);
        }
        if stop.resumed.is_some() || time - stop.time > LONGEST_GAP_S {
            self.found.extend(self.open.take());
        }
    }

    pub fn finish(mut self) -> Vec<Stop> {
        self.found.extend(self.open);
        self.found
    }
}

fn level_that_stops(lead: &[f32], ahead: f32) -> Option<f32> {
    let level = peak(&lead[LEAD_CELLS - EDGE_CELLS..]);
    if level < QUIETEST || level < FALL * ahead {
        return None;
    }
    let is_sustained = lead.chunks(EDGE_CELLS).all(|cells| peak(cells) > level / 4.0);
    (is_sustained && level > peak(lead) / 3.0).then_some(level)
}
