//! How the picture moves just before a hold, and just after it.
//!
//! Footage moves in every frame, or in a steady cadence, at full speed up to a fault, and then leaps to where it should
//! have been. Animation pauses between moves, and eases into a pause and out of it.

use std::ops::Range;

use vera_model::Span;
use vera_model::span::total_seconds;

use crate::picture::{Change, FrameStats, Picture};
use crate::series;

/// Motion is followed for these seconds from the hold, within its shot, and over this many frames at most.
const FOLLOWED_S: f64 = 1.5;
const MOST_FRAMES: usize = 360;
/// Its speed is that of the nearest seconds, and its speed at the hold that of the nearest frames that move.
const NEAR_S: f64 = 0.4;
const NEAREST_FRAMES: usize = 2;
/// A quiet frame in which no cell differs by these levels repeats the last.
const REPEAT_PEAK: f32 = 2.5;
/// So does one with under this share of the motion, and of the peak, of a frame on each side within so many.
const REPEAT_SHARE: f32 = 0.25;
const REPEAT_REACH: usize = 3;
/// Motion is unbroken when no frame stays for longer than these seconds, or than a frame or two at a low rate.
const LONGEST_REPEAT_S: f64 = 0.17;
/// Motion is fluid with this many new pictures a second, or with under this share of repeats. Animation has fewer.
const FLUID_RATE: f64 = 16.0;
const FLUID_REPEATS: f64 = 0.3;
/// Motion stops or starts at once when it has this share of its speed at the hold.
const ABRUPT_SHARE: f32 = 0.3;
/// Fast motion needs only that share, if it is still these levels a frame.
const FAST_ABRUPT_SHARE: f32 = 0.1;
const FAST_SPEED: f32 = 1.5;
/// A leap has this many times the motion on each side of the hold, and keeps this correlation with its edges.
pub(super) const LEAP_RATIO: f32 = 1.6;
pub(super) const LEAP_CORRELATION: f32 = 0.3;
/// So many frames of another shot may be left between a hold and the cut that ends its scene.
const LEFT_OVER_FRAMES: usize = 3;
/// A dissolve is this smooth, covers this share of the frame, and keeps this share of its motion in the blocks' means.
const DISSOLVE_SMOOTHNESS: f32 = 0.6;
const DISSOLVE_EXTENT: f32 = 0.7;
const DISSOLVE_BLOCK_SHARE: f32 = 0.8;
/// A computer's pan or zoom over a photograph is this smooth, or as smooth as a dissolve while it eases out.
const GLIDE_SMOOTHNESS: f32 = 0.9;
/// It covers this share of the frame. A head that turns is as smooth, and covers less.
const GLIDE_EXTENT: f32 = 0.3;
/// A hard edge that moves changes a cell by these levels. A pointer has one, and covers under this share of the frame.
pub(super) const HARD_PEAK: f32 = 50.0;
pub(super) const POINTER_EXTENT: f32 = 0.015;
/// A shot rests often when its other pauses take this share of the time within these seconds of the hold.
const RESTING_SHARE: f64 = 0.35;
const RESTING_REACH_S: f64 = 8.0;
/// Two frames are of one scene when their luma, contrast and saturation are each within this share.
const SAME_TONES: f32 = 0.12;

/// The motion on one side of a hold. Speeds are mean differences between frames, in levels.
#[derive(Debug, Clone, Copy, Default)]
pub struct Motion {
    /// For how long it was followed, and for how much of that it was unbroken.
    pub followed_s: f64,
    pub unbroken_s: f64,
    /// How many frames moved near the hold.
    pub moving_frames: usize,
    pub speed: f32,
    /// The usual share of the frame that it covers.
    pub extent: f32,
    /// The usual largest difference in a cell, in levels.
    pub peak: f32,
    pub is_fluid: bool,
    /// It is at speed right at the hold.
    pub is_abrupt: bool,
    /// A dissolve, or a computer's move over a photograph.
    pub is_computed: bool,
}

