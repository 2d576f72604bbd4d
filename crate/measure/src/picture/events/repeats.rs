//! Frames that repeat while the picture is in motion.
//!
//! A repeat is a dip: frames with a small share of the motion before them, after which the motion is back. Where the
//! shot has others like it, that is its cadence. A lone one in unbroken footage is a hitch. Graphics and drawn animation
//! pause by design, so theirs is a hitch only if the picture then leaps ahead. Hitches that are too faint for these rules
//! are found among the [lulls](super::lulls).

use std::collections::VecDeque;
use std::ops::Range;

use super::motion::Surroundings;
use super::{Material, median};
use crate::picture::{Change, Picture};

/// The speed before a repeat is the median of this many frames that moved.
const LEAD_IN_FRAMES: usize = 3;
/// Under this mean difference or this peak, in levels, a repeat cannot be told from the encoder skipping a small change.
const LEAST_SPEED: f32 = 0.05;
const LEAST_PEAK: f32 = 6.0;
/// Each repeated frame has under this share of that speed, or of that peak.
const DIP_SHARE: f32 = 0.4;
/// The quietest of them has under this share of the speed, and no cell that differs by these levels.
const FLOOR_SHARE: f32 = 0.2;
const FLOOR_PEAK: f32 = 12.0;
/// A hold of this many repeats must be at the encoder's floor, as a subject that keeps still is not: under these
/// levels or, in footage, under this share of the peak of what moved. Graphics drift on behind a move that has ended.
const LONG_REPEATS: usize = 4;
const LONG_FLOOR_PEAK: f32 = 3.0;
const LONG_FLOOR_SHARE: f32 = 0.05;
/// A hold of more frames is a still.
const MOST_FRAMES: usize = 240;
/// The motion is back with this share of its speed.
const RESUMED_SHARE: f32 = 0.5;
/// After a hold of these seconds, the speed is measured afresh.
const FORGOTTEN_S: f64 = 0.25;
/// A cadence: holds of up to these seconds, with this many others within those seconds that repeat half as often or more.
const CADENCE_HOLD_S: f64 = 0.21;
const CADENCE_OTHERS: usize = 2;
const CADENCE_REACH_S: f64 = 2.1;
/// Motion must be unbroken for these seconds on each side of a hitch, or up to the cut.
const UNBROKEN_S: f64 = 0.5;
/// A hitch has a median of under this share of the speed. A steady hand, or a speaker who pauses, has more.
const DEAD_SHARE: f32 = 0.12;
/// From this speed, in levels a frame, footage does not pause by itself, so no leap is needed.
const PLAIN_SPEED: f32 = 0.4;
/// Nor does slower footage fall to this share of its peak on both sides, and stay there.
const STARK_SHARE: f32 = 0.06;
/// Between a leap and a cut that comes within these seconds, slow frames pass for repeats, and tell nothing.
const TOO_BRIEF_S: f64 = 0.15;
/// Any picture that leaps by this many times its speed has lost frames.
const PLAIN_LEAP: f32 = 2.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RepeatKind {
    /// One of many: a change of frame rate, animation on twos, a recorder that cannot keep up.
    Cadence,
    /// Motion sticks, and goes on.
    Hitch,
    /// Frames were dropped, with too little motion or too small a leap to be sure of.
    Faint,
    /// Footage is held up to a cut, or up to a leap that is as large as one.
    BeforeCut,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Repeat {
    /// The frame that stays, and those that repeat it.
    pub frames: Range<usize>,
    pub kind: RepeatKind,
    /// The mean difference between frames just before, in levels. A cadence has none.
    pub speed: f32,
    /// The picture then leaps to where it should have been.
    pub catches_up: bool,
    /// It is most likely a pause in motion graphics.
    pub may_be_meant: bool,
}

impl Picture {
    /// In order.
    pub fn repeats(&self) -> Vec<Repeat> {
        let dips = self.dips();
        let repeat = |(index, frames): (usize, &Range<usize>)| {
            let cadence = Repeat {
                frames: frames.clone(),
                kind: RepeatKind::Cadence,
                speed: 0.0,
                catches_up: false,
                may_be_meant: false,
            };
            let beat = self.beat(&dips, index);
            if beat.is_some_and(|longest| frames.len() <= longest) {
                return Some(cadence);
            }
            let around = self.surroundings(frames);
            // A change of rate loses no frame, so none of its holds ends in a leap.
            let fault = self.fault(frames, &around).filter(|_| beat.is_none() || around.leap >= PLAIN_LEAP);
            let Some(kind) = fault else { return beat.map(|_| cadence) };
            let catches_up = around.catches_up();
            let may_be_meant = self.pauses_by_design(frames, &around);
            Some(Repeat { kind, speed: around.before.speed, catches_up, may_be_meant, ..cadence })
        };
        let mut repeats: Vec<Repeat> = dips.iter().enumerate().filter_map(repeat).collect();
        for frames in self.dropped_frames() {
            if touching(&dips, &frames, |dip| dip)
                .all(|index| self.beat(&dips, index).is_none_or(|longest| frames.len() > longest))
            {
                self.add_dropped(frames, &mut repeats);
            }
        }
        repeats
    }

    fn add_dropped(&self, frames: Range<usize>, repeats: &mut Vec<Repeat>) {
        let touched = touching(repeats, &frames, |repeat| &repeat.frames);
        if let Some(known) = repeats[touched.clone()].iter_mut().find(|repeat| repeat.kind != RepeatKind::Cadence) {
            known.catches_up = true;
            return;
        }
        let around = self.surroundings(&frames);
        let (speed, may_be_meant) = (around.before.speed, self.pauses_by_design(&frames, &around));
        let kind = if around.catches_up() && speed >= PLAIN_SPEED { RepeatKind::Hitch } else { RepeatKind::Faint };
        repeats.splice(touched, [Repeat { frames, kind, speed, catches_up: true, may_be_meant }]);
    }

    fn dips(&self) -> Vec<Range<usize>> {
        let (mut dips, mut lead_in, mut frame) = (Vec::new(), VecDeque::<Change>::new(), 1);
        while frame < self.frames.len() {
            if let Some(end) = self.end_of_dip(frame, &lead_in) {
                dips.push(frame - 1..end);
                if self.span(frame..end).lasts(FORGOTTEN_S) {
                    lead_in.clear();
                }
                frame = end;
            }
            let change = self.frames[frame].change;
            // Between the drawings of an animation on twos there is no speed to learn.
            if lead_in.len() == LEAD_IN_FRAMES || !self.is_repeat(frame) {
                lead_in.push_front(change);
            }
            lead_in.truncate(LEAD_IN_FRAMES);
            frame += 1;
        }
        dips
    }

    fn end_of_dip(&self, start: usize, lead_in: &VecDeque<Change>) -> Option<usize> {
        let usual = |value: fn(&Change) -> f32| median(lead_in.iter().map(value));
        let (speed, peak) = (usual(|it| it.motion)?, usual(|it| it.cell_peak)?);
        if lead_in.len() < LEAD_IN_FRAMES || speed < LEAST_SPEED || peak < LEAST_PEAK {
            return None;
        }
        let is_low =
            |it: &Change| it.motion < DIP_SHARE * speed || it.cell_peak < DIP_SHARE * peak && it.motion < speed;
        let changes = self.frames[start..].iter().take(MOST_FRAMES).map(|stats| &stats.change);
        let held: Vec<&Change> =
            changes.take_while(|it| is_low(it) && (it.is_faint() || it.cell_peak < FLOOR_PEAK)).collect();
        let end = if held.len() >= LONG_REPEATS { self.next_move_from(start + held.len()) } else { start + held.len() };
        let floor = |value: fn(&Change) -> f32| held.iter().map(|it| value(it)).fold(f32::MAX, f32::min);
        let share = if self.shots().material_at(start - 1).is_footage() { LONG_FLOOR_SHARE } else { 0.0 };
        let long_floor = (share * peak).clamp(LONG_FLOOR_PEAK, FLOOR_PEAK);
        let most_peak = if held.len() >= LONG_REPEATS { long_floor } else { FLOOR_PEAK };
        let is_held =
            floor(|it| it.motion) < FLOOR_SHARE * speed && floor(|it| it.cell_peak) < most_peak.min(DIP_SHARE * peak);
        let next = self.frames.get(end)?;
        let is_blank = self.frames[start - 1].fill.is_some() || next.fill.is_some();
        (is_held && next.change.motion >= RESUMED_SHARE * speed && !is_blank).then_some(end)
    }

    /// The frames of the longest other hold of the cadence that the dip is in, if it is in one.
    fn beat(&self, dips: &[Range<usize>], index: usize) -> Option<usize> {
        let dip = &dips[index];
        let is_near =
            |other: &&Range<usize>| (self.times[other.start] - self.times[dip.start]).abs() <= CADENCE_REACH_S;
        let others = dips[..index].iter().rev().take_while(is_near).chain(dips[index + 1..].iter().take_while(is_near));
        let is_brief = |dip: &Range<usize>| dip.len() == 2 || self.span(dip.clone()).seconds() <= CADENCE_HOLD_S;
        let alike = others.filter(|other| is_brief(other) && 2 * (other.len() - 1) >= dip.len() - 1);
        let is_cadence = is_brief(dip) && alike.clone().count() >= CADENCE_OTHERS;
        alike.map(|other| other.len()).max().filter(|_| is_cadence)
    }

    fn fault(&self, frames: &Range<usize>, around: &Surroundings) -> Option<RepeatKind> {
        let Surroundings { before, after, .. } = around;
        let is_unbroken = [before, after].iter().all(|side| side.unbroken_s >= UNBROKEN_S.min(side.followed_s));
        if !is_unbroken || !before.is_abrupt || around.is_pointer() || self.rests_often_around(frames) {
            return None;
        }
        let material = self.shots().material_at(frames.start);
        let is_cut_short = around.ends_scene || around.leap >= PLAIN_LEAP && after.followed_s < TOO_BRIEF_S;
        let is_fluid_footage = material.is_footage() && before.is_fluid && (after.is_fluid || is_cut_short);
        if around.ends_scene {
            return (is_fluid_footage && before.is_unbroken() && !before.is_computed).then_some(RepeatKind::BeforeCut);
        }
        let stir = self.median(frames.start + 1..frames.end, |stats| Some(stats.change.motion)).unwrap_or_default();
        let is_dead = stir <= DEAD_SHARE * before.speed;
        let resumes = after.is_abrupt || after.moving_frames == 0;
        let is_stark =
            frames.len() > LONG_REPEATS && self.noise_in(frames) <= STARK_SHARE * before.peak.min(after.peak);
        let is_hitch = match material {
            _ if is_fluid_footage && around.leap >= PLAIN_LEAP => true,
            _ if is_fluid_footage => {
                is_dead && (around.catches_up() || (before.speed >= PLAIN_SPEED || is_stark) && resumes)
            }
            Material::Screen => false,
            _ => around.catches_up() && around.leap >= PLAIN_LEAP && before.is_unbroken() && after.is_unbroken(),
        };
        is_hitch.then_some(RepeatKind::Hitch)
    }
}

/// Those of the items, which are in order and apart, that share a frame with `frames`.
fn touching<T>(items: &[T], frames: &Range<usize>, of: impl Fn(&T) -> &Range<usize>) -> Range<usize> {
    items.partition_point(|it| of(it).end <= frames.start)..items.partition_point(|it| of(it).start < frames.end)
}
