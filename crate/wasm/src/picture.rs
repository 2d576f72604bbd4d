//! Bindings for the picture stage.

use tsify::Ts;
use vera_binding::{Throws, from_js};
use vera_job::readings;
use vera_job::readings::picture::VideoPicture;
use vera_measure::frame::FrameFormat;
use vera_model::Span;
use vera_stages::stage::picture::VideoParams;
use vera_stages::video;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct MeasuredFrame(video::MeasuredFrame);

#[wasm_bindgen]
impl MeasuredFrame {
    /// Bytes that can cross to another worker.
    pub fn pack(self) -> Vec<u8> {
        readings::encode(&self.0)
    }

    pub fn unpack(bytes: &[u8]) -> Throws<MeasuredFrame> {
        Ok(Self(readings::decode(bytes)?))
    }
}

#[wasm_bindgen]
pub struct FrameReducer(pub(crate) video::FrameReducer);

#[wasm_bindgen]
impl FrameReducer {
    #[wasm_bindgen(constructor)]
    pub fn new(params: &Ts<VideoParams>) -> Throws<FrameReducer> {
        Ok(Self(video::FrameReducer::new(&from_js(params)?)))
    }

    /// The address at which the next frame's `bytes` go.
    pub fn room(&mut self, bytes: usize) -> *mut u8 {
        self.0.pixels.resize(bytes, 0);
        self.0.pixels.as_mut_ptr()
    }

    #[wasm_bindgen(js_name = setFormat)]
    pub fn set_format(&mut self, format: &Ts<FrameFormat>) -> Throws<()> {
        self.0.set_format(from_js(format)?);
        Ok(())
    }

    pub fn reduce(&mut self, time: f64, has_alpha: bool) -> Throws<MeasuredFrame> {
        Ok(MeasuredFrame(self.0.reduce(time, has_alpha)?))
    }
}

#[wasm_bindgen]
pub struct VideoMeter(video::VideoMeter);

#[wasm_bindgen]
impl VideoMeter {
    #[wasm_bindgen(constructor)]
    pub fn new(params: &Ts<VideoParams>) -> Throws<VideoMeter> {
        Ok(Self(video::VideoMeter::new(&from_js(params)?)))
    }

    pub fn push(&mut self, frame: MeasuredFrame) {
        self.0.push(frame.0);
    }

    pub fn damaged(&mut self, start: f64, end: f64) {
        self.0.damaged(Span::new(start, end));
    }

    pub fn output(&self, end: f64) -> Vec<u8> {
        readings::encode(&self.0.result(end))
    }
}

#[wasm_bindgen(js_name = lacksFramesUnexplained)]
pub fn lacks_frames_unexplained(output: &[u8], declared: usize) -> Throws<bool> {
    Ok(readings::decode::<VideoPicture>(output)?.lacks_frames_unexplained(declared))
}
