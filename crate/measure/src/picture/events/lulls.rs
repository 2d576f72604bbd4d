//! Frames that were dropped, however faint the motion around them.
//!
//! An encoder goes on refining a repeated frame, so in slow footage a repeat changes almost as much as a new frame does.
//! But no part of it changes far. A lull is a run of frames in which the largest change is well under that on each side.
//! Most are a speaker's pauses, a cadence, or the encoder's own rhythm. So a lull is described by the changes in it and
//! around it, and a small network tells from those whether time ran on behind it.

use std::ops::Range;
use std::sync::LazyLock;

use vera_model::statistics::quantile;

use super::Material;
use super::motion::LEAP_CORRELATION;
use crate::network::Network;
use crate::picture::change::REACH;
use crate::picture::{Change, Picture};

/// A lull has this many repeats, and is shorter than a freeze.
const REPEATS: Range<usize> = 2..90;
const LONGEST_S: f64 = 1.6;
/// Its usual peak is under this share of that on each side, and its highest under that share of the peak before.
const DEPTH: f32 = 0.6;
const HIGHEST_SHARE: f32 = 0.75;
/// It ends with a peak of these levels.
const LEAST_PEAK: f32 = 8.0;
/// The frames on each side that it is compared with: the fewest, the nearest, and all.
const FEWEST_FRAMES: usize = 4;
const NEAR_FRAMES: usize = 5;
const SIDE_FRAMES: usize = 20;
/// The calmest frames of a side are this share of it.
const CALM_SHARE: f64 = 0.2;
/// Lulls are a habit when others are within these seconds, half as long, and as deep within this logarithm.
const HABIT_S: [f64; 2] = [2.5, 10.0];
const AS_DEEP: f32 = 0.4;
/// No more of them are counted on each side.
const MOST_NEIGHBOURS: usize = 200;
/// Where time ran on, some measure of the change that ends it is this many times the usual before it.
const LEAST_LEAP: f32 = 1.2;
/// How sure the network must be.
const CONFIDENCE: f32 = 0.85;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::new(include_bytes!("lulls.weights")));

/// The logarithms of a change's peak and mean, in the cells and in the blocks.
type Sizes = [f32; 4];

