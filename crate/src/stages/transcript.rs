//! The words that are said, with their times.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use vera_measure::span::total_seconds;

use super::voice::{self, required_of_captions};
use super::{Phase, Stage};
use crate::checks::Skip;
use crate::checks::captions::accuracy::Accuracy;
use crate::checks::voice::{cues, script};
use crate::context::Context;
use crate::read::captions::language;
use crate::read::container::Playback;
use crate::report::{Description, Finding, Severity, SpokenWord};
use crate::speech::transcriber::{LONGEST_SPEECH_S, worth_hearing};
use crate::text::words::is_unspaced;
use crate::text::{self, Origin, Passage, Place};
use crate::timeline::{MarkKind, Timeline};
use crate::{Span, phrase};

const ENGLISH_MODEL: &str = "whisper-tiny.en";
const MULTILINGUAL_MODEL: &str = "whisper-tiny";
/// Words with a longer pause between them are not one phrase.
const PASSAGE_GAP_S: f64 = 1.5;
/// Less speech without words may be a laugh or a sigh.
const UNHEARD_LINE_S: f64 = 1.5;

/// Which models to use, and where they are.
#[derive(Debug, Clone, Default, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// The address of a folder of the user's own models, which is tried before the site's.
    #[tsify(optional)]
    pub address: Option<String>,
    /// The name of a Whisper model's folder, such as "whisper-tiny" for languages other than English.
    #[tsify(optional)]
    pub whisper: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Transcript {
    /// Whisper's code for the language that the words are in, such as "en".
    pub language: String,
    /// In the order of their times.
    pub words: Vec<HeardWord>,
    /// Detected speech that the recogniser gave no words for.
    pub unheard: Vec<Span>,
}

/// Asks the user to listen for `what` where a line's worth of speech was not made out.
pub fn unheard_finding(cx: &Context, unheard: &[Span], what: &str) -> Option<Finding> {
    let lines = || unheard.iter().copied().filter(|span| span.lasts(UNHEARD_LINE_S));
    let (first, seconds) = (lines().next()?, phrase::seconds(total_seconds(lines())));
    let message = format!("{seconds} of speech could not be made out, first at {}.", cx.place(first.start));
    Some(Finding::new(Severity::Uncertain, message, format!("Listen there for {what}.")).during(first))
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct HeardWord {
    /// With its punctuation.
    pub text: String,
    pub span: Span,
    /// The probability of its least likely part.
    pub confidence: f32,
    /// The first letters of what else the recogniser might have written from here on, with each one's probability.
    pub rivals: Vec<(String, f32)>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct TranscriptOrder {
    pub playback: Playback,
    pub address: Option<String>,
    pub model: String,
    /// Left to the model to tell, when the plan names none.
    pub language: Option<String>,
    pub speech: Vec<Span>,
}

pub struct TranscriptStage;

impl Stage for TranscriptStage {
    type Order = TranscriptOrder;
    type Output = Transcript;

    fn phase(_cx: &Context) -> Phase {
        Phase::Deep
    }

    fn order(cx: &Context) -> Option<TranscriptOrder> {
        let voice = cx.asset.readings.voice.done().filter(|_| is_needed(cx))?;
        let language = cx.plan.language.as_deref().map(primary_language);
        let usual = if language.as_ref().is_none_or(|code| code == "en") { ENGLISH_MODEL } else { MULTILINGUAL_MODEL };
        let ModelSettings { address, whisper } = cx.settings.models.clone();
        let model = whisper.filter(|name| !name.is_empty()).unwrap_or_else(|| usual.to_owned());
        Some(TranscriptOrder {
            playback: voice::playback(cx)?.clone(),
            address,
            model,
            language,
            speech: worth_hearing(&voice.speech_in_pieces(LONGEST_SPEECH_S)),
        })
    }

    fn describe(transcript: &Transcript, description: &mut Description) {
        let spoken = |word: &HeardWord| SpokenWord {
            text: word.text.clone(),
            start: phrase::round(word.span.start, 3),
            end: phrase::round(word.span.end, 3),
        };
        description.transcript = transcript.words.iter().map(spoken).collect();
    }

    fn draw(transcript: &Transcript, timeline: &mut Timeline) {
        transcript.words.iter().for_each(|word| timeline.mark(MarkKind::Word, word.span, &word.text));
    }
}

pub(super) fn is_needed(cx: &Context) -> bool {
    text::needs_speech(cx) || script::needs_words(cx) || cues::needs_words(cx) || required_of_captions::<Accuracy>(cx)
}

/// The transcript of `media`, for a check whose own context is `cx`.
pub fn of<'a>(cx: &Context, media: &Context<'a>) -> Result<&'a Transcript, Skip> {
    voice::of(cx, media)?;
    cx.read(&media.asset.readings.transcript)
}

