//! Clipping of which a codec has left no flat, so that only the crowding of samples at one level tells.

use std::ops::Range;

use vera_measure::sound::{Crowding, Pile, Sound, TICKS_A_SECOND, lufs};
use vera_model::Span;
use vera_model::span::{overlaps, total_seconds};
use vera_model::statistics::{mean, median};

use super::ceiling::{self, FULL_SCALE};

/// A codec leaves a pile at this share of its ceiling.
const PILE_SHARE: f32 = 0.975;
/// Samples pile up in this many ticks of one second: at full scale, and under it.
const PILED_TICKS_A_SECOND: [usize; 2] = [4, 7];
/// Piles count only where they add up to this many times as long as the flats.
const OVER_FLATS: f32 = 10.0;
/// In an overload the top of the scale has this many times the samples of the band below, beyond chance, and this share
/// of all in a second.
const CROWDED_RATIO: f32 = 1.2;
const CROWDED_SHARE: f32 = 0.0015;
/// A part of a tick with this share of its samples at the top is a note or a beep. Clipping as hard has piles or flats.
const NOTE_SHARE: f32 = 0.19;
/// An overload lasts more than a tick, and is this much louder than the usual second of the programme.
const OVERLOAD_LU: f64 = 3.0;
/// A loud master is at its ceiling for more than these seconds, within so many on each side.
const LONGEST_OVERLOAD_S: f64 = 3.0;
const PASSAGE_S: f64 = 15.0;
const SILENT_LUFS: f64 = -50.0;

pub struct Blurred {
    pub span: Span,
    /// The amplitude of the ceiling.
    pub level: f32,
    /// The share of the samples that are at it.
    pub share: f64,
}

pub fn blurred(sound: &Sound) -> impl Iterator<Item = Blurred> {
    let piled = ceiling::grouped(&sound.piles, |pile| (pile.span, pile.level));
    piled.into_iter().filter_map(|piles| at_a_ceiling(sound, &piles)).chain(overloads(sound))
}

fn at_a_ceiling(sound: &Sound, piles: &[Pile]) -> Option<Blurred> {
    let span = Span::new(piles.first()?.span.start, piles.last()?.span.end);
    let level = mean(piles.iter().map(|pile| pile.level.into()))? as f32 / PILE_SHARE;
    let piled_s: f32 = piles.iter().map(|pile| pile.piled_s).sum();
    let [first, end] = [span.start, span.end].map(|time| sound.flat_peaks.partition_point(|it| it.start < time));
    let flat_s: f32 = sound.flat_peaks.get(first..end).unwrap_or_default().iter().map(|flats| flats.flat_s).sum();
    // A square-ish bass note piles up too, for as long as it lasts.
    let mut ticks: Vec<f64> = piles.iter().map(|pile| pile.span.start).collect();
    ticks.dedup();
    let fewest = PILED_TICKS_A_SECOND[usize::from(level < FULL_SCALE)];
    let is_often = ticks.windows(fewest).any(|run| run[fewest - 1] - run[0] < 1.0 - Span::SLACK_S);
    let is_a_ceiling = level >= FULL_SCALE || ceiling::holds_down(sound, span, level, ceiling::HELD);
    let share = f64::from(piled_s) / span.seconds();
    (is_often && piled_s > OVER_FLATS * flat_s && is_a_ceiling).then_some(Blurred { span, level, share })
}

/// Drums and shouts hit full scale too seldom to pile up in one tick, but they do over a second.
fn overloads(sound: &Sound) -> Vec<Blurred> {
    let energies = &sound.loudness.energies;
    let lufs_from =
        |tick: usize| mean(energies.iter().skip(tick).take(TICKS_A_SECOND).map(|it| f64::from(*it))).map(lufs);
    let heard = (0..energies.len()).step_by(TICKS_A_SECOND).filter_map(lufs_from).filter(|level| *level > SILENT_LUFS);
    let least_lufs = median(heard.collect()).map_or(f64::INFINITY, |usual| usual + OVERLOAD_LU);
    let crowded = crowded_seconds(sound);
    let all = Span::merged(crowded.iter().map(|(ticks, _)| sound.ticks(ticks.clone())), 0.0);
    let overload = |(ticks, share): (Range<usize>, f64)| {
        let span = sound.ticks(ticks.clone());
        let passage_s = total_seconds(overlaps(&all, Span::new(span.start - PASSAGE_S, span.end + PASSAGE_S)));
        let is_overload = ticks.len() > 1 && lufs_from(ticks.start)? >= least_lufs && passage_s <= LONGEST_OVERLOAD_S;
        is_overload.then_some(Blurred { span, level: 1.0, share })
    };
    crowded.into_iter().filter_map(overload).collect()
}

/// The ticks of each such second from the first to the last that reach the top, and the share of their samples there.
fn crowded_seconds(sound: &Sound) -> Vec<(Range<usize>, f64)> {
    let notes: Vec<usize> = sound.crowding.iter().filter(|it| it.densest >= NOTE_SHARE).map(|it| it.tick).collect();
    let is_beside_a_note = |tick: usize| (tick.saturating_sub(1)..=tick + 1).any(|it| notes.binary_search(&it).is_ok());
    let crowding: Vec<&Crowding> = sound.crowding.iter().filter(|it| !is_beside_a_note(it.tick)).collect();
    let samples = |share: f32| share * (sound.channels * sound.sample_rate as usize / TICKS_A_SECOND) as f32;
    let second = |(index, first): (usize, &&Crowding)| {
        let ticks = crowding[index..].iter().take_while(|it| it.tick < first.tick + TICKS_A_SECOND);
        let (top, below) = ticks.clone().fold((0.0, 0.0), |(top, below), it| (top + it.top, below + it.below));
        let is_crowded = first.top > 0.0
            && top >= CROWDED_SHARE * TICKS_A_SECOND as f32
            && samples(top) >= CROWDED_RATIO * samples(below) + 2.0 * samples(top).sqrt();
        let ticks = first.tick..ticks.filter(|it| it.top > 0.0).last()?.tick + 1;
        is_crowded.then(|| (ticks.clone(), f64::from(top) / ticks.len() as f64))
    };
    crowding.iter().enumerate().filter_map(second).collect()
}
