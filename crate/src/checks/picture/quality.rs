use std::ops::Range;

use vera_measure::picture::{Picture, median};

use super::shared::{above_zero, examined, failures_apart};
use crate::checks::prelude::*;

/// Shallow focus and motion blur together leave a shot less soft than this, in octaves.
const SOFTER_THAN_ANY_LENS: f32 = 1.7;
/// Focus does not change by this many octaves from one frame to the next.
const STEP: f32 = 0.25;

/// Finds the blocks that an encoder leaves when it has too few bits, and stretches of much lower resolution than the
/// rest, such as a preview or proxy that was never replaced. Shallow focus, motion blur, and a blurred ground behind a
/// title are no fault. A video that is equally soft throughout has nothing to be compared with, and is not reported.
///
/// Example: "The picture has much lower resolution for 2 s from 0:04.000: 38% of the detail of the rest."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Quality {
    /// How much larger the steps between pixels may be on the encoder's grid than elsewhere, in 8-bit levels.
    pub max_blocking: f64,
    /// The least fine detail that a stretch may have, as a share of what the rest of the footage has.
    pub min_detail: f64,
    /// A stretch is reported once it lasts this many seconds.
    pub min_s: f64,
}

impl Default for Quality {
    fn default() -> Self {
        Self { max_blocking: 0.8, min_detail: 0.6, min_s: 0.8 }
    }
}

impl Check for Quality {
    const ID: &str = "picture.quality";
    const TITLE: &str = "Blocky or low-resolution picture";
    const DOMAIN: Domain = Domain::Visual;

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn validate(&self) -> Result<(), String> {
        above_zero(&[("max_blocking", self.max_blocking), ("min_detail", self.min_detail), ("min_s", self.min_s)])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let picture = examined(cx)?;
        let footage = picture.frames.iter().filter(|frame| frame.tones.is_photographic());
        let usual = median(footage.filter_map(|frame| frame.detail.softness));
        let soft = usual.map(|usual| self.soft_stretches(cx, picture, usual)).unwrap_or_default();
        Ok(Outcome::new(self.blocky_stretches(cx, picture).into_iter().chain(soft))
            .measured("blocking", median(picture.frames.iter().map(|frame| frame.detail.blocking)))
            .measured("sharpness", usual.map(|octaves| (-octaves).exp2())))
    }
}

impl Quality {
    fn blocky_stretches(&self, cx: &Context, picture: &Picture) -> Vec<Finding> {
        let blocking = |frames: Range<usize>| median(picture.frames[frames].iter().map(|frame| frame.detail.blocking));
        let is_past = |levels: f32| f64::from(levels) > self.max_blocking;
        // Flat graphics can lie on the grid by design.
        let runs = picture.runs(|_, frame| frame.tones.shaded >= 0.15 && is_past(frame.detail.blocking));
        let spans = Span::merged(runs.into_iter().map(|run| picture.span(run)), 0.3);
        let sustained = spans
            .into_iter()
            .filter(|span| span.lasts(self.min_s) && blocking(picture.frames_in(*span)).is_some_and(is_past));
        let findings = Span::merged(sustained, 1.0).into_iter().map(|span| {
            let levels = [blocking(picture.frames_in(span)).unwrap_or_default().into(), self.max_blocking];
            let [levels, limit] = levels.map(|levels| format!("{} levels", phrase::number(levels, 2)));
            let (length, place) = (phrase::seconds(span.seconds()), cx.place(span.start));
            Finding::new(
                cx.severity::<Self>("max_blocking"),
                format!("The picture is blocky for {length} from {place}: the blocks' edges stand out by {levels}; {limit} is the limit."),
                "Export from the original at a higher bitrate.",
            )
            .during(span)
            .against(levels, limit)
        });
        failures_apart(findings.collect(), 3)
    }

    fn soft_stretches(&self, cx: &Context, picture: &Picture, usual: f32) -> Vec<Finding> {
        let detail = |softness: f32, against: f32| f64::from((against - softness).exp2());
        let (cuts, steps) = (picture.edits().cuts, steps(picture));
        let mut bounds = [&[0, picture.frames.len()], cuts.as_slice(), steps.as_slice()].concat();
        bounds.sort_unstable();
        bounds.dedup();
        // The change in softness at a bound, when the picture itself goes on across it.
        let rise_within_shot = |bound: usize| {
            steps.binary_search(&bound).ok().filter(|_| cuts.binary_search(&bound).is_err())?;
            Some(softness(picture, bound..bound + 5)? - softness(picture, bound.saturating_sub(5)..bound)?)
        };
        let is_soft = |part: &Range<usize>| {
            softness(picture, part.clone()).is_some_and(|own| {
                let is_far_softer = own >= SOFTER_THAN_ANY_LENS && detail(own, usual) < self.min_detail;
                let leap = rise_within_shot(part.start).unwrap_or(0.0).max(-rise_within_shot(part.end).unwrap_or(0.0));
                is_far_softer || own >= 1.2 && own >= usual + STEP && detail(leap, 0.0) < 1.2 * self.min_detail
            })
        };
        let parts = bounds.windows(2).map(|pair| pair[0]..pair[1]).filter(is_soft).map(|part| picture.span(part));
        let findings = Span::merged(parts, 0.25).into_iter().filter(|span| span.lasts(self.min_s)).map(|span| {
            let share = phrase::percent(detail(softness(picture, picture.frames_in(span)).unwrap_or(usual), usual));
            let (length, place) = (phrase::seconds(span.seconds()), cx.place(span.start));
            Finding::new(
                cx.severity::<Self>("min_detail"),
                format!("The picture has much lower resolution for {length} from {place}: {share} of the detail of the rest."),
                "Replace the preview or proxy with the full-size clip.",
            )
            .during(span)
            .against(share, phrase::percent(self.min_detail))
        });
        failures_apart(findings.collect(), 4)
    }
}

/// The median softness, if most of the frames have edges to measure it by.
fn softness(picture: &Picture, frames: Range<usize>) -> Option<f32> {
    let frames = &picture.frames[frames.start..frames.end.min(picture.frames.len())];
    let known = || frames.iter().filter_map(|frame| frame.detail.softness);
    median(known()).filter(|_| known().count() * 2 >= frames.len())
}

/// The frames at which softness changes at once, and stays changed.
fn steps(picture: &Picture) -> Vec<usize> {
    const SIDE: usize = 3;
    let is_step = |around: &[vera_measure::picture::FrameStats]| {
        let (mut lowest, mut highest) = ([f32::MAX; 2], [f32::MIN; 2]);
        for (index, frame) in around.iter().enumerate() {
            let (side, octaves) = (index / SIDE, frame.detail.softness?);
            (lowest[side], highest[side]) = (lowest[side].min(octaves), highest[side].max(octaves));
        }
        Some((lowest[1] - highest[0]).max(lowest[0] - highest[1]) >= STEP)
    };
    let windows = picture.frames.windows(2 * SIDE).enumerate();
    windows.filter(|(_, around)| is_step(around) == Some(true)).map(|(first, _)| first + SIDE).collect()
}
