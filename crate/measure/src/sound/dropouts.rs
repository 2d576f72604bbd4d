//! Dropouts, and sound that stops dead.
//!
//! Wherever the level falls to a quarter for 4 ms there is a dip. Most are the gaps between a voice's pulses, closed lips
//! and pauses: the sound dies away into them, and swells out of them. So a dip is described by the levels on its way
//! down, at its bottom and on its way up, and a small network tells from those whether it is a dropout. A dip that does
//! not end within a second is a cut if the sound was going strong and fell at once.

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use vera_model::Span;

use super::{Clock, peak};
use crate::network::{Network, log_ratio};

const CELL_S: f64 = 0.0005;
/// The shortest dip, in cells.
const SHORTEST_CELLS: usize = 8;
/// Cells that hold at least a half-wave of the deepest bass. A dip is measured against their peak.
const EDGE_CELLS: usize = 16;
const FALL: f32 = 4.0;
/// The least amplitude before a dip: −46 dBFS.
const QUIETEST: f32 = 0.005;
/// The sound is also back when it leaps by this factor within 4 ms, to at least this share of what it was.
const LEAP: f32 = 6.0;
const LEAP_SHARE: f32 = 1.0 / 24.0;
const LONGEST_CELLS: usize = 2000;
/// The edges of the bands of time that are measured outside each end of a dip, in cells.
const BAND_EDGES: [usize; 7] = [1, 2, 4, 8, 16, 40, SIDE_CELLS];
const SIDE_CELLS: usize = 96;
/// Before a cut, every 8 ms of the side has this share of the last level, which has this share of the side's peak.
const SUSTAINED_SHARE: f32 = 1.0 / 4.0;
const UNDECAYED_SHARE: f32 = 1.0 / 3.0;
/// Within 4 ms of a cut the level is under this share, and a codec's noise has died to this share after the side.
const CUT_AT_ONCE_SHARE: f32 = 1.0 / 30.0;
const CUT_FLOOR_SHARE: f32 = 1.0 / 100.0;
/// A hole is this many times quieter than the sound at both its walls, from this many cells inside them. No voice or
/// room falls so fast, so a hole is at least that likely to be a fault.
const HOLE_DEPTH: f32 = 12.0;
const WALL_CELLS: usize = 4;
const HOLE_CONFIDENCE: f32 = 0.8;
/// It has this many cells, and the sound falls into it from −40 dBFS. A longer or a fainter one is a pause between two clips.
const HOLE_CELLS: Range<usize> = 3 * WALL_CELLS..300;
const LOWEST_WALL: f32 = 0.01;
/// Nothing under this amplitude is told from silence: −80 dBFS.
const DIGITAL_FLOOR: f32 = 0.0001;
/// Less likely faults are not kept.
const LEAST_CONFIDENCE: f32 = 0.5;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::new(include_bytes!("dropouts.weights")));

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dropout {
    pub span: Span,
    /// The amplitude just before.
    pub level: f32,
    /// How likely it is to be a fault, from 0 to 1.
    pub confidence: f32,
}

/// Sound that stops with no fade, and stays away for a second or to the end.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub time: f64,
    /// The amplitude just before.
    pub level: f32,
}

/// A fall and a return of the level in all channels, which may be a fault or a part of the programme.
pub struct Dip {
    pub span: Span,
    level: f32,
    is_hole: bool,
    pub features: Vec<f32>,
}

#[derive(Clone)]
pub struct DipFinder {
    clock: Clock,
    cell: usize,
    /// The loudest channel's magnitude, for samples that do not fill a cell yet.
    magnitudes: Vec<f32>,
    /// The peak of each cell, from a side's length before the next that is to be looked at.
    cells: Vec<f32>,
    first_cell: u64,
    cuts: Vec<Cut>,
}

impl DipFinder {
    pub fn new(clock: Clock) -> Self {
        let cell = clock.samples(CELL_S);
        Self { clock, cell, magnitudes: Vec::new(), cells: Vec::new(), first_cell: 0, cuts: Vec::new() }
    }

