//! Cuts, and the shots that are too short to be meant.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::picture::change::REACH;
use crate::picture::{Change, Picture};

/// A stray shot is over within this, at any frame rate.
const LONGEST_STRAY_S: f64 = 0.21;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edits {
    /// The first frame of every shot but the first.
    pub cuts: Vec<usize>,
    /// One to three frames that belong to neither neighbour, and are neither blank nor a flash.
    pub strays: Vec<Range<usize>>,
}

impl Picture {
    pub fn edits(&self) -> Edits {
        let count = self.frames.len();
        let is_brief = |shot: &Range<usize>| shot.len() < REACH && self.span(shot.clone()).seconds() <= LONGEST_STRAY_S;
        let runs = (1..count).flat_map(|start| (start + 1..count.min(start + REACH)).map(move |end| start..end));
        let detours = runs.filter(|run| self.is_detour(run) && is_brief(run)).flat_map(|run| [run.start, run.end]);
        let jumps: BTreeSet<usize> = (1..count).filter(|frame| self.jumps_at(*frame)).chain(detours).collect();
        let mut edits = Edits::default();
        let mut bounds = jumps.iter().copied().peekable();
        while let Some(start) = bounds.next() {
            let Some(end) = bounds.next_if(|end| is_brief(&(start..*end))) else {
                edits.cuts.push(start);
                continue;
            };
            let (leaving, back) = (&self.frames[start].change, &self.frames[end].change);
            if back.novelty[end - start] > 0.6 * leaving.novelty[0].min(back.novelty[0]) {
                edits.cuts.push(end);
            }
            edits.strays.push(start..end);
        }
        if let (Some(first), Some(last)) = (edits.cuts.first(), edits.cuts.last()) {
            edits.strays.extend([0..*first, *last..count].into_iter().filter(is_brief));
        }
        edits.strays.retain(|shot| !self.is_blank_or_flash(shot));
        edits.strays.sort_by_key(|shot| shot.start);
        edits
    }

    /// Whether the picture changes at this frame by far more than it moves around it.
    fn jumps_at(&self, frame: usize) -> bool {
        let change = &self.frames[frame].change;
        if change.motion < 1.5 && change.novelty[0] < 5.0 || self.is_relit(frame) {
            return false;
        }
        let (novelty, motion) =
            (self.usual(frame, |change| change.novelty[0]), self.usual(frame, |change| change.motion));
        let races =
            |other: usize| self.frames.get(other).is_some_and(|stats| stats.change.motion >= 0.6 * change.motion);
        let is_whip_pan = races(frame - 1) && races(frame + 1) && change.novelty[0] < 16.0;
        let is_another_picture =
            change.novelty[0] >= (2.0 * novelty).max(novelty + 6.0) && change.extent >= 0.6 && !is_whip_pan;
        // After repeated frames, the picture catches up on the motion of all of them.
        let held = self.frames[..frame].iter().rev().take(16).take_while(|stats| stats.change.is_quiet()).count();
        let is_local = change.likeness >= if change.extent < 0.2 { 0.6 } else { 0.85 };
        let is_jump_cut = change.motion >= (5.0 + held as f32) * motion && change.peak >= 12.0 && !is_local;
        // A lively speaker moves nearly as much as a jump cut moves them, but never as far in one frame.
        let leaps = held == 0 && change.motion >= 2.5 * motion && change.novelty[0] >= (6.0 * novelty).max(1.0);
        let is_large = change.peak >= 40.0 && change.extent >= 0.2 && change.likeness < 0.8;
        is_another_picture || is_jump_cut || leaps && is_large && !races(frame - 1) && !races(frame + 1)
    }

    /// Whether the picture loses its outlines for these frames and then comes back. Fast motion hides the two jumps.
    fn is_detour(&self, run: &Range<usize>) -> bool {
        let change = |frame: usize| &self.frames[frame].change;
        let (leaving, back) = (change(run.start), change(run.end));
        let (away, likeness) = (leaving.novelty[0].min(back.novelty[0]), leaving.likeness.max(back.likeness));
        let mut beside = [run.start - 1, run.end + 1].into_iter().filter_map(|frame| self.frames.get(frame));
        away >= 4.0
            && likeness < 0.25
            && leaving.extent.min(back.extent) >= 0.6
            && back.novelty[run.len()] <= 0.6 * away
            && beside.all(|stats| stats.change.likeness > likeness + 0.2)
    }

    /// The same outlines, lighter or darker: a flash, a lamp, a step of a fade.
    fn is_relit(&self, frame: usize) -> bool {
        let (before, stats) = (&self.frames[frame - 1], &self.frames[frame]);
        stats.change.likeness >= 0.45
            && 255.0 * (stats.tones.luma - before.tones.luma).abs() >= 0.6 * stats.change.sweep
    }

    /// The third largest value around the frame, so that the two edges of a stray shot beside a cut do not count.
    fn usual(&self, frame: usize, value: impl Fn(&Change) -> f32) -> f32 {
        const FARTHEST: usize = 32;
        let is_near = |other: &usize| {
            let seconds = (self.times[*other] - self.times[frame]).abs();
            *other != frame && seconds <= if other.abs_diff(frame) <= 5 { 0.7 } else { 0.26 }
        };
        let mut largest = [0.0f32; 4];
        for other in (frame.saturating_sub(FARTHEST)..self.frames.len().min(frame + FARTHEST)).filter(is_near) {
            largest[0] = value(&self.frames[other].change);
            largest.sort_by(f32::total_cmp);
        }
        largest[1]
    }

    fn is_blank_or_flash(&self, shot: &Range<usize>) -> bool {
        let (first, luma) =
            (&self.frames[shot.start], |frame: usize| self.frames.get(frame).map_or(0.0, |stats| stats.tones.luma));
        let is_lighter = first.tones.luma > 0.15 + luma(shot.start.wrapping_sub(1)).max(luma(shot.end));
        let is_flash =
            is_lighter && (first.tones.luma > 0.85 && first.tones.contrast < 0.12 || first.change.likeness > 0.25);
        is_flash || self.frames[shot.clone()].iter().all(|stats| stats.fill.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::FrameStats;

    /// Strays in fast motion, where frame 10 is unlike both its neighbours, which are `apart` in novelty.
    fn strays(apart: f32) -> Vec<(usize, usize)> {
        let fast =
            Change { motion: 20.0, extent: 0.9, novelty: [6.0, 8.0, 9.0, 10.0], likeness: 0.5, ..Change::default() };
        let mut frames = vec![FrameStats { change: fast, ..FrameStats::default() }; 20];
        frames[10].change = Change { motion: 32.0, novelty: [11.0; REACH], likeness: 0.0, ..fast };
        frames[11].change = Change { novelty: [11.0, apart, 9.0, 10.0], ..frames[10].change };
        let times = (0..20).map(|frame| f64::from(frame) / 25.0).collect();
        let edits = Picture { times, end: 0.8, frames, ..Picture::default() }.edits();
        assert!(edits.cuts.is_empty());
        edits.strays.iter().map(|stray| (stray.start, stray.end)).collect()
    }

    #[test]
    fn in_fast_motion_a_frame_is_stray_when_the_picture_comes_back() {
        assert_eq!([strays(5.0), strays(14.0)], [vec![(10, 11)], vec![]]);
    }
}
