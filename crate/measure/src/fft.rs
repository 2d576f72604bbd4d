//! The spectrum of a run of samples.

use std::sync::Arc;

use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftDirection};

/// One algorithm, because rustfft's planner would bring all of them into the download.
#[derive(Clone)]
pub struct PowerOfTwoFft(Arc<Radix4<f32>>);

impl PowerOfTwoFft {
    pub fn new(length: usize) -> Self {
        Self(Arc::new(Radix4::new(length, FftDirection::Forward)))
    }

    /// `samples` gives the planned number. The upper half of the result mirrors the lower.
    pub fn spectrum(&self, samples: impl Iterator<Item = f32>) -> Vec<Complex<f32>> {
        let mut values: Vec<Complex<f32>> = samples.map(Complex::from).collect();
        self.0.process(&mut values);
        values
    }
}
