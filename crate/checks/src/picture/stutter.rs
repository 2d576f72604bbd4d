use vera_measure::picture::{Jerky, Material, Picture, Repeat, RepeatKind};
use vera_model::span::total_seconds;
use vera_model::statistics::quantile;

use super::frozen::Frozen;
use super::shared::{examined, is_set, length, unexcused};
use crate::check::prelude::*;

/// A hitch of these seconds is seen in any motion.
const PLAIN_HITCH_S: f64 = 0.2;
/// One of three frames and these seconds is seen if the picture moves by these levels a frame.
const BRIEF_HITCH_S: f64 = 0.095;
const BRIEF_HITCH_SPEED: f32 = 0.5;
/// If it then leaps, these seconds are enough: four frames at 50 a second.
const LEAPING_HITCH_S: f64 = 0.075;
/// A shorter one is worth a note at this speed.
const LONE_REPEAT_SPEED: f32 = 1.5;
/// Footage that is held for these seconds before a cut has run out. A briefer hold is a way to end a shot.
const RUN_OUT_S: f64 = 0.23;
/// This many hitches that take this share of the running time spoil the whole video.
const GROSS_HITCHES: usize = 8;
const GROSS_SHARE: f64 = 0.1;

/// Footage lurches when it is held for this many frames, moves for as many, and does so this often.
const LURCH_FRAMES: usize = 4;
const LURCHES: usize = 5;

/// Finds frames that repeat within motion, so that the picture hitches: the render dropped frames, or a recording could
/// not keep up. A hitch that a viewer would see warns, and 8 or more plain ones that take a tenth of the running time
/// fail. A lone repeated frame is a note, as is a cadence, such as 25 frames a second shown at 30 or animation on twos.
/// Footage that sticks again and again, or is held so that it changes only one to five times a second, warns. Graphics and
/// screens may pause. Stills long enough for `picture.frozen` are left to it.
///
/// Example: "The picture sticks for 0.28 s (7 frames) from 0:04.000, in the middle of motion."
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stutter {
    /// How many times in a row a frame may be repeated, outside a regular pattern.
    pub max_repeats: usize,
}

impl Check for Stutter {
    const ID: &str = "picture.stutter";
    const TITLE: &str = "Stutter";
    const DOMAIN: Domain = Domain::Visual;
    const TRACK: Option<Track> = Some(Track::Picture);

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let (picture, frozen) = (examined(cx)?, cx.limits::<Frozen>());
        let excuses = frozen.excuses(cx);
        let (cadence, mut hitches): (Vec<_>, Vec<_>) =
            picture.repeats().into_iter().partition(|repeat| repeat.kind == RepeatKind::Cadence);
        let span_of = |repeat: &Repeat| picture.span(repeat.frames.clone());
        let is_strict = cx.plan.holds.is_some() || is_set::<Self>(cx, &["max_repeats"]);
        hitches.retain(|hitch| {
            let span = span_of(hitch);
            hitch.frames.len() - 1 > self.max_repeats
                && (is_strict || !hitch.may_be_meant)
                && (is_seen(hitch, span) || hitch.speed >= LONE_REPEAT_SPEED)
                && !span.lasts(frozen.shortest_s())
                && is_undeclared(span, &excuses)
        });
        let is_plain = |hitch: &&Repeat| hitch.kind != RepeatKind::Faint && is_seen(hitch, span_of(hitch));
        let plain: Vec<Span> = hitches.iter().filter(is_plain).map(span_of).collect();
        let is_gross = plain.len() >= GROSS_HITCHES
            && total_seconds(plain) >= GROSS_SHARE * picture.span(0..picture.frames.len()).seconds();
        let findings = hitches.iter().map(|hitch| {
            let size = match is_seen(hitch, span_of(hitch)) {
                true if is_gross => Severity::Fail,
                false if cx.plan.holds.is_none() => Severity::Note,
                _ => Severity::Warn,
            };
            self.finding(cx, picture, hitch, cx.graded::<Self>(&["max_repeats"], size))
        });
        let jerky = picture.jerky_stretches().into_iter().filter_map(|it| jerky(cx, picture, &it, &excuses));
        let pattern = lurching(cx, picture, &cadence, &excuses).or_else(|| cadence_note(cx, picture, &cadence));
        Ok(Outcome::new(findings.chain(jerky).chain(pattern)).measured("hitches", hitches.len()))
    }
}

