//! Bindings for the sound stages.

use tsify::Ts;
use vera_binding::{Throws, from_js, to_js};
use vera_job::readings;
use vera_job::readings::sound::{self, DecodedSound};
use vera_job::readings::survey::Surveying;
use vera_measure::sound::{Router, SoundMeter};
use vera_model::{Fault, Span};
use vera_stages::stage::sound::SoundRoute;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct AudioMeter {
    meter: SoundMeter,
    damaged: Vec<Span>,
    gaps: Vec<Span>,
}

#[wasm_bindgen]
impl AudioMeter {
    #[wasm_bindgen(constructor)]
    pub fn new(sample_rate: u32, channels: usize, start: f64, route: &Ts<SoundRoute>) -> Throws<AudioMeter> {
        let meter = SoundMeter::new(sample_rate, channels, start)?.for_speakers(&from_js(route)?.speakers)?;
        Ok(Self { meter, damaged: Vec::new(), gaps: Vec::new() })
    }

    pub fn push(&mut self, planar: &[f32]) {
        self.meter.push(planar);
    }

    pub fn damaged(&mut self, start: f64, end: f64) {
        self.damaged.push(Span::new(start, end));
    }

    pub fn gap(&mut self, start: f64, end: f64) {
        self.gaps.push(Span::new(start, end));
    }

    pub fn output(&self) -> Vec<u8> {
        let [damaged, gaps] = [&self.damaged, &self.gaps].map(|spans| Span::merged(spans.iter().copied(), 0.0));
        readings::encode(&DecodedSound { sound: self.meter.result(), damaged, gaps })
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct OtherSounds(sound::OtherSounds);

#[wasm_bindgen]
impl OtherSounds {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes an [`AudioMeter`]'s output.
    pub fn add(&mut self, output: &[u8]) -> Throws<()> {
        self.0.push(Ok(readings::decode(output)?));
        Ok(())
    }

    pub fn failed(&mut self, fault: &Ts<Fault>) -> Throws<()> {
        self.0.push(Err(from_js(fault)?));
        Ok(())
    }

    pub fn output(&self) -> Vec<u8> {
        readings::encode(&self.0)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct ChannelSurvey(Surveying);

#[wasm_bindgen]
impl ChannelSurvey {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(&mut self, sample_rate: u32, channels: usize, planar: &[f32]) -> bool {
        self.0.push(sample_rate, channels, planar)
    }

    #[wasm_bindgen(js_name = endTrack)]
    pub fn end_track(&mut self, is_whole: bool) {
        self.0.end_track(is_whole);
    }

    pub fn output(&self) -> Vec<u8> {
        readings::encode(&self.0.survey)
    }
}

#[wasm_bindgen]
pub struct ChannelRouter {
    router: Router,
    declared: Vec<Span>,
    /// When the samples that were taken last start.
    #[wasm_bindgen(readonly)]
    pub start: f64,
}

#[wasm_bindgen]
impl ChannelRouter {
    #[wasm_bindgen(constructor)]
    pub fn new(route: &Ts<SoundRoute>) -> Throws<ChannelRouter> {
        let SoundRoute { tracks, picks, .. } = from_js(route)?;
        let declared = tracks.iter().map(|track| track.span()).collect();
        Ok(Self { router: Router::new(picks.unwrap_or_default()), declared, start: 0.0 })
    }

    pub fn wanted(&self) -> Option<usize> {
        self.router.wanted()
    }

    pub fn push(&mut self, track: usize, start: f64, rate: u32, channels: usize, planar: &[f32]) -> Throws<()> {
        Ok(self.router.push(track, start, rate, channels, planar)?)
    }

    pub fn end(&mut self, track: usize) -> Throws<Option<Ts<Span>>> {
        self.router.end(track, self.declared[track]).as_ref().map(to_js).transpose()
    }

    pub fn take(&mut self) -> Option<Vec<f32>> {
        let planar;
        (self.start, planar) = self.router.take()?;
        Some(planar)
    }
}
