//! The text that is shown, with its place and times.

pub mod matching;
pub mod shown;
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

/// Under this confidence a line is as likely to be texture, or a script that the model lacks, as the words given.
const READABLE: f32 = 0.75;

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
        let declared = shown::declared(cx).iter().filter_map(|text| text.span().overlap(span));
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
        description.screen_text = readable(output).map(describe).collect();
    }

    fn draw(output: &ScreenText, timeline: &mut Timeline) {
        readable(output).for_each(|line| timeline.mark(MarkKind::ScreenText, line.span, &line.text));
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

/// The lines whose words can be trusted. A character or two in footage are more often a shape than a word.
pub fn readable(output: &ScreenText) -> impl Iterator<Item = &TextLine> {
    output.lines.iter().filter(|line| {
        let is_slight = line.text.chars().nth(2).is_none();
        line.confidence >= READABLE && (line.is_typeset || !is_slight)
    })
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
}