    /// Takes each channel's next samples, and gives the dips that began over a second ago, in order.
    pub fn push(&mut self, channels: &[Vec<f32>]) -> Vec<Dip> {
        let kept = self.magnitudes.len();
        self.magnitudes.resize(kept + channels[0].len(), 0.0);
        for channel in channels {
            for (loudest, sample) in self.magnitudes[kept..].iter_mut().zip(channel) {
                *loudest = f32::from_bits(loudest.to_bits().max(sample.abs().to_bits()));
            }
        }
        self.cells.extend(self.magnitudes.chunks_exact(self.cell).map(peak));
        self.magnitudes.drain(..self.magnitudes.len() / self.cell * self.cell);
        self.examine_all_but(LONGEST_CELLS + SIDE_CELLS)
    }

    /// The dips of the last second.
    pub fn flush(&mut self) -> Vec<Dip> {
        self.examine_all_but(2 * SIDE_CELLS)
    }

    fn examine_all_but(&mut self, last_cells: usize) -> Vec<Dip> {
        let (mut dips, count) = (Vec::new(), self.cells.len().saturating_sub(SIDE_CELLS + last_cells));
        for start in SIDE_CELLS..SIDE_CELLS + count {
            let Some(level) = level_that_falls(&self.cells, start) else { continue };
            let time = |cell: usize| self.clock.time((self.first_cell + cell as u64) * self.cell as u64);
            match end_of_dip(&self.cells, start, level) {
                Some(end) => {
                    let features = describe(&self.cells, start..end, level);
                    let is_hole = is_hole(&self.cells, start..end);
                    dips.push(Dip { span: Span::new(time(start), time(end)), level, is_hole, features });
                }
                None if is_cut(&self.cells, start, level) => self.cuts.push(Cut { time: time(start), level }),
                None => {}
            }
        }
        self.cells.drain(..count);
        self.first_cell += count as u64;
        dips
    }
}

#[derive(Clone)]
pub(super) struct DropoutMeter {
    finder: DipFinder,
    found: Vec<Dropout>,
}

impl DropoutMeter {
    pub fn new(clock: Clock) -> Self {
        Self { finder: DipFinder::new(clock), found: Vec::new() }
    }

    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let dips = self.finder.push(tick);
        self.classify(dips);
    }

    fn classify(&mut self, dips: Vec<Dip>) {
        for Dip { span, level, is_hole, features } in dips {
            let confidence = NETWORK.probability(&features).max(if is_hole { HOLE_CONFIDENCE } else { 0.0 });
            let dropout = Dropout { span, level, confidence };
            match self.found.last_mut() {
                _ if dropout.confidence < LEAST_CONFIDENCE => {}
                // The same dropout, from a later step of its fall.
                Some(last) if span.start < last.span.end => {
                    *last = if dropout.confidence > last.confidence { dropout } else { *last };
                }
                _ => self.found.push(dropout),
            }
        }
    }

    pub fn finish(mut self) -> (Vec<Dropout>, Vec<Cut>) {
        let dips = self.finder.flush();
        self.classify(dips);
        self.finder.cuts.dedup_by(|next, cut| next.time - cut.time < SIDE_CELLS as f64 * CELL_S);
        (self.found, self.finder.cuts)
    }
}

/// The level before the cell, if a dip starts with it.
fn level_that_falls(cells: &[f32], start: usize) -> Option<f32> {
    if cells[start..start + SHORTEST_CELLS].iter().any(|cell| *cell >= cells[start - 1]) {
        return None;
    }
    let (level, ahead) = (peak(&cells[start - EDGE_CELLS..start]), peak(&cells[start..start + SHORTEST_CELLS]));
    (level >= QUIETEST && ahead * FALL < level && cells[start - 1] * FALL >= level).then_some(level)
}

