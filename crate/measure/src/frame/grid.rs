//! The small picture that cuts, hashes, colours and flashing all work on.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::kernels::{MAX_SUMMED_ROWS, fast};
use super::planes::Samples;
use super::{Converter, FINE, FrameFormat};

/// The frame as displayed (upright), in cells of mean 8-bit full-range R′G′B′, row by row. Frames of every size and
/// shape give [`Grid::WIDTH`] × [`Grid::HEIGHT`] cells, so a cell is always the same share of the screen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub red: Vec<u8>,
    pub green: Vec<u8>,
    pub blue: Vec<u8>,
}

impl Grid {
    pub const WIDTH: usize = 160;
    pub const HEIGHT: usize = 90;
    pub const CELLS: usize = Self::WIDTH * Self::HEIGHT;

    /// The grid, and each cell's luma in sixteenths of a level.
    pub(crate) fn with_luma(planes: &[Samples; 3], format: &FrameFormat) -> (Self, Vec<u16>) {
        let [first, second, third] = planes.map(|plane| upright_means(plane, format));
        let cells = || first.iter().zip(&second).zip(&third).map(|((a, b), c)| [*a, *b, *c]);
        let converter = Converter::new(format);
        let [red, green, blue] =
            [0, 1, 2].map(|primary| cells().map(|cell| converter.primary(primary, cell)).collect());
        let luma = cells().map(|cell| converter.luma(cell)).collect();
        (Self { width: Self::WIDTH, height: Self::HEIGHT, red, green, blue }, luma)
    }
}

fn upright_means(plane: Samples, format: &FrameFormat) -> Vec<u16> {
    let (across, down) = if format.is_sideways() { (Grid::HEIGHT, Grid::WIDTH) } else { (Grid::WIDTH, Grid::HEIGHT) };
    // At the usual sizes no cell parts a pair of columns, and pairs are summed at twice the speed.
    let means = if plane.width.is_multiple_of(2 * across) { cell_means::<2> } else { cell_means::<1> };
    format.turned_upright(means(plane, across, down), Grid::WIDTH, Grid::HEIGHT)
}

/// The samples of one cell along one axis. Cells share a sample when there are too few to go round.
fn cell_range(cell: usize, cells: usize, samples: usize) -> Range<usize> {
    let edge = |cell: usize| ((cell as u64 * samples as u64 + cells as u64 / 2) / cells as u64) as usize;
    let middle = (2 * cell + 1) * samples.min(cells) / (2 * cells);
    if samples < cells { middle..middle + 1 } else { edge(cell)..edge(cell + 1) }
}

fn cell_means<const GROUP: usize>(plane: Samples, across: usize, down: usize) -> Vec<u16> {
    const UNIT_BITS: u32 = 24;
    let reciprocal = |range: &Range<usize>| (1u64 << UNIT_BITS).div_ceil(range.len() as u64);
    let columns = (0..across).map(|cell| cell_range(cell, across, plane.width));
    let columns: Vec<_> = columns.map(|range| (reciprocal(&range), range.start / GROUP..range.end / GROUP)).collect();
    let (mut totals, mut means) = (vec![0u32; plane.width / GROUP + 1], vec![0u16; across * down]);
    for (band, means) in means.chunks_exact_mut(across).enumerate() {
        let rows = cell_range(band, down, plane.height);
        let weight = reciprocal(&rows) * FINE as u64;
        for first in rows.clone().step_by(MAX_SUMMED_ROWS) {
            let count = MAX_SUMMED_ROWS.min(rows.end - first);
            fast::running_totals::<GROUP>(
                &plane.data[first * plane.stride..],
                plane.stride,
                count,
                0,
                &mut totals[1..],
            );
            for (mean, (share, columns)) in means.iter_mut().zip(&columns) {
                let sum = u64::from(totals[columns.end].wrapping_sub(totals[columns.start]));
                *mean += ((sum.wrapping_mul(*share).wrapping_mul(weight) + (1 << (2 * UNIT_BITS - 1)))
                    >> (2 * UNIT_BITS)) as u16;
            }
        }
    }
    means
}

#[cfg(test)]
mod tests {
    use vera_model::{FaultKind, Region};

