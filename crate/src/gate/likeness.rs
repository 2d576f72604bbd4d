//! Small sketches of an asset's footage and script, for finding repeats.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tsify::Tsify;
use unicode_segmentation::UnicodeSegmentation;

use super::library::Library;
use super::pairing::without_version;
use super::{carry, earlier};
use crate::Span;
use crate::context::Context;
use crate::job::names::comparable;
use crate::read::format::Format;
use crate::report::Domain;

pub(super) const SAMPLES: usize = 48;
const SHINGLE_WORDS: usize = 4;
const MIN_SHINGLES: usize = 8;
pub(super) const SCRIPT_HASHES: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(default)]
pub struct Likeness {
    /// The picture's length.
    pub seconds: f64,
    /// Perceptual hashes of evenly spaced frames, 16 hex digits each; zero for a blank one.
    pub footage: String,
    /// The lowest hashes of the script's runs of four words, 16 hex digits each.
    pub script: String,
}

/// An asset of an earlier report.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Sighting {
    pub name: String,
    #[tsify(type = "string | null")]
    pub sha256: Option<String>,
    pub video_id: Option<String>,
    pub checked_at: Option<String>,
    pub likeness: Likeness,
}

/// Where an earlier asset is: in the settings' history, or in the job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    History(usize),
    Batch(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SharedFootage {
    /// From the first repeated frame of this asset to the last.
    pub span: Span,
    pub views: usize,
    /// Of the shorter of the two.
    pub share: f64,
}

pub(super) fn of(cx: &Context) -> Option<Likeness> {
    let (seconds, footage) = footage(cx).unwrap_or_default();
    let likeness = Likeness { seconds, footage: to_hex(footage), script: to_hex(script(cx)) };
    (likeness != Likeness::default()).then_some(likeness)
}

/// The assets that this one shares footage with.
pub fn shared_footage(cx: &Context) -> Vec<(Source, SharedFootage)> {
    let Some((seconds, samples)) = footage(cx) else { return Vec::new() };
    let probes = match cx.asset.readings.picture.done().map(|video| &video.picture) {
        Some(picture) => picture.times.iter().zip(&picture.frames).map(|(time, frame)| (*time, frame.hash)).collect(),
        None => samples.iter().enumerate().map(|(index, hash)| (sample_time(index, seconds), *hash)).collect(),
    };
    with_library(cx, |library| library.shared_footage(probes, seconds))
}

/// The assets that this one shares words with, and the share of their runs of words that both have.
pub fn shared_script(cx: &Context) -> Vec<(Source, f64)> {
    let script = script(cx);
    with_library(cx, |library| library.shared_script(&script))
}

fn with_library<T>(cx: &Context, search: impl FnOnce(&Library) -> T) -> T {
    let mut library = cx.settings.gate.memo.library.borrow_mut();
    library.catch_up(cx.job, cx.index);
    search(&library)
}

fn sample_time(sample: usize, seconds: f64) -> f64 {
    (sample as f64 + 0.5) * seconds / SAMPLES as f64
}

/// The picture's length, and its samples.
pub(super) fn footage(cx: &Context) -> Option<(f64, Vec<u64>)> {
    let Some(picture) = cx.asset.readings.picture.done().map(|video| &video.picture) else {
        let before = carry::source(cx, Domain::Visual)?.trail.likeness.as_ref()?;
        return Some((before.seconds, from_hex(&before.footage)));
    };
    let sample = |index| {
        let shown = picture.times.partition_point(|time| *time <= sample_time(index, picture.end)).saturating_sub(1);
        picture.frames.get(shown).filter(|frame| frame.fill.is_none()).map_or(0, |frame| frame.hash)
    };
    Some((crate::phrase::round(picture.end, 3), (0..SAMPLES).map(sample).collect()))
}

fn script(cx: &Context) -> BTreeSet<u64> {
    spoken(cx).map(|words| sketch(&words)).unwrap_or_default()
}

/// The plan's script, or else what was heard.
pub fn spoken(cx: &Context) -> Option<String> {
    if !cx.asset.is(Format::is_media) {
        return None;
    }
    let scenes =
        || Some(cx.plan.scenes.iter().filter_map(|scene| scene.script.as_deref()).collect::<Vec<_>>().join(" "));
    let heard = || {
        let passages = crate::stages::transcript::passages(cx.asset.readings.transcript.done()?);
        Some(passages.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>().join(" "))
    };
    let heard_before = || {
        let words = &carry::source(cx, Domain::Audio)?.description.transcript;
        Some(words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
    };
    cx.plan.script.clone().or_else(scenes).filter(|script| !script.is_empty()).or_else(heard).or_else(heard_before)
}

pub(super) fn sketch(script: &str) -> BTreeSet<u64> {
    let uncued = script.split('[').map(|part| part.split_once(']').map_or(part, |(_cue, words)| words));
    let text = comparable(&uncued.collect::<Vec<_>>().join(" "));
    let words: Vec<&str> = text.unicode_words().collect();
    let hash =
        |run: &[&str]| Sha256::digest(run.join(" ")).iter().take(8).fold(0, |hash, byte| hash << 8 | u64::from(*byte));
    let hashes: BTreeSet<u64> = words.windows(SHINGLE_WORDS).map(hash).collect();
    if hashes.len() < MIN_SHINGLES { BTreeSet::new() } else { hashes.into_iter().take(SCRIPT_HASHES).collect() }
}

fn to_hex(hashes: impl IntoIterator<Item = u64>) -> String {
    hashes.into_iter().map(|hash| format!("{hash:016x}")).collect()
}

pub(super) fn from_hex(text: &str) -> Vec<u64> {
    (0..SAMPLES).map_while(|index| u64::from_str_radix(text.get(index * 16..(index + 1) * 16)?, 16).ok()).collect()
}

impl Sighting {
    /// Whether it is this very asset, or an earlier render of it.
    pub fn is_same_work(&self, cx: &Context) -> bool {
        let before = earlier::asset(cx.job, cx.index).into_iter();
        let renders = before.flat_map(|asset| asset.sha256.iter().chain(&asset.trail.earlier_renders));
        let mut own = renders.map(String::as_str).chain(cx.asset.sha256());
        own.any(|sha256| self.sha256.as_deref() == Some(sha256))
            || match self.video_id.as_ref().zip(cx.plan.video_id.as_ref()) {
                Some((theirs, ours)) => theirs == ours,
                None => without_version(&self.name) == without_version(&cx.asset.name),
            }
    }
}
