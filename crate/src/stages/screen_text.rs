//! The text that is shown, with its place and times.

pub mod declared;
pub mod matching;
#[cfg(test)]
pub mod testing;

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use vera_measure::ocr::{TextLine, TextTrack};

use super::{Phase, Stage};
use crate::asset::Kind;
use crate::checks::Check;
use crate::checks::text::{legibility::Legibility, safe_area::SafeArea, watermark::Watermark};
use crate::context::Context;
use crate::gate::carry;
use crate::phrase::round;
use crate::report::{Description, Domain, ScreenLine};
use crate::text::{Origin, Passage, Place};
use crate::timeline::{MarkKind, Timeline};
use crate::{Region, Span};

pub type ScreenText = TextTrack;

/// The recogniser's confidence in a line that it has not misread.
pub const CLEARLY_READ: f32 = 0.97;
/// Under this confidence a line is as likely to be texture, or a script that the model lacks, as the words given.
const READABLE: f32 = 0.75;
/// Under this one, it is no ground even for a doubt.
pub const GUESSED: f32 = 0.5;
/// The report and the timeline hold at most this many lines. All are judged.
const MOST_LISTED: usize = 5000;

#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct ScreenTextOrder {
    pub is_video: bool,
    /// From the first frame to the end of the last.
    pub span: Span,
    /// Moments that are read besides one a second: key frames, and the middle of each declared text.
    pub key_times: Vec<f64>,
    /// The folder of the user's own models.
    pub address: Option<String>,
}

pub struct ScreenTextStage;

impl Stage for ScreenTextStage {
    type Order = ScreenTextOrder;
    type Output = ScreenText;

    fn phase(_cx: &Context) -> Phase {
        Phase::Deep
    }

    fn order(cx: &Context) -> Option<ScreenTextOrder> {
        let (readings, is_video) = (&cx.asset.readings, cx.kind() == Kind::Video);
        if !is_needed(cx) || readings.picture.fault().is_some() {
            return None;
        }
        let span = match is_video {
            true => readings.container.done()?.video.first()?.playback.span(),
            false => Span::new(0.0, readings.image.done()?.picture.end),
        };
        let mut description = cx.asset.description();
        description.mark_scene_starts(&cx.plan.scenes);
        carry::describe(cx, &mut description);
        let declared = declared::texts(cx).iter().filter_map(|text| text.span().overlap(span));
        let middles = declared.map(|shown| (shown.start + shown.end) / 2.0);
        let key_times = description.key_frames.iter().map(|frame| frame.time).chain(middles).collect();
        Some(ScreenTextOrder { is_video, span, key_times, address: cx.settings.models.address.clone() })
    }

    fn describe(output: &ScreenText, description: &mut Description) {
        description.coverage.frames_read_for_text = Some(output.frames_read);
        let describe = |line: &TextLine| {
            let Region(x, y, width, height) = line.region;
            let region = Region(round(x, 4), round(y, 4), round(width, 4), round(height, 4));
            ScreenLine {
                text: line.text.clone(),
                start: round(line.span.start, 3),
                end: round(line.span.end, 3),
                region,
            }
        };
        description.screen_text = listed(output).into_iter().map(describe).collect();
        description.coverage.text_lines_unlisted =
            readable(output).count().checked_sub(MOST_LISTED).filter(|more| *more > 0);
    }

    fn draw(output: &ScreenText, timeline: &mut Timeline) {
        listed(output).into_iter().for_each(|line| timeline.mark(MarkKind::ScreenText, line.span, &line.text));
    }
}

/// Whether the check is to read the screen. Declared texts alone call for no model.
pub fn is_read_for<C: Check>(cx: &Context) -> bool {
    C::applies(cx) && (cx.settings.deep || cx.plan_requires(C::ID))
}

fn is_needed(cx: &Context) -> bool {
    let checks = [is_read_for::<Legibility>, is_read_for::<SafeArea>, is_read_for::<Watermark>];
    crate::text::needs_screen(cx) || (checks.iter().any(|reads| reads(cx)) && !carry::is_carried(cx, Domain::Visual))
}

