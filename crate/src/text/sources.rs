//! Where an asset's passages come from.

use super::{Origin, Passage, Place};
use crate::asset::Kind;
use crate::checks::Skip;
use crate::context::Context;
use crate::read::captions::CaptionTrack;
use crate::read::copy::Block;
use crate::stages::{captions, screen_text, transcript};

/// Cues this close are read as one passage, so that a phrase is found across them.
const RUN_ON_S: f64 = 1.0;

/// What could be read of an asset's words.
#[derive(Debug, Default)]
pub struct Passages {
    pub found: Vec<Passage>,
    /// Why words that are wanted could not be read. With this set, no check of them may pass.
    pub missing: Option<Skip>,
}

/// Whether the checks for placeholders and banned words may start a model. An embedded caption track alone does not.
pub fn wants_models(cx: &Context) -> bool {
    cx.settings.deep || !cx.plan.banned.is_empty() || cx.plan_requires("text.placeholder")
}

/// Whether those checks need this asset's transcript.
pub fn needs_speech(cx: &Context) -> bool {
    cx.asset.has_sound() && (cx.settings.deep || !cx.plan.banned.is_empty())
}

/// Whether those checks need this asset's on-screen text.
pub fn needs_screen(cx: &Context) -> bool {
    matches!(cx.kind(), Kind::Video | Kind::Animation | Kind::Image) && wants_models(cx)
}

/// Whether the asset holds words that need no model.
pub fn has_own_words(cx: &Context) -> bool {
    cx.kind() == Kind::Copy || captions::has_tracks(cx)
}

/// Whether the asset may hold words of any origin.
pub fn has_words(cx: &Context) -> bool {
    has_own_words(cx) || matches!(cx.kind(), Kind::Video | Kind::Audio | Kind::Animation | Kind::Image)
}

/// The asset's copy and captions, and its speech and on-screen text where those are needed.
pub fn passages(cx: &Context) -> Passages {
    gather(cx, |block| block.text.clone())
}

/// The same, without what copy sets as program code.
pub fn prose(cx: &Context) -> Passages {
    gather(cx, Block::prose)
}

fn gather(cx: &Context, text_of: fn(&Block) -> String) -> Passages {
    let readings = &cx.asset.readings;
    let copy = || Ok(cx.read(&readings.copy)?.blocks.iter().map(|block| of_block(block, text_of(block))).collect());
    let sources: [Option<Result<Vec<Passage>, Skip>>; 4] = [
        (cx.kind() == Kind::Copy).then(copy),
        Some(captions::worded_tracks(cx).map(|tracks| tracks.into_iter().flat_map(of_track).collect())),
        needs_screen(cx).then(|| cx.read(&readings.screen_text).map(screen_text::passages)),
        needs_speech(cx).then(|| cx.read(&readings.transcript).map(transcript::passages)),
    ];
    let mut passages = Passages::default();
    for source in sources.into_iter().flatten() {
        match source {
            Ok(found) => passages.found.extend(found),
            Err(skip) => passages.missing = passages.missing.or(Some(skip)),
        }
    }
    passages
}

fn of_block(block: &Block, text: String) -> Passage {
    let places = block.lines.iter().map(|&(offset, line)| Place { offset, line: Some(line), ..Place::default() });
    Passage { origin: Origin::Copy, text, places: places.collect() }
}

fn of_track(track: &CaptionTrack) -> Vec<Passage> {
    let cues: Vec<_> = track.worded_cues().collect();
    let runs = cues.chunk_by(|cue, next| (next.span.start - cue.span.end).abs() <= RUN_ON_S);
    runs.map(|run| {
        let mut passage = Passage { origin: Origin::Captions, text: String::new(), places: Vec::new() };
        for cue in run {
            for (index, words) in cue.text.lines().enumerate() {
                let line = cue.text_lines.get(index).copied().or(cue.line);
                passage.places.push(Place { offset: passage.text.len(), line, span: Some(cue.span), region: None });
                passage.text.extend([words, "\n"]);
            }
        }
        passage
    })
    .collect()
}
