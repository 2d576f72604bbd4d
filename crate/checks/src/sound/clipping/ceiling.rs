//! What flats and piles have in common: they lie at one level, and little goes above it.

use vera_measure::sound::Sound;
use vera_model::Span;

/// A ceiling from this amplitude up is at full scale.
pub const FULL_SCALE: f32 = 0.88;
/// Peaks are at one ceiling when they are this close in time, and this close in level as a share of it.
const GAP_S: f64 = 0.6;
const LEVEL_TOLERANCE: f32 = 0.08;
/// A ceiling is compared with the peaks this near.
pub const AROUND_S: f64 = 0.5;

/// Coding a flat top makes it ring above its level by a factor, and a share of the ticks around may peak higher still.
#[derive(Clone, Copy)]
pub struct Leeway {
    overshoot: f32,
    share_above: f64,
}

pub const BRIEF: Leeway = Leeway { overshoot: 1.5, share_above: 0.1 };
pub const HELD: Leeway = Leeway { overshoot: 1.5, share_above: 0.6 };
pub const HELD_NOISE: Leeway = Leeway { overshoot: 2.5, share_above: 0.6 };

/// A held note can be flat-topped too, but it is not the ceiling of the sound around it.
pub fn holds_down(sound: &Sound, span: Span, level: f32, leeway: Leeway) -> bool {
    let peaks = sound.true_peaks_in(Span::new(span.start - AROUND_S, span.end + AROUND_S));
    let above = peaks.iter().filter(|peak| **peak > level * leeway.overshoot).count();
    above as f64 <= leeway.share_above * peaks.len() as f64
}

/// The peaks of each ceiling. `place` gives a peak's span and level.
pub fn grouped<Peak: Copy>(peaks: &[Peak], place: impl Fn(&Peak) -> (Span, f32)) -> Vec<Vec<Peak>> {
    let (mut closed, mut open): (Vec<Vec<Peak>>, Vec<Vec<Peak>>) = (Vec::new(), Vec::new());
    for peak in peaks {
        let (span, level) = place(peak);
        closed.extend(open.extract_if(.., |group| group.last().is_some_and(|it| span.start - place(it).0.end > GAP_S)));
        let is_level = |first: f32| (level / first - 1.0).abs() <= LEVEL_TOLERANCE || level.min(first) >= FULL_SCALE;
        match open.iter_mut().find(|group| is_level(place(&group[0]).1)) {
            Some(group) => group.push(*peak),
            None => open.push(vec![*peak]),
        }
    }
    closed.extend(open);
    closed
}