pub fn has_picture(cx: &Context) -> bool {
    matches!(cx.kind(), Kind::Video | Kind::Animation | Kind::Image)
}

/// The lines whose words can be trusted.
pub fn readable(output: &ScreenText) -> impl Iterator<Item = &TextLine> {
    worded(output).filter(|line| line.confidence >= READABLE)
}

/// The lines that may say what they seem to.
pub fn doubtful(output: &ScreenText) -> impl Iterator<Item = &TextLine> {
    worded(output).filter(|line| (GUESSED..READABLE).contains(&line.confidence))
}

/// A character or two in footage are more often a shape than a word.
fn worded(output: &ScreenText) -> impl Iterator<Item = &TextLine> {
    output.lines.iter().filter(|line| line.is_typeset || line.text.chars().nth(2).is_some())
}

/// In order. Of too many, those that stay longest.
fn listed(output: &ScreenText) -> Vec<&TextLine> {
    let mut lines: Vec<&TextLine> = readable(output).collect();
    if lines.len() > MOST_LISTED {
        lines.sort_by(|a, b| b.span.seconds().total_cmp(&a.span.seconds()));
        lines.truncate(MOST_LISTED);
        lines.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
    }
    lines
}

/// Whether the recogniser can write each letter of these words, so that not finding them means something.
pub fn can_read(output: &ScreenText, words: &str) -> bool {
    words.chars().filter(|letter| letter.is_alphabetic()).all(|letter| output.alphabet.contains(letter))
}

/// The words, for the checks that read text from anywhere. The lines of a block are one passage, so that a phrase is
/// found across a line break.
pub fn passages(output: &ScreenText) -> Vec<Passage> {
    let passage = |block: Vec<&TextLine>| {
        let mut passage = Passage { origin: Origin::Screen, text: String::new(), places: Vec::new() };
        for line in block {
            if !passage.text.is_empty() {
                passage.text.push('\n');
            }
            let offset = passage.text.len();
            passage.places.push(Place { offset, line: None, span: Some(line.span), region: Some(line.region) });
            passage.text.push_str(&line.text);
        }
        passage
    };
    matching::blocks(readable(output)).into_iter().map(passage).collect()
}

#[cfg(test)]
mod tests {
    use super::testing::{line, track};
    use super::*;

    #[test]
    fn stacked_lines_are_one_passage_and_noise_is_none() {
        let lines = vec![
            TextLine { region: Region(0.3, 0.47, 0.4, 0.06), ..line("Offline") },
            line("Media"),
            TextLine { region: Region(0.3, 0.8, 0.4, 0.06), ..line("Far below") },
            TextLine { span: Span::new(6.0, 8.0), ..line("Later") },
            TextLine { confidence: 0.4, ..line("XXX") },
        ];
        let found = passages(&track(lines));
        let texts: Vec<&str> = found.iter().map(|passage| passage.text.as_str()).collect();
        assert_eq!(texts, ["Media\nOffline", "Far below", "Later"]);
        assert_eq!((found[0].places[1].offset, found[0].places[1].region.unwrap().top()), (6, 0.47));
    }

    #[test]
    fn an_hour_of_scrolling_is_listed_in_part_with_its_title() {
        let glimpse =
            |at: u32| TextLine { span: Span::new(at.into(), f64::from(at) + 0.2), is_typeset: false, ..line("Row") };
        let output =
            track((0..20_000).map(glimpse).chain([TextLine { span: Span::new(2e4, 3e4), ..line("End") }]).collect());
        let (mut description, mut timeline) = (Description::default(), Timeline::default());
        ScreenTextStage::describe(&output, &mut description);
        ScreenTextStage::draw(&output, &mut timeline);
        assert_eq!((description.screen_text.len(), timeline.marks.len()), (5000, 5000));
        assert_eq!(description.screen_text[4999].text, "End");
        assert_eq!(serde_json::json!(description.coverage)["text_lines_unlisted"], 15_001);
    }
}
