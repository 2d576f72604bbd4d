//! The whole frame at a smaller size: upright, with square pixels, and each pixel the mean of the area that it covers.

use vera_model::Fault;

use super::{Converter, FINE, Frame, FrameFormat, Patch, Samples, Unpacker};

/// The weights of one pixel's samples, along one axis, add up to this.
const WHOLE: u16 = 256;

impl Frame<'_> {
    /// No larger than `longest_side`.
    pub fn fitted(&self, longest_side: usize) -> Result<Patch, Fault> {
        let (width, height) = self.format.fitted_size(longest_side);
        let mut unpacker = Unpacker::default();
        let [first, second, third] = unpacker.unpack(*self)?.map(|plane| upright(plane, self.format, width, height));
        let converter = Converter::new(self.format);
        let mut pixels = vec![[0; 3]; width * height];
        let mut primaries = [0; 3].map(|_| vec![0; width]);
        for (y, row) in pixels.chunks_exact_mut(width).enumerate() {
            let [first, second, third] = [&first, &second, &third].map(|plane| &plane[y * width..][..width]);
            // One primary at a time, which the compiler can vectorise.
            for (primary, levels) in primaries.iter_mut().enumerate() {
                for (((level, a), b), c) in levels.iter_mut().zip(first).zip(second).zip(third) {
                    *level = converter.primary(primary, [*a, *b, *c].map(fine));
                }
            }
            let [reds, greens, blues] = &primaries;
            row.iter_mut().zip(reds).zip(greens).zip(blues).for_each(|(((pixel, r), g), b)| *pixel = [*r, *g, *b]);
        }
        Ok(Patch { width, height, pixels })
    }

    /// The luma of the same picture, in full range. Most frames give it from one plane.
    pub fn fitted_luma(&self, longest_side: usize) -> Result<Vec<u8>, Fault> {
        let ((width, height), converter) = (self.format.fitted_size(longest_side), Converter::new(self.format));
        let level = |samples: [u8; 3]| ((converter.luma(samples.map(fine)) + FINE as u16 / 2) / FINE as u16) as u8;
        let mut unpacker = Unpacker::default();
        let planes = unpacker.unpack(*self)?;
        let mut first = upright(planes[0], self.format, width, height);
        if self.format.is_rgb() {
            let [second, third] = [1, 2].map(|index| upright(planes[index], self.format, width, height));
            first.iter_mut().zip(second).zip(third).for_each(|((a, b), c)| *a = level([*a, b, c]));
        } else {
            first.iter_mut().for_each(|luma| *luma = level([*luma, 128, 128]));
        }
        Ok(first)
    }
}

impl FrameFormat {
    pub fn fitted_size(&self, longest_side: usize) -> (usize, usize) {
        let (width, height) = self.displayed_size();
        let scale = (longest_side as f64 / width.max(height)).min(1.0);
        [width, height].map(|side| ((side * scale).round() as usize).max(1)).into()
    }
}

#[inline(always)]
fn fine(sample: u8) -> u16 {
    u16::from(sample).wrapping_mul(FINE as u16)
}

fn upright(plane: Samples, format: &FrameFormat, width: usize, height: usize) -> Vec<u8> {
    let (across, down) = if format.is_sideways() { (height, width) } else { (width, height) };
    format.turned_upright(resized(plane, across, down), width, height)
}

fn resized(plane: Samples, width: usize, height: usize) -> Vec<u8> {
    let (columns, rows) = (Weights::new(plane.width, width), Weights::new(plane.height, height));
    let (mut sums, mut resized) = (vec![0u16; plane.width], vec![0; width * height]);
    for (out, (first, weights)) in resized.chunks_exact_mut(width).zip(rows.each()) {
        sums.fill(0);
        for (y, weight) in (first..).zip(weights) {
            let add = |(sum, level): (&mut u16, &u8)| *sum = sum.wrapping_add(weight.wrapping_mul((*level).into()));
            sums.iter_mut().zip(plane.row(y)).for_each(add);
        }
        // With the count known to the compiler, the usual sizes take a third of the time.
        match columns.count {
            1 => columns.mix(1, &sums, out),
            2 => columns.mix(2, &sums, out),
            count => columns.mix(count, &sums, out),
        }
    }
    resized
}