impl Stutter {
    fn finding(&self, cx: &Context, picture: &Picture, hitch: &Repeat, severity: Severity) -> Finding {
        let span = picture.span(hitch.frames.clone());
        let context = if hitch.kind == RepeatKind::BeforeCut { "and then jumps" } else { "in the middle of motion" };
        let message =
            format!("The picture sticks for {} from {}, {context}.", length(picture, span), cx.place(span.start));
        let fix = "Check the source clip there, and render it again at the clip's own frame rate.";
        Finding::new("stutter", severity, message, fix)
            .during(span)
            .against(phrase::count(hitch.frames.len() - 1, "repeat"), phrase::count(self.max_repeats, "repeat"))
    }
}

fn is_seen(hitch: &Repeat, span: Span) -> bool {
    if hitch.kind == RepeatKind::BeforeCut {
        return span.lasts(RUN_OUT_S);
    }
    let is_marked = hitch.catches_up && span.lasts(LEAPING_HITCH_S)
        || hitch.speed >= BRIEF_HITCH_SPEED && span.lasts(BRIEF_HITCH_S);
    hitch.frames.len() > 2 && (span.lasts(PLAIN_HITCH_S) || is_marked)
}

fn is_undeclared(span: Span, excuses: &[Span]) -> bool {
    total_seconds(unexcused(span, excuses)) > span.seconds() / 2.0
}

fn jerky(cx: &Context, picture: &Picture, stretch: &Jerky, excuses: &[Span]) -> Option<Finding> {
    let span = picture.span(stretch.frames.clone());
    let (length, rate) = (phrase::seconds(span.seconds()), phrase::number(stretch.pictures as f64 / span.seconds(), 1));
    let message = format!(
        "The footage moves in jerks for {length} from {}: its picture changes {rate} times a second.",
        cx.place(span.start)
    );
    let fix =
        "Relink it to a clip with the full frame rate. If it is slowed down, turn on frame blending or optical flow.";
    is_undeclared(span, excuses).then(|| Finding::new("jerky", Severity::Warn, message, fix).during(span))
}

/// No change of frame rate both holds a frame for long and lets several go by.
fn lurching(cx: &Context, picture: &Picture, cadence: &[Repeat], excuses: &[Span]) -> Option<Finding> {
    let lurch = |pair: &[Repeat]| {
        let (held, span) = (&pair[0].frames, picture.span(pair[0].frames.clone()));
        let is_lurch = held.len().min(pair[1].frames.start.saturating_sub(held.end)) >= LURCH_FRAMES
            && span.lasts(BRIEF_HITCH_S)
            && picture.shots().material_at(held.start) == Material::Filmed;
        (is_lurch && unexcused(span, excuses) == [span]).then_some(span)
    };
    let spans: Vec<Span> = cadence.windows(2).filter_map(lurch).collect();
    let span = Span::new(spans.first()?.start, spans.last()?.end);
    let message =
        format!("The footage sticks again and again, from {} to {}.", cx.place(span.start), cx.place(span.end));
    let fix = "Check the source clip. If it plays smoothly, render it again.";
    (spans.len() >= LURCHES).then(|| Finding::new("lurching", Severity::Warn, message, fix).during(span))
}

