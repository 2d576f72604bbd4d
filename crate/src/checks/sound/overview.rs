//! What the timeline shows of the sound, apart from findings.

use vera_measure::sound::{Sound, TICKS_A_SECOND, decibels, lufs};

use super::clipping;
use crate::timeline::Timeline;

const MOMENTARY_TICKS: usize = 4;
const FLOOR_DB: f32 = -70.0;

pub fn draw(sound: &Sound, timeline: &mut Timeline) {
    let momentary = sound.loudness.windows(MOMENTARY_TICKS).enumerate();
    let centre = |first: usize| sound.ticks(first..first + MOMENTARY_TICKS / 2).end;
    timeline.curve(
        "loudness",
        "LUFS",
        momentary.map(|(first, energy)| (centre(first), (lufs(energy) as f32).max(FLOOR_DB))),
    );

    let peaks: Vec<f32> = sound
        .loudness
        .true_peaks
        .chunks(TICKS_A_SECOND)
        .map(|second| second.iter().copied().fold(0.0, f32::max))
        .collect();
    let start = |second: usize| sound.seconds(second..second).start;
    timeline.curve(
        "peak",
        "dBTP",
        peaks.iter().enumerate().map(|(second, peak)| (start(second), decibels(*peak).max(FLOOR_DB))),
    );

    let mut clipped = vec![0.0; peaks.len()];
    for flats in clipping::stretches(sound).iter().flat_map(|stretch| &stretch.flats) {
        if let Some(share) = clipped.get_mut((flats.start - sound.span.start) as usize) {
            *share += flats.flat_s * 100.0;
        }
    }
    timeline.curve("clipping", "%", clipped.into_iter().enumerate().map(|(second, share)| (start(second), share)));
}
