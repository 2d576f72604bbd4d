//! What happens in the picture over time, read from the frames' statistics.

mod blanks;
mod cuts;
mod jerks;
mod lulls;
mod motion;
mod motion_graphics;
mod repeats;
mod shots;
mod stills;
mod strays;

use std::ops::Range;

use vera_model::{Span, statistics};

pub use self::blanks::{BlankRun, Setting};
pub use self::jerks::Jerky;
pub use self::lulls::Lull;
pub use self::repeats::{Repeat, RepeatKind};
pub use self::shots::{Material, Shots};
pub use self::stills::{Still, Stop};
pub use self::strays::{Stray, StrayKind};
use super::{FrameStats, Picture};
use crate::colours::Swatch;

/// Key frames for a change of picture are at least these seconds apart.
const KEY_FRAME_GAP_S: f64 = 1.0;
/// Lone changes, such as cuts and the pulses of key frames, count as motion past this many a second.
const LONE_CHANGES_A_SECOND: f64 = 2.0;

/// Why a frame stands for a part of the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyReason {
    Start,
    Cut,
    Change,
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    statistics::median(values.map(f64::from).collect()).map(|median| median as f32)
}

impl Picture {
    /// From when the first of these frames is shown until the last leaves the screen.
    pub fn span(&self, frames: Range<usize>) -> Span {
        let time = |frame: usize| self.times.get(frame).copied().unwrap_or(self.end);
        Span::new(time(frames.start), time(frames.end))
    }

    /// The frames that are on screen for some part of the span.
    pub fn frames_in(&self, span: Span) -> Range<usize> {
        let first = self.times.partition_point(|time| *time <= span.start + Span::SLACK_S).saturating_sub(1);
        let end = self.times.partition_point(|time| *time < span.end - Span::SLACK_S);
        if span.start >= self.end - Span::SLACK_S { end..end } else { first.min(end)..end }
    }

    /// The median of a value, over those of these frames that exist and have one.
    pub fn median(&self, frames: Range<usize>, value: impl Fn(&FrameStats) -> Option<f32>) -> Option<f32> {
        median(frames.filter_map(|frame| value(self.frames.get(frame)?)))
    }

    /// The frame's commonest colour.
    pub fn dominant(&self, frame: usize) -> Swatch {
        self.colours.get(frame).map(|colours| colours.dominant[0]).unwrap_or_default()
    }

    /// Each unbroken run of the frames that `is_wanted` picks.
    pub fn runs(&self, is_wanted: impl Fn(usize, &FrameStats) -> bool) -> Vec<Range<usize>> {
        crate::series::runs(self.frames.iter().enumerate().map(|(index, frame)| is_wanted(index, frame)))
    }

    pub fn blank_spans(&self) -> Vec<Span> {
        self.runs(|_, frame| frame.fill.is_some()).into_iter().map(|run| self.span(run)).collect()
    }

    /// The stretches of at least `seconds` in which a viewer would see almost nothing change.
    pub fn calm_spans(&self, seconds: f64) -> Vec<Span> {
        let changes = (1..self.frames.len()).filter(|frame| self.frames[*frame].change.has_changed);
        let bounds: Vec<usize> = [0].into_iter().chain(changes).chain([self.frames.len()]).collect();
        bounds.windows(2).map(|pair| self.span(pair[0]..pair[1])).filter(|span| span.lasts(seconds)).collect()
    }

    /// Whether anything moves within the span, apart from cuts.
    pub fn moves_during(&self, span: Span) -> bool {
        let frames = self.frames_in(span);
        let has_moved = |frame: &usize| self.frames.get(*frame).is_some_and(|stats| stats.change.has_moved);
        let is_quiet = |frame: usize| self.frames.get(frame).is_none_or(|stats| stats.change.is_quiet());
        // A cut, or the pulse of a key frame, changes one frame alone.
        frames.clone().skip(1).filter(has_moved).enumerate().any(|(count, frame)| {
            let is_alone = is_quiet(frame - 1) && is_quiet(frame + 1);
            !is_alone && frame > frames.start + 1 && frame + 1 < frames.end
                || count as f64 > LONE_CHANGES_A_SECOND * (span.seconds() + 1.0)
        })
    }

    /// The first frame, each cut, and at most one frame a second of real change, in order.
    pub fn key_frames(&self) -> Vec<(usize, KeyReason)> {
        let mut cuts = self.shots().cuts.iter().copied().peekable();
        let (mut keys, mut is_due) = (Vec::<(usize, KeyReason)>::new(), false);
        for (index, frame) in self.frames.iter().enumerate() {
            is_due |= frame.change.is_new;
            let reason = match keys.last() {
                None => KeyReason::Start,
                _ if cuts.next_if_eq(&index).is_some() => KeyReason::Cut,
                Some((last, _)) if is_due && self.span(*last..index).lasts(KEY_FRAME_GAP_S) => KeyReason::Change,
                _ => continue,
            };
            keys.push((index, reason));
            is_due = false;
        }
        keys
    }
}
