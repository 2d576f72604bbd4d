//! Stretches with no motion, and how the motion before each ended.

use std::ops::Range;

use super::median;
use crate::picture::{Change, FrameStats, Picture};

/// An encoder takes this many frames at most to settle after a key frame.
const LONGEST_PULSE: usize = 3;
/// A still settles, rests too briefly to be known for one, meets a key frame, and settles again.
const LONGEST_SETTLING: usize = 3 * LONGEST_PULSE;
/// The motion that tells how a picture came to a stop.
const LEAD_IN_S: f64 = 0.5;
/// A push, a wipe or a title's entrance is over within this.
const LONGEST_TRANSITION_S: f64 = 1.3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Footage was moving, and stopped from one frame to the next.
    Dead,
    /// A card, a slide, a photograph, or anything else that was cut to, faded to or came to rest.
    AtRest,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Still {
    /// The frame that stays, and those that repeat it.
    pub frames: Range<usize>,
    pub stop: Stop,
}

impl Change {
    /// Whether the frame differs from the one before by no more than noise.
    pub fn is_quiet(&self) -> bool {
        self.peak < 0.7 && !self.has_moved
    }

    /// Whether the change could be the encoder's alone: faint, and spread over the frame if it adds up to anything.
    pub(super) fn is_pulse(&self) -> bool {
        self.peak < 8.0 && self.sweep < 1.5 && (!self.has_moved || self.extent >= 0.2 && self.motion >= 0.3)
    }

    /// Whether the changes that follow this one are only the encoder's work on the frame that it left.
    fn is_refined_by(&self, after: &[FrameStats]) -> bool {
        let changes = || after.iter().map(|stats| &stats.change);
        if !changes().all(Change::is_pulse) {
            return false;
        }
        let is_slight = |change: &Change| change.motion < 0.3 * self.motion;
        // A slow picture pulses all the time, so only plain motion is followed across a key frame.
        if self.is_pulse() || !self.has_moved {
            return after.len() <= LONGEST_PULSE && changes().all(is_slight);
        }
        let is_faint = |change: &Change| is_slight(change) || !change.has_moved && change.peak < 0.3 * self.peak;
        let key_frames = changes().filter(|change| !is_faint(change)).count();
        let stirring = changes().filter(|change| !change.is_quiet()).count();
        changes().next().is_some_and(is_faint) && key_frames <= 1 && stirring <= 2 * LONGEST_PULSE
    }
}

impl Picture {
    /// The stills of at least `seconds`, apart from blank frames.
    pub fn stills(&self, seconds: f64) -> Vec<Still> {
        let cuts = self.edits().cuts;
        let mut stills = Vec::new();
        let mut start = 0;
        while start < self.frames.len() {
            let frames = start..self.end_of_still(start);
            start = frames.end;
            let frames = self.settled_from(frames.start)..frames.end;
            if self.span(frames.clone()).lasts(seconds) && self.frames[frames.end - 1].fill.is_none() {
                stills.push(Still { stop: self.stop(&frames, &cuts), frames });
            }
        }
        stills
    }

    fn end_of_still(&self, start: usize) -> usize {
        let is_blank = self.frames[start].fill.is_some();
        let changes = |from: usize| {
            self.frames[from..]
                .iter()
                .take_while(move |stats| stats.fill.is_some() == is_blank)
                .map(|stats| &stats.change)
        };
        let quiet_from = |from: usize| changes(from).take_while(|change| change.is_quiet()).count();
        let mut end = start + 1 + quiet_from(start + 1);
        let (mut pulsing, mut last_drift) = (0, f64::MIN);
        loop {
            let pulse =
                || changes(end).take(LONGEST_PULSE).take_while(|change| change.is_pulse() && !change.is_quiet());
            let (length, drifts) = (pulse().count(), pulse().any(|change| change.has_moved));
            let quiet = quiet_from(end + length);
            let is_last = end + length == self.frames.len();
            // A slow zoom or fade also changes little at a time, but it keeps on drifting.
            if length == 0 || quiet < 2 && !is_last || drifts && self.times[end] - last_drift < 1.0 {
                return end;
            }
            pulsing += length;
            if pulsing * 3 > end - start {
                return end;
            }
            last_drift = if drifts { self.times[end] } else { last_drift };
            end += length + quiet;
        }
    }

    /// The encoder goes on refining the first frames of a still.
    fn settled_from(&self, start: usize) -> usize {
        let is_last_move = |frame: &usize| self.frames[*frame].change.is_refined_by(&self.frames[frame + 1..=start]);
        (start.saturating_sub(LONGEST_SETTLING)..start).find(is_last_move).unwrap_or(start)
    }

    pub(super) fn stop(&self, still: &Range<usize>, cuts: &[usize]) -> Stop {
        let shot = cuts[..cuts.partition_point(|cut| *cut <= still.start)].last().map_or(0, |cut| *cut);
        let within = |seconds: f64| {
            let frames = (shot + 1..=still.start).rev().take(512);
            frames.take_while(move |frame| self.times[still.start] - self.times[*frame] < seconds)
        };
        let moving = within(LEAD_IN_S).map(|frame| &self.frames[frame].change).filter(|change| !change.is_quiet());
        let lead_in: Vec<&Change> = moving.collect();
        let typical = |value: fn(&Change) -> f32| median(lead_in.iter().map(|change| value(change))).unwrap_or(0.0);
        let (speed, heading) = (typical(|change| change.motion), typical(|change| change.heading));
        let final_speed = lead_in.iter().take(2).map(|change| change.motion).fold(0.0, f32::max);
        let slows_down = final_speed < 0.3 * speed;
        let dissolves = heading > 0.6
            && typical(|change| change.sweep / change.motion.max(0.01)) > 0.8
            && typical(|change| change.extent) > 0.7;

        let catches_up = self
            .frames
            .get(still.end)
            .is_some_and(|next| next.change.motion > 2.0 * speed && next.change.likeness > 0.3);
        // Graphics are at rest before they move as well, where footage never is.
        let recent: Vec<bool> =
            within(LONGEST_TRANSITION_S + 0.4).map(|frame| self.frames[frame].change.is_quiet()).collect();
        let rest = recent.len() / 5;
        let was_at_rest = rest >= 2 && recent.windows(rest).any(|quiet| quiet.iter().all(|is_quiet| *is_quiet));
        let least_extent = if still.start - shot > recent.len() { 0.08 } else { 0.25 };
        let earlier_speed = median(lead_in.iter().rev().take(3).map(|change| change.motion)).unwrap_or(0.0);
        // A photograph that a computer pans or zooms moves, and slows, more evenly than any camera.
        let eases_out = heading > 0.6 && final_speed < 0.3 * earlier_speed;
        let glides = (heading > 0.9 || eases_out) && !catches_up;

        let is_footage =
            self.frames[still.start].tones.is_photographic() && typical(|change| change.extent) >= least_extent;
        let comes_to_rest = slows_down || dissolves || was_at_rest || glides;
        if is_footage && lead_in.len() >= 2 && speed >= 0.25 && !comes_to_rest { Stop::Dead } else { Stop::AtRest }
    }
}
