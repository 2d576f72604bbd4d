//! The blocks that an encoder leaves when it has too few bits.

use vera_measure::picture::{FrameStats, Picture};
use vera_model::span::overlaps;
use vera_model::statistics::median;

use super::{GROSS_S, JOINED_S, Quality};
use crate::check::prelude::*;
use crate::picture::shared::{by_size, limit_clause};

const FIX: &str = "Export from the original at a higher bitrate.";
/// Blocky stretches that are these seconds apart are one.
const JOINED_STRETCHES_S: f64 = 1.0;
/// Flat graphics can lie on the encoder's grid by design, so a blocky frame must have this share shaded.
const LEAST_SHADED: f32 = 0.15;
/// The levels from which blocks warn, and fail.
const BLOCKING_LEVELS: [f64; 2] = [0.7, 3.0];
/// These codecs do not smooth their blocks' edges, which therefore measure twice as much in a sound encode.
const UNFILTERED_CODECS: [&str; 6] = ["MPEG-1", "MPEG-2", "MPEG-4 Visual", "H.263", "Motion JPEG", "WMV"];
const UNFILTERED_LEVELS: [f64; 2] = [1.7, 6.0];
/// The others smear a starved picture, so there these levels warn, in footage with under these bits for each pixel.
const SMEARED_LEVELS: f32 = 0.38;
const STARVED_BITS: f64 = 0.025;
/// That holds at this many pixels. Sixteen times as many need half the bits each.
const STARVED_PIXELS: f64 = 480.0 * 270.0;

impl Quality {
    pub(super) fn blocks(&self, cx: &Context, picture: &Picture) -> Vec<Finding> {
        let track = cx.asset.readings.container.done().and_then(|container| container.video.first());
        if track.is_some_and(|track| UNFILTERED_CODECS.contains(&track.playback.codec.name.as_str())) {
            return self.blocky_stretches(cx, picture, UNFILTERED_LEVELS);
        }
        let mut findings = self.blocky_stretches(cx, picture, BLOCKING_LEVELS);
        if findings.is_empty() && self.max_blocking <= Self::default().max_blocking {
            findings.extend(starved(cx, picture));
        }
        findings
    }

    fn blocky_stretches(&self, cx: &Context, picture: &Picture, sizes: [f64; 2]) -> Vec<Finding> {
        let blocking = |span: Span| picture.median(picture.frames_in(span), |frame| Some(frame.detail.blocking));
        let is_past = |levels: f32| f64::from(levels) > self.max_blocking;
        let runs = picture.runs(|_, frame| is_past(blocking_in_shade(frame)));
        let spans = Span::merged(runs.into_iter().map(|run| picture.span(run)), JOINED_S);
        let is_sustained = |span: &Span| span.lasts(self.min_s) && blocking(*span).is_some_and(is_past);
        let sustained: Vec<Span> = spans.into_iter().filter(is_sustained).collect();
        let findings = Span::merged(sustained.iter().copied(), JOINED_STRETCHES_S).into_iter().map(|span| {
            // The clean frames between two stretches would bring the whole back within the limit.
            let frames = overlaps(&sustained, span).flat_map(|part| &picture.frames[picture.frames_in(part)]);
            let levels = median(frames.map(|frame| frame.detail.blocking.into()).collect()).unwrap_or_default();
            let size = by_size(levels, sizes).min(if span.lasts(GROSS_S) { Severity::Fail } else { Severity::Warn });
            let [levels, limit] =
                [levels, self.max_blocking].map(|levels| format!("{} levels", phrase::number(levels, 2)));
            let (length, place, clause) =
                (phrase::seconds(span.seconds()), cx.place(span.start), limit_clause(&levels, &limit));
            let message = format!(
                "The picture is blocky for {length} from {place}: the blocks' edges stand out by {levels}{clause}."
            );
            let severity = cx.graded::<Self>(&["max_blocking"], size);
            Finding::new("blocking", severity, message, FIX).during(span).against(levels, limit)
        });
        findings.collect()
    }
}

