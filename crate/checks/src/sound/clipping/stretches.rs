//! Flattened peaks, grouped into stretches that have one ceiling.

use vera_measure::sound::{FlatPeaks, Sound};
use vera_model::Span;

/// Flats from this amplitude up are at full scale.
const FULL_SCALE: f32 = 0.88;
/// A codec leaves a pile at this share of its ceiling.
const PILE_SHARE: f32 = 0.975;
/// Flats are one stretch when they are this close in time, and this close in level as a share of it.
const GAP_S: f64 = 0.6;
const LEVEL_TOLERANCE: f32 = 0.08;
/// A stretch is mostly flat when this share of the peaks that reach its level are.
const MOSTLY_FLAT_SHARE: f32 = 0.25;
/// The fewest flats of a stretch that is mostly flat: at full scale, and under it.
const FEWEST_AT_FULL_SCALE: f32 = 4.0;
const FEWEST_TURNED_DOWN: f32 = 10.0;
/// In bright sound most clipped peaks are too brief to stay flat, but chance never makes flats come this thick.
const DENSE_FLATS: f32 = 12.0;
const DENSE_FLATS_A_SECOND: f64 = 15.0;
/// Under full scale a stretch lasts this long, and is compared with the peaks this near.
const SHORTEST_S: f64 = 0.1;
const AROUND_S: f64 = 0.5;
/// A stretch as long as that is held if it has this many flats: when mostly flat, as a note can be, and when not.
const HELD_FLATS: [f32; 2] = [100.0, 50.0];
/// Coding a flat top makes it ring above its level by this factor, and by the second in held noise.
const OVERSHOOT: [f32; 2] = [1.5, 2.5];
/// The share of the ticks around a stretch that may peak higher still: if it is brief, and if it is held.
const SHARE_ABOVE: [f64; 2] = [0.1, 0.6];
/// Samples pile up in this many ticks of one second: at full scale, and under it.
const PILED_TICKS_A_SECOND: [usize; 2] = [4, 7];
/// Piles count only where they add up to this many times as long as the flats.
const BLURRED_GAIN: f32 = 10.0;

/// Flattened peaks close together in time, at one level.
pub struct Stretch {
    pub flats: Vec<FlatPeaks>,
    /// They were told from piles of samples, and not by their shape.
    pub is_blurred: bool,
}

impl Stretch {
    pub fn span(&self) -> Span {
        let (starts, ends) = (self.flats.iter().map(|flats| flats.start), self.flats.iter().map(|flats| flats.end));
        Span::new(starts.fold(f64::MAX, f64::min), ends.fold(f64::MIN, f64::max))
    }

    pub fn sum(&self, value: impl Fn(&FlatPeaks) -> f32) -> f32 {
        self.flats.iter().map(value).sum()
    }

    pub fn level(&self) -> f32 {
        self.sum(|flats| flats.level * flats.count as f32) / self.sum(|flats| flats.count as f32)
    }

    pub fn is_full_scale(&self) -> bool {
        self.level() >= FULL_SCALE * if self.is_blurred { PILE_SHARE } else { 1.0 }
    }

    pub fn share(&self) -> f64 {
        f64::from(self.sum(|flats| flats.flat_s)) / self.span().seconds()
    }

    /// A square-ish bass note piles up too, for as long as it lasts.
    fn is_piled_often(&self) -> bool {
        let mut ticks: Vec<f64> = self.flats.iter().map(|flats| flats.start).collect();
        ticks.dedup();
        let fewest = PILED_TICKS_A_SECOND[usize::from(!self.is_full_scale())];
        ticks.windows(fewest).any(|run| run[fewest - 1] - run[0] < 1.0 - Span::SLACK_S)
    }

    /// A held note can be flat-topped too, but it is not the ceiling of the sound around it.
    fn is_a_ceiling(&self, sound: &Sound) -> bool {
        let (count, span) = (self.sum(|flats| flats.count as f32), self.span());
        let is_mostly_flat = count >= MOSTLY_FLAT_SHARE * self.sum(|flats| flats.reaching as f32);
        let is_dense = count >= DENSE_FLATS && f64::from(count) >= DENSE_FLATS_A_SECOND * span.seconds();
        if self.is_full_scale() {
            return is_dense || count >= FEWEST_AT_FULL_SCALE && is_mostly_flat;
        }
        let peaks = sound.true_peaks_in(Span::new(span.start - AROUND_S, span.end + AROUND_S));
        let is_held = span.lasts(AROUND_S) && count >= HELD_FLATS[usize::from(!is_mostly_flat)];
        let overshoot = OVERSHOOT[usize::from(is_held && !is_mostly_flat)];
        let above = peaks.iter().filter(|peak| **peak > self.level() * overshoot).count();
        let is_flattened = is_dense || count >= FEWEST_TURNED_DOWN && is_mostly_flat;
        is_flattened && span.lasts(SHORTEST_S) && above as f64 <= SHARE_ABOVE[usize::from(is_held)] * peaks.len() as f64
    }
}

/// In order.
pub fn stretches(sound: &Sound) -> Vec<Stretch> {
    let flats_in = |span: Span| {
        let [first, end] = [span.start, span.end].map(|time| sound.flat_peaks.partition_point(|it| it.start < time));
        sound.flat_peaks.get(first..end).unwrap_or_default().iter().map(|flats| flats.flat_s).sum::<f32>()
    };
    let (mut found, mut blurred) = (grouped(&sound.flat_peaks, false), grouped(&sound.piled_peaks, true));
    blurred.retain(|it| it.is_piled_often() && it.sum(|piles| piles.flat_s) > BLURRED_GAIN * flats_in(it.span()));
    found.extend(blurred);
    found.retain(|stretch| stretch.is_a_ceiling(sound));
    found.sort_by(|a, b| a.flats[0].start.total_cmp(&b.flats[0].start));
    found
}

fn grouped(peaks: &[FlatPeaks], is_blurred: bool) -> Vec<Stretch> {
    let (mut closed, mut open): (Vec<Stretch>, Vec<Stretch>) = (Vec::new(), Vec::new());
    for &flats in peaks {
        closed.extend(
            open.extract_if(.., |stretch| stretch.flats.last().is_some_and(|last| flats.start - last.end > GAP_S)),
        );
        let is_level = |first: &FlatPeaks| {
            (flats.level / first.level - 1.0).abs() <= LEVEL_TOLERANCE || flats.level.min(first.level) >= FULL_SCALE
        };
        match open.iter_mut().find(|stretch| is_level(&stretch.flats[0])) {
            Some(stretch) => stretch.flats.push(flats),
            None => open.push(Stretch { flats: vec![flats], is_blurred }),
        }
    }
    closed.extend(open);
    closed
}