impl Motion {
    pub fn is_unbroken(&self) -> bool {
        self.moving_frames >= NEAREST_FRAMES && self.unbroken_s >= self.followed_s
    }
}

/// The motion on both sides of a hold.
#[derive(Debug, Clone, Copy)]
pub struct Surroundings {
    pub before: Motion,
    pub after: Motion,
    /// How many times the faster side's speed the picture changes by as the hold ends; 0 if the scene changes.
    pub leap: f32,
    /// The hold ends with a change as large as the motion, which then carries on.
    pub resumes: bool,
    /// The hold ends with its scene, or with the file.
    pub ends_scene: bool,
}

impl Surroundings {
    /// Whether all that moves, on either side, is something small and hard-edged, such as a pointer or a caret.
    pub fn is_pointer(&self) -> bool {
        [self.before, self.after].iter().any(|side| side.extent < POINTER_EXTENT && side.peak >= HARD_PEAK)
    }

    /// Whether the picture leaps ahead and moves on, as it does when time has run on behind the hold.
    pub fn catches_up(&self) -> bool {
        self.leap >= LEAP_RATIO && self.after.moving_frames > NEAREST_FRAMES && self.after.is_abrupt
    }
}

impl Picture {
    /// `hold` is a frame that stays, and those that repeat it.
    pub(super) fn surroundings(&self, hold: &Range<usize>) -> Surroundings {
        let shots = self.shots();
        let before = self.motion((shots.around(hold.start).start + 1..hold.start + 1).rev());
        let after = self.motion(hold.end + 1..shots.around(hold.end).end);
        let next = self.frames.get(hold.end).map(|stats| stats.change);
        let leap = next.filter(|next| next.edge_correlation >= LEAP_CORRELATION);
        let speed = before.speed.max(after.speed).max(f32::EPSILON);
        let is_cut = (hold.end..=hold.end + LEFT_OVER_FRAMES).any(|frame| shots.has_cut_at(frame));
        let ends_scene = leap.is_none() && (next.is_none() || is_cut);
        let resumes =
            after.is_abrupt && next.is_some_and(|next| next.motion >= ABRUPT_SHARE * before.speed.min(after.speed));
        Surroundings { before, after, resumes, leap: leap.map_or(0.0, |leap| leap.motion / speed), ends_scene }
    }

    /// Whether the shot pauses as a habit, as a screen or a room before a fixed camera does.
    pub(super) fn rests_often_around(&self, hold: &Range<usize>) -> bool {
        let sides = self.sides(hold, RESTING_REACH_S, self.shots().around(hold.start));
        let paused_s = total_seconds(sides.iter().flat_map(|side| self.pauses(side)).map(|pause| self.span(pause)));
        paused_s > RESTING_SHARE * total_seconds(sides.map(|side| self.span(side)))
    }

    /// The frames of `within` that are up to so many seconds before the hold, and after it.
    pub(super) fn sides(&self, hold: &Range<usize>, seconds: f64, within: Range<usize>) -> [Range<usize>; 2] {
        let span = self.span(hold.clone());
        let near = self.frames_in(Span::new(span.start - seconds, span.end + seconds));
        [near.start.max(within.start + 1).min(hold.start)..hold.start, hold.end..near.end.min(within.end).max(hold.end)]
    }

    /// The runs of repeats that are too long for a cadence.
    pub(super) fn pauses(&self, frames: &Range<usize>) -> Vec<Range<usize>> {
        let runs = series::runs(frames.clone().map(|frame| self.is_repeat(frame)));
        let runs = runs.into_iter().map(|run| frames.start + run.start..frames.start + run.end);
        runs.filter(|run| self.span(run.clone()).seconds() > LONGEST_REPEAT_S).collect()
    }

    /// The usual largest difference in a cell while the picture is held, in levels.
    pub(super) fn noise_in(&self, hold: &Range<usize>) -> f32 {
        self.median(hold.start + 1..hold.end, |stats| Some(stats.change.cell_peak)).unwrap_or_default()
    }

