mod blocks;

use std::ops::Range;

use vera_measure::picture::{FrameStats, Picture};
use vera_model::statistics::median;

use super::shared::examined;
use crate::check::prelude::*;
use crate::check::validate::{above_zero, shares};

const WITHIN_SHOT: &str = "min_detail_within_shot";
/// Shallow focus and motion blur together leave a shot less soft than this, in octaves.
const SOFTER_THAN_ANY_LENS: f32 = 1.7;
/// A picture less soft than this looks sharp, whatever came before it.
const VISIBLY_SOFT: f32 = 1.2;
/// Focus does not change by this many octaves from one frame to the next.
const STEP: f32 = 0.25;
/// In a shot that motion has blurred, half of that is a step if the finest detail changes by this factor.
const GRAIN_STEP: f32 = 2.2;
/// A step is within a shot when the edges correlate by this across it. A cut into fast motion can go unseen.
const SAME_SHOT_CORRELATION: f32 = 0.3;
/// Softness is compared over this many frames on each side of a step.
const STEP_FRAMES: usize = 5;
/// Losses of detail, and runs of blocky frames, that are these seconds apart are one.
const JOINED_S: f64 = 0.3;
/// A loss of detail within a shot fails when this share is left.
const GROSS_DETAIL: f64 = 0.3;
/// Neither fails in under these seconds.
const GROSS_S: f64 = 5.0;

/// Finds the blocks that an encoder leaves when it has too few bits, a shot that is out of focus throughout, and
/// stretches of much lower resolution than the rest, such as a preview or proxy that was never replaced. Plain blocks
/// warn, and gross ones fail; the older codecs are allowed twice as much. Fainter blocks warn in footage with next to no
/// bitrate. Shallow focus, motion blur, graphics, and a blurred ground behind a title are no fault. A video that is
/// equally soft throughout has nothing to be compared with, and is not reported.
///
/// Example: "The picture has much lower resolution for 2 s from 0:04.000: it has 38% of the detail of the same shot."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Quality {
    /// How much larger the steps between pixels may be on the encoder's grid than elsewhere, in 8-bit levels.
    pub max_blocking: f64,
    /// The least fine detail that a stretch may have, as a share of what the rest of the footage has.
    pub min_detail: f64,
    /// The least that it may have when the loss comes in the middle of a shot, as a share of the detail beside it.
    pub min_detail_within_shot: f64,
    /// A stretch is reported once it lasts this many seconds.
    pub min_s: f64,
}

impl Default for Quality {
    fn default() -> Self {
        Self { max_blocking: 0.7, min_detail: 0.6, min_detail_within_shot: 0.72, min_s: 0.8 }
    }
}

impl Check for Quality {
    const ID: &str = "picture.quality";
    const TITLE: &str = "Blocky, soft or low-resolution picture";
    const DOMAIN: Domain = Domain::Visual;
    const TRACK: Option<Track> = Some(Track::Picture);

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn validate(&self) -> Result<(), String> {
        shares(&[("min_detail", self.min_detail), ("min_detail_within_shot", self.min_detail_within_shot)])?;
        above_zero(&[("max_blocking", self.max_blocking), ("min_s", self.min_s)])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let picture = examined(cx)?;
        let all = 0..picture.frames.len();
        let footage = all.clone().filter(|frame| picture.shots().material_at(*frame).is_footage());
        let usual = median(footage.filter_map(|frame| picture.frames[frame].detail.softness.map(f64::from)).collect());
        let usual = usual.map(|octaves| octaves as f32);
        let soft = usual.map(|usual| self.soft_stretches(cx, picture, usual)).unwrap_or_default();
        Ok(Outcome::new(self.blocks(cx, picture).into_iter().chain(soft))
            .measured("blocking", picture.median(all, |frame| Some(frame.detail.blocking)))
            .measured("sharpness", usual.map(|octaves| (-octaves).exp2())))
    }
}

impl Quality {
    fn soft_stretches(&self, cx: &Context, picture: &Picture, usual: f32) -> Vec<Finding> {
        let (shots, steps) = (picture.shots(), steps(picture));
        // Graphics that are blurred pass for footage, and may be all the footage that there is.
        let sharpest = softness(picture, 0..picture.frames.len()).map_or(usual, |all| all.min(usual));
        let mut bounds = [&[0, picture.frames.len()], shots.cuts.as_slice(), steps.as_slice()].concat();
        bounds.sort_unstable();
        bounds.dedup();
        let rise_within_shot = |bound: usize| {
            steps.binary_search(&bound).ok().filter(|_| !shots.has_cut_at(bound))?;
            (picture.frames[bound].change.edge_correlation >= SAME_SHOT_CORRELATION).then_some(())?;
            let [before, after] = [bound.saturating_sub(STEP_FRAMES)..bound, bound..bound + STEP_FRAMES];
            Some(softness(picture, after)? - softness(picture, before)?)
        };
        let loss_in = |part: Range<usize>| {
            let (own, span) = (softness(picture, part.clone())?, picture.span(part.clone()));
            let leap = rise_within_shot(part.start).unwrap_or(0.0).max(-rise_within_shot(part.end).unwrap_or(0.0));
            let loss = |octaves: f32, key, limit| Loss {
                span,
                detail: (-octaves).exp2().into(),
                key,
                limit,
                is_sudden: leap >= STEP,
            };
            let overall = loss(own - usual, "min_detail", self.min_detail);
            let sudden = loss(leap, WITHIN_SHOT, self.min_detail_within_shot);
            let candidates =
                [(own >= SOFTER_THAN_ANY_LENS, overall), (own >= VISIBLY_SOFT.max(sharpest + STEP), sudden)];
            candidates.into_iter().find(|(counts, loss)| *counts && loss.detail < loss.limit).map(|(_, loss)| loss)
        };
        let mut losses: Vec<Loss> = bounds.windows(2).filter_map(|pair| loss_in(pair[0]..pair[1])).collect();
        losses.dedup_by(|next, kept| {
            let joins = next.span.start - kept.span.end <= JOINED_S;
            kept.span.end = if joins { next.span.end } else { kept.span.end };
            joins
        });
        losses.iter().filter(|loss| loss.span.lasts(self.min_s)).map(|loss| loss.finding(cx, picture)).collect()
    }
}

