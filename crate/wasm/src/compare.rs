//! Bindings for comparing two versions.

use tsify::Ts;
use vera_binding::{Throws, from_js, to_js};
use vera_compare::{Comparing, SoundPrint};
use vera_job::readings::{self, copies::ComparedCopy};
use vera_measure::sound::spectrum::SpectrumMeter;
use vera_model::Span;
use vera_model::comparison::Comparison;
use vera_stages::stage::sound::SoundRoute;
use vera_stages::version::{self, Decoded};
use wasm_bindgen::prelude::*;

use crate::job::CoreJob;
use crate::picture::FrameReducer;

#[wasm_bindgen]
pub struct VersionReader {
    decoded: Decoded,
    /// The programme that is being heard, and its channels.
    sound: Option<(SpectrumMeter, usize)>,
}

#[wasm_bindgen]
impl VersionReader {
    #[wasm_bindgen(constructor)]
    pub fn new(job: &CoreJob) -> Throws<VersionReader> {
        version::validate(job.0.job())?;
        Ok(Self { decoded: Decoded::default(), sound: None })
    }

    /// Forgets any frames that were read before.
    #[wasm_bindgen(js_name = beginPicture)]
    pub fn begin_picture(&mut self) {
        self.decoded = Decoded::default();
    }

    /// Whether a decoder dropped frames without a word.
    #[wasm_bindgen(js_name = lacksFramesUnexplained)]
    pub fn lacks_frames_unexplained(&self, declared: usize) -> bool {
        self.decoded.damaged.is_empty()
            && self.decoded.picture.as_ref().is_some_and(|print| print.times.len() < declared)
    }

    /// Takes the frame that `reducer` holds.
    pub fn frame(&mut self, reducer: &mut FrameReducer, start: f64, end: f64, has_alpha: bool) -> Throws<()> {
        self.decoded.picture.get_or_insert_default().push(Span::new(start, end), reducer.0.print(has_alpha)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = beginSound)]
    pub fn begin_sound(&mut self, rate: u32, channels: usize, start: f64, route: &Ts<SoundRoute>) -> Throws<()> {
        self.sound = Some((SpectrumMeter::new(rate, channels, start, &from_js(route)?.speakers)?, channels));
        Ok(())
    }

    pub fn samples(&mut self, planar: &[f32]) {
        self.sound.iter_mut().for_each(|(meter, _)| meter.push(planar));
    }

    #[wasm_bindgen(js_name = endSound)]
    pub fn end_sound(&mut self) {
        let print = self.sound.take().map(|(meter, channels)| SoundPrint::of_spectrum(channels, meter.finish()));
        self.decoded.sounds.extend(print);
    }

    pub fn damaged(&mut self, start: f64, end: f64) {
        self.decoded.damaged.push(Span::new(start, end));
    }

    /// Bytes that can cross to another worker.
    pub fn output(&mut self, job: &CoreJob) -> Throws<Vec<u8>> {
        Ok(readings::encode(&version::of(job.0.job(), std::mem::take(&mut self.decoded))?))
    }
}

#[wasm_bindgen]
pub struct Comparer(Comparing);

#[wasm_bindgen]
impl Comparer {
    /// Takes two outputs of a [`VersionReader`].
    #[wasm_bindgen(constructor)]
    pub fn new(old: Vec<u8>, new_version: Vec<u8>) -> Throws<Comparer> {
        let [old, new] = [old, new_version].map(|bytes| readings::decode(&bytes));
        Ok(Self(Comparing::new(old?, new?)))
    }

    /// When the frame that is needed next is first shown, if one is.
    #[wasm_bindgen(js_name = wantedTime)]
    pub fn wanted_time(&self) -> Option<f64> {
        self.0.wanted().map(|wanted| wanted.time)
    }

    #[wasm_bindgen(js_name = wantsNew)]
    pub fn wants_new(&self) -> bool {
        self.0.wanted().is_some_and(|wanted| wanted.is_new)
    }

    /// Takes that frame, which `reducer` holds.
    pub fn push(&mut self, reducer: &mut FrameReducer, has_alpha: bool) -> Throws<()> {
        if let Some(wanted) = self.0.wanted() {
            self.0.push(reducer.0.close_up(wanted.size, wanted.rematrix, has_alpha)?);
        }
        Ok(())
    }

    pub fn finish(self) -> Throws<Ts<Comparison>> {
        to_js(&self.0.finish())
    }
}

#[wasm_bindgen(js_name = comparisonText)]
pub fn comparison_text(comparison: Ts<Comparison>) -> Throws<String> {
    Ok(vera_compare::listing(&from_js(&comparison)?))
}

#[wasm_bindgen(js_name = sidecarsAmong)]
pub fn sidecars_among(paths: Vec<String>) -> Vec<usize> {
    version::sidecars(&paths)
}

#[wasm_bindgen(js_name = copiesOutput)]
pub fn copies_output(copies: Vec<Ts<ComparedCopy>>) -> Throws<Vec<u8>> {
    Ok(readings::encode(&copies.iter().map(from_js).collect::<Throws<Vec<ComparedCopy>>>()?))
}