fn sizes(change: &Change) -> Sizes {
    // What is added is the least that an encoder leaves.
    [change.cell_peak + 0.5, change.motion + 0.01, change.block_peak + 0.1, change.block_mean[0] + 0.01].map(f32::ln)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Lull {
    /// The frame that stays, and those that repeat it.
    pub frames: Range<usize>,
    /// The logarithm of how far its peaks are under those at its ends.
    depth: f32,
}

impl Picture {
    /// The lulls of footage in which frames were dropped, in order. None overlaps another.
    pub(super) fn dropped_frames(&self) -> Vec<Range<usize>> {
        let lulls = self.lulls();
        let mut found: Vec<(Range<usize>, f32)> = Vec::new();
        for (index, Lull { frames, .. }) in
            lulls.iter().enumerate().filter(|(_, it)| self.is_within_footage(it) && self.leaps(it))
        {
            let confidence = NETWORK.probability(&self.describe_lull(&lulls, index));
            match found.last_mut() {
                _ if confidence < CONFIDENCE => {}
                Some(last) if frames.start < last.0.end => {
                    *last = if confidence > last.1 { (frames.clone(), confidence) } else { last.clone() };
                }
                _ => found.push((frames.clone(), confidence)),
            }
        }
        found.into_iter().map(|(frames, _)| frames).collect()
    }

    /// Graphics, games and screens jump by design, and a shot may end on a hold.
    fn is_within_footage(&self, Lull { frames, .. }: &Lull) -> bool {
        self.shots().material_at(frames.start).is_footage()
            && !self.is_relit(frames.end)
            && (self.frames[frames.end].change.edge_correlation >= LEAP_CORRELATION || self.keeps_its_tones(frames))
    }

    fn leaps(&self, Lull { frames, .. }: &Lull) -> bool {
        let before = self.frames[1..=frames.start].iter().rev().take(NEAR_FRAMES);
        let usual = at_share(&Vec::from_iter(before.map(|it| sizes(&it.change))), 0.5);
        sizes(&self.frames[frames.end].change)
            .into_iter()
            .zip(usual)
            .any(|(leap, usual)| leap - usual >= LEAST_LEAP.ln())
    }

    /// In the order of their starts. One may lie within another.
    pub fn lulls(&self) -> Vec<Lull> {
        let peak = |frame: usize| self.frames[frame].change.cell_peak;
        let (mut lulls, last) = (Vec::new(), self.frames.len().saturating_sub(FEWEST_FRAMES));
        for start in FEWEST_FRAMES..last {
            let mut highest = peak(start + 1);
            for end in start + 2..last.min(start + 1 + REPEATS.end) {
                if highest >= HIGHEST_SHARE * peak(start) || self.span(start..end).lasts(LONGEST_S) {
                    break;
                }
                let is_shown = self.frames[start].fill.is_none() && self.frames[end].fill.is_none();
                if REPEATS.contains(&(end - start - 1)) && peak(end) > highest && peak(end) >= LEAST_PEAK && is_shown {
                    let (frames, walls) = (start..end, peak(end).min(peak(start).max(peak(start - 1))));
                    let noise = self.noise_in(&frames);
                    lulls.extend((noise < DEPTH * walls).then(|| Lull { frames, depth: (walls / (noise + 0.5)).ln() }));
                }
                highest = highest.max(peak(end));
            }
        }
        lulls
    }

    /// What the network is given of one of the [`Self::lulls`].
    pub fn describe_lull(&self, lulls: &[Lull], index: usize) -> Vec<f32> {
        let Range { start, end } = lulls[index].frames;
        let change = |frame: usize| &self.frames[frame].change;
        let before: Vec<Sizes> = (1..=start).rev().take(SIDE_FRAMES).map(|frame| sizes(change(frame))).collect();
        let after: Vec<Sizes> = self.frames[end + 1..].iter().take(SIDE_FRAMES).map(|it| sizes(&it.change)).collect();
        let held: Vec<Sizes> = (start + 1..end).map(|frame| sizes(change(frame))).collect();
        let [near_before, near_after] = [&before, &after].map(|side| &side[..side.len().min(NEAR_FRAMES)]);
        let (usual_before, usual_after) = (at_share(near_before, 0.5), at_share(near_after, 0.5));
        let usual: Sizes = std::array::from_fn(|size| (usual_before[size] + usual_after[size]) / 2.0);

        let mut features = vec![(held.len() as f32).ln(), (self.span(start..end).seconds().max(0.01) as f32).ln()];
        features.extend(usual);
        let parts = [
            [held[0], held[held.len() - 1], at_share(&held, 0.5), sizes(change(end)), usual_before],
            [
                before[0],
                before[1],
                at_share(near_before, 0.0),
                at_share(near_before, 1.0),
                at_share(&before, CALM_SHARE),
            ],
            [after[0], after[1], at_share(near_after, 0.0), at_share(near_after, 1.0), at_share(&after, CALM_SHARE)],
        ];
        features.extend(parts.as_flattened().iter().flat_map(|part| part.iter().zip(usual).map(|(a, b)| a - b)));
        // How far the picture moves on each side in as many frames as the leap would span.
        let back = held.len().min(REACH - 1);
        let spans = [start, (end + 1 + back).min(self.frames.len() - 1)];
        features.extend(spans.map(|frame| (change(frame).block_mean[back] + 0.01).ln() - usual[3]));
        features.extend([start - 1, start, end + 1, end + 2].map(|frame| change(frame).smoothness));
        let (tones, material) = (&self.frames[start].tones, self.shots().material_at(start));
        features.extend([change(end).edge_correlation, (change(start).extent + 0.003).ln(), tones.shaded, tones.flat]);
        features.extend([Material::Filmed, Material::Screen].map(|it| f32::from(material == it)));
        features.push(f32::from(self.percent_in_four_colours(start)) / 100.0);
        features.extend(HABIT_S.map(|seconds| (self.lulls_like(lulls, index, seconds) as f32).ln_1p()));
        features
    }

    fn lulls_like(&self, lulls: &[Lull], index: usize, seconds: f64) -> usize {
        let Lull { frames, depth } = &lulls[index];
        let near = &lulls[index.saturating_sub(MOST_NEIGHBOURS)..lulls.len().min(index + MOST_NEIGHBOURS)];
        let is_alike = |other: &&Lull| {
            (self.times[other.frames.start] - self.times[frames.start]).abs() < seconds
                && (other.frames.end <= frames.start || other.frames.start >= frames.end)
                && 2 * (other.frames.len() - 1) >= frames.len() - 1
                && other.depth > depth - AS_DEEP
        };
        near.iter().filter(is_alike).count()
    }
}

/// Each size that this share of the frames are under.
fn at_share(frames: &[Sizes], share: f64) -> Sizes {
    let of = |size: usize| quantile(frames.iter().map(|sizes| sizes[size].into()).collect(), share);
    std::array::from_fn(|size| of(size).unwrap_or_default() as f32)
}
