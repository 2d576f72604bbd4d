//! Bindings for the lips stage.

use tsify::Ts;
use vera_binding::{Throws, from_js};
use vera_job::readings;
use vera_measure::frame::{Aperture, Frame, FrameFormat};
use vera_measure::lips::{Lips, MODEL_SIDE, ModelInput, Schedule, Watcher};
use vera_stages::stage::lips::LipsParams;
use wasm_bindgen::prelude::*;

/// A tensor of 1 × `side` × `side` × 3, for the detector if it `is_search`, else for the mesh.
#[wasm_bindgen]
pub struct FaceRequest {
    #[wasm_bindgen(js_name = isSearch)]
    pub is_search: bool,
    pub side: usize,
    values: Vec<f32>,
}

#[wasm_bindgen]
impl FaceRequest {
    #[wasm_bindgen(js_name = intoValues)]
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }
}

#[wasm_bindgen]
pub struct LipWatcher {
    watcher: Watcher,
    aperture: Option<Aperture>,
    format: FrameFormat,
    pixels: Vec<u8>,
}

#[wasm_bindgen]
impl LipWatcher {
    /// The output for a video with no takes.
    #[wasm_bindgen(js_name = nothingSeen)]
    pub fn nothing_seen() -> Vec<u8> {
        readings::encode(&Lips::default())
    }

    #[wasm_bindgen(js_name = seekPoints)]
    pub fn seek_points(params: &Ts<LipsParams>) -> Throws<Vec<f64>> {
        Ok(Schedule::seek_points(&from_js(params)?.takes))
    }

    /// `key_frames` are the times of those that lead to the seek points, where they are known.
    #[wasm_bindgen(constructor)]
    pub fn new(params: &Ts<LipsParams>, key_frames: Vec<f64>) -> Throws<LipWatcher> {
        let LipsParams { video, takes, .. } = from_js(params)?;
        let watcher = Watcher::new(Schedule::new(takes, key_frames));
        Ok(Self { watcher, aperture: video.aperture, format: FrameFormat::rgbx(0, 0), pixels: Vec::new() })
    }

    #[wasm_bindgen(js_name = nextTime)]
    pub fn next_time(&mut self) -> Option<f64> {
        self.watcher.next_time()
    }

    /// The address at which the next frame's `bytes` go.
    pub fn room(&mut self, bytes: usize) -> *mut u8 {
        self.pixels.resize(bytes, 0);
        self.pixels.as_mut_ptr()
    }

    pub fn see(&mut self, format: &Ts<FrameFormat>) -> Throws<()> {
        self.format = from_js(format)?.cropped(self.aperture);
        Ok(self.watcher.see(frame(&self.format, &self.pixels))?)
    }

    pub fn miss(&mut self) {
        self.watcher.miss();
    }

    pub fn request(&self) -> Throws<Option<FaceRequest>> {
        let input = self.watcher.request(frame(&self.format, &self.pixels))?;
        Ok(input.map(|ModelInput { is_search, values }| FaceRequest { is_search, side: MODEL_SIDE, values }))
    }

    pub fn answer(&mut self, places: &[f32], scores: &[f32]) -> Throws<()> {
        Ok(self.watcher.answer(frame(&self.format, &self.pixels), places, scores)?)
    }

    pub fn finish(self) -> Vec<u8> {
        readings::encode(&self.watcher.finish())
    }
}

/// The watcher knows the time, as it asked for the frame.
fn frame<'a>(format: &'a FrameFormat, data: &'a [u8]) -> Frame<'a> {
    Frame { format, data, time: 0.0 }
}