    use super::*;
    use crate::frame::testing::store;
    use crate::frame::{ColourMatrix, Frame, PixelLayout, Unpacker};

    /// Top left, top right, bottom left and bottom right, as stored.
    const QUARTERS: [[u8; 3]; 4] = [[200, 30, 40], [0, 0, 0], [20, 90, 220], [255, 255, 255]];

    /// Asserts that the displayed corners show these of the stored quarters, in the grid and in a patch.
    fn assert_corners(mut format: FrameFormat, expected: [usize; 4]) {
        let (width, height) = (format.width, format.height);
        let data = store(&mut format, |x, y| QUARTERS[2 * x / width + 2 * (2 * y / height)]);
        let frame = Frame { format: &format, data: &data, time: 0.0 };
        let grid = Grid::with_luma(&Unpacker::default().unpack(frame).unwrap(), &format).0;
        let patch = frame.sample(Region::FRAME, 4, 4).pixels;
        let corners = [(0, 0), (Grid::WIDTH - 1, 3), (Grid::CELLS - Grid::WIDTH, 12), (Grid::CELLS - 1, 15)];
        for ((cell, pixel), quarter) in corners.into_iter().zip(expected) {
            for found in [[grid.red[cell], grid.green[cell], grid.blue[cell]], patch[pixel]] {
                let is_near = found.iter().zip(QUARTERS[quarter]).all(|(a, b)| a.abs_diff(b) <= 2);
                assert!(is_near, "{found:?} is not {:?} in {format:?}", QUARTERS[quarter]);
            }
        }
    }

    #[test]
    fn every_layout_depth_range_and_matrix_gives_the_same_colours() {
        use ColourMatrix::*;
        use PixelLayout::*;
        let planar = [Yuv420, Yuv422, Yuv444].into_iter().flat_map(|layout| [8, 10, 12].map(|depth| (layout, depth)));
        for (layout, bit_depth) in planar.chain([(Nv12, 8), (Rgbx, 8), (Bgrx, 8)]) {
            for (matrix, full_range) in [(Bt601, false), (Bt709, true), (Bt2020, false), (Identity, true)] {
                let format = FrameFormat { layout, bit_depth, matrix, full_range, ..FrameFormat::rgbx(333, 101) };
                assert_corners(format, [0, 1, 2, 3]);
            }
        }
    }

    #[test]
    fn a_frame_is_turned_and_then_mirrored() {
        for (rotation, [a, b, c, d]) in
            [(0, [0, 1, 2, 3]), (90, [2, 0, 3, 1]), (180, [3, 2, 1, 0]), (270, [1, 3, 0, 2])]
        {
            let format = FrameFormat { layout: PixelLayout::Yuv420, rotation, ..FrameFormat::rgbx(320, 200) };
            assert_corners(format.clone(), [a, b, c, d]);
            assert_corners(FrameFormat { flip: true, ..format }, [b, a, d, c]);
        }
    }

    #[test]
    fn pairs_of_columns_give_the_means_of_single_ones() {
        let data: Vec<u8> = (0..650 * 100_usize).map(|n| (n * n % 251) as u8).collect();
        let plane = Samples { data: &data, stride: 650, width: 640, height: 100 };
        assert_eq!(cell_means::<2>(plane, 160, 90), cell_means::<1>(plane, 160, 90));
    }

    #[test]
    fn tiny_and_very_tall_frames_fill_the_grid() {
        assert_corners(FrameFormat::rgbx(1, 1), [0; 4]);
        assert_corners(FrameFormat::rgbx(2, 2), [0, 1, 2, 3]);
        assert_corners(FrameFormat::rgbx(4, 30_000), [0, 1, 2, 3]);
    }

    #[test]
    fn a_frame_without_its_pixels_is_refused() {
        let no_planes = FrameFormat { planes: Vec::new(), ..FrameFormat::rgbx(2, 2) };
        for format in [FrameFormat::rgbx(4, 5), FrameFormat::rgbx(0, 0), FrameFormat::rgbx(4, usize::MAX), no_planes] {
            let refusal = Unpacker::default().unpack(Frame { format: &format, data: &[0; 79], time: 0.0 }).map(|_| ());
            assert_eq!(refusal.unwrap_err().kind, FaultKind::Malformed);
        }
    }
}
