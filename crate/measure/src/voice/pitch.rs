//! The pitch of each frame, by YIN (de Cheveigné and Kawahara, 2002).

use super::{FRAME, RATE, dot};

const SHORTEST_PERIOD: usize = RATE / 550;
const LONGEST_PERIOD: usize = RATE / 62;
/// The first dip this deep is the period, though a multiple of it may be deeper.
const CLEAR_DIP: f32 = 0.15;
/// With no dip this deep, the frame is not voiced.
const SHALLOWEST_DIP: f32 = 0.3;
/// A one-pole high-pass at about 100 Hz, against rumble and a bass line.
const HIGH_PASS: f32 = 0.96;

pub(super) struct PitchTracker {
    /// The latest frame, after as much of the one before as the longest period needs.
    recent: Vec<f32>,
    last_in_and_out: (f32, f32),
}

impl PitchTracker {
    pub fn new() -> Self {
        Self { recent: vec![0.0; LONGEST_PERIOD + FRAME], last_in_and_out: (0.0, 0.0) }
    }

    /// Hertz, or 0 where the frame has no pitch.
    pub fn next(&mut self, frame: &[f32]) -> f32 {
        self.recent.drain(..FRAME);
        for &sample in frame {
            let (last_in, last_out) = self.last_in_and_out;
            let out = HIGH_PASS * (last_out + sample - last_in);
            // Left to decay, it would reach subnormal numbers, which are slow.
            self.last_in_and_out = (sample, if out.abs() < 1e-9 { 0.0 } else { out });
            self.recent.push(self.last_in_and_out.1);
        }
        period(&self.differences()).map_or(0.0, |period| RATE as f32 / period)
    }

    /// How unlike the frame is to itself at each lag, over the mean of that for shorter lags.
    fn differences(&self) -> Vec<f32> {
        let frame = &self.recent[LONGEST_PERIOD..];
        let power = dot(frame, frame);
        let (mut lagged_power, mut sum) = (power, 0.0);
        let at_lag = |lag: usize| {
            let start = LONGEST_PERIOD - lag;
            lagged_power += self.recent[start].powi(2) - self.recent[start + FRAME].powi(2);
            let difference = power + lagged_power - 2.0 * dot(frame, &self.recent[start..start + FRAME]);
            sum += difference;
            if sum > 1e-6 { difference * lag as f32 / sum } else { 1.0 }
        };
        std::iter::once(1.0).chain((1..=LONGEST_PERIOD).map(at_lag)).collect()
    }
}

fn period(differences: &[f32]) -> Option<f32> {
    let is_dip = |lag: &usize| differences[*lag] < differences[lag - 1] && differences[*lag] <= differences[lag + 1];
    let dips = || (SHORTEST_PERIOD..LONGEST_PERIOD).filter(is_dip);
    let deepest = dips().map(|lag| differences[lag]).reduce(f32::min).filter(|depth| *depth < SHALLOWEST_DIP)?;
    let lag = dips().find(|lag| differences[*lag] <= CLEAR_DIP.max(deepest + 0.08))?;
    let (before, at, after) = (differences[lag - 1], differences[lag], differences[lag + 1]);
    Some(lag as f32 + 0.5 * (before - after) / (before - 2.0 * at + after))
}
