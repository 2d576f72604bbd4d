//! The frames of an animated PNG, composed as section 11.3.6 of the third edition says.
//!
//! The `image` crate's own composing brings a cleared area back when the next frame is restored.

use std::io::Cursor;

use image::error::DecodingError;
use image::{Delay, Frame, Frames, ImageError, ImageFormat, ImageResult, Pixel, Rgba, RgbaImage};
use png::{BlendOp, ColorType, DisposeOp, Transformations};

use super::frames::MAX_DECODER_BYTES;

struct Composer<'a> {
    reader: png::Reader<Cursor<&'a [u8]>>,
    canvas: RgbaImage,
    part: Vec<u8>,
}

/// Its size must have been admitted. The frames end in an error, not in `None`.
pub fn frames(bytes: &[u8]) -> ImageResult<Frames<'_>> {
    let limits = png::Limits { bytes: MAX_DECODER_BYTES as usize };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(corrupt)?;
    let (width, height) = reader.info().size();
    let mut part = vec![0; reader.output_buffer_size().unwrap_or_default()];
    // A picture with no frame control is for viewers that do not animate.
    if reader.info().frame_control.is_none() {
        reader.next_frame(&mut part).map_err(corrupt)?;
    }
    let mut composer = Composer { reader, canvas: RgbaImage::new(width, height), part };
    Ok(Frames::new(Box::new(std::iter::repeat_with(move || composer.next_frame()))))
}

impl Composer<'_> {
    fn next_frame(&mut self) -> ImageResult<Frame> {
        let output = self.reader.next_frame(&mut self.part).map_err(corrupt)?;
        let control = self.reader.info().frame_control.unwrap_or_default();
        let mut shown = self.canvas.clone();
        let places = (0..output.height).flat_map(|y| (0..output.width).map(move |x| (x, y)));
        for ((x, y), samples) in places.zip(self.part.chunks_exact(output.color_type.samples())) {
            let (x, y) = (control.x_offset + x, control.y_offset + y);
            let Some(pixel) = shown.get_pixel_mut_checked(x, y) else { continue };
            let lanes = if output.color_type == ColorType::Rgba { [0, 1, 2, 3] } else { [0, 0, 0, 1] };
            let new = Rgba(lanes.map(|lane| samples.get(lane).copied().unwrap_or(u8::MAX)));
            match control.blend_op {
                BlendOp::Source => *pixel = new,
                BlendOp::Over => pixel.blend(&new),
            }
            match control.dispose_op {
                DisposeOp::None => self.canvas.put_pixel(x, y, *pixel),
                DisposeOp::Background => self.canvas.put_pixel(x, y, Rgba([0; 4])),
                DisposeOp::Previous => {}
            }
        }
        let a_second = if control.delay_den == 0 { 100 } else { control.delay_den.into() };
        Ok(Frame::from_parts(shown, 0, 0, Delay::from_numer_denom_ms(u32::from(control.delay_num) * 1000, a_second)))
    }
}

fn corrupt(error: png::DecodingError) -> ImageError {
    ImageError::Decoding(DecodingError::new(ImageFormat::Png.into(), error))
}
