//! Frames of a known picture in any format, for tests.

use super::{ColourMatrix, FrameFormat, PixelLayout, Plane};

/// Stores `paint(x, y)`, R′G′B′ at a stored pixel, in `format`, whose planes it lays out with padded rows.
pub fn store(format: &mut FrameFormat, paint: impl Fn(usize, usize) -> [u8; 3]) -> Vec<u8> {
    let (layout, depth) = (format.layout, format.bit_depth);
    let (is_rgb, full_range, matrix) = (format.is_rgb(), format.full_range, format.matrix);
    let channels = |x, y| {
        let [r, g, b] = paint(x, y).map(f64::from);
        let (kr, kb) = match matrix {
            ColourMatrix::Bt601 => (0.299, 0.114),
            ColourMatrix::Bt2020 => (0.2627, 0.0593),
            _ => (0.2126, 0.0722),
        };
        let luma = kr * r + (1.0 - kr - kb) * g + kb * b;
        let level = |value: f64| if full_range { value } else { 16.0 + value * 219.0 / 255.0 };
        let chroma = |value: f64| 128.0 + if full_range { value } else { value * 224.0 / 255.0 };
        match is_rgb {
            true => [g, b, r].map(level),
            false => [level(luma), chroma((b - luma) / (2.0 - 2.0 * kb)), chroma((r - luma) / (2.0 - 2.0 * kr))],
        }
    };
    let planes: Vec<(&[usize], usize, usize)> = match layout {
        PixelLayout::Yuv420 => vec![(&[0], 1, 1), (&[1], 2, 2), (&[2], 2, 2)],
        PixelLayout::Yuv422 => vec![(&[0], 1, 1), (&[1], 2, 1), (&[2], 2, 1)],
        PixelLayout::Yuv444 => vec![(&[0], 1, 1), (&[1], 1, 1), (&[2], 1, 1)],
        PixelLayout::Nv12 => vec![(&[0], 1, 1), (&[1, 2], 2, 2)],
        PixelLayout::Rgbx => vec![(&[2, 0, 1, 0], 1, 1)],
        PixelLayout::Bgrx => vec![(&[1, 0, 2, 0], 1, 1)],
    };
    let (mut data, bytes) = (vec![0xee; 6], usize::from(depth).div_ceil(8));
    format.planes.clear();
    for (lanes, across, down) in planes {
        let stride = format.width.div_ceil(across) * lanes.len() * bytes + 10;
        format.planes.push(Plane { offset: data.len(), stride });
        for y in (0..format.height).step_by(down) {
            for levels in (0..format.width).step_by(across).map(|x| channels(x, y)) {
                for lane in lanes {
                    let code = ((levels[*lane] * f64::from(1 << (depth - 8))).round() as u16).min((1 << depth) - 1);
                    data.extend(&code.to_le_bytes()[..bytes]);
                }
            }
            data.extend([0xee; 10]);
        }
    }
    data.truncate(data.len() - 10);
    data
}