fn cadence_note(cx: &Context, picture: &Picture, cadence: &[Repeat]) -> Option<Finding> {
    // Where the picture hardly moves some repeats cannot be seen, so the shorter intervals are the true ones.
    const SHORTER: f64 = 0.25;
    let intervals = cadence.windows(2).map(|pair| (pair[1].frames.start - pair[0].frames.start) as f64);
    let period = quantile(intervals.collect(), SHORTER)?.round();
    let repeats = quantile(cadence.iter().map(|repeat| (repeat.frames.len() - 1) as f64).collect(), SHORTER)?.round();
    let span = picture.span(cadence.first()?.frames.start..cadence.last()?.frames.end);
    let (place, repeats) = (cx.place(span.start), phrase::count(repeats as usize, "frame"));
    let message = format!(
        "Frames repeat regularly from {place}, about {repeats} in every {period}: the source has a lower frame rate."
    );
    let fix = "If the motion judders, export at the frame rate of the source.";
    Some(Finding::new("repeated_frames", Severity::Note, message, fix).during(span))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::picture::reel::*;

    #[test]
    fn repeats_within_motion_are_found_unless_declared() {
        let reel = |repeats| Reel::new().pan(1, 50).hold(repeats).pan(1, 20);
        assert_eq!([reel(1).found::<Stutter>(), reel(6).found::<Stutter>()], [[(Note, 49, 51)], [(Warn, 49, 56)]]);
        assert_eq!(reel(2).found::<Stutter>(), [(Warn, 49, 52)]);
        assert_eq!(
            reel(1).found_under::<Stutter>(json!({"limits": {"picture.stutter": {"max_repeats": 0}}})),
            [(Fail, 49, 51)]
        );
        assert_eq!(reel(6).found_under::<Stutter>(json!({"holds": [{"start": 1.9, "end": 2.3}]})), []);
        assert_eq!(reel(50).found::<Stutter>(), []);
    }

    #[test]
    fn a_regular_pattern_is_one_note_and_hides_no_hitch() {
        let pattern = |reel: Reel, moving: usize| (0..10).fold(reel, |reel, _| reel.pan(1, moving).hold(1));
        for moving in [2, 5] {
            let found = pattern(pattern(Reel::new(), moving).stick(6), moving).found::<Stutter>();
            assert_eq!(found.iter().map(|finding| finding.0).collect::<Vec<_>>(), [Note, Warn], "{found:?}");
        }
    }

    #[test]
    fn a_repeat_is_found_in_slow_motion_that_follows_fast() {
        let mut picture = Reel::new().pan(1, 50).hold(3).pan(1, 20).picture();
        for (index, frame) in picture.frames.iter_mut().enumerate() {
            let change = &mut frame.change;
            (change.motion, change.block_peak) =
                if index < 20 { (20.0, 60.0) } else { (change.motion.min(2.0), change.block_peak.min(4.0)) };
        }
        picture.frames[53].change.motion = 4.0;
        let findings = fixture(picture).row::<Stutter>().findings;
        assert_eq!(findings.iter().map(|finding| finding.start).collect::<Vec<_>>(), [Some(1.96)]);
    }

    #[test]
    fn a_hold_that_the_encoder_refines_is_known_by_its_leap() {
        let starts = |leap: f32, leap_peak: f32| {
            let mut picture = Reel::new().pan(1, 50).hold(14).pan(1, 20).picture();
            for (index, frame) in picture.frames.iter_mut().enumerate().skip(1) {
                let change = &mut frame.change;
                (change.motion, change.block_peak, change.block_mean[0]) = match index {
                    50 | 52 => (0.15, 1.0, 0.1),
                    51 => (0.1, 0.8, 0.1),
                    53..64 => (0.01, 0.5, 0.01),
                    64 => (leap, leap_peak, leap * 2.0 / 3.0),
                    _ => (0.3, 4.0, 0.2),
                };
                change.cell_peak = 4.0 * change.block_peak;
            }
            let findings = fixture(picture).row::<Stutter>().findings;
            findings.iter().map(|finding| finding.start).collect::<Vec<_>>()
        };
        assert_eq!(starts(6.0, 30.0), [Some(1.96)]);
        let camera_comes_to_rest = starts(0.3, 4.0);
        assert_eq!(camera_comes_to_rest, []);
    }

    #[test]
    fn graphics_may_pause() {
        let slide = |n: usize, frame: &mut Canvas| {
            let x = 4 * (n.min(20) + n.saturating_sub(28));
            frame.rectangle(x..x + 90, 50..130, WHITE);
        };
        assert_eq!(Reel::new().card(NAVY, 50, slide).found::<Stutter>(), []);
    }

    #[test]
    fn footage_at_two_pictures_a_second_warns_and_a_slide_show_does_not() {
        let found = |held, scene: fn(usize) -> usize| {
            let steps = |reel: Reel, n| reel.pan(scene(n), 1).hold(held);
            (0..9).fold(Reel::new(), steps).found::<Stutter>()
        };
        assert_eq!(found(11, |_| 1), [(Warn, 12, 96)]);
        assert_eq!(found(11, |n| n + 1), []);
        let jerky = (0..9).fold(Reel::new(), |reel, _| reel.pan(1, 1).hold(11));
        assert_eq!(jerky.found_under::<Stutter>(json!({"holds": [{"start": 0, "end": 0.4}]})), [(Warn, 12, 96)]);
        assert!(found(2, |_| 1).iter().all(|finding| finding.0 == Note));
    }

    #[test]
    fn frames_that_are_dropped_within_a_cadence_warn() {
        let pattern = |reel: Reel| (0..6).fold(reel, |reel, _| reel.pan(1, 5).hold(1)).pan(1, 2);
        let severities = |leap: f32| {
            let mut picture = pattern(pattern(Reel::new()).hold(2)).picture();
            picture.frames[40].change.motion *= leap;
            Vec::from_iter(fixture(picture).row::<Stutter>().findings.iter().map(|finding| finding.severity))
        };
        assert_eq!([severities(1.0), severities(3.0)], [vec![Note], vec![Note, Warn]]);
    }

    #[test]
    fn hitches_all_through_fail() {
        let found = (0..8).fold(Reel::new().pan(1, 20), |reel, _| reel.stick(7).pan(1, 20)).found::<Stutter>();
        assert_eq!(found, [(Fail, 19, 27)]);
    }

    #[test]
    fn footage_that_sticks_again_and_again_is_no_change_of_rate() {
        let found = |moving, held| {
            (0..10).fold(Reel::new(), |reel, _| reel.pan(1, moving).hold(held)).pan(1, 5).found::<Stutter>()
        };
        assert!(matches!(found(10, 4)[..], [(Warn, ..)]), "{:?}", found(10, 4));
        assert!(found(1, 3).iter().all(|finding| finding.0 == Note));
    }

    #[test]
    fn a_hitch_is_found_just_before_a_cut() {
        let mut picture = Reel::new().pan(1, 50).hold(6).pan(1, 3).pan(2, 30).picture();
        for (frame, times) in [(56, 3.0), (57, 0.4), (58, 0.4)] {
            let change = &mut picture.frames[frame].change;
            (change.motion, change.cell_peak) = (times * change.motion, times * change.cell_peak);
        }
        let findings = fixture(picture).row::<Stutter>().findings;
        assert_eq!(Vec::from_iter(findings.iter().map(|it| (it.severity, it.start))), [(Warn, Some(1.96))]);
    }

    #[test]
    fn motion_graphics_may_pause_unless_time_is_lost() {
        let reel =
            |lost: usize| Reel::new().slide(0, 40, 7).hold(15).slide(280, 45, 3).hold(10).slide(415 + lost, 40, 7);
        assert_eq!([reel(0).found::<Stutter>(), reel(21).found::<Stutter>()], [vec![], vec![(Warn, 99, 110)]]);
        assert_eq!(reel(0).found_under::<Stutter>(json!({"holds": []})).len(), 2);
    }

    #[test]
    fn a_plain_picture_that_stalls_again_and_again_at_one_speed_is_found() {
        let reel = (0..3).fold(Reel::new(), |reel, nth| reel.slide(280 * nth, 40, 7).hold(8));
        assert_eq!(reel.slide(840, 40, 7).fixture().row::<Stutter>().findings[0].occurrences.len(), 3);
    }

    /// A speaker who hardly moves, under an encoder's rhythm. From each start, so many times the usual mean and peak.
    fn slow_footage(starts: &[usize], changes: &[(f32, f32)]) -> Vec<(Severity, Option<f64>)> {
        let mut picture = Reel::new().pan(1, 50 + starts[starts.len() - 1]).picture();
        for (index, frame) in picture.frames.iter_mut().enumerate().skip(1) {
            let rhythm = [1.15, 0.9, 1.0, 0.95][index % 4];
            let (mean, peak) = starts
                .iter()
                .find_map(|start| changes.get(index.checked_sub(*start)?))
                .map_or((rhythm, rhythm), |it| *it);
            let change = &mut frame.change;
            (change.motion, change.cell_peak, change.block_peak) = (0.3 * mean, 30.0 * peak, 4.0 * peak);
            (change.block_mean, change.smoothness) = ([0.17 * mean, 0.27, 0.35, 0.42], 0.3);
        }
        Vec::from_iter(fixture(picture).row::<Stutter>().findings.iter().map(|it| (it.severity, it.start)))
    }

    #[test]
    fn dropped_frames_are_found_in_slow_footage_though_the_encoder_refines_the_repeats() {
        assert_eq!(slow_footage(&[50], &[(0.6, 0.13), (0.35, 0.12), (1.7, 1.8)]), [(Warn, Some(1.96))]);
        let eases = [0.7, 0.45, 0.25, 0.15, 0.15, 0.25, 0.45, 0.7].map(|share: f32| (share.max(0.4), share));
        assert_eq!([slow_footage(&[50], &[]), slow_footage(&[50], &eases)], [[]; 2]);
    }

    #[test]
    fn faint_hitches_only_warn_however_many() {
        let hitch = [&[(0.6, 0.13)], &[(0.3, 0.1); 7][..], &[(3.0, 3.5)]].concat();
        let found = slow_footage(&[30, 90, 150, 210, 270, 330, 390, 450], &hitch);
        assert!(matches!(found[..], [(Warn, _)]), "{found:?}");
    }
}
