//! Stretches with no motion, and whether each is a freeze.
//!
//! A still is a run of quiet frames. It carries on through the faint pulse of a key frame, and takes in the frames at
//! each end that the encoder is still refining. It is a freeze when footage was in motion and then leaps ahead, or when
//! unbroken footage stops at full speed. Anything else has come to rest, or was cut to.

use std::ops::Range;

use super::Material;
use super::motion::{Motion, Surroundings};
use crate::picture::{Change, Picture};

/// A pulse changes no block by these levels, nor the blocks' mean by those.
const PULSE_PEAK: f32 = 8.0;
const PULSE_MEAN: f32 = 1.5;
/// If it adds up to a move, it is spread out: its peak is at most this many times its mean.
const PULSE_SPREAD: f32 = 35.0;
/// It is over within this many frames, and pulses take at most this share of a still.
const PULSE_FRAMES: usize = 3;
const PULSE_SHARE: f32 = 0.34;
/// Pulses that add up to a move more often than this, in seconds, are a slow zoom or fade.
const DRIFT_S: f64 = 1.0;
/// The encoder refines the first frames of a still for this many frames, and these seconds, at most.
const SETTLING_FRAMES: usize = 9;
const SETTLING_S: f64 = 0.4;
/// Refining has under this share of the motion, or of the peak, of the last frames that moved.
const SETTLING_SHARE: f32 = 0.3;

/// Footage that stops with no leap must have had this speed, in levels a frame, over this share of the frame.
const BROAD_SPEED: f32 = 0.25;
const BROAD_EXTENT: f32 = 0.08;
/// Within these seconds of a cut, it must cover that share, since a title's entrance lasts as long.
const ENTRANCE_S: f64 = 1.0;
const ENTRANCE_EXTENT: f32 = 0.25;
/// Narrower motion, such as a speaker's, must have had cells that differ by these levels.
const NARROW_PEAK: f32 = 10.0;
/// Drawings leap by this many times their speed only when time has been lost.
const LOST_TIME_LEAP: f32 = 2.0;
/// A leap of this many times the speed tells a freeze in the slightest motion.
const FAR_LEAP: f32 = 5.0;
/// The motion's peak must be this many times that of the noise in the still. A camera that delivers more is running.
const OVER_NOISE: f32 = 3.0;
/// With no leap, that noise must be under these levels, or this share of the peak, as in a repeated frame.
const REPEATED_NOISE: f32 = 1.0;
const REPEATED_NOISE_SHARE: f32 = 0.04;
/// With nothing to tell after it, a stop must have this many moving frames just before it.
const QUICK_FRAMES: usize = 6;
/// Motion counts as sustained from these seconds.
const SUSTAINED_S: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Footage was moving, and stopped from one frame to the next.
    Dead,
    /// Motion stopped at once, but it was slight, or not that of footage.
    Sudden,
    /// It would be either, but is most likely a pause in motion graphics.
    Paused,
    /// A card, a slide, a photograph, an empty room, or anything else that was cut to, faded to or came to rest.
    AtRest,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Still {
    /// The frame that stays, and those that repeat it.
    pub frames: Range<usize>,
    pub stop: Stop,
}

impl Change {
    /// Whether the change could be the encoder's alone.
    pub(super) fn is_faint(&self) -> bool {
        self.block_peak < PULSE_PEAK && self.block_mean[0] < PULSE_MEAN
    }

    fn is_pulse(&self) -> bool {
        self.is_faint() && (!self.has_moved || self.cell_peak <= PULSE_SPREAD * self.motion)
    }

    fn is_slight_beside(&self, other: &Change) -> bool {
        self.motion < SETTLING_SHARE * other.motion || self.cell_peak < SETTLING_SHARE * other.cell_peak
    }
}

impl Picture {
    /// The stills of at least `seconds`, apart from blank frames.
    pub fn stills(&self, seconds: f64) -> Vec<Still> {
        let (mut stills, mut start) = (Vec::<Still>::new(), 0);
        while start < self.frames.len() {
            let end = self.end_of_still(start);
            if end > start + 1 && self.frames[end - 1].fill.is_none() {
                let earliest = stills.last().map_or(0, |still| still.frames.end);
                let frames = self.last_move_before(start).max(earliest)..self.next_move_from(end);
                if self.span(frames.clone()).lasts(seconds) {
                    start = frames.end;
                    stills.push(Still { stop: self.stop(&frames), frames });
                }
            }
            start = start.max(end);
        }
        stills
    }

    fn end_of_still(&self, start: usize) -> usize {
        let is_blank = self.frames[start].fill.is_some();
        let changes = |from: usize| {
            self.frames[from..].iter().take_while(move |it| it.fill.is_some() == is_blank).map(|it| &it.change)
        };
        let quiet_from = |from: usize| changes(from).take_while(|change| change.is_quiet()).count();
        let mut end = start + 1 + quiet_from(start + 1);
        let (mut pulsing, mut last_drift) = (0, f64::MIN);
        loop {
            let pulse = || changes(end).take(PULSE_FRAMES).take_while(|change| change.is_pulse() && !change.is_quiet());
            let (length, drifts) = (pulse().count(), pulse().any(|change| change.has_moved));
            let quiet = quiet_from(end + length);
            let rests_again = quiet >= 2 || end + length == self.frames.len();
            pulsing += length;
            if length == 0
                || !rests_again
                || drifts && self.times[end] - last_drift < DRIFT_S
                || pulsing as f32 > PULSE_SHARE * (end - start) as f32
            {
                return end;
            }
            last_drift = if drifts { self.times[end] } else { last_drift };
            end += length + quiet;
        }
    }

