//! Clicks, bad splices and bursts of noise.
//!
//! A moment is sharp when the samples around it do not predict it. One that is the sharpest for 8 ms either way, and
//! stands out for 28, is a transient. Most are drums, consonants and knocks: they ring on, swell, or have neighbours as
//! sharp. So a transient is described by the levels before and after it, through several filters, and a small network
//! tells from those whether it is a fault.

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use vera_model::Span;

use super::{Clock, peak, prediction};
use crate::network::{Network, log_ratio};
use crate::series::dot;

const CELL_S: f64 = 0.0005;
/// Cells on each side that a transient is compared with: longer than the period of the deepest voice.
const SIDE_CELLS: usize = 56;
/// A transient is the sharpest of this many cells on each side. It has this share of the sharpest in both sides, and
/// this many times their mean.
const SHARPEST_OF_CELLS: usize = 16;
const SHARE_OF_SHARPEST: f32 = 0.3;
const OVER_MEAN: f32 = 1.6;
/// The least sharpness, in shares of full scale.
const FAINTEST: f32 = 0.025;
/// Cells on each side that a codec smears a click over.
const SMEAR_CELLS: usize = 6;
/// A spike stands off the samples this far before and after it.
const SPIKE_S: f64 = 0.0001;
/// The edges of the bands of time that are measured on each side, in cells. The first starts where the spike ends.
const BAND_EDGES: [usize; 4] = [2, 6, 16, SIDE_CELLS - 2];
/// A burst goes on while its cells have this share of its power, for at most this many cells either way.
const BURST_SHARE: f32 = 1.0 / 6.0;
const BURST_REACH_CELLS: usize = 24;
/// A codec can make a burst sharpest this many cells outside it.
const EDGE_CELLS: usize = 2;
/// What a burst is compared with: the loudest run of this many cells on either side.
const RUN_CELLS: usize = 4;
/// Less likely faults are not kept.
const LEAST_CONFIDENCE: f32 = 0.5;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::new(include_bytes!("clicks.weights")));

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Click {
    pub span: Span,
    /// The largest step between two samples.
    pub step: f32,
    /// How likely it is to be a fault, from 0 to 1.
    pub confidence: f32,
}

/// A sharp moment in one channel, which may be a fault or a part of the programme.
pub struct Transient {
    /// When it is sharpest.
    pub time: f64,
    span: Span,
    step: f32,
    pub features: Vec<f32>,
}

#[derive(Clone)]
struct Track {
    samples: Vec<f32>,
    /// For each sample but the last few, see [`prediction::pulses`].
    pulses: Vec<f32>,
    /// The largest pulse in each whole cell.
    sharpness: Vec<f32>,
}

#[derive(Clone)]
pub struct TransientFinder {
    clock: Clock,
    cell: usize,
    tracks: Vec<Track>,
    /// The position in the file of the tracks' first sample.
    position: u64,
}

impl TransientFinder {
    pub fn new(clock: Clock, channels: usize) -> Self {
        let track = Track { samples: Vec::new(), pulses: vec![0.0; prediction::REACH], sharpness: Vec::new() };
        Self { clock, cell: clock.samples(CELL_S).max(4), tracks: vec![track; channels], position: 0 }
    }

    /// Takes each channel's next tick, and gives the transients that it completes, in order.
    pub fn push(&mut self, channels: &[Vec<f32>]) -> Vec<Transient> {
        let (cell, mut transients, mut judged) = (self.cell, Vec::new(), 0);
        for (Track { samples, pulses, sharpness }, fresh) in self.tracks.iter_mut().zip(channels) {
            samples.extend_from_slice(fresh);
            pulses.extend(prediction::pulses(&samples[pulses.len() - prediction::REACH..]));
            sharpness.extend(pulses[sharpness.len() * cell..].chunks_exact(cell).map(peak));
            judged = sharpness.len().saturating_sub(2 * SIDE_CELLS);
            let windows = sharpness.windows(2 * SIDE_CELLS + 1).enumerate();
            for (first, cells) in windows.filter(|(_, cells)| is_sharpest_in_the_middle(cells)) {
                let clock = Clock { start: self.clock.time(self.position + (first * cell) as u64), ..self.clock };
                let around = first * cell..(first + cells.len()) * cell;
                transients.push(describe(&samples[around.clone()], &pulses[around], cell, clock));
            }
            samples.drain(..judged * cell);
            pulses.drain(..judged * cell);
            sharpness.drain(..judged);
        }
        self.position += (judged * cell) as u64;
        transients.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        transients
    }
}

#[derive(Clone)]
pub(super) struct ClickMeter {
    finder: TransientFinder,
    pub found: Vec<Click>,
}

impl ClickMeter {
    pub fn new(clock: Clock, channels: usize) -> Self {
        Self { finder: TransientFinder::new(clock, channels), found: Vec::new() }
    }

    pub fn push(&mut self, tick: &[Vec<f32>]) {
        for Transient { span, step, features, .. } in self.finder.push(tick) {
            let click = Click { span, step, confidence: NETWORK.probability(&features) };
            match self.found.last_mut() {
                _ if click.confidence < LEAST_CONFIDENCE => {}
                // The same click in another channel.
                Some(last) if span.start - last.span.end < SMEAR_CELLS as f64 * CELL_S => {
                    *last = if click.confidence > last.confidence { click } else { *last };
                }
                _ => self.found.push(click),
            }
        }
    }
}

