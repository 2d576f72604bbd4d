//! Bindings for the voice stage.

use vera_binding::Throws;
use vera_job::readings;
use vera_measure::voice::{DETECTOR_INPUT, Mono, RATE, VoiceMeter};
use wasm_bindgen::prelude::*;

/// Decoded sound, as the speech models take it.
#[wasm_bindgen]
pub struct SpeechSound(Mono);

#[wasm_bindgen]
impl SpeechSound {
    #[wasm_bindgen(constructor)]
    pub fn new(rate: u32, channels: usize, start: f64) -> Throws<Self> {
        Ok(Self(Mono::new(rate, channels, start)?))
    }

    /// Returns how many seconds are ready to take.
    pub fn push(&mut self, planar: &[f32]) -> f64 {
        self.0.push(planar);
        self.0.ready() as f64 / RATE as f64
    }

    pub fn take(&mut self) -> Vec<f32> {
        self.0.take()
    }
}

#[wasm_bindgen]
pub struct VoiceListener(VoiceMeter);

#[wasm_bindgen]
impl VoiceListener {
    #[wasm_bindgen(constructor)]
    pub fn new(with_bands: bool, with_pitch: bool) -> Self {
        Self(VoiceMeter::new(with_bands, with_pitch))
    }

    /// How many values `push` gives for each frame.
    #[wasm_bindgen(js_name = frameWidth)]
    pub fn frame_width() -> usize {
        DETECTOR_INPUT
    }

    pub fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        self.0.push(samples)
    }

    pub fn detected(&mut self, probabilities: &[f32]) {
        self.0.detected(probabilities);
    }

    pub fn finish(self) -> Vec<u8> {
        readings::encode(&self.0.finish())
    }
}
