//! Prints what the click and dropout networks are given, for `tests/accuracy/train-sound.py`.
//!
//! `sound_features RATE CHANNELS` reads interleaved floats. For each transient it writes the floats 0, its time twice, the
//! number of features and the features; for each dip 1, its start and end, and the same.

use std::io::{Read, Write};

use vera_measure::sound::{BLOCKS_A_TICK, Clock, DipFinder, TransientFinder};
use vera_model::Span;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |nth: usize| std::env::args().nth(nth).unwrap_or_default();
    let (clock, count) = (Clock { start: 0.0, rate: argument(1).parse()? }, argument(2).parse::<usize>()?);
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let samples = bytes.as_chunks().0;
    let channel = |first: usize| samples.iter().skip(first).step_by(count).map(|it| f32::from_le_bytes(*it)).collect();
    let channels: Vec<Vec<f32>> = (0..count).map(channel).collect();

    let (mut finder, tick) = (TransientFinder::new(clock, count), clock.rate as usize / 100 * BLOCKS_A_TICK);
    let tick_at = |start: usize| Vec::from_iter(channels.iter().map(|samples| samples[start..][..tick].to_vec()));
    let ticks = (0..channels[0].len() / tick).map(|nth| tick_at(nth * tick));
    let transients =
        ticks.flat_map(|tick| finder.push(&tick)).map(|it| (0.0, Span::new(it.time, it.time), it.features));
    let mut finder = DipFinder::new(clock);
    let dips = finder.push(&channels).into_iter().chain(finder.flush()).map(|it| (1.0, it.span, it.features));
    let floats = transients.chain(dips).flat_map(|(network, span, features)| {
        [network, span.start as f32, span.end as f32, features.len() as f32].into_iter().chain(features)
    });
    Ok(std::io::stdout().write_all(&floats.flat_map(f32::to_le_bytes).collect::<Vec<u8>>())?)
}
