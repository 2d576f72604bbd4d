//! Bindings for the transcript stage.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use vera_binding::{Throws, from_js, to_js};
use vera_job::readings;
use vera_measure::voice::whisper::{self, Decoding, DecodingRules, Step};
use vera_words::speech::spoken_language::{LanguageClues, SpokenLanguage};
use vera_words::speech::transcriber::{Recognition, SpeechToHear, Transcriber};
use wasm_bindgen::prelude::*;

/// Each language's code, with its probability.
#[derive(Deserialize, Tsify)]
pub struct LanguageShares {
    shares: Vec<(String, f32)>,
}

#[wasm_bindgen]
pub struct TranscriptWriter(Transcriber, SpokenLanguage);

#[wasm_bindgen]
impl TranscriptWriter {
    #[wasm_bindgen(constructor)]
    pub fn new(speech: Ts<SpeechToHear>, clues: Ts<LanguageClues>) -> Throws<Self> {
        Ok(Self(Transcriber::new(from_js(&speech)?), SpokenLanguage::new(from_js(&clues)?)))
    }

    pub fn push(&mut self, samples: &[f32]) {
        self.0.push(samples);
    }

    pub fn window(&self, has_ended: bool) -> Option<Vec<f32>> {
        self.0.window(has_ended)
    }

    #[wasm_bindgen(js_name = shareDone)]
    pub fn share_done(&self) -> f64 {
        self.0.share_done()
    }

    pub fn language(&self) -> Option<String> {
        self.1.current().map(str::to_owned)
    }

    #[wasm_bindgen(js_name = doubtsLanguage)]
    pub fn doubts_language(&self, recognition: Ts<Recognition>) -> Throws<bool> {
        Ok(!self.0.is_on_second_try() && self.1.doubts(&from_js(&recognition)?))
    }

    #[wasm_bindgen(js_name = tellLanguage)]
    pub fn tell_language(&mut self, answer: Ts<LanguageShares>) -> Throws<String> {
        Ok(self.1.tell(&from_js(&answer)?.shares).to_owned())
    }

    pub fn hear(&mut self, recognition: Ts<Recognition>) -> Throws<()> {
        let recognition = from_js(&recognition)?;
        self.1.keep(&recognition);
        self.0.hear(&recognition);
        Ok(())
    }

    pub fn finish(self) -> Throws<Vec<u8>> {
        Ok(readings::encode(&self.0.finish(self.1.main())?))
    }
}

#[wasm_bindgen]
pub struct WhisperDecoding(Decoding);

#[wasm_bindgen]
impl WhisperDecoding {
    #[wasm_bindgen(js_name = logMel)]
    pub fn log_mel(sound: &[f32], bands: usize, frames: usize) -> Vec<f32> {
        whisper::log_mel(sound, bands, frames)
    }

    #[wasm_bindgen(js_name = sharesOf)]
    pub fn shares_of(logits: &[f32], tokens: &[usize]) -> Vec<f32> {
        whisper::shares_of(logits, tokens)
    }

    #[wasm_bindgen(constructor)]
    pub fn new(rules: Ts<DecodingRules>) -> Throws<Self> {
        Ok(Self(Decoding::new(from_js(&rules)?)))
    }

    pub fn attend(&mut self, head: usize, weights: &[f32], width: usize) {
        self.0.attend(head, weights, width);
    }

    pub fn choose(&mut self, mut logits: Vec<f32>) -> Option<usize> {
        self.0.choose(&mut logits)
    }

    pub fn finish(self) -> Throws<Vec<Ts<Step>>> {
        self.0.finish().iter().map(to_js).collect()
    }
}
