//! Clicks and bad splices: a millisecond that nothing on either side of it explains.
//!
//! A drum or a consonant rings on, and a voice's pulses have neighbours as sharp as they are. So a click must stand
//! out from both sides twice: in its sharpness, and in what a predictor trained on both sides leaves of it.

use serde::{Deserialize, Serialize};

use super::{Clock, dot, peak};

const CELL_S: f64 = 0.0005;
/// Cells on each side that belong to the click, and that a codec smears it over.
const GUARD_CELLS: usize = 3;
/// Cells on each side that it is compared with: longer than the period of the deepest voice.
const SIDE_CELLS: usize = 56;
const FAINTEST: f32 = 0.015;
const SHARPNESS_RATIO: f32 = 2.0;
/// A sibilant can be as sharp as a loud click, but has less of the very highest frequencies.
const LOUD: f32 = 0.2;
const TREBLE_RATIO: f32 = 1.5;
const SURPRISE_RATIO: f32 = 4.0;
/// A codec spreads noise around a click, which then surprises less: the two ratios may also multiply to this.
const BOTH_RATIOS: f32 = 9.0;
const PREDICTOR_ORDER: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Click {
    pub time: f64,
    /// The largest step between two samples.
    pub step: f32,
    /// How many times sharper it is than the sharpest moment on either side.
    pub prominence: f32,
}

#[derive(Clone, Default)]
struct Track {
    samples: Vec<f32>,
    /// The largest second difference in each whole cell of `samples`.
    sharpness: Vec<f32>,
}

#[derive(Clone)]
pub(super) struct ClickMeter {
    clock: Clock,
    cell: usize,
    tracks: Vec<Track>,
    /// The position in the file of the tracks' first sample.
    position: u64,
    pub found: Vec<Click>,
}

impl ClickMeter {
    pub fn new(clock: Clock, channels: usize) -> Self {
        let cell = clock.samples(CELL_S).max(4);
        Self { clock, cell, tracks: vec![Track::default(); channels], position: 0, found: Vec::new() }
    }

    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let (cell, mut clicks, mut judged) = (self.cell, Vec::new(), 0);
        for (Track { samples, sharpness }, fresh) in self.tracks.iter_mut().zip(tick) {
            samples.extend_from_slice(fresh);
            for index in sharpness.len()..samples.len().saturating_sub(2) / cell {
                let [a, b, c] = [0, 1, 2].map(|shift| &samples[index * cell + shift..][..cell]);
                let bends = a.iter().zip(b).zip(c).map(|((a, b), c)| (a - 2.0 * b + c).abs().to_bits());
                sharpness.push(f32::from_bits(bends.max().unwrap_or(0)));
            }
            judged = sharpness.len().saturating_sub(2 * SIDE_CELLS);
            for (first, cells) in sharpness.windows(2 * SIDE_CELLS + 1).enumerate() {
                if let Some((step, prominence)) = click_in_middle(cells, &samples[first * cell..][..cells.len() * cell])
                {
                    let time = self.clock.time(self.position + ((first + SIDE_CELLS) * cell) as u64);
                    clicks.push(Click { time, step, prominence });
                }
            }
            samples.drain(..judged * cell);
            sharpness.drain(..judged);
        }
        self.position += (judged * cell) as u64;
        clicks.sort_by(|a, b| a.time.total_cmp(&b.time));
        for click in clicks {
            // The same click in another channel.
            if self.found.last().is_none_or(|last| click.time - last.time > 2.0 * GUARD_CELLS as f64 * CELL_S) {
                self.found.push(click);
            }
        }
    }
}

/// The step and the prominence of a click in the middle cell.
fn click_in_middle(cells: &[f32], samples: &[f32]) -> Option<(f32, f32)> {
    let sharpness = cells[SIDE_CELLS];
    let (near_start, near_end) = (SIDE_CELLS - GUARD_CELLS, SIDE_CELLS + GUARD_CELLS + 1);
    if sharpness < FAINTEST || sharpness < peak(&cells[near_start..near_end]) {
        return None;
    }
    let prominence = sharpness / peak(&cells[..near_start]).max(peak(&cells[near_end..])).max(1e-6);
    let cell = samples.len() / cells.len();
    let (before, near, after) =
        (&samples[..near_start * cell], &samples[near_start * cell..near_end * cell], &samples[near_end * cell..]);
    let stands_out_in_treble = || treble(near) >= TREBLE_RATIO * treble(before).max(treble(after));
    if prominence < SHARPNESS_RATIO && (sharpness < LOUD || prominence < 0.6 || !stands_out_in_treble()) {
        return None;
    }
    let step = near.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    // The beater of a drum, or the burst of a consonant: what follows is louder than what led up to it, and than it.
    let swells = |length: usize| {
        let (before, after) = (&before[before.len() - length..], &after[..length]);
        dot(after, after) > 3.0 * dot(before, before)
    };
    let is_attack = swells(after.len())
        && if step < LOUD { peak(after) > step } else { swells(after.len() / 4) && peak(after) > 1.5 * step };
    if step < FAINTEST || is_attack {
        return None;
    }
    let predictor = predictor(before, after);
    let surprise = |samples: &[f32]| {
        samples.windows(PREDICTOR_ORDER + 1).map(|recent| dot(recent, &predictor).abs()).fold(0.0, f32::max)
    };
    let with_history = &samples[near_start * cell - PREDICTOR_ORDER..near_end * cell];
    let ratio = surprise(with_history) / surprise(before).max(surprise(after)).max(1e-9);
    let is_smeared = step >= LOUD && ratio >= SURPRISE_RATIO / 2.0 && ratio * prominence >= BOTH_RATIOS;
    (ratio >= SURPRISE_RATIO || is_smeared).then_some((step, prominence))
}

/// The largest fourth difference.
fn treble(samples: &[f32]) -> f32 {
    let differences = samples.windows(5).map(|run| (run[0] + run[4] - 4.0 * (run[1] + run[3]) + 6.0 * run[2]).abs());
    f32::from_bits(differences.map(f32::to_bits).max().unwrap_or(0))
}

/// The filter, oldest tap first, that leaves least of both stretches: Levinson's recursion on their autocorrelation.
fn predictor(before: &[f32], after: &[f32]) -> [f32; PREDICTOR_ORDER + 1] {
    // A floor of white noise keeps the filter from magnifying what is too faint to hear.
    const NOISE_FLOOR: f64 = 1e-5;
    let mut correlation = [0.0f64; PREDICTOR_ORDER + 1];
    for stretch in [before, after] {
        let taper = |index: usize| (std::f32::consts::PI * (index as f32 + 0.5) / stretch.len() as f32).sin();
        let tapered: Vec<f32> = stretch.iter().enumerate().map(|(index, sample)| sample * taper(index)).collect();
        for (lag, sum) in correlation.iter_mut().enumerate() {
            *sum += tapered[lag..].iter().zip(&tapered).map(|(a, b)| f64::from(*a) * f64::from(*b)).sum::<f64>();
        }
    }
    let mut taps = [0.0; PREDICTOR_ORDER + 1];
    taps[0] = 1.0;
    let mut error = correlation[0] * (1.0 + NOISE_FLOOR) + 1e-12;
    for order in 1..=PREDICTOR_ORDER {
        let reflection = -(0..order).map(|tap| taps[tap] * correlation[order - tap]).sum::<f64>() / error;
        let earlier = taps;
        (1..=order).for_each(|tap| taps[tap] += reflection * earlier[order - tap]);
        error *= 1.0 - reflection * reflection;
    }
    taps.reverse();
    taps.map(|tap| tap as f32)
}