fn blocking_in_shade(frame: &FrameStats) -> f32 {
    if frame.tones.shaded >= LEAST_SHADED { frame.detail.blocking } else { 0.0 }
}

/// Faint blocks and a low bitrate are each ordinary, but not both.
fn starved(cx: &Context, picture: &Picture) -> Option<Finding> {
    let container = cx.asset.readings.container.done()?;
    let (track, bitrate, all) = (container.video.first()?, container.picture_bitrate()?, 0..picture.frames.len());
    let pixels = f64::from(track.width) * f64::from(track.height);
    let bits = bitrate / (pixels * track.frame_rate()?) * (pixels / STARVED_PIXELS).powf(0.25);
    let is_starved = bits < STARVED_BITS
        && picture.shots().material_of(all.clone()).is_footage()
        && picture.median(all.clone(), |frame| Some(blocking_in_shade(frame)))? >= SMEARED_LEVELS;
    let message = format!(
        "The picture is smeared and blocky throughout: {} kb/s is too little for this footage at {}×{}.",
        phrase::grouped((bitrate / 1000.0).round() as u64),
        track.width,
        track.height
    );
    is_starved.then(|| Finding::new("blocking", Severity::Warn, message, FIX).during(picture.span(all)))
}

#[cfg(test)]
mod tests {
    use vera_job::readings::Reading;
    use vera_job::readings::picture::VideoPicture;
    use vera_read::container::Container;

    use super::*;
    use crate::picture::reel::*;
    use crate::testing::Fixture;

    #[test]
    fn blocks_on_the_encoders_grid_are_found() {
        assert_eq!(
            Reel::new().pan(1, 10).pan_with(1, 25, |_, frame| frame.starve()).found::<Quality>(),
            [(Warn, 10, 35)]
        );
    }

    #[test]
    fn blocks_warn_from_the_limit() {
        let severities = |levels: f32| {
            let mut picture = Reel::new().pan(1, 30).picture();
            picture.frames.iter_mut().for_each(|frame| frame.detail.blocking = levels);
            Vec::from_iter(fixture(picture).row::<Quality>().findings.iter().map(|finding| finding.severity))
        };
        assert_eq!([severities(0.65), severities(0.75)], [vec![], vec![Warn]]);
    }

    #[test]
    fn faint_blocks_warn_only_at_a_low_bitrate() {
        let messages = |levels: f32, kilobits_a_second: u64| {
            let (mut picture, mut container) = (Reel::new().pan(1, 50).picture(), Container::example(2.0));
            picture.frames.iter_mut().for_each(|frame| frame.detail.blocking = levels);
            container.video[0].bytes = Some(250 * kilobits_a_second);
            let fixture = Fixture::of("clip.mp4", |readings| {
                readings.picture = Reading::Done(VideoPicture { picture, ..Default::default() });
                readings.container = Reading::Done(container);
            });
            Vec::from_iter(fixture.row::<Quality>().findings.into_iter().map(|finding| finding.message))
        };
        let expected =
            "The picture is smeared and blocky throughout: 400 kb/s is too little for this footage at 1920×1080.";
        assert_eq!(messages(0.5, 400), [expected]);
        assert_eq!([messages(0.5, 4000), messages(0.2, 400)], [[""; 0]; 2]);
    }

    #[test]
    fn two_blocky_stretches_are_measured_without_the_frames_between_them() {
        let mut picture = Reel::new().pan(1, 70).picture();
        for (index, frame) in picture.frames.iter_mut().enumerate() {
            frame.detail.blocking = if (25..45).contains(&index) || index % 5 % 2 == 1 { 0.5 } else { 0.9 };
        }
        let findings = fixture(picture).row::<Quality>().findings;
        assert!(
            matches!(&findings[..], [only] if only.severity == Warn && only.message.contains("0.9 levels")),
            "{findings:?}"
        );
    }
}
