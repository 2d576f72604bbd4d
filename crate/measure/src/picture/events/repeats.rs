//! Frames that repeat while the picture is in motion.

use std::ops::Range;

use super::{Stop, median};
use crate::picture::Picture;

/// Under this mean difference, in levels, a repeat cannot be told from the encoder skipping a small change.
const SLOWEST: f32 = 0.25;
/// The moving frames before a repeat that show how fast the picture was going.
const LEAD_IN: usize = 3;
/// Fewer faint frames than this may be the encoder skipping a group of B-frames.
const SHORTEST_REFINED_HOLD: usize = 4;
/// Two seconds at 60 frames a second, by when a hold is a still.
const LONGEST_REFINED_HOLD: usize = 120;

#[derive(Debug, Clone, PartialEq)]
pub struct Repeat {
    /// The frame that stays, and those that repeat it.
    pub frames: Range<usize>,
    /// The mean difference between frames just before, in levels.
    pub speed: f32,
    /// How many times that the picture then changes by.
    pub leap: f32,
    pub ends_in_cut: bool,
    pub stop: Stop,
}

impl Picture {
    /// Each place where steady motion stops at once, and later goes on at once.
    pub fn repeats(&self) -> Vec<Repeat> {
        let cuts = self.edits().cuts;
        let (mut repeats, mut speeds, mut frame) = (Vec::new(), Vec::new(), 1);
        while frame < self.frames.len() {
            let lead_in = &speeds[speeds.len().saturating_sub(LEAD_IN)..];
            let slowest = lead_in.iter().copied().reduce(f32::min).filter(|_| lead_in.len() == LEAD_IN).unwrap_or(0.0);
            let held = self.frames[frame..].iter().enumerate().take_while(|(since, stats)| {
                let change = &stats.change;
                let is_key_frame = *since >= 2 && change.peak < 3.0 && change.motion < 0.6 * slowest;
                change.motion <= (0.2 * slowest).max(0.03) && change.peak < 6.0 || is_key_frame
            });
            // A cut or a key frame among the frames before is no motion.
            let speed = median(lead_in.iter().copied()).unwrap_or(0.0).min(2.0 * slowest);
            let refined_end = self.end_of_refined_hold(frame, speed, &cuts);
            let end = refined_end.unwrap_or_else(|| frame + held.count());
            // A camera that is held steadier for a moment still stirs.
            let stir = median(self.frames[frame..end].iter().skip(1).map(|stats| stats.change.motion)).unwrap_or(0.0);
            // Before a cut there is no leap to show that the picture should have gone on.
            let ends_in_cut = cuts.binary_search(&end).is_ok();
            if refined_end.is_none() && stir > 0.03 + if ends_in_cut { 0.01 } else { 0.05 } * speed {
                // This is slower motion, which may hold a repeat of its own.
                speeds.push(self.frames[frame].change.motion);
                frame += 1;
                continue;
            }
            let Some(next) = self.frames.get(end) else { break };
            let is_blank = self.frames[frame - 1].fill.is_some() || next.fill.is_some();
            if end > frame && slowest >= SLOWEST && next.change.motion >= 0.5 * slowest && !is_blank {
                let frames = frame - 1..end;
                let leap = next.change.motion / speed;
                repeats.push(Repeat { stop: self.stop(&frames, &cuts), frames, speed, leap, ends_in_cut });
            }
            if self.span(frame..end).seconds() > 0.25 {
                speeds.clear();
            }
            speeds.push(next.change.motion);
            frame = end + 1;
        }
        repeats
    }

    /// In slow motion, an encoder that goes on refining a held frame stirs it almost as much as the motion did. Such a
    /// hold is known by its end: the footage leaps to where it should have been, and moves on from there.
    fn end_of_refined_hold(&self, frame: usize, speed: f32, cuts: &[usize]) -> Option<usize> {
        if speed < SLOWEST {
            return None;
        }
        let changes = self.frames[frame..].iter().map(|stats| &stats.change);
        let faint =
            changes.take(LONGEST_REFINED_HOLD).take_while(|change| change.peak < 3.0 && change.motion < 0.7 * speed);
        let stirs: Vec<f32> = faint.map(|change| change.motion).collect();
        let end = frame + stirs.len();
        let (leap, onward) = (&self.frames.get(end)?.change, &self.frames.get(end + 1)?.change);
        let is_held = stirs.len() >= SHORTEST_REFINED_HOLD && median(stirs)? <= 0.2 * speed;
        let catches_up = leap.motion >= 3.0 * speed && !leap.is_pulse() && cuts.binary_search(&end).is_err();
        let moves_on = (0.5 * speed..0.5 * leap.motion).contains(&onward.motion);
        (is_held && catches_up && moves_on && self.stop(&(frame - 1..end), cuts) == Stop::Dead).then_some(end)
    }
}