fn is_sharpest_in_the_middle(cells: &[f32]) -> bool {
    let sharpness = cells[SIDE_CELLS];
    sharpness >= FAINTEST
        && sharpness > cells[SIDE_CELLS - 1]
        && sharpness >= cells[SIDE_CELLS + 1]
        && sharpness > peak(&cells[SIDE_CELLS - SHARPEST_OF_CELLS..SIDE_CELLS])
        && sharpness >= peak(&cells[SIDE_CELLS..=SIDE_CELLS + SHARPEST_OF_CELLS])
        && sharpness >= SHARE_OF_SHARPEST * peak(cells)
        && sharpness * cells.len() as f32 >= OVER_MEAN * cells.iter().sum::<f32>()
}

/// Each sample combined with its neighbours `lag` away. Those at the ends, which lack one, give zero.
fn aligned(samples: &[f32], lag: usize, combine: impl Fn(f32, f32, f32) -> f32) -> Vec<f32> {
    let mut combined = vec![0.0; samples.len()];
    let threes = samples.iter().zip(&samples[lag..]).zip(&samples[2 * lag..]);
    combined[lag..]
        .iter_mut()
        .zip(threes)
        .for_each(|(out, ((before, at), after))| *out = combine(*before, *at, *after));
    combined
}

fn rms(samples: &[f32]) -> f32 {
    (dot(samples, samples) / samples.len().max(1) as f32).sqrt()
}

/// The transient in the middle cell of the samples, which start at the clock's zero.
fn describe(samples: &[f32], pulses: &[f32], cell: usize, clock: Clock) -> Transient {
    let lag = clock.samples(SPIKE_S).max(2);
    let steps = aligned(samples, 1, |before, at, _| at - before);
    let bends = aligned(samples, 1, |before, at, after| before - 2.0 * at + after);
    let treble = aligned(&bends, 1, |before, at, after| before - 2.0 * at + after);
    // How far a sample stands over both of its neighbours, or under both. Slopes and steps leave nothing.
    let spikes = aligned(samples, lag, |before, at, after| {
        let (high, low) = if before > after { (before, after) } else { (after, before) };
        let off = if at > high { at - high } else { low - at };
        if off > 0.0 { off } else { 0.0 }
    });
    let middle = SIDE_CELLS * cell..(SIDE_CELLS + 1) * cell;
    let centre = middle.max_by_key(|at| pulses[*at].abs().to_bits()).unwrap_or_default();
    let core = centre - (lag + 2).min(cell)..centre + (lag + 2).min(cell) + 1;
    let [spike, step, sharpness, pulse] = [&spikes, &steps, &treble, pulses].map(|signal| peak(&signal[core.clone()]));

    let mut features =
        vec![log_ratio(step, 1.0), log_ratio(spike, step), log_ratio(sharpness, step), log_ratio(cell as f32, 24.0)];
    features.extend([log_ratio(pulse, step), log_ratio(rms(&pulses[core.clone()]), pulse)]);
    let mut inner = core.len() / 2;
    for outer in BAND_EDGES.map(|cells| cells * cell) {
        for band in [centre - outer..centre - inner, centre + inner + 1..centre + outer + 1] {
            let [samples, spikes, steps, treble, pulses] =
                [samples, &spikes, &steps, &treble, pulses].map(|it| &it[band.clone()]);
            features.extend([
                log_ratio(peak(spikes), spike),
                log_ratio(peak(steps), step),
                log_ratio(peak(treble), sharpness),
                log_ratio(rms(samples), step),
                log_ratio(rms(steps), step),
                log_ratio(rms(treble), sharpness),
                log_ratio(peak(pulses), pulse),
                log_ratio(rms(pulses), pulse),
            ]);
        }
        inner = outer;
    }
    let burst = describe_burst([pulses, &steps, &bends, &treble], cell, &mut features);
    let step = step.max(peak(&steps[burst.start - EDGE_CELLS * cell..burst.end + EDGE_CELLS * cell]));
    let span = Span::new(clock.time(burst.start as u64), clock.time(burst.end as u64));
    Transient { time: clock.time(centre as u64), span, step, features }
}

/// The samples over which the sound stays sharp. A burst of noise is white, keeps its level, and ends as it began.
fn describe_burst([pulses, steps, bends, treble]: [&[f32]; 4], cell: usize, features: &mut Vec<f32>) -> Range<usize> {
    let powers: Vec<f32> = pulses.chunks_exact(cell).map(|cell| dot(cell, cell)).collect();
    let level = |cells: &[f32]| (cells.iter().sum::<f32>() / cells.len() as f32).sqrt();
    let loudest = |cells: &[f32]| cells.windows(RUN_CELLS).map(level).fold(0.0, f32::max);
    let least = BURST_SHARE * loudest(&powers[SIDE_CELLS - RUN_CELLS..=SIDE_CELLS + RUN_CELLS]).powi(2);
    let (mut start, mut end) = (SIDE_CELLS, SIDE_CELLS + 1);
    while start > SIDE_CELLS - BURST_REACH_CELLS && peak(&powers[start - 2..start]) > least {
        start -= 1;
    }
    while end <= SIDE_CELLS + BURST_REACH_CELLS && peak(&powers[end..end + 2]) > least {
        end += 1;
    }
    let (inside, half, burst) = (level(&powers[start..end]), (end - start).div_ceil(2), start * cell..end * cell);
    let [steps, bends, treble] = [steps, bends, treble].map(|signal| rms(&signal[burst.clone()]));
    features.extend([
        ((end - start) as f32).ln(),
        log_ratio(loudest(&powers[2..start - 2]), inside),
        log_ratio(loudest(&powers[end + 2..powers.len() - 2]), inside),
        log_ratio(level(&powers[start - RUN_CELLS..start - 1]), inside),
        log_ratio(level(&powers[end + 1..end + RUN_CELLS]), inside),
        log_ratio(level(&powers[end - half..end]), level(&powers[start..start + half])),
        log_ratio(steps, 1.0),
        log_ratio(bends, steps),
        log_ratio(treble, bends),
    ]);
    burst
}
