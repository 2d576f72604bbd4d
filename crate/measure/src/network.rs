//! A classifier with one hidden layer. The `train-` scripts in `tests/accuracy` fit its weights.

use crate::series::dot;

/// Little-endian floats. Each hidden unit has a weight for every input, its bias, and its weight in the output. The
/// output's bias comes last.
pub(crate) struct Network(Vec<f32>);

impl Network {
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
    }

    /// How likely the features are to be a fault's, from 0 to 1.
    pub fn probability(&self, features: &[f32]) -> f32 {
        let inputs = features.len();
        let units = self.0.chunks_exact(inputs + 2);
        debug_assert_eq!(units.remainder().len(), 1, "the weights are for other features: train them again");
        let bias: f32 = units.remainder().iter().sum();
        let sum: f32 =
            units.map(|unit| (dot(&unit[..inputs], features) + unit[inputs]).max(0.0) * unit[inputs + 1]).sum();
        1.0 / (1.0 + (-sum - bias).exp())
    }
}

/// One amplitude against another as a feature: their logarithm, from 52 dB under to 26 dB over.
pub(crate) fn log_ratio(amplitude: f32, reference: f32) -> f32 {
    (amplitude.max(1e-9) / reference.max(1e-9)).ln().clamp(-6.0, 3.0)
}
