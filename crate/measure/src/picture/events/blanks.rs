//! Runs of blank frames, and what each is a part of.
//!
//! The frames on each side tell. A fade ramps its contrast down to the run. Graphics that leave the screen leave their
//! own ground behind. A gap is cut to and cut from, and is the colour of neither side.

use std::ops::Range;

use super::Material;
use crate::picture::change::REACH;
use crate::picture::{Fill, Picture};

/// A fade is followed for these seconds, and this many frames at most.
const FADE_S: f64 = 1.5;
const FADE_FRAMES: usize = 120;
/// Its contrast grows to this many times that of its faintest frame, and never falls under this share of its highest.
const FADE_GROWTH: f32 = 2.0;
const FADE_SLIP: f32 = 0.9;
/// No step takes more than this share of the way, nor does the faintest frame.
const FADE_STEP: f32 = 0.7;
/// The step into the run is at most this many times the fade's next step, plus these levels.
const LAST_STEP_RATIO: f32 = 3.0;
const LAST_STEP_LEVELS: f32 = 4.0;
/// A ground takes this many per cent of the frame beside the run, and is within these levels of the run's colour.
const GROUND_PERCENT: u8 = 40;
const GROUND_LEVELS: u8 = 14;
/// The same picture is back when its hash differs in this many bits at most, and its contrast by this share.
const SAME_HASH_BITS: u32 = 10;
const SAME_CONTRAST: f32 = 0.15;
/// A picture with less contrast, as a share of full scale, is too faint for its absence to show.
const FAINTEST_CONTRAST: f32 = 0.02;
/// A frame as faint, right after a step of these levels, is the encoder's trace of the picture before.
const TRACE_STEP: f32 = 20.0;
/// A screen with this share shaded shows windows or a page. Type and shapes can be as ruled, and have less.
const WINDOW_SHADED: f32 = 0.1;
/// While a page loads it is black, white or grey: its primaries are within these levels.
const NEUTRAL_LEVELS: u8 = 60;
/// A flash at a cut lasts these seconds at most, and has every primary at this level.
const FLASH_S: f64 = 0.21;
const FLASH_LEVEL: u8 = 225;
/// It hides a cut when the frames on each side of it leave this residual, in levels.
const OTHER_SCENE_LEVELS: f32 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// No frame of the file shows anything.
    Throughout,
    /// At the start or the end of the file, with a hard cut.
    Head,
    Tail,
    Fade,
    /// Footage is cut off, and only what follows fades in.
    FadeAfterCut,
    /// The plain ground of graphics, or a flat colour between two of them.
    Ground,
    /// A white flash from one shot to the next.
    Flash,
    /// Graphics or a cut-out vanish, and the same scene comes back.
    Blink,
    /// A strong colour is cut into a recorded screen.
    BetweenWindows,
    /// Footage is missing behind a logo or a caption.
    UnderOverlay,
    Gap,
}

#[derive(Debug, Clone, PartialEq)]
pub struct BlankRun {
    pub frames: Range<usize>,
    pub setting: Setting,
}

impl Picture {
    pub fn blank_runs(&self) -> Vec<BlankRun> {
        let runs = self.runs(|_, frame| frame.fill.is_some());
        runs.into_iter().map(|frames| BlankRun { setting: self.setting(&frames), frames }).collect()
    }

