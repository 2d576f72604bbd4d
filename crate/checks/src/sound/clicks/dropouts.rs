//! Which gaps in the sound are faults, going by the sound around them.

use vera_measure::sound::{Dropout, Sound, decibels};
use vera_model::span::overlaps;

use super::{AROUND_S, Glitch, GlitchKind};
use crate::check::prelude::*;
use crate::sound::is_in_speech;

/// How sure the meter must be of a dropout, and of one that is as long as a speaker's pause.
const DROPOUT_CONFIDENCE: f32 = 0.7;
const PAUSE_CONFIDENCE: f32 = 0.97;
/// A synthetic voice may fall to nothing at every stop consonant: this many times in the sound around a fault. There a
/// dropout must be too short or too long for a consonant, and the meter this sure.
const SYNTHETIC_SILENCES: usize = 6;
const CONSONANT_S: std::ops::Range<f64> = 0.009..0.1;
const SYNTHETIC_CONFIDENCE: f32 = 0.95;
/// Narration is often joined from clips that end in a breath or in room tone. A gap this long is such a pause, if a word
/// this near has this many times the amplitude of what stopped.
const SHORTEST_PAUSE_S: f64 = 0.15;
const WORD_S: f64 = 0.5;
const OVER_ROOM_TONE: f32 = 10.0;
/// A lapse has sound of this level within so many blocks on both sides.
const WALL_DBFS: f64 = -36.0;
const WALL_BLOCKS: usize = 4;
/// Beyond those, the recording keeps its room tone for this many blocks.
const ROOM_TONE_DBFS: f64 = -72.0;
const ROOM_TONE_BLOCKS: usize = 120;
/// More digital silences than this in the sound around, itself included, are a synthetic voice's or a gate's.
const MOST_SILENCES: usize = 2;

/// `levels` are the blocks' peaks, in dBFS.
pub fn dropouts(sound: &Sound, levels: &[f64]) -> Vec<Glitch> {
    let silences = sound.digital_silences();
    let mut found: Vec<Glitch> = by_their_edges(sound, silences.clone()).collect();
    let known = Span::merged(found.iter().map(|glitch| glitch.span), 0.0);
    found.extend(lapses(sound, &silences, levels).filter(|lapse| overlaps(&known, lapse.span).next().is_none()));
    found
}

fn around(span: Span) -> Span {
    Span::new(span.start - AROUND_S, span.end + AROUND_S)
}

fn by_their_edges(sound: &Sound, mut silences: Vec<Span>) -> impl Iterator<Item = Glitch> {
    let suspected = Span::merged(sound.dropouts.iter().map(|dropout| dropout.span), 0.0);
    silences.retain(|silence| overlaps(&suspected, *silence).next().is_none());
    let is_a_fault = move |Dropout { span, confidence, .. }: &&Dropout| {
        let is_spoken = || is_in_speech(sound, around(*span));
        if overlaps(&silences, around(*span)).count() >= SYNTHETIC_SILENCES && is_spoken() {
            return *confidence >= SYNTHETIC_CONFIDENCE && !CONSONANT_S.contains(&span.seconds());
        }
        *confidence >= if span.lasts(SHORTEST_PAUSE_S) && is_spoken() { PAUSE_CONFIDENCE } else { DROPOUT_CONFIDENCE }
    };
    let is_between_clips = |dropout: &Dropout| {
        let near = sound.true_peaks_in(Span::new(dropout.span.start - WORD_S, dropout.span.start + WORD_S));
        dropout.span.lasts(SHORTEST_PAUSE_S) && near.iter().any(|peak| *peak > OVER_ROOM_TONE * dropout.level)
    };
    sound.dropouts.iter().filter(is_a_fault).filter(move |dropout| !is_between_clips(dropout)).map(|dropout| Glitch {
        kind: GlitchKind::Dropout,
        span: dropout.span,
        dbfs: decibels(dropout.level),
        severity: Severity::Warn,
    })
}

/// A moment of digital silence in a recording that otherwise never loses its room tone, however its edges look.
fn lapses(sound: &Sound, silences: &[Span], levels: &[f64]) -> impl Iterator<Item = Glitch> {
    let is_rare = |silence: &Span| overlaps(silences, around(*silence)).count() <= MOST_SILENCES;
    silences.iter().copied().filter(move |it| !it.lasts(SHORTEST_PAUSE_S) && is_rare(it)).filter_map(|span| {
        let [start, end] = [span.start, span.end].map(|time| sound.block_at(time));
        let (before, wall_before) = levels.get(..start)?.split_last_chunk::<WALL_BLOCKS>()?;
        let (wall_after, after) = levels.get(end..)?.split_first_chunk::<WALL_BLOCKS>()?;
        let [dbfs, back] = [wall_before, wall_after].map(|wall| wall.iter().copied().fold(f64::MIN, f64::max));
        let mut room = before.iter().rev().take(ROOM_TONE_BLOCKS).chain(after.iter().take(ROOM_TONE_BLOCKS));
        let is_a_lapse = dbfs.min(back) >= WALL_DBFS && room.all(|level| *level > ROOM_TONE_DBFS);
        is_a_lapse.then_some(Glitch { kind: GlitchKind::Dropout, span, dbfs: dbfs as f32, severity: Severity::Warn })
    })
}
