use vera_measure::picture::{Stray, StrayKind};

use super::shared::{by_size, examined};
use crate::check::prelude::*;

/// The number of places from which stray frames warn, and fail.
const PLACES: [f64; 2] = [1.0, 12.0];

/// Finds one to three frames that belong to neither neighbour: what is left of a trimmed clip, or a layer that showed
/// through a gap. They warn, and fail in 12 places or more. A camera flash is not stray, and blank frames are left to
/// `picture.blank`. A part of a transition or a fast montage, of a shaking or flickering shot, a screen between two
/// states, and the very start or end of the file, where a poster frame is common, are a note.
///
/// Example: "1 frame at 0:04.120 belongs to neither the picture before nor the picture after."
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StrayFrame {
    /// How many places with stray frames are let through.
    pub max_count: usize,
}

impl Check for StrayFrame {
    const ID: &str = "picture.stray_frame";
    const TITLE: &str = "Stray frames";
    const DOMAIN: Domain = Domain::Visual;
    const TRACK: Option<Track> = Some(Track::Picture);

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let picture = examined(cx)?;
        let strays = &picture.shots().strays;
        let count = strays.iter().filter(|stray| stray.kind == StrayKind::Foreign).count();
        let severity = match count > self.max_count {
            true => cx.graded::<Self>(&["max_count"], by_size(count as f64, PLACES)),
            false => Severity::Note,
        };
        let finding = |stray: &Stray| {
            let (severity, neighbours) = match stray.kind {
                StrayKind::Foreign => (severity, "to neither the picture before nor the picture after"),
                StrayKind::Effect => {
                    (Severity::Note, "to neither neighbour, as in a transition, a jolt or a fast montage")
                }
                StrayKind::AtEnd => (Severity::Note, "to no other shot"),
            };
            let (span, frames) = (picture.span(stray.frames.clone()), phrase::count(stray.frames.len(), "frame"));
            let verb = if stray.frames.len() == 1 { "belongs" } else { "belong" };
            let message = format!("{frames} at {} {verb} {neighbours}.", cx.place(span.start));
            let fix = "Step through the edit there, and remove what is left of the other clip.";
            Finding::new("stray_frame", severity, message, fix)
                .during(span)
                .against(format!("a shot of {frames}"), "4 frames or more")
        };
        Ok(Outcome::new(strays.iter().map(finding)).measured("count", count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::reel::*;

    #[test]
    fn up_to_three_frames_of_another_shot_are_stray() {
        let found = |frames| Reel::new().pan(1, 20).pan(2, frames).pan(1, 20).found::<StrayFrame>();
        assert_eq!([found(1), found(3), found(4)], [vec![(Warn, 20, 21)], vec![(Warn, 20, 23)], vec![]]);
    }

    #[test]
    fn what_is_left_of_a_clip_at_a_cut_is_stray() {
        assert_eq!(Reel::new().pan(1, 20).pan(2, 2).pan(3, 20).found::<StrayFrame>(), [(Warn, 20, 22)]);
        assert_eq!(Reel::new().pan(1, 20).pan(2, 1).found::<StrayFrame>(), [(Note, 20, 21)]);
    }

    #[test]
    fn flashes_blank_frames_and_a_fast_montage_are_not_stray() {
        let flash = Reel::new()
            .pan(1, 20)
            .pan_with(1, 1, |_, frame| frame.grade(1.5, 90.0))
            .pan(1, 20)
            .fill(BLACK, 1)
            .pan(1, 20);
        assert_eq!((2..12).fold(flash, |reel, scene| reel.pan(scene, 5)).found::<StrayFrame>(), []);
    }

    #[test]
    fn a_stray_frame_is_found_on_either_side_of_a_cut() {
        for apart in 1..3 {
            let before = Reel::new().pan(1, 20).pan(3, 1).pan(1, apart).pan(2, 20);
            let after = Reel::new().pan(1, 20).pan(2, apart).pan(3, 1).pan(2, 20);
            assert_eq!(
                [before.found::<StrayFrame>(), after.found::<StrayFrame>()],
                [[(Warn, 20, 21)], [(Warn, 20 + apart, 21 + apart)]]
            );
        }
    }

    #[test]
    fn a_burst_of_brief_shots_is_a_note_and_strays_all_through_fail() {
        let burst = (2..10).fold(Reel::new().pan(1, 20), |reel, scene| reel.pan(scene, 3)).pan(11, 20);
        assert!(burst.found::<StrayFrame>().iter().all(|finding| finding.0 == Note));
        let riddled = (0..12).fold(Reel::new().pan(1, 10), |reel, _| reel.pan(2, 1).pan(1, 10));
        assert_eq!(riddled.found::<StrayFrame>(), [(Fail, 10, 11)]);
    }

    #[test]
    fn the_picture_comes_back_when_it_has_moved_on_no_more_than_its_shot_does() {
        let warns = |step: f32, usual: f32| {
            let mut picture = Reel::new().pan(1, 20).pan(2, 1).pan(1, 20).picture();
            for (index, frame) in picture.frames.iter_mut().enumerate().skip(1) {
                let change = &mut frame.change;
                (change.edge_correlation, change.block_mean[0], change.block_mean[1]) = match index {
                    20 => (0.0, 40.0, 40.0),
                    21 => (0.0, 40.0, 28.0),
                    _ => (0.45, step, usual),
                };
                change.block_mean[2..].fill(40.0);
                change.residual = change.block_mean.map(|mean| mean / 2.0);
            }
            fixture(picture).row::<StrayFrame>().findings.iter().any(|finding| finding.severity == Warn)
        };
        assert_eq!([warns(16.0, 25.0), warns(16.0, 17.0), warns(25.0, 28.0)], [true, false, false]);
    }

    #[test]
    fn three_frames_that_interrupt_a_shot_are_stray_at_ten_frames_a_second() {
        let count = |scene_after: usize| {
            let mut picture = Reel::new().pan(1, 20).pan(2, 3).pan(scene_after, 20).picture();
            picture.times.iter_mut().for_each(|time| *time *= 2.5);
            fixture(picture).row::<StrayFrame>().findings.len()
        };
        assert_eq!([count(1), count(3)], [1, 0]);
    }

    #[test]
    fn a_jolt_is_a_note_only_in_a_shot_that_shakes() {
        let found = |places: [usize; 6]| {
            let moved = |n: usize, frame: &mut Canvas| *frame = Canvas::scene(1, places[n.clamp(17, 22) - 17]);
            Reel::new().pan_with(1, 40, moved).found::<StrayFrame>()
        };
        assert_eq!([found([1, 0, 0, 3, 0, 0]), found([0, 0, 0, 3, 0, 0])], [[(Note, 20, 21)], [(Warn, 20, 21)]]);
    }

    #[test]
    fn a_dark_frame_is_a_note_only_under_a_light_that_flickers() {
        let severity = |wavering: f32| {
            let gain = |n: usize| match n {
                17 => wavering,
                20 => 0.4,
                _ => 1.0,
            };
            let mut picture = Reel::new().pan_with(1, 40, |n, frame| frame.grade(gain(n), 0.0)).picture();
            for (index, frame) in picture.frames.iter_mut().enumerate() {
                frame.change.edge_correlation = if index == 20 || index == 21 { 0.55 } else { 0.95 };
            }
            fixture(picture).row::<StrayFrame>().findings[0].severity
        };
        assert_eq!([severity(0.7), severity(1.0)], [Note, Warn]);
    }
}
