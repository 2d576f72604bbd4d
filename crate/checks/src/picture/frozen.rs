use vera_measure::picture::{Picture, Stop};

use super::shared::{examined, is_set, length, limit_clause, longest, unexcused, unseen};
use crate::check::prelude::*;
use crate::check::validate::{above_zero, not_negative};

/// Finds stretches with no motion. Footage that stops dead inside a shot fails: a clip ran out, or a frame did not
/// render. Slight motion, or graphics, that stop at once and then leap ahead warn. Cards, slides, photographs, screen
/// recordings, an empty room, and motion graphics that rest between moves are a note. When the plan has a `holds` key,
/// even an empty one, every undeclared still warns, and fails from `fail_s`. The pulse of a key frame does not end a
/// freeze, and blank frames are left to `picture.blank`. A perfectly even move that stops and never goes on is taken
/// for a pan over a photograph.
///
/// Example: "The footage stops dead for 2.52 s (63 frames) from 0:04.000; 2 s is the limit."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Frozen {
    /// A still of this many seconds is reported.
    pub warn_s: f64,
    /// A freeze of this many seconds fails.
    pub fail_s: f64,
    /// Seconds for which the picture may stay still after a declared hold.
    pub hold_tail_s: f64,
}

impl Default for Frozen {
    fn default() -> Self {
        Self { warn_s: 1.5, fail_s: 2.0, hold_tail_s: 0.75 }
    }
}

impl Check for Frozen {
    const ID: &str = "picture.frozen";
    const TITLE: &str = "Frozen picture";
    const DOMAIN: Domain = Domain::Visual;
    const TRACK: Option<Track> = Some(Track::Picture);
    const DECLARED_AS: Option<SpanKey> = Some(SpanKey::Holds);

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn validate(&self) -> Result<(), String> {
        not_negative(&[("hold_tail_s", self.hold_tail_s)])?;
        above_zero(&[("warn_s", self.warn_s), ("fail_s", self.fail_s)])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let (picture, excuses) = (examined(cx)?, self.excuses(cx));
        let (mut findings, mut spans) = (Vec::new(), Vec::new());
        for still in picture.stills(self.shortest_s()) {
            let parts = unexcused(picture.span(still.frames), &excuses);
            for span in parts.into_iter().filter(|span| span.lasts(self.shortest_s())) {
                findings.push(self.finding(cx, picture, span, still.stop));
                spans.push(span);
            }
        }
        Ok(Outcome::new(findings).measured("stills", spans.len()).measured("longest_s", longest(spans)))
    }
}

impl Frozen {
    /// The shortest still that is reported.
    pub fn shortest_s(&self) -> f64 {
        self.warn_s.min(self.fail_s)
    }

    /// Where a still picture is no fault, merged and in order.
    pub fn excuses(&self, cx: &Context) -> Vec<Span> {
        let holds = cx.plan.holds.iter().flatten().map(|hold| Span::new(hold.start, hold.end + self.hold_tail_s));
        Span::merged(holds.chain(cx.plan.black_spans()).chain(unseen(cx)), 0.0)
    }