/// "en" for "en-GB", and Whisper's own code where it has another.
pub fn primary_language(tag: &str) -> String {
    let written = language::primary(tag).to_lowercase();
    match language::tag(&written).unwrap_or(written).as_str() {
        "iw" => "he",
        "nb" => "no",
        "fil" => "tl",
        "jv" => "jw",
        code => code,
    }
    .to_owned()
}

/// The words as running text, with the byte at which each starts.
pub fn running_text(words: &[HeardWord]) -> (String, Vec<usize>) {
    let mut text = String::new();
    let mut append = |word: &HeardWord| {
        if !(text.is_empty() || text.ends_with(is_unspaced) && word.text.starts_with(is_unspaced)) {
            text.push(' ');
        }
        text += &word.text;
        text.len() - word.text.len()
    };
    let offsets = words.iter().map(&mut append).collect();
    (text, offsets)
}

/// The words, for the checks that read text from anywhere.
pub fn passages(transcript: &Transcript) -> Vec<Passage> {
    let passage = |words: &[HeardWord]| {
        let (text, offsets) = running_text(words);
        let place = |(offset, word): (usize, &HeardWord)| Place { offset, span: Some(word.span), ..Place::default() };
        Passage { origin: Origin::Speech, text, places: offsets.into_iter().zip(words).map(place).collect() }
    };
    transcript.words.chunk_by(|word, next| next.span.start - word.span.end < PASSAGE_GAP_S).map(passage).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::voice::VoiceStage;
    use super::*;
    use crate::speech::testing::Take;
    use crate::testing::Fixture;

    /// Whether the job measures speech at all, measures its pitch, and which model transcribes it.
    fn work(plan: Value, sidecar: &str) -> (bool, bool, Option<String>) {
        let job = Fixture::of("clip.mp4", Take::of("Hello.").readings()).and(sidecar, |_| ()).plan(plan).job();
        let cx = Context::new(&job, 0);
        let voice = VoiceStage::order(&cx);
        (voice.is_some(), voice.is_some_and(|order| order.pitch), TranscriptStage::order(&cx).map(|order| order.model))
    }

    #[test]
    fn only_the_work_that_a_check_needs_is_ordered() {
        let english = || Some(ENGLISH_MODEL.to_owned());
        assert_eq!(work(json!({}), "other.srt"), (false, false, None));
        assert_eq!(work(json!({}), "clip.srt"), (true, false, None));
        assert_eq!(work(json!({"require": ["voice.consistency"]}), "other.srt"), (true, true, None));
        assert_eq!(work(json!({"script": "Hi. [PAUSE 1s] Bye."}), "other.srt"), (true, false, english()));
        assert_eq!(work(json!({"script": "Hi. [RISE] Bye."}), "other.srt"), (true, true, english()));
        assert_eq!(work(json!({"banned": ["x"], "language": "de-AT"}), "other.srt").2.unwrap(), MULTILINGUAL_MODEL);
    }

    #[test]
    fn a_passage_places_each_word_and_ends_at_a_long_pause() {
        let found = passages(&Take::of("Very cheap |2 trip").transcript);
        assert_eq!(found.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>(), ["Very cheap", "trip"]);
        assert_eq!((found[0].places[1].offset, found[0].places[1].span.unwrap().start), (5, 1.4));
    }

    #[test]
    fn a_language_is_known_by_any_of_its_codes() {
        assert_eq!(
            ["en-GB", "eng", "deu", "pt_BR", "nob", "fil", "yue"].map(primary_language),
            ["en", "en", "de", "pt", "no", "tl", "yue"]
        );
    }
}
