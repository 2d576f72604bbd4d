//! The power of each frame in mel bands, weighted as ITU-R BS.1770 weights loudness.

use std::f32::consts::PI;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{FRAME, RATE, decibels};
use crate::fft::PowerOfTwoFft;

pub const BANDS: usize = 32;
const LOWEST_HZ: f32 = 50.0;
const HIGHEST_HZ: f32 = 7_000.0;
const FLOOR_DB: f64 = -120.0;
const STEP_DB: f64 = 0.5;

static POWERS: LazyLock<[f64; 256]> =
    LazyLock::new(|| std::array::from_fn(|step| 10f64.powf((FLOOR_DB + step as f64 * STEP_DB) / 10.0)));

/// A byte for each band, so that an hour takes under 4 MB.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bands([u8; BANDS]);

impl Bands {
    pub fn from_decibels(levels: [f64; BANDS]) -> Self {
        Self(levels.map(|level| ((level - FLOOR_DB) / STEP_DB).round() as u8))
    }

    pub fn decibels(&self, band: usize) -> f64 {
        FLOOR_DB + f64::from(self.0[band]) * STEP_DB
    }

    pub fn band_power(&self, band: usize) -> f64 {
        POWERS[usize::from(self.0[band])]
    }

    pub fn power(&self) -> f64 {
        (0..BANDS).map(|band| self.band_power(band)).sum()
    }
}

pub(super) struct Spectrum {
    fft: PowerOfTwoFft,
    window: Vec<f32>,
    /// For each bin that is in a band: the bin, its band and its weight.
    bins: Vec<(usize, usize, f32)>,
}

impl Spectrum {
    pub fn new() -> Self {
        let window: Vec<f32> = (0..FRAME).map(|n| (PI * n as f32 / FRAME as f32).sin().powi(2)).collect();
        let scale = 2.0 / (FRAME as f32 * super::dot(&window, &window));
        let mel = |hertz: f32| (1.0 + hertz / 700.0).ln();
        let bins = (0..FRAME / 2).filter_map(|bin| {
            let hertz = (bin * RATE) as f32 / FRAME as f32;
            let place = (mel(hertz) - mel(LOWEST_HZ)) / (mel(HIGHEST_HZ) - mel(LOWEST_HZ));
            (0.0..1.0).contains(&place).then(|| (bin, (place * BANDS as f32) as usize, scale * k_weight(hertz)))
        });
        Self { fft: PowerOfTwoFft::new(FRAME), bins: bins.collect(), window }
    }

    pub fn of(&self, frame: &[f32]) -> Bands {
        let output = self.fft.spectrum(frame.iter().zip(&self.window).map(|(sample, weight)| sample * weight));
        let mut powers = [0.0; BANDS];
        for &(bin, band, weight) in &self.bins {
            powers[band] += f64::from(output[bin].norm_sqr() * weight);
        }
        Bands::from_decibels(powers.map(decibels))
    }
}

/// The power gain of a 38 Hz high-pass and a 4 dB shelf at 1,682 Hz.
fn k_weight(hertz: f32) -> f32 {
    let (low, high) = ((hertz / 38.0).powi(2), (hertz / 1682.0).powi(4));
    (low / (1.0 + low)).powi(2) * (1.0 + 2.51 * high) / (1.0 + high)
}
