use std::ops::Range;

use vera_measure::span::{overlaps, total_seconds};
use vera_measure::voice::may_be_music;

use crate::checks::prelude::*;
use crate::checks::validate::{not_negative, shares};
use crate::speech::align::{Alignment, Heard};
use crate::speech::captions::{self, Dialogue, Line};
use crate::speech::cue_timing::Shift;
use crate::stages::voice::{self, Voice};

/// Word times are less exact than the onset of speech after a pause.
const WORD_TIME_SLACK_S: f64 = 0.25;
/// A cue may open on the last sound of the line before.
const TAIL_S: f64 = 0.25;
/// While coverage is met, a shorter stretch without a cue may be a laugh or a sigh, and is only noted.
const A_LINE_S: f64 = 1.2;
/// A lull this short does not end a stretch of speech.
const BETWEEN_WORDS_S: f64 = 0.3;
const SAME_STRETCH_GAP_S: f64 = 1.0;

/// Compares each cue's times with the speech, also under music: speech that has no cue, cues that come early or late
/// or have no speech, and an offset or drift of the whole track. Labels such as `[music]` need no speech and cover
/// none, but a voice under a cue of ♪ is taken for singing. With a transcript, each cue is also timed against its own
/// first word. A file named as forced captions need not cover the speech.
///
/// Captions that lag spoil the line for those who hear it, and missing ones lose it for those who do not.
///
/// Example: "The cues come 0.8 s after the speech throughout; 0.3 s is the limit."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CaptionSync {
    /// The least share of the speech that must have a cue, from 0 to 1. Less fails.
    pub min_coverage: f64,
    /// Speech without a cue counts only when it lasts longer than this, in seconds.
    pub uncovered_s: f64,
    /// How long before its speech a cue may come, in seconds.
    pub early_s: f64,
    /// How long after its speech a cue may come, in seconds.
    pub late_s: f64,
}

impl Default for CaptionSync {
    fn default() -> Self {
        Self { min_coverage: 0.95, uncovered_s: 0.5, early_s: 0.5, late_s: 0.3 }
    }
}

impl Check for CaptionSync {
    const ID: &str = "captions.sync";
    const TITLE: &str = "Caption sync";
    const DOMAIN: Domain = Domain::Audio;
    const WHEN_NOT_CALLED_FOR: &str = "It runs on a caption file that is given with its video, under the same name, and on a video's own tracks in a deep check.";

    fn applies(cx: &Context) -> bool {
        captions::has_captions(cx)
    }

    fn called_for(cx: &Context) -> bool {
        if cx.kind() == Kind::Captions { cx.media().is_some() } else { cx.settings.deep }
    }