    /// Whether the picture after the hold is lit and coloured as the hold is, though a pan may have left nothing in place.
    pub(super) fn keeps_its_tones(&self, hold: &Range<usize>) -> bool {
        let tones = |stats: &FrameStats| [stats.tones.luma, stats.tones.contrast, stats.tones.saturation];
        let is_near = |(a, b): (f32, f32)| (a - b).abs() <= SAME_TONES * a.max(b);
        let held = tones(&self.frames[hold.start]);
        self.frames.get(hold.end).is_some_and(|next| held.into_iter().zip(tones(next)).all(is_near))
    }

    /// Whether the frame shows nothing new, going by its neighbours.
    pub(super) fn is_repeat(&self, frame: usize) -> bool {
        let change = &self.frames[frame].change;
        let dwarfs = |other: &FrameStats| {
            change.motion < REPEAT_SHARE * other.change.motion
                && change.cell_peak < REPEAT_SHARE * other.change.cell_peak
        };
        let is_quiet = |other: usize| self.frames.get(other).is_some_and(|stats| stats.change.is_quiet());
        let is_key_frame =
            change.is_faint() && !change.has_moved && !change.is_quiet() && is_quiet(frame - 1) && is_quiet(frame + 1);
        is_key_frame
            || change.is_quiet() && change.cell_peak < REPEAT_PEAK
            || self.frames[..frame].iter().rev().take(REPEAT_REACH).any(dwarfs)
                && self.frames[frame + 1..].iter().take(REPEAT_REACH).any(dwarfs)
    }

    /// `frames` lead away from the hold.
    fn motion(&self, frames: impl Iterator<Item = usize>) -> Motion {
        let (mut motion, mut near) = (Motion::default(), Vec::new());
        let (mut count, mut moving, mut repeats, mut repeated_s, mut is_broken) = (0.0, 0.0, 0, 0.0, false);
        for frame in frames.take(MOST_FRAMES) {
            let seconds = self.times[frame] - self.times[frame - 1];
            if self.is_repeat(frame) {
                (repeats, repeated_s) = (repeats + 1, repeated_s + seconds);
                is_broken |= repeats > 1 && repeated_s > LONGEST_REPEAT_S;
            } else {
                (moving, repeats, repeated_s) = (moving + 1.0, 0, 0.0);
                near.extend(Some(self.frames[frame].change).filter(|_| motion.followed_s < NEAR_S));
            }
            count += 1.0;
            motion.followed_s += seconds;
            motion.unbroken_s = if is_broken { motion.unbroken_s } else { motion.followed_s };
            if motion.followed_s >= FOLLOWED_S {
                break;
            }
        }
        let usual = |value: fn(&Change) -> f32| super::median(near.iter().map(value)).unwrap_or(0.0);
        let fastest = |changes: &mut dyn Iterator<Item = &Change>| {
            changes.take(NEAREST_FRAMES).fold(0.0, |most, it| it.motion.max(most))
        };
        let (speed, extent, smoothness) = (usual(|it| it.motion), usual(|it| it.extent), usual(|it| it.smoothness));
        let (nearest, farthest) = (fastest(&mut near.iter()), fastest(&mut near.iter().rev()));
        let dissolves = extent > DISSOLVE_EXTENT && usual(|it| it.block_mean[0]) > DISSOLVE_BLOCK_SHARE * speed;
        let eases_out = nearest < ABRUPT_SHARE * farthest;
        Motion {
            moving_frames: near.len(),
            speed,
            extent,
            peak: usual(|it| it.cell_peak),
            is_fluid: moving >= FLUID_RATE * motion.followed_s || count - moving <= FLUID_REPEATS * count,
            is_abrupt: !near.is_empty()
                && nearest >= speed * if nearest >= FAST_SPEED { FAST_ABRUPT_SHARE } else { ABRUPT_SHARE },
            is_computed: extent >= GLIDE_EXTENT
                && (smoothness > GLIDE_SMOOTHNESS || smoothness > DISSOLVE_SMOOTHNESS && (dissolves || eases_out)),
            ..motion
        }
    }
}