    /// The earliest frame after which there is only refining, and at most one key frame, up to `start`.
    fn last_move_before(&self, start: usize) -> usize {
        let is_last_move = |frame: &usize| {
            let moved = &self.frames[*frame].change;
            let after = || self.frames[frame + 1..=start].iter().map(|stats| &stats.change);
            let is_refining = |change: &Change| change.is_slight_beside(moved) && change.motion < moved.motion;
            after().all(Change::is_faint)
                && after().next().is_some_and(is_refining)
                && after().filter(|change| !is_refining(change)).count() <= usize::from(!moved.is_pulse())
        };
        let recent = start.saturating_sub(SETTLING_FRAMES)..start;
        recent.filter(|frame| self.times[start] - self.times[*frame] <= SETTLING_S).find(is_last_move).unwrap_or(start)
    }

    /// The last frames of a still are predicted from the picture after it, and take on a trace of that.
    pub(super) fn next_move_from(&self, end: usize) -> usize {
        let is_leap = |frame: &usize| {
            let is_trace = |change: &Change| change.is_faint() && change.is_slight_beside(&self.frames[*frame].change);
            self.frames[end..*frame].iter().all(|stats| is_trace(&stats.change))
        };
        (end + 1..self.frames.len().min(end + 1 + PULSE_FRAMES)).rev().find(is_leap).unwrap_or(end)
    }

    fn stop(&self, still: &Range<usize>) -> Stop {
        let around = self.surroundings(still);
        let stop = self.stop_as_footage(still, around);
        if stop != Stop::AtRest && self.pauses_by_design(still, &around) { Stop::Paused } else { stop }
    }

    fn stop_as_footage(&self, still: &Range<usize>, around: Surroundings) -> Stop {
        let Surroundings { before, after, resumes, ends_scene, .. } = around;
        let noise = self.noise_in(still);
        let peak = before.peak.max(after.peak);
        if around.is_pointer() || peak < OVER_NOISE * noise {
            return Stop::AtRest;
        }
        let stops_at_speed = before.is_unbroken() && before.is_abrupt;
        let is_noiseless = noise <= REPEATED_NOISE.max(REPEATED_NOISE_SHARE * peak);
        if still.start == 0 {
            // Nothing came before, so only footage that sets off at speed from this very picture tells.
            let is_footage =
                self.shots().material_at(still.start) == Material::Filmed && after.is_fluid && !after.is_computed;
            let sets_off = resumes
                && !self.shots().has_cut_at(still.end)
                && after.unbroken_s >= ENTRANCE_S
                && after.peak >= NARROW_PEAK;
            return if is_noiseless && is_footage && sets_off { Stop::Sudden } else { Stop::AtRest };
        }
        let halts = stops_at_speed && is_noiseless && !self.rests_often_around(still);
        let stops_dead = halts && before.is_fluid && !before.is_computed;
        let extent = if before.followed_s < ENTRANCE_S { ENTRANCE_EXTENT } else { BROAD_EXTENT };
        let is_broad = before.speed >= BROAD_SPEED && before.extent >= extent;
        let is_narrow = before.unbroken_s >= ENTRANCE_S && before.peak >= NARROW_PEAK;
        let is_sustained = before.unbroken_s >= SUSTAINED_S && after.unbroken_s >= SUSTAINED_S.min(after.followed_s);
        let goes_on = resumes && !ends_scene && is_sustained && after.is_fluid;
        let catches_up = around.catches_up() && stops_at_speed && goes_on;
        let is_alive = |side: Motion| side.is_fluid && side.unbroken_s >= SUSTAINED_S && !side.is_computed;
        let leaps =
            around.catches_up() && after.is_fluid || around.leap >= FAR_LEAP && (is_alive(before) || is_alive(after));
        // At a low rate a passer-by can leave the frame from one frame to the next.
        let is_quick = before.moving_frames >= QUICK_FRAMES;
        let is_cut_off = ends_scene && is_quick || resumes || self.shots().has_cut_at(still.end);
        let lost_time =
            around.leap >= LOST_TIME_LEAP || before.is_fluid && around.leap == 0.0 && self.keeps_its_tones(still);
        match self.shots().material_at(still.start) {
            Material::Filmed if stops_dead && (is_broad && is_cut_off || is_narrow && goes_on) => Stop::Dead,
            Material::Filmed | Material::CutOut if catches_up => Stop::Dead,
            Material::Filmed if leaps || stops_dead && is_quick && (is_broad || is_narrow && is_cut_off) => {
                Stop::Sudden
            }
            // Footage at a low rate, or from a drone, is told from animation only by how it goes on.
            Material::Filmed if halts && is_sustained && (resumes && lost_time || around.leap >= FAR_LEAP) => {
                Stop::Sudden
            }
            Material::Filmed | Material::CutOut if stops_dead && goes_on => Stop::Sudden,
            _ if catches_up && is_narrow && before.speed >= BROAD_SPEED => Stop::Sudden,
            _ => Stop::AtRest,
        }
    }
}
