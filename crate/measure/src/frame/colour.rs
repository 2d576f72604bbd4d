//! From a frame's channels to full-range R′G′B′ and luma.

use super::{ColourMatrix, FrameFormat};

/// Means are kept in sixteenths of an 8-bit level.
pub(crate) const FINE: i32 = 16;
const UNIT_BITS: i32 = 13;

/// Works in fixed point, so that every computer gives the same result.
pub(crate) struct Converter {
    zero: [i32; 3],
    /// The weight of each channel in red, green, blue and luma.
    weights: [[i32; 3]; 4],
}

impl Converter {
    pub fn new(format: &FrameFormat) -> Self {
        let (red, blue) = match format.matrix {
            ColourMatrix::Bt601 if !format.is_rgb() => (0.299, 0.114),
            ColourMatrix::Bt2020 if !format.is_rgb() => (0.2627, 0.0593),
            _ => (0.2126, 0.0722),
        };
        let green = 1.0 - red - blue;
        let (black, y, c) = if format.full_range { (0, 1.0, 1.0) } else { (16, 255.0 / 219.0, 255.0 / 224.0) };
        let (zero, weights) = if format.is_rgb() {
            ([black; 3], [[0.0, 0.0, y], [y, 0.0, 0.0], [0.0, y, 0.0], [green * y, blue * y, red * y]])
        } else {
            let (cb, cr) = (2.0 * (1.0 - blue) * c, 2.0 * (1.0 - red) * c);
            ([black, 128, 128], [[y, 0.0, cr], [y, -cb * blue / green, -cr * red / green], [y, cb, 0.0], [y, 0.0, 0.0]])
        };
        let fixed = |weight: f64| (weight * f64::from(1 << UNIT_BITS)).round() as i32;
        Self { zero: zero.map(|level| level * FINE), weights: weights.map(|row| row.map(fixed)) }
    }

    // Wrapping arithmetic lets checked builds vectorise too; no 16-bit input can overflow.
    #[inline(always)]
    fn mix(&self, row: usize, means: [u16; 3]) -> i32 {
        let term = |n: usize| i32::from(means[n]).wrapping_sub(self.zero[n]).wrapping_mul(self.weights[row][n]);
        term(0).wrapping_add(term(1)).wrapping_add(term(2))
    }

    /// Red (0), green (1) or blue (2), from the channels' fine means.
    #[inline(always)]
    pub fn primary(&self, primary: usize, means: [u16; 3]) -> u8 {
        (self.mix(primary, means).wrapping_add(FINE << (UNIT_BITS - 1)) >> (UNIT_BITS + 4)).clamp(0, 255) as u8
    }

    /// Fine luma, from the channels' fine means.
    #[inline(always)]
    pub fn luma(&self, means: [u16; 3]) -> u16 {
        (self.mix(3, means).wrapping_add(1 << (UNIT_BITS - 1)) >> UNIT_BITS).clamp(0, 255 * FINE) as u16
    }
}
