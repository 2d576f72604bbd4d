//! Flattened peaks, grouped into stretches that have one ceiling.

use vera_measure::sound::{FlatPeaks, Sound};
use vera_model::Span;

use super::ceiling::{self, AROUND_S, FULL_SCALE};

/// A stretch is mostly flat when this share of the peaks that reach its level are.
const MOSTLY_FLAT_SHARE: f32 = 0.25;
/// The fewest flats of a stretch that is mostly flat: at full scale, and under it.
const FEWEST_AT_FULL_SCALE: f32 = 4.0;
const FEWEST_TURNED_DOWN: f32 = 10.0;
/// In bright sound most clipped peaks are too brief to stay flat, but chance never makes flats come this thick.
const DENSE_FLATS: f32 = 12.0;
const DENSE_FLATS_A_SECOND: f64 = 15.0;
/// Under full scale a stretch lasts this long.
const SHORTEST_S: f64 = 0.1;
/// A longer one is held if it has this many flats: when mostly flat, as a note can be, and when not.
const HELD_FLATS: [f32; 2] = [100.0, 50.0];

/// Flattened peaks close together in time, at one level.
pub struct Stretch {
    pub flats: Vec<FlatPeaks>,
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
        self.level() >= FULL_SCALE
    }

    pub fn share(&self) -> f64 {
        f64::from(self.sum(|flats| flats.flat_s)) / self.span().seconds()
    }

    fn is_a_ceiling(&self, sound: &Sound) -> bool {
        let (count, span) = (self.sum(|flats| flats.count as f32), self.span());
        let is_mostly_flat = count >= MOSTLY_FLAT_SHARE * self.sum(|flats| flats.reaching as f32);
        let is_dense = count >= DENSE_FLATS && f64::from(count) >= DENSE_FLATS_A_SECOND * span.seconds();
        if self.is_full_scale() {
            return is_dense || count >= FEWEST_AT_FULL_SCALE && is_mostly_flat;
        }
        let is_held = span.lasts(AROUND_S) && count >= HELD_FLATS[usize::from(!is_mostly_flat)];
        let leeway = match (is_held, is_mostly_flat) {
            (false, _) => ceiling::BRIEF,
            (true, true) => ceiling::HELD,
            (true, false) => ceiling::HELD_NOISE,
        };
        let is_flattened = is_dense || count >= FEWEST_TURNED_DOWN && is_mostly_flat;
        is_flattened && span.lasts(SHORTEST_S) && ceiling::holds_down(sound, span, self.level(), leeway)
    }
}

pub fn stretches(sound: &Sound) -> impl Iterator<Item = Stretch> {
    let groups = ceiling::grouped(&sound.flat_peaks, |flats| (Span::new(flats.start, flats.end), flats.level));
    groups.into_iter().map(|flats| Stretch { flats }).filter(|stretch| stretch.is_a_ceiling(sound))
}
