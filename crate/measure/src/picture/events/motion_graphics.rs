//! Pauses in motion graphics, which pass for footage on a shaded or patterned ground.
//!
//! They have few colours and hard edges, lose no time in a pause, and stop after every move. Footage that stalls goes on
//! as fast as it stopped, and a new move does not.

use std::ops::Range;

use super::motion::{HARD_PEAK, LEAP_RATIO, POINTER_EXTENT, Surroundings};
use crate::picture::{FrameStats, Picture};

/// Their commonest colour fills these per cent of the frame, and four colours those. The plainest have more.
const GROUND_PERCENT: u8 = 25;
const FEW_COLOURS_PERCENT: u8 = 70;
const FEWEST_COLOURS_PERCENT: u8 = 90;
/// A move is hard-edged, and larger than a pointer, in so many of the frames just before it stops.
const MOVE_FRAMES: usize = 2;
const LEAD_IN_FRAMES: usize = 6;
/// They stop again within these seconds.
const NEXT_STOP_S: f64 = 12.0;
/// A new move sets off with under this share of the faster move's speed, or the slower has under that share.
const EASING_SHARE: f32 = 0.45;
const OTHER_SPEED_SHARE: f32 = 0.5;

impl Picture {
    pub(super) fn pauses_by_design(&self, hold: &Range<usize>, around: &Surroundings) -> bool {
        let Surroundings { before, after, ends_scene, .. } = *around;
        if !self.has_few_colours(hold.start) || before.peak.max(after.peak) < HARD_PEAK {
            return false;
        }
        let stops = || {
            let pauses = self.sides(hold, NEXT_STOP_S, 0..self.frames.len()).map(|side| self.pauses(&side));
            pauses.into_iter().flatten().filter(|pause| self.is_another_stop(hold, pause)).count()
        };
        // A hold up to a cut tells nothing by how it ends, so it takes more of a habit.
        let Some(next) = self.frames.get(hold.end).filter(|_| !ends_scene) else { return stops() >= 2 };
        let (step, faster) = (next.change.motion, before.speed.max(after.speed));
        let eases = step < EASING_SHARE * faster;
        let is_a_new_move = eases || before.speed.min(after.speed) < OTHER_SPEED_SHARE * faster;
        let is_plainest = self.percent_in_four_colours(hold.start) >= FEWEST_COLOURS_PERCENT;
        eases && is_plainest || is_a_new_move && step < LEAP_RATIO * faster && stops() >= 1
    }

    pub(super) fn has_few_colours(&self, frame: usize) -> bool {
        self.percent_in_four_colours(frame) >= FEW_COLOURS_PERCENT
    }

    /// 0 where there is no ground.
    pub(super) fn percent_in_four_colours(&self, frame: usize) -> u8 {
        let colours = self.colours.get(frame).filter(|_| self.dominant(frame).percent >= GROUND_PERCENT);
        colours.map_or(0, |colours| colours.dominant.iter().map(|swatch| swatch.percent).sum())
    }

    /// A card that is cut to has not stopped.
    fn is_another_stop(&self, hold: &Range<usize>, pause: &Range<usize>) -> bool {
        let first = pause.start.saturating_sub(LEAD_IN_FRAMES).max(self.shots().around(pause.start).start + 1);
        let moves = |it: &&FrameStats| it.change.cell_peak >= HARD_PEAK && it.change.extent >= POINTER_EXTENT;
        self.has_few_colours(pause.start)
            && pause.start.abs_diff(hold.end).min(pause.end.abs_diff(hold.start)) > LEAD_IN_FRAMES
            && self.frames.get(first..pause.start).unwrap_or_default().iter().filter(moves).count() >= MOVE_FRAMES
    }
}