    fn setting(&self, run: &Range<usize>) -> Setting {
        let fill = |frame: usize| self.frames[frame].fill.unwrap_or_default();
        let middle = fill(run.start + run.len() / 2);
        let before = run.start.checked_sub(1).map(|frame| frame - usize::from(self.is_trace(frame)));
        let after = Some(run.end).filter(|end| *end < self.frames.len());
        let is_ground = before.is_some_and(|frame| self.has_ground(frame, fill(run.start).colour))
            || after.is_some_and(|frame| self.has_ground(frame, fill(run.end - 1).colour));
        let fades_out = self.fades_in(run.start, (0..run.start).rev());
        let fades = fades_out || self.fades_in(run.end - 1, run.end..self.frames.len());
        let is_graphic = |frame: usize| !self.shots().material_at(frame).is_footage();
        let is_neutral = middle.colour.iter().all(|a| middle.colour.iter().all(|b| a.abs_diff(*b) <= NEUTRAL_LEVELS));
        match (before, after) {
            (None, None) => Setting::Throughout,
            (Some(before), Some(after)) if !fades && self.is_same_picture(before, after) => {
                if is_ground {
                    Setting::Blink
                } else if middle.has_overlay {
                    Setting::UnderOverlay
                } else {
                    Setting::Gap
                }
            }
            _ if middle.has_overlay && !fades && before.and(after).is_some() => Setting::UnderOverlay,
            (Some(before), Some(after))
                if !fades && (is_ground || !middle.is_black()) && self.is_same_window(before, after) =>
            {
                Setting::Blink
            }
            (Some(before), Some(after)) if is_ground && !fades && !is_graphic(before) && !is_graphic(after) => {
                Setting::Blink
            }
            _ if is_ground && !middle.is_black() => Setting::Ground,
            (Some(before), _) if fades && !fades_out && !is_graphic(before) => Setting::FadeAfterCut,
            _ if fades => Setting::Fade,
            _ if is_ground => Setting::Ground,
            (None, _) => Setting::Head,
            (_, None) => Setting::Tail,
            (Some(before), Some(after)) if !is_neutral && self.shows_a_window(before) && self.shows_a_window(after) => {
                Setting::BetweenWindows
            }
            (Some(before), Some(after)) if !middle.is_black() && is_graphic(before) && is_graphic(after) => {
                if self.has_ground(after, self.dominant(before).colour) { Setting::Blink } else { Setting::Ground }
            }
            _ if self.is_flash(run, middle) => Setting::Flash,
            _ => Setting::Gap,
        }
    }

    /// Whether the picture emerges step by step in these frames, which lead away from the blank one.
    fn fades_in(&self, blank: usize, frames: impl Iterator<Item = usize> + Clone) -> bool {
        let mut frames = frames.take(FADE_FRAMES);
        let Some(first) = frames.next() else { return false };
        let step = |a: usize, b: usize| self.frames[a.max(b)].change.block_mean[0];
        // A fade on twos or threes repeats its frames.
        let near = || [first].into_iter().chain(frames.clone()).take(REACH);
        let next_step = near().zip(near().skip(1)).map(|(a, b)| step(a, b)).fold(0.0, f32::max);
        if step(blank, first) > LAST_STEP_RATIO * next_step + LAST_STEP_LEVELS {
            return false;
        }
        let faintest = self.frames[first].tones.contrast;
        let (mut reached, mut largest_step) = (faintest, faintest);
        for frame in frames.take_while(|frame| (self.times[*frame] - self.times[first]).abs() <= FADE_S) {
            let contrast = self.frames[frame].tones.contrast;
            if contrast < FADE_SLIP * reached {
                return false;
            }
            (largest_step, reached) = (largest_step.max(contrast - reached), reached.max(contrast));
            if reached >= FADE_GROWTH * faintest && largest_step <= FADE_STEP * (reached - faintest) {
                return true;
            }
        }
        false
    }

    fn is_trace(&self, frame: usize) -> bool {
        let stats = &self.frames[frame];
        frame > 0 && stats.tones.contrast < FAINTEST_CONTRAST && stats.change.block_mean[0] >= TRACE_STEP
    }

    fn has_ground(&self, frame: usize, colour: [u8; 3]) -> bool {
        let ground = self.dominant(frame);
        Material::of(&self.frames[frame]) != Material::Filmed
            && ground.percent >= GROUND_PERCENT
            && ground.colour.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= GROUND_LEVELS)
    }

    fn is_same_picture(&self, a: usize, b: usize) -> bool {
        let (a, b) = (&self.frames[a], &self.frames[b]);
        (a.hash ^ b.hash).count_ones() <= SAME_HASH_BITS
            && (a.tones.contrast - b.tones.contrast).abs() <= SAME_CONTRAST * a.tones.contrast
            && a.tones.contrast >= FAINTEST_CONTRAST
    }

    fn shows_a_window(&self, frame: usize) -> bool {
        self.shots().material_at(frame) == Material::Screen && self.frames[frame].tones.shaded >= WINDOW_SHADED
    }

    /// Its contents may have moved on meanwhile.
    fn is_same_window(&self, a: usize, b: usize) -> bool {
        self.shows_a_window(a) && self.shows_a_window(b) && self.keeps_its_tones(&(a..b))
    }

    fn is_flash(&self, run: &Range<usize>, fill: Fill) -> bool {
        let across = self.frames[run.end].change.residual.get(run.len());
        fill.colour.iter().all(|level| *level >= FLASH_LEVEL)
            && self.span(run.clone()).seconds() <= FLASH_S
            && (self.shots().has_cut_at(run.end) || across.is_some_and(|residual| *residual >= OTHER_SCENE_LEVELS))
    }
}
