//! One decoded frame, as the decoder laid it out, and the ways to read its pixels.

mod alpha;
mod channels;
mod colour;
mod fit;
mod grid;
pub mod kernels;
mod patch;
mod planes;
#[cfg(test)]
pub(crate) mod testing;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::alpha::flatten;
pub(crate) use self::channels::Channel;
pub(crate) use self::colour::{Converter, FINE};
pub use self::grid::Grid;
pub use self::patch::Patch;
pub(crate) use self::planes::{Samples, Unpacker};
pub use vera_model::video::{Aperture, ColourMatrix, Transfer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum PixelLayout {
    Yuv420,
    Yuv422,
    Yuv444,
    Nv12,
    /// Four bytes a pixel; the fourth is ignored.
    Rgbx,
    Bgrx,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Plane {
    pub offset: usize,
    /// Bytes from one row to the next.
    pub stride: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FrameFormat {
    pub layout: PixelLayout,
    /// 8, or 10 or 12 in little-endian 16-bit words.
    pub bit_depth: u8,
    /// The visible size, before rotation.
    pub width: usize,
    pub height: usize,
    pub planes: Vec<Plane>,
    pub full_range: bool,
    pub matrix: ColourMatrix,
    pub transfer: Transfer,
    /// Degrees clockwise that a player turns the frame: 0, 90, 180 or 270.
    pub rotation: u16,
    /// Whether a player mirrors the frame left to right, after turning it.
    pub flip: bool,
    /// A pixel's width over its height, before rotation.
    pub pixel_aspect: f64,
}

impl FrameFormat {
    /// Tightly packed, upright RGBA, as an image decoder or a canvas gives it.
    pub fn rgbx(width: usize, height: usize) -> Self {
        Self {
            layout: PixelLayout::Rgbx,
            bit_depth: 8,
            width,
            height,
            planes: vec![Plane { offset: 0, stride: width * 4 }],
            full_range: true,
            matrix: ColourMatrix::Bt709,
            transfer: Transfer::Sdr,
            rotation: 0,
            flip: false,
            pixel_aspect: 1.0,
        }
    }

    /// The same samples, read only inside the aperture. Where that starts between two chroma samples, the earlier is taken.
    pub fn cropped(mut self, aperture: Option<Aperture>) -> Self {
        let Some(aperture) = aperture.filter(|aperture| aperture.fits(self.width, self.height)) else { return self };
        let (left, top, bytes) =
            (aperture.left as usize, aperture.top as usize, if self.bit_depth > 8 { 2 } else { 1 });
        for (index, plane) in self.planes.iter_mut().enumerate() {
            let (across, down) = match (self.layout, index) {
                (PixelLayout::Rgbx | PixelLayout::Bgrx, _) => (left * 4, top),
                (PixelLayout::Yuv420, 1 | 2) => (left / 2, top / 2),
                (PixelLayout::Yuv422, 1 | 2) => (left / 2, top),
                (PixelLayout::Nv12, 1) => (left / 2 * 2, top / 2),
                _ => (left, top),
            };
            plane.offset += down * plane.stride + across * bytes;
        }
        Self { width: aperture.width as usize, height: aperture.height as usize, ..self }
    }

    /// Whether the stored rows are displayed as columns.
    pub fn is_sideways(&self) -> bool {
        self.rotation % 180 == 90
    }

    /// Width and height in stored pixels, once the frame is upright.
    pub fn upright_size(&self) -> (usize, usize) {
        if self.is_sideways() { (self.height, self.width) } else { (self.width, self.height) }
    }

    /// Width and height in square pixels, as a player shows the frame.
    pub fn displayed_size(&self) -> (f64, f64) {
        let (width, height) = (self.width as f64 * self.pixel_aspect, self.height as f64);
        if self.is_sideways() { (height, width) } else { (width, height) }
    }

    /// Whether the displayed x axis, and the displayed y axis, run against the stored axis that they lie on.
    pub(crate) fn reversed_axes(&self) -> (bool, bool) {
        (matches!(self.rotation, 90 | 180) != self.flip, matches!(self.rotation, 180 | 270))
    }

    /// A picture in the stored order, as one of `width` × `height` in the displayed order.
    fn turned_upright<T: Copy>(&self, stored: Vec<T>, width: usize, height: usize) -> Vec<T> {
        let (sideways, (x_reversed, y_reversed)) = (self.is_sideways(), self.reversed_axes());
        if !(sideways || x_reversed || y_reversed) {
            return stored;
        }
        let (x_step, y_step) = if sideways { (height, 1) } else { (1, width) };
        let mut upright = Vec::with_capacity(stored.len());
        for y in 0..height {
            let row = &stored[y_step * if y_reversed { height - 1 - y } else { y }..];
            upright.extend((0..width).map(|x| row[x_step * if x_reversed { width - 1 - x } else { x }]));
        }
        upright
    }

    pub(crate) fn is_rgb(&self) -> bool {
        matches!(self.layout, PixelLayout::Rgbx | PixelLayout::Bgrx) || self.matrix == ColourMatrix::Identity
    }
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub format: &'a FrameFormat,
    pub data: &'a [u8],
    /// When the frame is first shown, on the player's clock.
    pub time: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_aperture_moves_each_plane_by_its_own_samples() {
        let aperture = Aperture::cropping((100, 50), [10, 4, 6, 2]);
        let planes = [(0, 200), (10_000, 100), (20_000, 100)].map(|(offset, stride)| Plane { offset, stride }).to_vec();
        let format = FrameFormat { layout: PixelLayout::Yuv420, bit_depth: 10, planes, ..FrameFormat::rgbx(100, 50) }
            .cropped(aperture);
        assert_eq!((format.width, format.height), (92, 36));
        assert_eq!(Vec::from_iter(format.planes.iter().map(|plane| plane.offset)), [2012, 10_506, 20_506]);
        assert_eq!(FrameFormat::rgbx(100, 50).cropped(aperture).planes[0].offset, 4024);
        assert_eq!(FrameFormat::rgbx(92, 36).cropped(aperture), FrameFormat::rgbx(92, 36));
    }
}