    fn finding(&self, cx: &Context, picture: &Picture, span: Span, stop: Stop) -> Finding {
        const RENDER: &str = "Check that the clip is long enough, and render it again.";
        const SHORTEN: &str = "If it feels long, shorten it or add motion.";
        let declares = cx.plan.holds.is_some();
        let (kind, what, fix, can_fail) = match stop {
            Stop::Dead => ("freeze", "The footage stops dead", RENDER, true),
            Stop::Sudden if span.start <= picture.times[0] => {
                ("freeze", "The first frame is frozen", RENDER, cx.binds::<Self>("fail_s"))
            }
            Stop::Sudden => ("freeze", "The motion stops dead", RENDER, cx.binds::<Self>("fail_s")),
            Stop::Paused => ("still", "The picture is still", SHORTEN, cx.binds::<Self>("fail_s")),
            Stop::AtRest => ("still", "The picture is still", SHORTEN, false),
        };
        let (severity, limit) = if span.lasts(self.fail_s) && (can_fail || declares) {
            (Severity::Fail, self.fail_s)
        } else if matches!(stop, Stop::Dead | Stop::Sudden) || declares || is_set::<Self>(cx, &["warn_s", "fail_s"]) {
            (Severity::Warn, self.shortest_s())
        } else {
            (Severity::Note, self.shortest_s())
        };
        let (measured, limit) = (phrase::seconds(span.seconds()), phrase::seconds(limit));
        let undeclared = if declares { ", outside the plan's intended stills" } else { "" };
        let said = format!("{what} for {} from {}{undeclared}", length(picture, span), cx.place(span.start));
        if severity == Severity::Note {
            return Finding::new(kind, severity, format!("{said}."), fix).during(span);
        }
        let message = format!("{said}{}.", limit_clause(&measured, &limit));
        Finding::new(kind, severity, message, fix).during(span).against(measured, limit)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::picture::reel::*;

    fn freeze(repeats: usize) -> Reel {
        Reel::new().pan(1, 50).hold(repeats).pan(1, 20)
    }

    #[test]
    fn footage_that_stops_dead_warns_and_then_fails() {
        assert_eq!(freeze(30).found::<Frozen>(), []);
        assert_eq!(freeze(39).found::<Frozen>(), [(Warn, 49, 89)]);
        assert_eq!(freeze(49).found::<Frozen>(), [(Fail, 49, 99)]);
    }

    #[test]
    fn a_stray_frame_between_a_freeze_and_the_next_shot_does_not_soften_it() {
        for left_over in 1..=3 {
            let reel = Reel::new().pan(1, 50).hold(60).pan(2, left_over).pan(3, 20);
            assert_eq!(reel.found::<Frozen>(), [(Fail, 49, 110)], "with {left_over} left over");
        }
    }

    #[test]
    fn the_pulse_of_a_key_frame_does_not_end_a_freeze() {
        let pulsing =
            (0..5).fold(Reel::new().pan(1, 50).hold(11), |reel, n| reel.hold_with(12, |_, frame| frame.requantise(n)));
        assert_eq!(pulsing.pan(1, 10).found::<Frozen>(), [(Fail, 49, 121)]);
    }

    #[test]
    fn a_key_frame_just_after_the_stop_is_no_slowing_down() {
        for key_frame in 51..58 {
            let mut picture = freeze(60).picture();
            for (frame, motion, peak) in [(50, 0.13, 2.0), (51, 0.02, 1.0), (52, 0.02, 1.0), (key_frame, 1.2, 3.0)] {
                let change = &mut picture.frames[frame].change;
                (change.motion, change.block_peak, change.extent) = (motion, peak, 0.5);
            }
            let findings = fixture(picture).row::<Frozen>().findings;
            let found: Vec<_> = findings.iter().map(|finding| (finding.severity, finding.start)).collect();
            assert_eq!(found, [(Fail, Some(1.96))], "with a key frame at {key_frame}");
        }
    }

    #[test]
    fn a_photograph_that_eases_out_is_a_note() {
        let severity = |smoothness: f32| {
            let mut picture = freeze(60).picture();
            for (index, frame) in picture.frames.iter_mut().enumerate().take(50).skip(30) {
                let (change, motion) = (&mut frame.change, 1.0 + 0.4 * (49 - index) as f32);
                (change.motion, change.block_mean[0], change.smoothness) = (motion, 0.4 * motion, smoothness);
            }
            picture.frames[110].change.motion = 1.0;
            fixture(picture).row::<Frozen>().findings[0].severity
        };
        let (by_computer, by_hand) = (0.8, 0.1);
        assert_eq!([severity(by_computer), severity(by_hand)], [Note, Fail]);
    }

    #[test]
    fn a_hold_has_a_tail_and_excuses_only_its_part() {
        let found = |repeats| freeze(repeats).found_under::<Frozen>(json!({"holds": [{"start": 1.96, "end": 3.25}]}));
        assert_eq!(found(80), []);
        assert_eq!(found(110), [(Fail, 100, 160)]);
    }

    #[test]
    fn a_card_is_a_note_unless_the_plan_lists_holds() {
        let reel = || Reel::new().pan(1, 10).card(NAVY, 60, |_, frame| frame.word(150, 85)).pan(2, 10);
        assert_eq!(reel().found::<Frozen>(), [(Note, 10, 70)]);
        let limits = json!({"limits": {"picture.frozen": {"warn_s": 2}}});
        assert_eq!(reel().found_under::<Frozen>(limits), [(Warn, 10, 70)]);
        assert_eq!(reel().found_under::<Frozen>(json!({"holds": []})), [(Fail, 10, 70)]);
    }

    #[test]
    fn slides_that_animate_and_rest_are_one_note() {
        let slide =
            |reel: Reel, row: usize| reel.card(NAVY, 70, move |n, frame| frame.word(10 * n.min(14), 40 + 25 * row));
        assert_eq!((0..4).fold(Reel::new(), slide).found::<Frozen>(), [(Note, 14, 70)]);
    }

    #[test]
    fn a_photograph_that_is_cut_to_or_dissolved_to_is_a_note() {
        assert_eq!(Reel::new().pan(1, 40).pan(2, 1).hold(60).found::<Frozen>(), [(Note, 40, 101)]);
        let photograph = Canvas::scene(2, 0);
        let dissolve = Reel::new().pan(1, 50).hold_with(20, |n, frame| frame.mix(&photograph, (n + 1) as f32 / 20.0));
        assert_eq!(dissolve.hold(60).found::<Frozen>(), [(Note, 69, 130)]);
    }

    #[test]
    fn a_cursor_a_slow_fade_and_blank_frames_are_not_frozen() {
        let cursor = Reel::new().card(WHITE, 75, |n, frame| frame.rectangle(100 + n..104 + n, 80..86, BLACK));
        let fade = cursor.pan(1, 1).hold_with(75, |n, frame| frame.grade(1.0 - n as f32 / 300.0, 0.0));
        assert_eq!(fade.fill(BLACK, 75).found::<Frozen>(), []);
    }

    #[test]
    fn a_speaker_who_freezes_fails_and_a_room_that_empties_is_a_note() {
        assert_eq!(Reel::new().talk(100, 41).hold(60).talk(104, 25).found::<Frozen>(), [(Fail, 40, 101)]);
        let walks_out = |n: usize, frame: &mut Canvas| {
            frame.rectangle((8 * n + 80).min(319)..(8 * n + 100).min(320), 90..110, BLACK)
        };
        let found = Reel::new().pan(1, 1).hold(20).hold_with(31, walks_out).hold(60).found::<Frozen>();
        assert_eq!(found.iter().map(|finding| finding.0).collect::<Vec<_>>(), [Note]);
    }

    #[test]
    fn a_freeze_of_exactly_the_limit_does_not_read_as_within_it() {
        let message = freeze(49).fixture().row::<Frozen>().findings.remove(0).message;
        assert_eq!(
            message,
            "The footage stops dead for 2 s (50 frames) from 0:01.960, which is just outside the limit."
        );
    }

    #[test]
    fn a_first_frame_that_is_held_until_its_footage_sets_off_warns_and_a_photograph_does_not() {
        let severity = |next| Reel::new().pan(1, 1).hold(60).pan(next, 40).found::<Frozen>()[0].0;
        assert_eq!([severity(1), severity(2)], [Warn, Note]);
    }

    #[test]
    fn motion_graphics_that_rest_after_each_move_are_no_freeze() {
        let worst = |reel: Reel| reel.found::<Frozen>().iter().map(|finding| finding.0).max();
        let twice = || Reel::new().slide(0, 40, 7).hold(15).slide(280, 45, 7).hold(60).slide(592, 40, 3);
        let runs_out = Reel::new().slide(0, 90, 7).hold(60).pan(1, 30).card(NAVY, 30, |_, frame| frame.word(150, 85));
        assert_eq!([worst(twice()), worst(runs_out)], [Some(Note), Some(Fail)]);
        let bound = twice().found_under::<Frozen>(json!({"limits": {"picture.frozen": {"fail_s": 2}}}));
        assert_eq!(bound.iter().map(|finding| finding.0).collect::<Vec<_>>(), [Fail]);
    }

    #[test]
    fn footage_that_stalls_in_the_first_second_of_its_shot_warns() {
        let mut picture = Reel::new().pan(1, 20).hold(60).pan(1, 30).picture();
        picture.frames.iter_mut().for_each(|frame| frame.change.extent = frame.change.extent.min(0.1));
        assert_eq!(fixture(picture).row::<Frozen>().findings[0].severity, Warn);
    }
}