/// A stretch with only the share `detail` of the fine detail beside it, which is under the limit of that key.
struct Loss {
    span: Span,
    detail: f64,
    key: &'static str,
    limit: f64,
    /// It starts or ends from one frame to the next within a shot, as focus does not.
    is_sudden: bool,
}

impl Loss {
    fn finding(&self, cx: &Context, picture: &Picture) -> Finding {
        let frames = picture.frames_in(self.span);
        let moves = picture.moves_during(self.span);
        let size = match picture.shots().material_of(frames).is_footage() && (moves || self.is_sudden) {
            false => Severity::Note,
            true if self.is_sudden && self.detail <= GROSS_DETAIL && self.span.lasts(GROSS_S) => Severity::Fail,
            true => Severity::Warn,
        };
        let (length, place) = (phrase::seconds(self.span.seconds()), cx.place(self.span.start));
        let share = phrase::percent((self.detail * 100.0).floor() / 100.0);
        let beside = if self.key == WITHIN_SHOT { "the same shot" } else { "the rest" };
        // Only a loss that comes or goes within a shot cannot be the lens's.
        let (what, fix) = match self.is_sudden {
            true => ("The picture has much lower resolution", "Replace the preview or proxy with the full-size clip."),
            false => ("A shot is out of focus", "Use another take. If the source is sharp, relink the shot to it."),
        };
        let message = format!("{what} for {length} from {place}: it has {share} of the detail of {beside}.");
        Finding::new("low_resolution", cx.graded::<Quality>(&[self.key], size), message, fix)
            .during(self.span)
            .against(share, phrase::percent(self.limit))
    }
}

/// The median softness, if most of the frames have edges to measure it by.
fn softness(picture: &Picture, frames: Range<usize>) -> Option<f32> {
    let frames = frames.start..frames.end.min(picture.frames.len());
    let known = picture.frames[frames.clone()].iter().filter(|frame| frame.detail.softness.is_some()).count();
    picture.median(frames.clone(), |frame| frame.detail.softness).filter(|_| known * 2 >= frames.len())
}

/// The frames at which softness changes at once, and stays changed.
fn steps(picture: &Picture) -> Vec<usize> {
    const SIDE: usize = 3;
    let is_step = |around: &[FrameStats]| {
        let (before, after) = around.split_at(SIDE);
        let is_known = around.iter().all(|frame| frame.detail.softness.is_some());
        let is_softer = |soft: &[FrameStats], sharp: &[FrameStats]| {
            let pairs = || soft.iter().flat_map(|soft| sharp.iter().map(move |sharp| (soft.detail, sharp.detail)));
            let is_apart =
                |octaves: f32| pairs().all(|(soft, sharp)| soft.softness >= sharp.softness.map(|it| it + octaves));
            is_apart(STEP)
                || is_apart(STEP / 2.0) && pairs().all(|(soft, sharp)| sharp.grain >= GRAIN_STEP * soft.grain)
        };
        is_known && (is_softer(before, after) || is_softer(after, before))
    };
    let windows = picture.frames.windows(2 * SIDE).enumerate();
    windows.filter(|(_, around)| is_step(around)).map(|(first, _)| first + SIDE).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::reel::*;

    #[test]
    fn a_low_resolution_stretch_is_found_within_a_shot() {
        let reel = Reel::new().pan(1, 30).pan_with(1, 25, |_, frame| frame.blur(0..320)).pan(1, 30);
        assert_eq!(reel.found::<Quality>(), [(Warn, 30, 55)]);
    }

    #[test]
    fn a_shot_that_is_soft_throughout_is_out_of_focus_and_no_proxy() {
        let reel = Reel::new().pan(1, 30).pan_with(2, 25, |_, frame| frame.blur(0..320)).pan(3, 30);
        let found = reel.fixture().row::<Quality>().findings.remove(0);
        assert!(found.message.starts_with("A shot is out of focus for 1 s from 0:01.200"), "{}", found.message);
        assert!(!found.fix.contains("proxy"));
    }

    #[test]
    fn shallow_focus_is_no_fault() {
        let portrait = |_, frame: &mut Canvas| [0..120, 200..320].into_iter().for_each(|side| frame.blur(side));
        assert_eq!(Reel::new().pan(1, 40).pan_with(2, 25, portrait).found::<Quality>(), []);
    }

    #[test]
    fn a_proxy_is_found_from_its_start_in_a_shot_that_motion_has_blurred() {
        let mut picture = Reel::new().pan(1, 100).picture();
        for (index, frame) in picture.frames.iter_mut().enumerate() {
            (frame.detail.softness, frame.detail.grain) = match index {
                27 | 60 => (Some(1.5), 1.3),
                30 | 59 => (Some(1.66), 0.45),
                31..59 => (Some(1.85), 0.35),
                _ => (Some(1.35), 1.3),
            };
        }
        let found = fixture(picture).row::<Quality>().findings.remove(0);
        assert_eq!((found.start, found.end), (Some(1.2), Some(2.4)));
    }
}
