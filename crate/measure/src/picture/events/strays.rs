//! Shots of one to three frames, which are too short to be meant.
//!
//! An insert is a run whose edges match neither neighbour's, after which the picture comes back. It is found first, so
//! that a cut beside it does not hide it. A remnant is a run between two breaks, in a place where the shot changes.
//! Blank frames and flashes are neither. Runs that come in quick succession, or that lead one picture into the next,
//! are an effect.

use std::ops::Range;

use super::Material;
use crate::picture::change::REACH;
use crate::picture::{Change, Picture};

/// A stray shot is over within these seconds, at any frame rate. One that interrupts a shot may take those.
const LONGEST_S: f64 = 0.21;
const LONGEST_INSERT_S: f64 = 0.35;
/// An insert differs from both neighbours by this mean, in levels.
const LEAST_DIFFERENCE: f32 = 1.0;
/// Its edges correlate with theirs by this at most. Graphics flicker by design, so they need the lower figure.
const FOOTAGE_CORRELATION: f32 = 0.7;
const GRAPHICS_CORRELATION: f32 = 0.5;
/// That is this much under the median of the frames on each side, of which so many count.
const CORRELATION_DROP: f32 = 0.25;
const FRAMES_AROUND: usize = 4;
/// The picture comes back when the neighbours differ by this share of what the run differs from them.
const RETURN_SHARE: f32 = 0.6;
/// In fast motion only the residual tells that, and only from these levels.
const LEAST_RESIDUAL: f32 = 4.0;
/// Where much moves they need differ by only this share, if that is at most this many times what the shot's own frames do.
const FAST_RETURN_SHARE: f32 = 0.8;
const USUAL_RETURN: f32 = 1.25;
/// The run must then stand out from the shot's steps by this factor, as no frame of a whip pan does.
const OVER_USUAL_STEP: f32 = 1.8;
/// A jolt's residual is under this share of its difference from both neighbours.
const JOLT_RESIDUAL_SHARE: f32 = 0.2;
/// A shot that shakes or flickers has another step nearby with this share of the size.
const UNREST_SHARE: f32 = 0.35;
/// A remnant's edges correlate with its neighbours' by less than this. A blend of the two has more.
const REMNANT_CORRELATION: f32 = 0.35;
/// Within a remnant, and in the shots beside it, they correlate by this. A whip pan or a glitch effect has less.
const STEADY_CORRELATION: f32 = 0.5;
/// The frames right beside it correlate by at most this much less than their shots do. A transition speeds up there.
const RAMP_CORRELATION: f32 = 0.15;
/// This many brief shots within these seconds are a montage, or a flicker.
const MONTAGE_SHOTS: usize = 3;
const MONTAGE_S: f64 = 0.6;
/// A flash is lighter than both neighbours by this share of full scale.
const FLASH_LIFT: f32 = 0.15;
/// It keeps this correlation with their edges, or is lighter and has less contrast than these shares.
const FLASH_CORRELATION: f32 = 0.25;
const WHITE_OUT_LUMA: f32 = 0.85;
const WHITE_OUT_CONTRAST: f32 = 0.12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StrayKind {
    /// It belongs to neither neighbour.
    Foreign,
    /// A part of a transition or a montage, a jolt, a flicker, or a screen between two states.
    Effect,
    /// The first or last frames of the file.
    AtEnd,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stray {
    pub frames: Range<usize>,
    pub kind: StrayKind,
}

impl Picture {
    /// The first frame of every shot but the first, and the strays, each in order.
    pub(super) fn cuts_and_strays(&self) -> (Vec<usize>, Vec<Stray>) {
        let count = self.frames.len();
        let (mut cuts, mut strays, mut frame) = (Vec::new(), Vec::new(), 1);
        let runs_from = |start: usize, seconds: f64| {
            let runs = (start + 1..count.min(start + REACH)).map(move |end| start..end);
            runs.filter(move |run| self.span(run.clone()).seconds() <= seconds)
        };
        let insert_at = |start: usize| runs_from(start, LONGEST_INSERT_S).find(|run| self.is_insert(run));
        while frame < count {
            if let Some(frames) = insert_at(frame) {
                frame = frames.end + 1;
                let is_effect = self.is_among_cuts(&frames) || self.is_jolt_or_flicker(&frames);
                let kind = if is_effect { StrayKind::Effect } else { StrayKind::Foreign };
                strays.push(Stray { frames, kind });
            } else if !self.breaks_at(frame) {
                frame += 1;
            } else if let Some(frames) = runs_from(frame, LONGEST_S)
                .find(|run| self.breaks_at(run.end))
                .filter(|run| (frame + 1..=run.end).all(|start| insert_at(start).is_none()))
            {
                cuts.extend(Some(frames.end).filter(|_| !self.comes_back(&frames)));
                frame = frames.end + 1;
                let kind = if self.is_remnant(&frames) { StrayKind::Foreign } else { StrayKind::Effect };
                strays.push(Stray { frames, kind });
            } else {
                cuts.push(frame);
                frame += 1;
            }
        }
        self.mark_montages(&mut strays);
        if let (Some(first), Some(last)) = (cuts.first(), cuts.last()) {
            let ends = [0..*first, *last..count].into_iter().filter(|run| self.is_brief(run));
            strays.extend(ends.map(|frames| Stray { frames, kind: StrayKind::AtEnd }));
        }
        strays.retain(|stray| !self.is_blank_or_flash(&stray.frames));
        strays.sort_by_key(|stray| stray.frames.start);
        (cuts, strays)
    }

    fn is_brief(&self, run: &Range<usize>) -> bool {
        run.len() < REACH && self.span(run.clone()).seconds() <= LONGEST_S
    }

    /// The changes into the run and out of it.
    fn ends(&self, run: &Range<usize>) -> (&Change, &Change) {
        (&self.frames[run.start].change, &self.frames[run.end].change)
    }

    fn comes_back(&self, run: &Range<usize>) -> bool {
        let (into, out) = self.ends(run);
        let residual = into.residual[0].min(out.residual[0]);
        let (across, apart) = (out.block_mean[run.len()], into.block_mean[0].min(out.block_mean[0]));
        let is_usual = |frame: usize| {
            let steps = self.frames.get(frame).map(|stats| stats.change.block_mean);
            steps.is_some_and(|steps| across <= USUAL_RETURN * steps[run.len()] && apart >= OVER_USUAL_STEP * steps[0])
        };
        across <= RETURN_SHARE * apart
            || across <= FAST_RETURN_SHARE * apart && is_usual(run.start - 1) && is_usual(run.end + run.len() + 1)
            || residual >= LEAST_RESIDUAL && out.residual[run.len()] <= RETURN_SHARE * residual
    }

    fn is_insert(&self, run: &Range<usize>) -> bool {
        let (into, out) = self.ends(run);
        let correlation = into.edge_correlation.max(out.edge_correlation);
        let is_footage = Material::of(&self.frames[run.start - 1]).is_footage();
        into.block_mean[0].min(out.block_mean[0]) >= LEAST_DIFFERENCE
            && correlation <= if is_footage { FOOTAGE_CORRELATION } else { GRAPHICS_CORRELATION }
            && self.comes_back(run)
            && self.correlations_around(run).iter().any(|around| *around >= correlation + CORRELATION_DROP)
    }

    /// Whether it is the same picture, a little way off or under another light, in a shot that shakes or flickers anyway.
    fn is_jolt_or_flicker(&self, run: &Range<usize>) -> bool {
        let (into, out) = self.ends(run);
        let is_jolt = [into, out].iter().all(|change| change.residual[0] < JOLT_RESIDUAL_SHARE * change.block_mean[0]);
        let least = UNREST_SHARE * into.block_mean[0].min(out.block_mean[0]);
        let mut nearby = sides(run).into_iter().flatten().filter_map(|frame| self.frames.get(frame));
        (is_jolt || self.is_relit(run.start) && self.is_relit(run.end))
            && nearby.any(|stats| stats.change.block_mean[0] >= least)
    }

    /// Whether the edges are lost again within a few frames on both sides, as in a montage.
    fn is_among_cuts(&self, run: &Range<usize>) -> bool {
        sides(run).into_iter().zip(self.correlations_around(run)).all(|(side, usual)| {
            side.filter_map(|frame| self.frames.get(frame))
                .any(|it| it.change.edge_correlation < usual - STEADY_CORRELATION)
        })
    }

    fn is_remnant(&self, run: &Range<usize>) -> bool {
        let (into, out) = self.ends(run);
        let is_footage = |frame: &usize| Material::of(&self.frames[*frame]).is_footage();
        let within = self.frames[run.start + 1..run.end].iter().map(|stats| stats.change.edge_correlation);
        let around = self.correlations_around(run);
        let mut nearby = sides(run).into_iter().flatten().filter_map(|frame| self.frames.get(frame));
        let ramps = |(frame, usual): (usize, f32)| {
            self.frames.get(frame).is_some_and(|it| frame > 0 && it.change.edge_correlation < usual - RAMP_CORRELATION)
        };
        into.edge_correlation.max(out.edge_correlation) < REMNANT_CORRELATION
            && ![run.start - 1, run.end + 1].into_iter().zip(around).any(ramps)
            && !nearby.any(|stats| stats.change.edge_correlation < REMNANT_CORRELATION)
            && within.chain(around).all(|correlation| correlation >= STEADY_CORRELATION)
            && [run.start - 1, run.start, run.end].into_iter().filter(is_footage).count() >= 2
    }

    /// How well the edges hold from frame to frame, before the run and after it.
    fn correlations_around(&self, run: &Range<usize>) -> [f32; 2] {
        sides(run).map(|side| self.median(side, |stats| Some(stats.change.edge_correlation)).unwrap_or(1.0))
    }

    fn mark_montages(&self, strays: &mut [Stray]) {
        for first in 0..(strays.len() + 1).saturating_sub(MONTAGE_SHOTS) {
            let group = &mut strays[first..first + MONTAGE_SHOTS];
            if self.span(group[0].frames.start..group[MONTAGE_SHOTS - 1].frames.start).seconds() <= MONTAGE_S {
                group.iter_mut().for_each(|stray| stray.kind = StrayKind::Effect);
            }
        }
    }

    fn is_blank_or_flash(&self, run: &Range<usize>) -> bool {
        let luma = |frame: usize| self.frames.get(frame).map_or(0.0, |stats| stats.tones.luma);
        let first = &self.frames[run.start];
        let is_lighter = first.tones.luma > FLASH_LIFT + luma(run.start.wrapping_sub(1)).max(luma(run.end));
        let is_white_out = first.tones.luma > WHITE_OUT_LUMA && first.tones.contrast < WHITE_OUT_CONTRAST;
        is_lighter && (is_white_out || first.change.edge_correlation > FLASH_CORRELATION)
            || self.frames[run.clone()].iter().all(|stats| stats.fill.is_some())
    }
}

/// The changes just before the run and just after it.
fn sides(run: &Range<usize>) -> [Range<usize>; 2] {
    [run.start.saturating_sub(FRAMES_AROUND).max(1)..run.start, run.end + 1..run.end + 1 + FRAMES_AROUND]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::FrameStats;

    /// Strays in fast motion, where frame 10 is unlike both its neighbours, whose residual is `apart`.
    fn strays(apart: f32) -> Vec<(usize, usize)> {
        let (block_mean, residual) = ([18.0; REACH], [6.0, 8.0, 9.0, 10.0]);
        let fast =
            Change { motion: 20.0, extent: 0.9, block_mean, residual, edge_correlation: 0.5, ..Change::default() };
        let mut frames = vec![FrameStats { change: fast, ..FrameStats::default() }; 20];
        frames[10].change = Change { motion: 32.0, residual: [11.0; REACH], edge_correlation: 0.0, ..fast };
        frames[11].change = Change { residual: [11.0, apart, 9.0, 10.0], ..frames[10].change };
        let times = (0..20).map(|frame| f64::from(frame) / 25.0).collect();
        let (cuts, strays) = Picture { times, end: 0.8, frames, ..Picture::default() }.cuts_and_strays();
        assert!(cuts.is_empty());
        strays.iter().map(|stray| (stray.frames.start, stray.frames.end)).collect()
    }

    #[test]
    fn in_fast_motion_a_frame_is_stray_when_the_picture_comes_back() {
        assert_eq!([strays(5.0), strays(14.0)], [vec![(10, 11)], vec![]]);
    }
}
