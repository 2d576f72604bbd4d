//! An index of earlier assets' sketches, for finding repeats.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::likeness::{SAMPLES, SCRIPT_HASHES, SharedFootage, Sighting, Source, footage, from_hex, sketch, spoken};
use crate::Span;
use crate::context::Context;
use crate::job::Job;

/// Hashes this close share one of the bands exactly, so the index finds every such pair.
const SAME_FRAME_BITS: u32 = 4;
const BANDS: u32 = SAME_FRAME_BITS + 1;
const BAND_BITS: u32 = 13;
const OTHER_VIEW_BITS: u32 = 10;
/// A view that stays counts for this many samples at most, so that a series' fixed set is no repeat.
const LONGEST_VIEW: usize = 4;
const MAX_PROBES: usize = 5000;
/// Bounds the work when many assets are alike.
const MAX_PER_BUCKET: usize = 64;

#[derive(Debug, Clone, Copy)]
struct View {
    source: Source,
    sample: usize,
    hash: u64,
    seconds: f64,
    source_seconds: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Library {
    has_history: bool,
    has_footage: BTreeSet<usize>,
    views: BTreeMap<(u32, u64), Vec<View>>,
    scripts: BTreeMap<Source, BTreeSet<u64>>,
    by_shingle: HashMap<u64, Vec<Source>>,
}

impl Library {
    /// Adds the history once, and each asset before `end` once it has been measured.
    pub fn catch_up(&mut self, job: &Job, end: usize) {
        if !std::mem::replace(&mut self.has_history, true) {
            for (index, Sighting { likeness, .. }) in job.settings.gate.history.iter().enumerate() {
                self.add_footage(Source::History(index), likeness.seconds, &from_hex(&likeness.footage));
                self.add_script(Source::History(index), from_hex(&likeness.script).into_iter().collect());
            }
        }
        for index in 0..end {
            let cx = Context::new(job, index);
            if !self.has_footage.contains(&index)
                && let Some((seconds, samples)) = footage(&cx)
            {
                self.has_footage.insert(index);
                self.add_footage(Source::Batch(index), seconds, &samples);
            }
            if !self.scripts.contains_key(&Source::Batch(index))
                && let Some(words) = spoken(&cx)
            {
                self.add_script(Source::Batch(index), sketch(&words));
            }
        }
    }

    fn add_footage(&mut self, source: Source, source_seconds: f64, samples: &[u64]) {
        let mut kept: Vec<u64> = Vec::new();
        for (sample, &hash) in samples.iter().enumerate() {
            let is_like = |other: &&u64| (**other ^ hash).count_ones() <= OTHER_VIEW_BITS;
            // A hash with few bits set is of a frame with next to nothing in it.
            if hash.count_ones() < 24 || kept.iter().any(|other| is_like(&other)) {
                continue;
            }
            kept.push(hash);
            let stays = samples.iter().filter(is_like).count().min(LONGEST_VIEW);
            let view =
                View { source, sample, hash, seconds: source_seconds * stays as f64 / SAMPLES as f64, source_seconds };
            for bucket in bands(hash) {
                let views = self.views.entry(bucket).or_default();
                views.extend((views.len() < MAX_PER_BUCKET).then_some(view));
            }
        }
    }

    pub fn shared_footage(&self, mut probes: Vec<(f64, u64)>, seconds: f64) -> Vec<(Source, SharedFootage)> {
        probes.dedup_by_key(|(_, hash)| *hash);
        let mut found: BTreeMap<Source, BTreeMap<usize, (f64, View)>> = BTreeMap::new();
        for &(time, hash) in probes.iter().step_by(probes.len() / MAX_PROBES + 1) {
            let candidates = bands(hash).filter_map(|bucket| self.views.get(&bucket)).flatten();
            for view in candidates.filter(|view| (view.hash ^ hash).count_ones() <= SAME_FRAME_BITS) {
                found.entry(view.source).or_default().entry(view.sample).or_insert((time, *view));
            }
        }
        let sum_up = |views: BTreeMap<usize, (f64, View)>| {
            let times = || views.values().map(|(time, _)| *time);
            let share = views.values().map(|(_, view)| view.seconds / view.source_seconds.min(seconds)).sum::<f64>();
            let span = Span::new(times().fold(f64::MAX, f64::min), times().fold(0.0, f64::max));
            SharedFootage { span, views: views.len(), share: share.min(1.0) }
        };
        found.into_iter().map(|(source, views)| (source, sum_up(views))).collect()
    }

    fn add_script(&mut self, source: Source, script: BTreeSet<u64>) {
        for hash in &script {
            let sources = self.by_shingle.entry(*hash).or_default();
            sources.extend((sources.len() < MAX_PER_BUCKET).then_some(source));
        }
        self.scripts.insert(source, script);
    }

    /// Broder's estimate: of the lowest hashes of both together, the share that each has.
    pub fn shared_script(&self, script: &BTreeSet<u64>) -> Vec<(Source, f64)> {
        let sources: BTreeSet<&Source> = script.iter().filter_map(|hash| self.by_shingle.get(hash)).flatten().collect();
        let resemblance = |other: &BTreeSet<u64>| {
            let lowest: Vec<&u64> = script.union(other).take(SCRIPT_HASHES).collect();
            lowest.iter().filter(|hash| script.contains(hash) && other.contains(hash)).count() as f64
                / lowest.len() as f64
        };
        sources.into_iter().map(|source| (*source, resemblance(&self.scripts[source]))).collect()
    }
}

fn bands(hash: u64) -> impl Iterator<Item = (u32, u64)> {
    (0..BANDS).map(move |band| (band, (hash >> (band * BAND_BITS)) & ((1 << BAND_BITS) - 1)))
}