/// For each pixel along an axis, its first sample, and the weights of `count` samples from there.
struct Weights {
    count: usize,
    firsts: Vec<usize>,
    weights: Vec<u16>,
}

impl Weights {
    fn new(samples: usize, pixels: usize) -> Self {
        // Edges are in units of which a sample has `pixels`, and a pixel has `samples`.
        let (samples, pixels) = (samples as u64, pixels as u64);
        let touched = |pixel: u64| pixel * samples / pixels..((pixel + 1) * samples).div_ceil(pixels);
        let count = (0..pixels).map(touched).map(|range| range.end - range.start).max().unwrap_or(1);
        let firsts: Vec<u64> = (0..pixels).map(|pixel| touched(pixel).start.min(samples - count)).collect();
        let weights = (0..).zip(&firsts).flat_map(|(pixel, first): (u64, _)| {
            let before = move |sample: u64| {
                ((sample * pixels).saturating_sub(pixel * samples).min(samples) * u64::from(WHOLE) / samples) as u16
            };
            (*first..first + count).map(move |sample| before(sample + 1) - before(sample))
        });
        let weights = weights.collect();
        Self { count: count as usize, firsts: firsts.iter().map(|first| *first as usize).collect(), weights }
    }

    fn each(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.firsts.iter().copied().zip(self.weights.chunks_exact(self.count))
    }

    #[inline(always)]
    fn mix(&self, count: usize, sums: &[u16], out: &mut [u8]) {
        const UNIT: u32 = WHOLE as u32 * WHOLE as u32;
        for ((level, first), weights) in out.iter_mut().zip(&self.firsts).zip(self.weights.chunks_exact(count)) {
            let parts = sums[*first..][..count].iter().zip(weights);
            *level = (parts.fold(UNIT / 2, |total, (a, b)| total + u32::from(*a) * u32::from(*b)) / UNIT) as u8;
        }
    }
}

#[cfg(test)]
mod tests {
    use vera_model::Region;

    use super::*;
    use crate::frame::PixelLayout::*;
    use crate::frame::testing::store;

    #[test]
    fn every_layout_and_turn_gives_the_picture_that_sampling_gives() {
        for (layout, bit_depth) in [(Yuv420, 8), (Nv12, 8), (Yuv422, 10), (Bgrx, 8)] {
            for (rotation, flip, longest_side) in [(0, false, 500), (90, false, 45), (180, true, 71), (270, true, 30)] {
                let mut format = FrameFormat { layout, bit_depth, rotation, flip, ..FrameFormat::rgbx(91, 60) };
                format.full_range = layout == Bgrx;
                let data = store(&mut format, |x, y| [30 + 2 * x as u8, 200 - 2 * y as u8, 90]);
                let frame = Frame { format: &format, data: &data, time: 0.0 };
                let (fitted, luma) = (frame.fitted(longest_side).unwrap(), frame.fitted_luma(longest_side).unwrap());
                assert_eq!(fitted.width.max(fitted.height), longest_side.min(91));
                let sampled = frame.sample(Region::FRAME, fitted.width, fitted.height);
                for ((pixel, wanted), luma) in fitted.pixels.iter().zip(sampled.pixels).zip(luma) {
                    // Sampling takes the nearest pixel, whose colour covers two, and the ramp rises by 2 a pixel.
                    assert!(
                        pixel.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 6),
                        "{pixel:?} {wanted:?} {format:?}"
                    );
                    assert!(luma.abs_diff(crate::backdrop::contrast::luma(wanted)) <= 4, "{format:?}");
                }
            }
        }
    }

    #[test]
    fn a_hairline_keeps_its_light_wherever_it_falls() {
        for place in 0..8 {
            let mut format = FrameFormat::rgbx(40, 3);
            let data = store(&mut format, |x, _| [if x == place { 240 } else { 0 }; 3]);
            let luma = Frame { format: &format, data: &data, time: 0.0 }.fitted_luma(15).unwrap();
            assert!(luma.iter().map(|level| u32::from(*level)).sum::<u32>().abs_diff(90) <= 1, "{luma:?}");
        }
    }
}
