//! Small made-up videos for tests, measured by the real frame pass.

use std::ops::Range;

use serde_json::{Value, json};
use vera_job::readings::Reading;
use vera_job::readings::picture::VideoPicture;
use vera_measure::frame::{Frame, FrameFormat};
use vera_measure::picture::{FramePass, Picture, PictureMeter, PictureParams};
use vera_model::report::Severity;
pub use vera_model::report::Severity::{Fail, Note, Warn};

use crate::check::Check;
use crate::testing::Fixture;

const WIDTH: usize = 320;
const HEIGHT: usize = 180;
const RATE: f64 = 25.0;
/// Pixels a frame. A scene repeats after its width.
const PAN_SPEED: usize = 3;

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const NAVY: [u8; 3] = [48, 64, 112];

#[derive(Clone)]
pub struct Canvas(Vec<[u8; 4]>);

fn noise(seed: usize, x: usize, y: usize) -> f32 {
    let mixed = ((seed * 7919 + x) as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 24) as f32 / 255.0 - 0.5
}

impl Canvas {
    /// A landscape of noise at several sizes, panned for `frames` frames.
    pub fn scene(seed: usize, frames: usize) -> Self {
        let level = |x: usize, y: usize, size: usize| {
            let corner = |right, down| noise(seed + size, (x / size + right) % (WIDTH / size), y / size + down);
            let (across, down) = ((x % size) as f32 / size as f32, (y % size) as f32 / size as f32);
            let edge = |row| corner(0, row) * (1.0 - across) + corner(1, row) * across;
            edge(0) * (1.0 - down) + edge(1) * down
        };
        let pixel = |at: usize| {
            let sizes = [(80, 150.0), (16, 70.0), (4, 30.0), (1, 16.0)];
            let luma =
                128.0 + sizes.iter().map(|(size, weight)| weight * level(at % WIDTH, at / WIDTH, *size)).sum::<f32>();
            [(luma + 10.0) as u8, luma as u8, (luma - 10.0) as u8, 255]
        };
        let mut canvas = Self((0..WIDTH * HEIGHT).map(pixel).collect());
        canvas.pan(frames);
        canvas
    }

    fn pan(&mut self, frames: usize) {
        self.0.chunks_mut(WIDTH).for_each(|row| row.rotate_left(frames * PAN_SPEED % WIDTH));
    }

    fn each_level(&mut self, change: impl Fn(usize, u8) -> u8) {
        for (at, level) in self.0.as_flattened_mut().iter_mut().enumerate() {
            *level = change(at, *level);
        }
    }

    pub fn rectangle(&mut self, columns: Range<usize>, rows: Range<usize>, [red, green, blue]: [u8; 3]) {
        rows.for_each(|y| self.0[y * WIDTH..][columns.clone()].fill([red, green, blue, 255]));
    }

    /// Thin white strokes, as a short word has.
    pub fn word(&mut self, x: usize, y: usize) {
        (x..x + 24).step_by(4).for_each(|stroke| self.rectangle(stroke..stroke + 1, y..y + 7, WHITE));
    }

    pub fn pillarbox(&mut self, depth: usize) {
        [0, WIDTH - depth].into_iter().for_each(|x| self.rectangle(x..x + depth, 0..HEIGHT, BLACK));
    }

    pub fn grade(&mut self, gain: f32, lift: f32) {
        let curve: [u8; 256] = std::array::from_fn(|level| (level as f32 * gain + lift) as u8);
        self.each_level(|_, level| curve[usize::from(level)]);
    }

    pub fn mix(&mut self, other: &Canvas, share: f32) {
        let other = other.0.as_flattened();
        self.each_level(|at, level| (f32::from(level) * (1.0 - share) + f32::from(other[at]) * share).round() as u8);
    }

    /// The same picture with a key frame's new errors.
    pub fn requantise(&mut self, seed: usize) {
        self.each_level(|at, level| {
            (f32::from(level) + 0.5 + 5.0 * noise(seed, at / 4 % WIDTH / 4, at / 4 / WIDTH / 4)) as u8
        });
    }

    /// The columns at an eighth of their resolution.
    pub fn blur(&mut self, columns: Range<usize>) {
        let sharp = self.0.clone();
        for (y, x) in (0..HEIGHT).flat_map(|y| columns.clone().map(move |x| (y, x))) {
            let corner = |right: usize, down: usize| {
                let weight = [8 - x % 8, x % 8][right] * [8 - y % 8, y % 8][down];
                weight
                    * usize::from(sharp[((y / 8 + down) * 8).min(HEIGHT - 1) * WIDTH + (x / 8 + right) * 8 % WIDTH][1])
            };
            let luma = ((corner(0, 0) + corner(0, 1) + corner(1, 0) + corner(1, 1)) / 64) as u8;
            self.0[y * WIDTH + x] = [luma.saturating_add(10), luma, luma.saturating_sub(10), 255];
        }
    }

