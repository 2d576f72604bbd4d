//! Linear prediction, which takes out of a sound what its last few samples foretell: its notes and its colour.

use crate::series::dot;

/// How many samples each is predicted from.
const ORDER: usize = 12;
pub(super) const REACH: usize = ORDER + 1;
/// A floor of white noise, as shares of the power and of the treble's. Without it the band that a codec has emptied is
/// all that is left, and in bright sound the splatter at the edges of the codec's windows is sharper than any click.
const FLOOR: f32 = 1e-4;
const TREBLE_FLOOR: f32 = 0.05;
const LEAST_GAIN: f32 = 1e-3;

/// The filter that leaves only what cannot be predicted, by the Levinson–Durbin recursion.
fn whitening(samples: &[f32]) -> [f32; ORDER + 1] {
    let taper = |n: usize| (8.0 * n.min(samples.len() - n) as f32 / samples.len() as f32).min(1.0);
    let tapered: Vec<f32> = samples.iter().enumerate().map(|(n, sample)| sample * taper(n)).collect();
    let lags: [f32; ORDER + 1] = std::array::from_fn(|lag| dot(&tapered[lag..], &tapered[..tapered.len() - lag]));
    // The power of the second difference, scaled so that white noise keeps its own.
    let treble = (lags[0] - lags[1] * 4.0 / 3.0 + lags[2] / 3.0).max(0.0);
    let (mut taps, mut error) = ([0.0; ORDER + 1], lags[0] * (1.0 + FLOOR) + TREBLE_FLOOR * treble + f32::MIN_POSITIVE);
    taps[0] = 1.0;
    for order in 1..=ORDER {
        let reflection =
            (-(0..order).map(|tap| taps[tap] * lags[order - tap]).sum::<f32>() / error).clamp(-0.9999, 0.9999);
        let last = taps;
        (1..=order).for_each(|tap| taps[tap] += reflection * last[order - tap]);
        error *= 1.0 - reflection * reflection;
    }
    taps
}

/// What cannot be predicted of a pulse three samples wide, which is about as wide as a click, at each sample that has
/// [`REACH`] others on both sides.
pub(super) fn pulses(samples: &[f32]) -> Vec<f32> {
    let Some(length) = samples.len().checked_sub(2 * REACH) else { return Vec::new() };
    let taps = whitening(samples);
    let lone = |lag: usize| taps.get(lag..).map_or(0.0, |later| dot(later, &taps[..later.len()]));
    let wide = |lag: usize| lone(lag.abs_diff(1)) + lone(lag) + lone(lag + 1);
    // A click that a codec has rounded off then gives its own height, whatever the sound around it.
    let gain = (wide(0) + 1.5 * wide(1) + 0.5 * wide(2)).max(LEAST_GAIN);
    let weight = |lag: usize| wide(lag) / gain;
    let own = weight(0);
    let mut pulses: Vec<f32> = samples[REACH..][..length].iter().map(|sample| own * sample).collect();
    for (lag, weight) in (1..=REACH).map(|lag| (lag, weight(lag))) {
        let pairs = samples[REACH - lag..].iter().zip(&samples[REACH + lag..]);
        pulses.iter_mut().zip(pairs).for_each(|(sum, (before, after))| *sum += weight * (before + after));
    }
    pulses
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::peak;

    #[test]
    fn a_click_under_loud_notes_is_all_that_is_left() {
        let note = |n: usize, step: f32| 0.3 * (n as f32 * step).sin();
        let mut samples: Vec<f32> = (0..2000).map(|n| note(n, 0.05) + note(n, 0.9) + note(n, 2.1)).collect();
        samples[999..=1001].iter_mut().for_each(|sample| *sample += 0.1);
        let found = pulses(&samples);
        assert_eq!(found[1000 - REACH], peak(&found));
        assert!(peak(&found[..950]) < 0.05 * peak(&found));
    }

    #[test]
    fn a_burst_is_sharper_than_faint_splatter_above_a_codecs_cut_off() {
        let ramp = |n: usize, from: usize, to: usize| {
            (n.saturating_sub(from).min(to.saturating_sub(n)) as f32 / 40.0).min(1.0)
        };
        let wave = |n: usize, tone: usize| (n as f32 * 0.0117 * tone as f32 + (tone * tone % 17) as f32).sin();
        let burst = |n: usize| 0.02 * ramp(n, 2000, 2300) * (1..200).map(|tone| wave(n, tone)).sum::<f32>();
        let samples =
            Vec::from_iter((0..4800).map(|n| burst(n) + 0.002 * ramp(n, 3000, 3080) * (n as f32 * 3.0).sin()));
        let found = pulses(&samples);
        assert!(peak(&found[2900..]) < 0.2 * peak(&found[..2400]), "{}", peak(&found[2900..]));
    }
}
