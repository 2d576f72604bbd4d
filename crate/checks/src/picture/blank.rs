use vera_measure::picture::{BlankRun, Fill, Picture, Setting};
use vera_model::plan::Colour;

use super::shared::{by_size, examined, is_set, length, limit_clause, longest, unexcused};
use super::test_pattern::TestPattern;
use crate::check::prelude::*;
use crate::check::validate::above_zero;

/// The seconds from which an ordinary blank warns, and fails: with a hard cut at the head or tail, in a fade, as the
/// ground of graphics, where the same scene comes back, from a cut to a fade, and behind a logo or a caption.
const AT_AN_END_S: [f64; 2] = [2.0, 10.0];
const IN_A_FADE_S: [f64; 2] = [3.0, 15.0];
const AS_A_GROUND_S: [f64; 2] = [4.0, 20.0];
const IN_PART_S: [f64; 2] = [0.0, 10.0];
const BEFORE_A_FADE_S: [f64; 2] = [1.5, 10.0];
const UNDER_AN_OVERLAY_S: [f64; 2] = [0.0, 5.0];
/// A picture that is cut off for this last share of the file has died.
const DEAD_SHARE: f64 = 1.0 / 3.0;
/// A plan's times are rounded, and may leave this share of a frame, or these seconds, uncovered.
const SLIVER_SHARE: f64 = 0.75;
const SLIVER_S: f64 = 0.04;

/// Finds frames that are black or one flat colour: a gap in the edit, or a layer that did not render. One such frame
/// warns, and a gap of `fail_s` fails, as does a file that is blank throughout. A fade, the plain ground between two
/// graphics, a white flash at a cut, and black at the head or tail are a note; they warn after 1.5 to 4 s, and fail after
/// 10 to 20 s. Footage that is missing under a logo warns, and fails at 5 s. One word on a plain slide is not blank, and a blank part of an animated image never fails. When the plan
/// has a `black` key, even an empty one, every undeclared blank warns at least, and fails from `fail_s` unless it is in
/// a fade, at an end, or under a logo.
///
/// Example: "Black for 0.8 s (20 frames) from 0:05.840 in the scene “middle”; 0.5 s is the limit."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Blank {
    /// A gap of this many seconds fails.
    pub fail_s: f64,
}

impl Default for Blank {
    fn default() -> Self {
        Self { fail_s: 0.5 }
    }
}

impl Check for Blank {
    const ID: &str = "picture.blank";
    const TITLE: &str = "Black or blank frames";
    const DOMAIN: Domain = Domain::Visual;
    const TRACK: Option<Track> = Some(Track::Picture);
    const DECLARED_AS: Option<SpanKey> = Some(SpanKey::Black);
    const IN_EVERY_REPORT_OF: &[Kind] = &[Kind::Video];

    fn applies(cx: &Context) -> bool {
        matches!(cx.kind(), Kind::Video | Kind::Animation)
    }

    fn validate(&self) -> Result<(), String> {
        above_zero(&[("fail_s", self.fail_s)])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let picture = examined(cx)?;
        let leader = cx.limits::<TestPattern>().leader(picture);
        let declared = Span::merged(cx.plan.black_spans().into_iter().chain(leader), 0.0);
        let (mut findings, mut spans) = (Vec::new(), Vec::new());
        for run in picture.blank_runs() {
            let whole = picture.span(run.frames.clone());
            let sliver = (SLIVER_SHARE * whole.seconds() / run.frames.len() as f64).min(SLIVER_S);
            for span in unexcused(whole, &declared).into_iter().filter(|span| span.seconds() >= sliver) {
                findings.push(self.finding(cx, picture, &run, span));
                spans.push(span);
            }
        }
        let frames: usize = spans.iter().map(|span| picture.frames_in(*span).len()).sum();
        Ok(Outcome::new(findings).measured("longest_s", longest(spans)).measured("frames", frames))
    }
}