/// The first cell in which the sound is back, with a side's length after it.
fn end_of_dip(cells: &[f32], start: usize, level: f32) -> Option<usize> {
    let leaps = |cell: usize| {
        let earlier = || peak(&cells[(cell - SHORTEST_CELLS - 1).max(start + 1)..cell - 1]);
        cells[cell] >= LEAP_SHARE * level && cells[cell] > LEAP * earlier()
    };
    let last = (start + LONGEST_CELLS).min(cells.len() - SIDE_CELLS);
    (start + SHORTEST_CELLS..last).find(|cell| cells[*cell] * FALL >= level || leaps(*cell))
}

fn is_hole(cells: &[f32], dip: Range<usize>) -> bool {
    let [before, after] = [dip.start - WALL_CELLS, dip.end].map(|first| peak(&cells[first..first + WALL_CELLS]));
    HOLE_CELLS.contains(&dip.len())
        && before >= LOWEST_WALL
        && HOLE_DEPTH * peak(&cells[dip.start + WALL_CELLS..dip.end - WALL_CELLS]) < before.min(after)
}

fn is_cut(cells: &[f32], start: usize, level: f32) -> bool {
    let (before, after) = (&cells[start - SIDE_CELLS..start], &cells[start..]);
    before.chunks(EDGE_CELLS).all(|cells| peak(cells) > SUSTAINED_SHARE * level)
        && level > UNDECAYED_SHARE * peak(before)
        && peak(&after[SHORTEST_CELLS..][..EDGE_CELLS]) < CUT_AT_ONCE_SHARE * level
        && peak(&after[SIDE_CELLS..][..EDGE_CELLS]) < CUT_FLOOR_SHARE * level
}

fn mean(cells: &[f32]) -> f32 {
    cells.iter().sum::<f32>() / cells.len() as f32
}

fn describe(cells: &[f32], dip: Range<usize>, level: f32) -> Vec<f32> {
    let (before, inside, after) =
        (&cells[dip.start - SIDE_CELLS..dip.start], &cells[dip.clone()], &cells[dip.end..dip.end + SIDE_CELLS]);
    let mut levels = Vec::with_capacity(48);
    let mut inner = 0;
    for outer in BAND_EDGES {
        levels.extend([peak(&before[SIDE_CELLS - outer..SIDE_CELLS - inner]), peak(&after[inner..outer])]);
        inner = outer;
    }
    // Whether the sound around has lulls as deep, as a deep voice has between its pulses.
    let lull = |cells: &[f32]| cells.windows(SHORTEST_CELLS).step_by(2).map(peak).fold(f32::MAX, f32::min);
    for (near, far) in [before.split_at(SIDE_CELLS - 2 * EDGE_CELLS), after.split_at(2 * EDGE_CELLS)] {
        levels.extend([lull(near), lull(far), mean(near), mean(far)]);
    }
    // The way down and the way up, which meet in a short dip.
    let length = inside.len();
    for band in [0..1, 1..2, 2..4, 4..8, 8..16, 16..40] {
        let band = band.start.min(length / 2)..band.end.min(length / 2 + 2);
        levels.extend([mean(&inside[band.clone()]), mean(&inside[length - band.end..length - band.start])]);
    }
    levels.extend([lull(inside), mean(inside), peak(&inside[length / 4..length - length / 4])]);
    let relative = levels.into_iter().map(|it| log_ratio(it, level));
    let walls = [&before[SIDE_CELLS - WALL_CELLS..], &after[..WALL_CELLS]].map(peak);
    let floor = lull(inside).max(DIGITAL_FLOOR);
    let at_the_floor = |cell: &&f32| **cell < FALL * floor;
    let bottom = [
        log_ratio(floor, LOWEST_WALL),
        log_ratio(floor, walls[0]),
        log_ratio(floor, walls[1]),
        inside.iter().filter(at_the_floor).count() as f32 / length as f32,
        (inside.iter().take_while(|cell| !at_the_floor(cell)).count() as f32).ln_1p(),
        (inside.iter().rev().take_while(|cell| !at_the_floor(cell)).count() as f32).ln_1p(),
    ];
    relative.chain(bottom).chain([log_ratio(level, 1.0), (length as f32).ln()]).collect()
}
