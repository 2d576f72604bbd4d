//! Where an asset's passages come from.

use super::{Origin, Passage, Place};
use crate::asset::Kind;
use crate::checks::Skip;
use crate::context::Context;
use crate::read::captions::Cue;
use crate::read::copy::{Block, BlockRole};
use crate::stages::{captions, screen_text, transcript};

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

/// The asset's copy and captions, and its speech and on-screen text where those are needed.
pub fn passages(cx: &Context) -> Passages {
    let readings = &cx.asset.readings;
    let copy = || Ok(cx.read(&readings.copy)?.blocks.iter().filter_map(of_block).collect());
    let cues = || Ok(captions::tracks(cx)?.iter().flat_map(|track| track.cues.iter().map(of_cue)).collect());
    let sources: [Option<Result<Vec<Passage>, Skip>>; 4] = [
        (cx.kind() == Kind::Copy).then(copy),
        Some(cues()),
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

fn of_block(block: &Block) -> Option<Passage> {
    let places = block.lines.iter().map(|&(offset, line)| Place { offset, line: Some(line), ..Place::default() });
    (block.role != BlockRole::Code).then(|| Passage {
        origin: Origin::Copy,
        text: block.text.clone(),
        places: places.collect(),
    })
}

fn of_cue(cue: &Cue) -> Passage {
    let place = Place { line: cue.line, span: Some(cue.span), ..Place::default() };
    Passage { origin: Origin::Captions, text: cue.text.clone(), places: vec![place] }
}