    /// Flat blocks of 8 × 8.
    pub fn starve(&mut self) {
        (0..WIDTH * HEIGHT).for_each(|at| self.0[at] = self.0[at / WIDTH / 8 * 8 * WIDTH + at % WIDTH / 8 * 8]);
    }
}

/// A 25 fps video, built a stretch at a time. Each `edit` gets the frame's number within its stretch.
pub struct Reel {
    pass: FramePass,
    meter: PictureMeter,
    count: usize,
    /// How many frames of panning there have been.
    panned: usize,
    last: Canvas,
}

impl Default for Reel {
    fn default() -> Self {
        let params = PictureParams::default();
        Self {
            pass: FramePass::new(&params),
            meter: PictureMeter::new(&params),
            count: 0,
            panned: 0,
            last: Canvas(Vec::new()),
        }
    }
}

impl Reel {
    pub fn new() -> Self {
        Self::default()
    }

    fn show(mut self, base: &Canvas, frames: usize, edit: impl Fn(usize, &mut Canvas)) -> Self {
        for n in 0..frames {
            self.last.clone_from(base);
            edit(n, &mut self.last);
            let (format, time) = (FrameFormat::rgbx(WIDTH, HEIGHT), self.count as f64 / RATE);
            self.meter
                .push(self.pass.reduce(Frame { format: &format, data: self.last.0.as_flattened(), time }).unwrap());
            self.count += 1;
        }
        self
    }

    pub fn pan(self, scene: usize, frames: usize) -> Self {
        self.pan_with(scene, frames, |_, _| {})
    }

    pub fn pan_with(mut self, scene: usize, frames: usize, edit: impl Fn(usize, &mut Canvas)) -> Self {
        let base = Canvas::scene(scene, self.panned);
        self.panned += frames;
        self.show(&base, frames, |n, frame| {
            frame.pan(n);
            edit(n, frame);
        })
    }

    /// Repeats the last frame while the pan runs on behind it.
    pub fn stick(mut self, frames: usize) -> Self {
        self.panned += frames;
        self.hold(frames)
    }

    /// Repeats the last frame.
    pub fn hold(self, frames: usize) -> Self {
        self.hold_with(frames, |_, _| {})
    }

    pub fn hold_with(self, frames: usize, edit: impl Fn(usize, &mut Canvas)) -> Self {
        let base = self.last.clone();
        self.show(&base, frames, edit)
    }

    pub fn fill(self, colour: [u8; 3], frames: usize) -> Self {
        self.card(colour, frames, |_, _| {})
    }

    pub fn card(self, [red, green, blue]: [u8; 3], frames: usize, edit: impl Fn(usize, &mut Canvas)) -> Self {
        self.show(&Canvas(vec![[red, green, blue, 255]; WIDTH * HEIGHT]), frames, edit)
    }

    /// A head that sways and speaks at `x`, before a camera on a tripod.
    pub fn talk(self, x: usize, frames: usize) -> Self {
        let head = Canvas::scene(9, 0);
        self.show(&Canvas::scene(8, 0), frames, |n, frame| {
            let left = x + (n / 2 % 8).abs_diff(4);
            (30..HEIGHT).for_each(|y| frame.0[y * WIDTH + left..][..110].copy_from_slice(&head.0[y * WIDTH..][..110]));
            frame.rectangle(left + 45..left + 65, 100..102 + n % 4, BLACK);
        })
    }

    /// Tiles that slide to and fro, so many pixels a frame, over a faintly textured ground, which passes for footage.
    pub fn slide(self, from: usize, frames: usize, speed: usize) -> Self {
        let mut ground = Canvas::scene(5, 0);
        ground.grade(0.2, 85.0);
        self.show(&ground, frames, |n, frame| {
            let left = 10 + ((from + n * speed) % 300).abs_diff(150);
            [20, 100].into_iter().for_each(|top| frame.rectangle(left..left + 120, top..top + 60, WHITE));
        })
    }

    pub fn picture(self) -> Picture {
        self.meter.result(self.count as f64 / RATE)
    }

    pub fn fixture(self) -> Fixture {
        fixture(self.picture())
    }

    /// Each finding's severity, first frame and end.
    pub fn found<C: Check>(self) -> Vec<(Severity, usize, usize)> {
        self.found_under::<C>(json!({}))
    }

    pub fn found_under<C: Check>(self, plan: Value) -> Vec<(Severity, usize, usize)> {
        let frame = |time: Option<f64>| (time.unwrap() * RATE).round() as usize;
        let row = self.fixture().plan(plan).row::<C>();
        assert_eq!(row.reason, None);
        row.findings.iter().map(|finding| (finding.severity, frame(finding.start), frame(finding.end))).collect()
    }
}

pub fn fixture(picture: Picture) -> Fixture {
    Fixture::of("clip.mp4", |readings| readings.picture = Reading::Done(VideoPicture { picture, ..Default::default() }))
}