impl Blank {
    fn finding(&self, cx: &Context, picture: &Picture, run: &BlankRun, span: Span) -> Finding {
        const CLOSE: &str = "Close the gap in the edit.";
        const TRIM: &str = "Trim it, unless it is meant.";
        let (is_head, is_tail) = (run.frames.start == 0, run.frames.end == picture.frames.len());
        let has_died = is_tail && span.seconds() >= DEAD_SHARE * picture.span(0..picture.frames.len()).seconds();
        let is_strict = cx.plan.black.is_some() || is_set::<Self>(cx, &["fail_s"]);
        let gap_s = [0.0, self.fail_s];
        let (sizes, context, fix) = match run.setting {
            Setting::Throughout if !cx.has_read_unfinished() => {
                ([0.0; 2], ": no frame shows anything", "Render it again, with its picture layers on.")
            }
            Setting::Throughout => ([0.0, f64::INFINITY], ", before the picture starts", TRIM),
            Setting::Tail if has_died => ([AT_AN_END_S[0]; 2], ", to the end", "Check that the last clip is there."),
            Setting::Head | Setting::Tail => (AT_AN_END_S, "", TRIM),
            Setting::Fade => (IN_A_FADE_S, ", inside a fade", "Shorten the fade, unless it is meant."),
            Setting::FadeAfterCut => (BEFORE_A_FADE_S, ", from a cut until the next shot fades in", TRIM),
            Setting::UnderOverlay => (UNDER_AN_OVERLAY_S, ", with only a logo or caption left on screen", CLOSE),
            Setting::Ground | Setting::Blink | Setting::BetweenWindows | Setting::Flash
                if is_strict && !is_head && !is_tail =>
            {
                (gap_s, "", CLOSE)
            }
            Setting::Ground => {
                (AS_A_GROUND_S, ", between graphics", "Bring the next graphic in sooner, unless it is meant.")
            }
            Setting::Blink => (IN_PART_S, ", and then the same scene is back", CLOSE),
            Setting::BetweenWindows => (IN_PART_S, ", in a recorded screen", TRIM),
            Setting::Flash => (AT_AN_END_S, ", as a flash at a cut", TRIM),
            Setting::Gap => (gap_s, "", CLOSE),
        };
        let context = match (is_head, is_tail) {
            (true, false) => ", before the picture starts",
            (false, true) => ", to the end",
            _ => context,
        };
        let most = if cx.kind() == Kind::Video || run.setting == Setting::Throughout {
            Severity::Fail
        } else {
            Severity::Warn
        };
        let severity =
            by_size(span.seconds(), sizes).clamp(if is_strict { Severity::Warn } else { Severity::Note }, most);
        let measured = phrase::seconds(span.seconds());
        let limit =
            Some(sizes[usize::from(severity == Severity::Fail)]).filter(|limit| *limit > 0.0 && span.lasts(*limit));
        let limit = limit.map(phrase::seconds);
        let clause = limit.as_ref().map(|limit| limit_clause(&measured, limit)).unwrap_or_default();
        let (name, length, place) = (name(picture, span), length(picture, span), cx.place(span.start));
        let finding =
            Finding::new("blank", severity, format!("{name} for {length} from {place}{context}{clause}."), fix);
        Finding { measured: Some(measured), limit, ..finding.during(span) }
    }
}

