//! Bindings for the screen_text stage.

use tsify::Ts;
use vera_binding::{Throws, from_js};
use vera_job::readings;
use vera_measure::frame::{Aperture, Frame, FrameFormat, flatten};
use vera_measure::ocr::{Alphabet, ModelInput, Moment, Reader, Schedule};
use vera_model::Span;
use vera_stages::stage::screen_text::ScreenTextParams;
use wasm_bindgen::prelude::*;

use crate::image::ImageFile;

/// A tensor of 1 × 3 × `height` × `width`, for the recogniser if it `is_line`, else for the detector.
#[wasm_bindgen]
pub struct ReadingRequest {
    #[wasm_bindgen(js_name = isLine)]
    pub is_line: bool,
    pub width: usize,
    pub height: usize,
    values: Vec<f32>,
}

#[wasm_bindgen]
impl ReadingRequest {
    #[wasm_bindgen(js_name = intoValues)]
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }
}

#[wasm_bindgen]
pub struct ScreenReader {
    reader: Reader,
    schedule: Schedule,
    span: Span,
    moment: Moment,
    aperture: Option<Aperture>,
    pixels: Vec<u8>,
}

#[wasm_bindgen]
impl ScreenReader {
    /// `characters` is the recogniser's settings file, or with `in_model`, the recogniser itself.
    #[wasm_bindgen(constructor)]
    pub fn new(params: &Ts<ScreenTextParams>, characters: &[u8], in_model: bool) -> Throws<ScreenReader> {
        let ScreenTextParams { span, key_times, video, .. } = from_js(params)?;
        let alphabet = if in_model { Alphabet::of_model(characters) } else { Alphabet::of_settings(characters) };
        let (reader, schedule) = (Reader::new(alphabet?, video.is_none()), Schedule::new(span, &key_times));
        let (moment, aperture) =
            (Moment { span, is_key: false, is_last: false }, video.and_then(|video| video.aperture));
        Ok(Self { reader, schedule, span, moment, aperture, pixels: Vec::new() })
    }

    /// The time of the video's next frame to scan.
    #[wasm_bindgen(js_name = nextTime)]
    pub fn next_time(&mut self) -> Option<f64> {
        self.moment = self.schedule.next()?;
        // Just inside the frame, whichever way its timestamp was rounded.
        Some(self.moment.span.start + Span::SLACK_S)
    }

    /// The time of a frame that can stand in for that one, if it is lost.
    #[wasm_bindgen(js_name = spareTime)]
    pub fn spare_time(&self) -> f64 {
        (self.moment.span.start + self.moment.span.end) / 2.0
    }

    /// The address at which that frame's `bytes` go.
    pub fn room(&mut self, bytes: usize) -> *mut u8 {
        self.pixels.resize(bytes, 0);
        self.pixels.as_mut_ptr()
    }

    /// Takes the frame that was put there.
    pub fn see(&mut self, format: &Ts<FrameFormat>, has_alpha: bool) -> Throws<()> {
        let format = from_js(format)?.cropped(self.aperture);
        if has_alpha {
            flatten(&format, &mut self.pixels)?;
        }
        let frame = Frame { format: &format, data: &self.pixels, time: self.moment.span.start };
        Ok(self.reader.see(frame, self.moment)?)
    }

    pub fn miss(&mut self) {
        self.reader.miss();
    }

    /// Takes the image's next frame as `see` takes a video's, and gives its time.
    #[wasm_bindgen(js_name = nextImageFrame)]
    pub fn next_image_frame(&mut self, image: &mut ImageFile) -> Throws<f64> {
        let frame = image.next_frame()?;
        if let Some(moment) = self.schedule.of_frame(frame.shown) {
            let format = FrameFormat::rgbx(frame.width, frame.height);
            self.reader.see(Frame { format: &format, data: &frame.rgba, time: moment.span.start }, moment)?;
        }
        Ok(frame.shown.start)
    }

    pub fn request(&self) -> Option<ReadingRequest> {
        let ModelInput { is_line, width, height, values } = self.reader.request()?;
        Some(ReadingRequest { is_line, width, height, values })
    }

    pub fn answer(&mut self, output: &[f32]) -> Throws<()> {
        Ok(self.reader.answer(output)?)
    }

    pub fn output(&self) -> Vec<u8> {
        readings::encode(&self.reader.track(self.span.end))
    }
}