    fn validate(&self) -> Result<(), String> {
        shares(&[("min_coverage", self.min_coverage)])?;
        not_negative(&[("uncovered_s", self.uncovered_s), ("early_s", self.early_s), ("late_s", self.late_s)])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let media = captions::media(cx)?;
        let dialogues = Dialogue::all(cx)?;
        let voice = voice::of(cx, &media)?;
        let heard = media.asset.readings.transcript.done().map(Heard::new);
        let (mut findings, mut coverage, mut shifts) = (Vec::new(), 1.0, Vec::new());
        for dialogue in &dialogues {
            let track = Track::new(self, cx, voice, dialogue, heard.as_ref());
            findings.extend(track.findings());
            coverage = track.coverage(Shift::default()).min(coverage);
            shifts.extend(track.shift.map(|shift| track.lateness_at_ends(shift)));
        }
        let worst = shifts.into_iter().max_by(|a, b| (a.0 + a.1).abs().total_cmp(&(b.0 + b.1).abs()));
        let outcome = Outcome::new(findings)
            .measured("speech_s", total_seconds(voice.speech.clone()))
            .measured("coverage", coverage);
        Ok(match worst {
            Some((first, last)) => outcome.measured("offset_s", (first + last) / 2.0).measured("drift_s", last - first),
            None => outcome,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Timing {
    InTime,
    Early(f64),
    Late(f64),
    NoSpeech,
}

struct Track<'a> {
    limits: &'a CaptionSync,
    cx: &'a Context<'a>,
    voice: &'a Voice,
    dialogue: &'a Dialogue<'a>,
    /// The lines that are shown at all, each with when its first word is said, if that is known.
    lines: Vec<(&'a Line<'a>, Option<f64>)>,
    shift: Option<Shift>,
    /// The lines that have the shift.
    shifted: Range<usize>,
}

impl<'a> Track<'a> {
    fn new(
        limits: &'a CaptionSync,
        cx: &'a Context,
        voice: &'a Voice,
        dialogue: &'a Dialogue,
        heard: Option<&Heard>,
    ) -> Self {
        let alignment =
            heard.map(|heard| Alignment::new(&dialogue.text, heard, &[])).filter(|it| it.share_heard() > 0.6);
        let first_word = |line: &Line| {
            alignment.as_ref().and_then(|alignment| alignment.start_of(alignment.words_in(line.bytes.clone())))
        };
        let shown = dialogue.lines.iter().filter(|line| line.cue.span.seconds() > 0.0);
        let lines: Vec<_> = shown.map(|line| (line, first_word(line))).collect();
        let pair = |(line, said): &(&Line, Option<f64>)| Some((line.cue.span.start, line.cue.span.start - (*said)?));
        let pairs: Vec<(f64, f64)> = lines.iter().filter_map(pair).collect();
        let spans: Vec<Span> = lines.iter().map(|(line, _)| line.cue.span).collect();
        let shift =
            if pairs.len() * 2 > lines.len() { Shift::through(&pairs) } else { Shift::between(&spans, &voice.speech) };
        let starts: Vec<_> = lines.iter().map(|(line, said)| (line.cue.span.start, *said)).collect();
        let shifted = shift.map_or(0..lines.len(), |shift| shift.extent(&starts, &voice.speech));
        Self { limits, cx, voice, dialogue, lines, shift, shifted }
    }

    /// Each line's span, once the shift is mended.
    fn mended(&self, shift: Shift) -> impl Iterator<Item = Span> {
        let spans = self.lines.iter().map(|(line, _)| line.cue.span).enumerate();
        spans.map(move |(index, span)| if self.shifted.contains(&index) { shift.undone(span) } else { span })
    }

    fn lateness_at_ends(&self, shift: Shift) -> (f64, f64) {
        let at = |line: Option<&(&Line, _)>| line.map_or(0.0, |(line, _)| shift.at(line.cue.span.start));
        (at(self.lines.first()), at(self.lines.last()))
    }

    fn timing_of(&self, lateness: f64, slack: f64) -> Timing {
        match lateness {
            late if late > self.limits.late_s + slack => Timing::Late(late),
            late if -late > self.limits.early_s + slack => Timing::Early(-late),
            _ => Timing::InTime,
        }
    }

    /// The limit that a cue this late would miss, and its key.
    fn limit_for(&self, lateness: f64) -> (f64, &'static str) {
        if lateness > 0.0 { (self.limits.late_s, "late_s") } else { (self.limits.early_s, "early_s") }
    }

    fn shown(&self, shift: Shift) -> Vec<Span> {
        Span::merged(self.mended(shift).chain(self.dialogue.music.iter().map(|cue| shift.undone(*cue))), 0.0)
    }

    fn uncovered(&self, shift: Shift) -> Vec<Span> {
        self.speech_outside(&self.shown(shift))
    }

    fn speech_outside(&self, shown: &[Span]) -> Vec<Span> {
        let bare = self.voice.speech.iter().flat_map(|speech| speech.without(overlaps(shown, *speech)));
        let bare: Vec<Span> = bare.collect();
        let stretches = bare.chunk_by(|span, next| next.start - span.end <= BETWEEN_WORDS_S);
        stretches
            .filter(|parts| total_seconds(parts.iter().copied()) > self.limits.uncovered_s)
            .flatten()
            .copied()
            .collect()
    }

    fn coverage(&self, shift: Shift) -> f64 {
        1.0 - total_seconds(self.uncovered(shift)) / total_seconds(self.voice.speech.clone()).max(f64::MIN_POSITIVE)
    }

    /// A shift of the whole track is one finding, and the rest are what would remain once it is mended.
    fn findings(&self) -> Vec<Finding> {
        let whole = self.shift.and_then(|shift| Some((shift, self.of_whole_track(shift)?)));
        let (shift, whole) = whole.map_or((Shift::default(), None), |(shift, finding)| (shift, Some(finding)));
        let uncovered = if captions::is_forced(self.cx) {
            let message = "The file is named as forced captions, so it need not cover the speech.";
            vec![Finding::new(Severity::Note, message, "Rename it if it is meant to hold every line.")]
        } else {
            self.of_uncovered(shift).into_iter().chain(self.of_singing(shift)).collect()
        };
        whole.into_iter().chain(uncovered).chain(self.of_cues(shift)).collect()
    }

    fn of_singing(&self, shift: Shift) -> Option<Finding> {
        let music = Span::merged(self.dialogue.music.iter().map(|cue| shift.undone(*cue)), 0.0);
        let unworded = self.speech_outside(&Span::merged(self.mended(shift), 0.0));
        let sung: Vec<Span> = unworded.into_iter().flat_map(|span| overlaps(&music, span)).collect();
        let (first, seconds) = (*sung.first()?, total_seconds(sung));
        let coverage = self.coverage(shift) - seconds / total_seconds(self.voice.speech.clone());
        let severity = if coverage < self.limits.min_coverage { Severity::Uncertain } else { Severity::Note };
        let seconds = phrase::seconds(seconds);
        let message = format!(
            "{seconds} of voice under cues of music was taken for singing, first at {}.",
            self.cx.place(first.start)
        );
        let finding = Finding::new(severity, message, "Listen to it. If it is speech, add cues for its words.");
        Some(self.dialogue.on_track(finding.during(first)))
    }

    fn of_whole_track(&self, shift: Shift) -> Option<Finding> {
        let (first, last) = self.lateness_at_ends(shift);
        let worst = [last, first].into_iter().find(|late| self.timing_of(*late, 0.0) != Timing::InTime)?;
        let (limit, key) = self.limit_for(worst);
        let relation =
            |late: f64| format!("{} {}", phrase::seconds(late.abs()), if late > 0.0 { "after" } else { "before" });
        let shifted = &self.lines[self.shifted.clone()];
        let (from, to) = (shifted.first()?.0, shifted.last()?.0);
        let way = if worst > 0.0 { "earlier" } else { "later" };
        let (mut message, fix) = if shifted.len() < self.lines.len() {
            let [from, to] = [from, to].map(|line| phrase::clock(line.cue.span.start));
            (
                format!("The cues from {from} to {to} come {} the speech, unlike the others", relation(worst)),
                format!("Move those cues {} {way}.", phrase::seconds(worst.abs())),
            )
        } else if shift.drift == 0.0 {
            (
                format!("The cues come {} the speech throughout", relation(worst)),
                format!("Move every cue {} {way}.", phrase::seconds(worst.abs())),
            )
        } else {
            (
                format!(
                    "The cues drift, from {} the speech at the first to {} it at the last",
                    relation(first),
                    relation(last)
                ),
                format!(
                    "Multiply every cue's times by {} and add {}, or export the captions again at the video's frame rate.",
                    phrase::number(1.0 - shift.drift, 5),
                    phrase::seconds(-shift.offset)
                ),
            )
        };
        message += &format!("; {} is the limit.", phrase::seconds(limit));
        let coverage = self.coverage(Shift::default());
        let is_uncovered = coverage < self.limits.min_coverage && !captions::is_forced(self.cx);
        if is_uncovered {
            message += &format!(" {}", self.shortfall(coverage));
        }
        let severity = if is_uncovered { Severity::Fail } else { self.cx.severity::<CaptionSync>(key) };
        let finding =
            Finding::new(severity, message, fix).against(phrase::seconds(worst.abs()), phrase::seconds(limit));
        Some(self.dialogue.on_cues(finding, from, to))
    }

    fn shortfall(&self, coverage: f64) -> String {
        format!(
            "Cues cover {} of the speech; {} is the least.",
            phrase::percent(coverage),
            phrase::percent(self.limits.min_coverage)
        )
    }

    fn of_uncovered(&self, shift: Shift) -> Vec<Finding> {
        let (coverage, shown) = (self.coverage(shift), self.shown(shift));
        let mut stretches = self.uncovered(shift);
        stretches.dedup_by(|next, kept| {
            let between = Span::new(kept.end, next.start);
            let joins = between.seconds() <= SAME_STRETCH_GAP_S && overlaps(&shown, between).next().is_none();
            kept.end = if joins { next.end } else { kept.end };
            joins
        });
        let finding = |span: Span| {
            let mut message = format!(
                "Speech has no cue for {} from {}.",
                phrase::seconds(span.seconds()),
                self.cx.place(span.start)
            );
            let severity = if coverage < self.limits.min_coverage {
                message += &format!(" {}", self.shortfall(coverage));
                Severity::Fail
            } else if span.lasts(A_LINE_S) {
                Severity::Warn
            } else {
                Severity::Note
            };
            let finding = Finding::new(severity, message, "Add a cue for it, or lengthen the one beside it.");
            self.dialogue.on_track(
                finding.during(span).against(phrase::seconds(span.seconds()), phrase::seconds(self.limits.uncovered_s)),
            )
        };
        stretches.into_iter().map(finding).collect()
    }

    fn of_cues(&self, shift: Shift) -> Vec<Finding> {
        let mut covered_to = f64::MIN;
        let timed = self.lines.iter().zip(self.mended(shift)).map(|(&(line, said), cue)| {
            // A cue past the end is for captions.timing to report.
            let is_judged = !line.is_sung && !line.bytes.is_empty() && cue.start < self.voice.seconds();
            let timing = if is_judged { self.timing(cue, said, covered_to) } else { Timing::InTime };
            covered_to = covered_to.max(cue.end);
            (line, timing)
        });
        let timed: Vec<(&Line, Timing)> = timed.collect();
        let runs = timed.chunk_by(|a, b| std::mem::discriminant(&a.1) == std::mem::discriminant(&b.1));
        runs.filter_map(|run| self.of_run(run)).collect()
    }

    fn timing(&self, cue: Span, said: Option<f64>, covered_to: f64) -> Timing {
        let speech = &self.voice.speech;
        let around = |time: f64| speech.get(speech.partition_point(|span| span.end <= time));
        let is_misplaced = |said: &f64| around(*said).is_some_and(|span| may_be_music(*span) && span.end < cue.start);
        if let Some(said) = said.filter(|said| !is_misplaced(said)) {
            let is_onset = around(said).is_some_and(|span| said - span.start < 0.1);
            return self.timing_of(cue.start - said, if is_onset { 0.0 } else { WORD_TIME_SLACK_S });
        }
        if !self.voice.may_have_speech(cue) {
            return Timing::NoSpeech;
        }
        let is_tail = |span: &&Span| span.start < covered_to && span.end < cue.start + TAIL_S;
        let first = around(cue.start);
        match first.filter(is_tail).map_or(first, |tail| around(tail.end)).filter(|span| span.start < cue.end) {
            Some(span)
                if span.start > cue.start
                    && self.voice.may_have_speech(Span::new(cue.start + TAIL_S, span.start - TAIL_S)) =>
            {
                Timing::InTime
            }
            // Speech that starts under the cue before may well be that cue's.
            Some(span) if span.start > covered_to - TAIL_S && cue.start - span.start < A_LINE_S => {
                self.timing_of(cue.start - span.start, 0.0)
            }
            _ => Timing::InTime,
        }
    }

    /// One finding for cues in a row that share a fault.
    fn of_run(&self, run: &[(&Line, Timing)]) -> Option<Finding> {
        let (&(first, timing), &(last, _)) = (run.first()?, run.last()?);
        let (place, words) = (self.cx.place(first.cue.span.start), phrase::quoted(&first.cue.text));
        let (cues, its) = match run.len() {
            1 => (format!("The cue at {place}, {words},"), "its"),
            count => (format!("Each of {count} cues from {place}, starting with {words},"), "each one's"),
        };
        let lateness = |timing: Timing| match timing {
            Timing::Late(late) => late,
            Timing::Early(early) => -early,
            Timing::InTime | Timing::NoSpeech => 0.0,
        };
        let worst = run.iter().map(|(_, timing)| lateness(*timing)).max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        let finding = match timing {
            Timing::InTime => return None,
            Timing::NoSpeech => Finding::new(
                Severity::Warn,
                format!("{cues} has no speech under it."),
                "Move it to its speech or remove it. Put a description of a sound in square brackets.",
            ),
            Timing::Early(_) | Timing::Late(_) => {
                let (limit, key) = self.limit_for(worst);
                let (amount, limit) = (phrase::seconds(worst.abs()), phrase::seconds(limit));
                let (most, side) =
                    (if run.len() > 1 { "up to " } else { "" }, if worst > 0.0 { "after" } else { "before" });
                let message = format!("{cues} comes {most}{amount} {side} its speech starts; {limit} is the limit.");
                let fix = format!("Move {its} start to its first word.");
                Finding::new(self.cx.severity::<CaptionSync>(key), message, fix).against(amount, limit)
            }
        };
        Some(self.dialogue.on_cues(finding, first, last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{Row, RowResult};
    use crate::speech::testing::{Take, cues};
    use crate::stages::Reading;
    use crate::testing::Fixture;

    const SAID: &str = "Mix the flour and salt. |1 Add water. |2 Knead it for ten long minutes. |1.3 Then let it rest.";
    const CUES: [(f64, f64, &str); 4] = [
        (1.0, 3.2, "Mix the flour and salt."),
        (4.0, 5.5, "Add water."),
        (6.7, 9.4, "Knead it for ten long minutes."),
        (10.5, 12.5, "Then let it rest."),
    ];

    fn row(list: &[(f64, f64, &str)]) -> Row {
        Fixture::of("clip.srt", cues(None, list)).and("clip.mp4", Take::of(SAID).untranscribed()).row::<CaptionSync>()
    }

    fn with(index: usize, cue: (f64, f64, &'static str)) -> Row {
        let mut list = CUES;
        list[index] = cue;
        row(&list)
    }

    fn only(row: &Row) -> (Severity, f64, &str) {
        let [finding] = &row.findings[..] else { panic!("{:#?}", row.findings) };
        (finding.severity, finding.start.unwrap(), &finding.message)
    }

    #[test]
    fn cues_in_time_pass_with_labels_and_lyrics_between() {
        let row = row(&[&CUES[..], &[(5.6, 6.5, "[door shuts]"), (9.5, 10.4, "♪ La la la ♪")]].concat());
        assert_eq!((row.result, row.findings.len()), (RowResult::Pass, 0));
    }

    #[test]
    fn a_late_track_is_one_finding_with_its_offset() {
        let row = row(&CUES.map(|(start, end, text)| (start + 0.8, end + 0.8, text)));
        assert_eq!((only(&row).0, row.measured["offset_s"].as_f64()), (Severity::Fail, Some(0.8)));
        assert_eq!(row.findings[0].fix, "Move every cue 0.8 s earlier.");
    }

    #[test]
    fn a_label_does_not_cover_speech() {
        let row = with(2, (6.7, 9.4, "[music]"));
        let (severity, start, message) = only(&row);
        assert!(severity == Severity::Fail && start == 6.8 && message.contains("2.4 s"), "{message}");
    }

    #[test]
    fn speech_without_a_cue_starts_at_its_first_short_word() {
        let take = Take::of("Mix the flour and salt. |1 And |0.15 add some water.");
        let job = Fixture::of("clip.srt", cues(None, &CUES[..1])).and("clip.mp4", take.untranscribed());
        assert_eq!(only(&job.row::<CaptionSync>()).1, 4.0);
    }

    #[test]
    fn single_cues_are_early_late_or_alone() {
        assert!(only(&with(2, (6.0, 9.4, "Knead it."))).2.contains("0.8 s before"));
        assert!(only(&with(2, (7.2, 9.4, "Knead it."))).2.contains("0.4 s after"));
        assert!(only(&row(&[&CUES[..], &[(5.6, 6.5, "Hello.")]].concat())).2.contains("no speech"));
    }

    #[test]
    fn a_transcript_times_cues_inside_unbroken_speech() {
        let list = [
            (1.0, 2.2, "Mix the flour"),
            (2.2, 4.2, "and some salt"),
            (4.2, 4.6, "in a bowl"),
            (4.6, 5.8, "with your hands"),
        ];
        let take = Take::of("Mix the flour and some salt in a bowl with your hands");
        let row = Fixture::of("clip.srt", cues(None, &list)).and("clip.mp4", take.readings()).row::<CaptionSync>();
        assert!(only(&row).1 == 4.2 && only(&row).2.contains("0.8 s after"));
    }

    #[test]
    fn a_video_without_speech_or_sound_or_at_all_is_told_apart() {
        let sidecar = || Fixture::of("clip.srt", cues(None, &CUES));
        let music = sidecar().and("clip.mp4", Take::of("|12").untranscribed()).row::<CaptionSync>();
        assert!(only(&music).2.starts_with("Each of 4 cues") && music.result == RowResult::Warn);
        let mut mute = crate::read::container::Container::example(13.0);
        mute.audio.clear();
        let mute = sidecar().and("clip.mp4", |readings| readings.container = Reading::Done(mute)).row::<CaptionSync>();
        assert_eq!(mute.result, RowResult::NotApplicable);
        assert!(!sidecar().settings(|settings| settings.deep = true).row::<CaptionSync>().required);
    }

    #[test]
    fn a_voice_under_a_cue_of_notes_is_noted_and_much_of_it_needs_a_listener() {
        for text in ["♪♪", "[♪ upbeat song ♪]"] {
            let row = with(2, (6.7, 9.4, text));
            assert_eq!((row.result, only(&row).1), (RowResult::Uncertain, 6.8), "{text}");
        }
        let take = Take::of(&format!("{}|1 La la la.", "word ".repeat(100)));
        let job = Fixture::of("clip.srt", cues(None, &[(1.0, 41.0, "Words."), (42.0, 43.2, "♪♪")]));
        assert_eq!(only(&job.and("clip.mp4", take.untranscribed()).row::<CaptionSync>()).0, Severity::Note);
    }

    #[test]
    fn forced_captions_are_timed_but_need_not_cover_the_speech() {
        let result = |name, cue| {
            let job = Fixture::of(name, cues(None, &[cue])).and("clip.mp4", Take::of(SAID).untranscribed());
            job.row::<CaptionSync>().result
        };
        assert_eq!(result("clip.en.forced.srt", CUES[2]), RowResult::Pass);
        assert_eq!(result("clip.forced.srt", (7.3, 9.4, "Knead it.")), RowResult::Warn);
        assert_eq!(result("clip.en.srt", CUES[2]), RowResult::Fail);
    }

    #[test]
    fn a_step_is_not_an_offset_of_every_cue() {
        let (mut said, mut list, mut time) = (String::new(), Vec::new(), 1.0);
        for line in 0..20 {
            let (text, pause) = (format!("Line {line} ends."), 2.6 + f64::from(line * line % 7) / 5.0);
            said += &format!("{text} |{pause} ");
            list.push((time, time + 1.3, text));
            time += 1.2 + pause;
        }
        for (late, is_transcribed) in [(8..20, true), (8..20, false), (3..20, true), (0..13, false), (0..20, true)] {
            let moved = list.iter().enumerate().map(|(index, (start, end, text))| {
                let by = if late.contains(&index) { 2.0 } else { 0.0 };
                (start + by, end + by, text.as_str())
            });
            let (moved, take) = (moved.collect::<Vec<_>>(), Take::of(&said));
            let job = Fixture::of("clip.srt", cues(None, &moved));
            let job = if is_transcribed {
                job.and("clip.mp4", take.readings())
            } else {
                job.and("clip.mp4", take.untranscribed())
            };
            let row = job.row::<CaptionSync>();
            let (_, start, message) = only(&row);
            assert!((start - moved[late.start].0).abs() < 0.001 && message.contains("2 s after"), "{message}");
            assert_eq!(message.contains("throughout"), late.len() == 20, "{message}");
        }
    }

    #[test]
    fn cues_do_not_pass_against_sound_that_was_partly_lost() {
        let result = |damaged: Vec<Span>| {
            let job = Fixture::of("clip.srt", cues(None, &CUES)).and("clip.mp4", |readings| {
                Take::of(SAID).untranscribed()(readings);
                let mut decoded = crate::stages::sound::DecodedSound { damaged, ..Default::default() };
                decoded.sound.span = Span::new(0.0, Take::of(SAID).voice.seconds());
                readings.sound = Reading::Done(decoded);
            });
            job.row::<CaptionSync>().result
        };
        assert_eq!([vec![], vec![Span::new(5.6, 6.5)]].map(result), [RowResult::Pass, RowResult::NotRun]);
    }

    #[test]
    fn a_cue_may_start_with_the_words_of_the_last() {
        let take = Take::of("Thank you very much Thank you very much for coming");
        let list = [(1.0, 2.6, "Thank you very much"), (2.6, 5.0, "Thank you very much for coming")];
        let row = Fixture::of("clip.srt", cues(None, &list)).and("clip.mp4", take.readings()).row::<CaptionSync>();
        assert_eq!(row.findings, []);
    }
}