fn name(picture: &Picture, span: Span) -> String {
    let fills: Vec<Fill> = picture.frames[picture.frames_in(span)].iter().filter_map(|frame| frame.fill).collect();
    match fills.get(fills.len() / 2) {
        _ if fills.iter().all(Fill::is_black) => "Black".to_owned(),
        Some(fill) if !fills.iter().any(Fill::is_black) => format!("One flat colour ({})", Colour(fill.colour)),
        _ => "Blank".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::picture::reel::*;

    fn gap(colour: [u8; 3], frames: usize) -> Reel {
        Reel::new().pan(1, 25).fill(colour, frames).pan(1, 25)
    }

    #[test]
    fn half_a_second_of_any_flat_colour_fails_and_one_frame_warns() {
        assert_eq!(gap(BLACK, 13).found::<Blank>(), [(Fail, 25, 38)]);
        assert_eq!(gap(BLACK, 1).found::<Blank>(), [(Warn, 25, 26)]);
        let row = gap([0, 177, 64], 20).fixture().row::<Blank>();
        assert_eq!(
            row.findings[0].message,
            "One flat colour (#00b140) for 0.8 s (20 frames) from 0:01.000; 0.5 s is the limit."
        );
        assert_eq!(row.measured["longest_s"], 0.8);
    }

    #[test]
    fn a_declared_span_excuses_only_its_part() {
        let found = |end: f64| gap(BLACK, 50).found_under::<Blank>(json!({"black": [{"start": 1, "end": end}]}));
        assert_eq!(found(2.99), []);
        assert_eq!(found(2.0), [(Fail, 50, 75)]);
    }

    #[test]
    fn the_head_the_tail_and_a_fade_are_notes_unless_the_plan_lists_black() {
        let reel = || {
            let fade = |n: usize, frame: &mut Canvas| frame.grade(1.0 - (n + 1) as f32 / 11.0, 0.0);
            Reel::new().fill(BLACK, 20).pan(1, 20).pan_with(1, 10, fade).fill(BLACK, 20).pan(2, 20).fill(BLACK, 20)
        };
        assert_eq!(reel().found::<Blank>(), [(Note, 0, 20)]);
        assert_eq!(reel().found_under::<Blank>(json!({"black": []})), [(Warn, 0, 20)]);
        let finding = reel().fixture().row::<Blank>().findings.remove(0);
        assert_eq!(finding.occurrences.iter().filter_map(|place| place.start).collect::<Vec<_>>(), [0.0, 2.0, 3.6]);
    }

    #[test]
    fn a_long_head_warns_and_a_picture_that_dies_fails() {
        assert_eq!(Reel::new().fill(BLACK, 60).pan(1, 20).found::<Blank>(), [(Warn, 0, 60)]);
        assert_eq!(Reel::new().pan(1, 40).fill(BLACK, 60).found::<Blank>(), [(Fail, 40, 100)]);
    }

    #[test]
    fn the_ground_between_two_graphics_is_a_note_and_a_graphic_that_blinks_warns() {
        let slide = |x: usize| move |_, frame: &mut Canvas| frame.rectangle(x..x + 60, 60..100, WHITE);
        let reel = |gap, next| Reel::new().card(NAVY, 10, slide(70)).fill(NAVY, gap).card(NAVY, 10, slide(next));
        assert_eq!(
            [reel(20, 180).found::<Blank>(), reel(1, 70).found::<Blank>()],
            [[(Note, 10, 30)], [(Warn, 10, 11)]]
        );
        assert_eq!(reel(20, 180).found_under::<Blank>(json!({"black": []})), [(Fail, 10, 30)]);
    }

    #[test]
    fn a_white_flash_is_a_note_at_a_cut_and_warns_within_a_shot() {
        let found = |next| Reel::new().pan(1, 20).fill(WHITE, 2).pan(next, 20).found::<Blank>();
        assert_eq!([found(2), found(1)], [[(Note, 20, 22)], [(Warn, 20, 22)]]);
    }

    #[test]
    fn a_video_with_nothing_in_it_fails() {
        assert_eq!(Reel::new().fill(BLACK, 5).found::<Blank>(), [(Fail, 0, 5)]);
    }

    #[test]
    fn a_word_on_a_slide_and_a_dark_scene_are_not_blank() {
        let slides =
            Reel::new()
                .pan(1, 5)
                .card(BLACK, 20, |_, frame| frame.word(150, 85))
                .card(BLACK, 20, |_, frame| frame.word(10, 10));
        assert_eq!(slides.pan_with(1, 20, |_, frame| frame.grade(0.12, 0.0)).pan(1, 5).found::<Blank>(), []);
    }

    #[test]
    fn missing_footage_is_found_under_a_logo_and_between_bars() {
        let logo = |_, frame: &mut Canvas| frame.rectangle(280..310, 10..24, WHITE);
        assert_eq!(
            Reel::new().pan_with(1, 10, logo).card(BLACK, 20, logo).pan_with(1, 10, logo).found::<Blank>(),
            [(Warn, 10, 30)]
        );
        let boxed = Reel::new().pan(1, 10).card([0, 177, 64], 20, |_, frame| frame.pillarbox(40));
        assert_eq!(boxed.pan(1, 10).found::<Blank>(), [(Fail, 10, 30)]);
    }

    #[test]
    fn many_single_frames_are_one_finding() {
        let row = (0..20).fold(Reel::new().pan(1, 3), |reel, _| reel.fill(BLACK, 1).pan(1, 3)).fixture().row::<Blank>();
        assert_eq!(row.findings.len(), 1);
        assert_eq!(row.findings[0].occurrences.iter().filter_map(|place| place.start).nth(19), Some(3.16));
    }

    #[test]
    fn footage_that_is_missing_under_a_logo_for_long_fails() {
        let logo = |_, frame: &mut Canvas| frame.rectangle(280..310, 10..24, WHITE);
        let reel = Reel::new().pan_with(1, 10, logo).card(BLACK, 130, logo).pan_with(1, 10, logo);
        assert_eq!(reel.found::<Blank>(), [(Fail, 10, 140)]);
    }

    #[test]
    fn a_fade_in_excuses_only_a_short_gap_after_a_cut() {
        let fade = |n: usize, frame: &mut Canvas| frame.grade((n + 1) as f32 / 11.0, 0.0);
        let severity =
            |gap| Reel::new().pan(1, 20).fill(BLACK, gap).pan_with(2, 10, fade).pan(2, 10).found::<Blank>()[0].0;
        assert_eq!([severity(20), severity(60)], [Note, Warn]);
    }

    #[test]
    fn an_encoders_trace_in_the_first_black_frame_is_no_graphic() {
        let trace = |_, frame: &mut Canvas| frame.rectangle(100..160, 60..70, [16; 3]);
        let found = Reel::new().pan(1, 25).card(BLACK, 1, trace).fill(BLACK, 19).pan(2, 25).found::<Blank>();
        assert!(matches!(found[..], [(Fail, 25 | 26, 45)]), "{found:?}");
    }

    #[test]
    fn a_recorded_screen_that_blanks_warns_and_a_page_that_loads_does_not() {
        let page = |reel: Reel, rows: usize, left: usize| {
            reel.card(WHITE, 25, move |_, frame| {
                (0..rows).for_each(|row| frame.rectangle(left..left + 150, 10 + 20 * row..20 + 20 * row, NAVY));
            })
        };
        let found = |colour, rows| {
            let mut picture = page(page(Reel::new(), 8, 10).fill(colour, 15), rows, 160).picture();
            picture.frames.iter_mut().filter(|frame| frame.fill.is_none()).for_each(|frame| frame.tones.shaded = 0.15);
            Vec::from_iter(fixture(picture).row::<Blank>().findings.iter().map(|it| (it.severity, it.start)))
        };
        assert_eq!([found(WHITE, 8), found([0, 177, 64], 3)], [[(Warn, Some(1.0))]; 2]);
        assert_eq!([found(WHITE, 3), found(BLACK, 8)], [[(Note, Some(1.0))], [(Fail, Some(1.0))]]);
    }
}
