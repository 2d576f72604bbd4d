//! Frames that repeat while the picture is in motion.

use std::ops::Range;

use super::{Stop, median};
use crate::picture::Picture;

/// Under this mean difference, in levels, a repeat cannot be told from the encoder skipping a small change.
const SLOWEST: f32 = 0.25;
/// The moving frames before a repeat that show how fast the picture was going.
const LEAD_IN: usize = 3;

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
            let end = frame + held.count();
            // A cut or a key frame among the frames before is no motion.
            let speed = median(lead_in.iter().copied()).unwrap_or(0.0).min(2.0 * slowest);
            // A camera that is held steadier for a moment still stirs.
            let stir = median(self.frames[frame..end].iter().skip(1).map(|stats| stats.change.motion)).unwrap_or(0.0);
            // Before a cut there is no leap to show that the picture should have gone on.
            let ends_in_cut = cuts.binary_search(&end).is_ok();
            if stir > 0.03 + if ends_in_cut { 0.01 } else { 0.05 } * speed {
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
}
