//! Prints what the network for dropped frames is given, for `tests/accuracy/train-stutter.py`.
//!
//! `lull_features WIDTH HEIGHT RATE` reads 8-bit 4:2:0 frames of an even size. For each lull it writes a line of JSON:
//! the frame that stays, the frame after its repeats, and the features.

use std::io::Read;

use vera_measure::frame::{Frame, FrameFormat, PixelLayout, Plane};
use vera_measure::picture::{FramePass, PictureMeter, PictureParams};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |nth: usize| std::env::args().nth(nth).unwrap_or_default();
    let (width, height, rate): (usize, usize, f64) = (argument(1).parse()?, argument(2).parse()?, argument(3).parse()?);
    let area = width * height;
    let planes =
        [(0, width), (area, width / 2), (area * 5 / 4, width / 2)].map(|(offset, stride)| Plane { offset, stride });
    let format = FrameFormat {
        layout: PixelLayout::Yuv420,
        planes: planes.to_vec(),
        full_range: false,
        ..FrameFormat::rgbx(width, height)
    };
    let params = PictureParams::default();
    let (mut pass, mut meter) = (FramePass::new(&params), PictureMeter::new(&params));
    let (mut data, mut time) = (vec![0; area * 3 / 2], 0.0);
    while std::io::stdin().read_exact(&mut data).is_ok() {
        meter.push(pass.reduce(Frame { format: &format, data: &data, time }).map_err(|fault| format!("{fault:?}"))?);
        time += rate.recip();
    }
    let picture = meter.result(time);
    let lulls = picture.lulls();
    for (index, lull) in lulls.iter().enumerate() {
        println!("[{}, {}, {:?}]", lull.frames.start, lull.frames.end, picture.describe_lull(&lulls, index));
    }
    Ok(())
}
