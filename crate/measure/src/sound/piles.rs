//! Clipping that a codec has blurred.
//!
//! In noise and dense music a lossy codec leaves no flat flat. But the samples still pile up at the ceiling, where
//! natural sound thins out. A held note piles up at its crests too, but has nothing above them, and thickens
//! on its way there.

use serde::{Deserialize, Serialize};
use vera_model::Span;

use super::{Clock, peak};

/// Samples are counted in this many bands of a tick's peak. A pile takes two, from this one up, and not the top.
const BANDS: usize = 24;
const LOWEST_PILE: usize = 14;
/// It has this many times the samples of a pair within so many bands below, beyond chance, and these seconds of them.
const PILE_RATIO: f32 = 1.1;
const TROUGH_BANDS: usize = 5;
const LEAST_S: f64 = 0.0004;
/// That trough has at most this share of the samples that these low bands have, band for band.
const THINNED_SHARE: f32 = 1.05;
const LOW_BANDS: std::ops::Range<usize> = 2..8;
/// In a pile the wave has under this share of its slope elsewhere, and under that multiple of its bend.
const SLOPE_SHARE: f32 = 0.6;
const BEND_RATIO: f32 = 2.0;
const QUIETEST_PEAK: f32 = 0.05;

/// The samples of one channel that pile up in one tick.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pile {
    pub span: Span,
    /// The amplitude in its middle.
    pub level: f32,
    /// Seconds that its samples add up to, over the number of channels.
    pub piled_s: f32,
}

#[derive(Clone)]
pub(super) struct PileMeter {
    clock: Clock,
    position: u64,
    pub found: Vec<Pile>,
}

impl PileMeter {
    pub fn new(clock: Clock) -> Self {
        Self { clock, position: 0, found: Vec::new() }
    }

    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let end = self.position + tick[0].len() as u64;
        for samples in tick {
            let Some((floor, level)) = pile(samples, self.clock.samples(LEAST_S) as f32) else { continue };
            let piled = samples.iter().filter(|sample| sample.abs() >= floor).count();
            let span = Span::new(self.clock.time(self.position), self.clock.time(end));
            self.found.push(Pile {
                span,
                level,
                piled_s: piled as f32 / (self.clock.rate as usize * tick.len()) as f32,
            });
        }
        self.position = end;
    }
}

/// The amplitudes at the bottom and in the middle of the pile.
fn pile(samples: &[f32], fewest: f32) -> Option<(f32, f32)> {
    let band_height = Some(peak(samples)).filter(|highest| *highest >= QUIETEST_PEAK)? / BANDS as f32;
    let ([mut counts, mut slopes, mut bends], scale) = ([[0.0f32; BANDS]; 3], band_height.recip());
    for [before, at, after] in samples.array_windows() {
        let band = ((at.abs() * scale) as usize).min(BANDS - 1);
        counts[band] += 1.0;
        slopes[band] += (after - before).abs();
        bends[band] += (before - 2.0 * at + after).abs();
    }
    let pair = |band: usize| counts[band] + counts[band + 1];
    let trough = |band: usize| (band - TROUGH_BANDS..band - 1).map(pair).fold(f32::MAX, f32::min);
    let stands_out = |band: &usize| pair(*band) >= fewest.max(PILE_RATIO * trough(*band) + 2.0 * pair(*band).sqrt());
    let band = (LOWEST_PILE..BANDS - 1).filter(stands_out).max_by(|a, b| pair(*a).total_cmp(&pair(*b)))?;
    let mean = |sums: &[f32], bands: std::ops::Range<usize>| {
        sums[bands.clone()].iter().sum::<f32>() / counts[bands].iter().sum::<f32>().max(1.0)
    };
    let is_under = |sums: &[f32], ratio: f32| mean(sums, band..band + 2) < ratio * mean(sums, 0..band - 2);
    let is_flat = is_under(&slopes, SLOPE_SHARE) && is_under(&bends, BEND_RATIO);
    let low_pair = 2.0 * counts[LOW_BANDS].iter().sum::<f32>() / LOW_BANDS.len() as f32;
    let is_a_note = band + 2 == BANDS || trough(band) > THINNED_SHARE * low_pair;
    (is_flat && !is_a_note).then_some((band as f32 * band_height, (band + 1) as f32 * band_height))
}
