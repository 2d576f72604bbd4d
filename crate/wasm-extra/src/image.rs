//! Bindings for the image stage.

use std::io::Read;

use tsify::Ts;
use vera_binding::{Throws, from_js, source, to_js};
use vera_job::readings;
use vera_measure::image::{self, ImageDecoding, ImageFrame, ImageFrames};
use vera_measure::picture::PictureParams;
use vera_model::{Fault, FaultKind};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// An image's decoder with the bytes that it borrows, since it must outlive each call.
#[wasm_bindgen]
pub struct ImageFile {
    // Declared first, so dropped first.
    frames: ImageFrames<'static>,
    _bytes: Vec<u8>,
}

#[wasm_bindgen]
impl ImageFile {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &Blob) -> Throws<ImageFile> {
        image::check_size(file.size() as u64)?;
        let mut bytes = vec![0; file.size() as usize];
        source::open(file).read_exact(&mut bytes).map_err(Fault::from)?;
        // SAFETY: moving the vector leaves its buffer in place, and it is kept unchanged until the only borrower has
        // been dropped.
        let borrowed = unsafe { std::slice::from_raw_parts(bytes.as_ptr(), bytes.len()) };
        Ok(Self { frames: ImageFrames::open(borrowed)?, _bytes: bytes })
    }

    pub fn decoding(&self) -> Throws<Ts<ImageDecoding>> {
        to_js(&self.frames.decoding())
    }

    #[wasm_bindgen(js_name = supplyFrame)]
    pub fn supply_frame(&mut self, rgba: Vec<u8>, width: u32, delay_ms: f64) {
        self.frames.supply_frame(rgba, width, delay_ms);
    }

    #[wasm_bindgen(js_name = supplyItem)]
    pub fn supply_item(&mut self, item: u32, rgba: Vec<u8>, width: u32) {
        self.frames.supply_item(item, rgba, width);
    }

    /// The next frame, to be shown.
    #[wasm_bindgen(js_name = nextPixels)]
    pub fn next_pixels(&mut self) -> Throws<ImagePixels> {
        let ImageFrame { width, rgba, shown, .. } = self.next_frame()?;
        Ok(ImagePixels { width, end: shown.end, rgba })
    }
}

impl ImageFile {
    pub fn next_frame(&mut self) -> Result<ImageFrame, Fault> {
        self.frames
            .next()
            .ok_or_else(|| Fault::new(FaultKind::Internal, "Vera asked for a frame past the image's last."))?
    }
}

#[wasm_bindgen]
pub struct ImagePixels {
    pub width: usize,
    /// When an animation's next frame takes its place.
    pub end: f64,
    rgba: Vec<u8>,
}

#[wasm_bindgen]
impl ImagePixels {
    #[wasm_bindgen(js_name = intoRgba)]
    pub fn into_rgba(self) -> Vec<u8> {
        self.rgba
    }
}

#[wasm_bindgen]
pub struct ImageMeter(image::ImageMeter);

#[wasm_bindgen]
impl ImageMeter {
    #[wasm_bindgen(constructor)]
    pub fn new(image: &ImageFile, params: &Ts<PictureParams>) -> Throws<ImageMeter> {
        Ok(Self(image::ImageMeter::new(&image.frames, &from_js(params)?)))
    }

    #[wasm_bindgen(js_name = measureNext)]
    pub fn measure_next(&mut self, image: &mut ImageFile) -> Throws<()> {
        Ok(self.0.push(image.next_frame()?)?)
    }

    pub fn output(&self) -> Vec<u8> {
        readings::encode(&self.0.result())
    }
}
