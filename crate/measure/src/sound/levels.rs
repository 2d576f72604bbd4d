//! Plain levels: each block's peak, each tick's brightness, and each second's power by channel.

use serde::{Deserialize, Serialize};

use super::{TICKS_A_SECOND, decibels, dot, peak};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Levels {
    /// The loudest channel's peak in each block, in half decibels under full scale.
    block_peaks: Vec<u8>,
    /// For each tick, the frequency in cycles a sample that a pure tone would need to change as fast. Hiss is high.
    pub brightness: Vec<f32>,
    /// For each second, each channel's statistics.
    pub seconds: Vec<Vec<ChannelSecond>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ChannelSecond {
    /// The mean sample.
    pub offset: f32,
    /// The mean square, without the offset.
    pub power: f32,
    /// The mean product with the first channel, without their offsets.
    pub with_first: f32,
}

impl Levels {
    pub fn block_peaks_dbfs(&self) -> impl Iterator<Item = f64> {
        self.block_peaks.iter().map(|steps| f64::from(*steps) / -2.0)
    }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    plain: f64,
    squares: f64,
    with_first: f64,
}

#[derive(Clone)]
pub(super) struct LevelMeter {
    block: usize,
    sums: Vec<Sums>,
    summed: usize,
    levels: Levels,
}

impl LevelMeter {
    pub fn new(block: usize, channels: usize) -> Self {
        Self { block, sums: vec![Sums::default(); channels], summed: 0, levels: Levels::default() }
    }

    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let length = tick[0].len();
        for start in (0..length).step_by(self.block) {
            let end = length.min(start + self.block);
            let loudest = tick.iter().map(|channel| audible_peak(&channel[start..end])).fold(0.0, f32::max);
            self.levels.block_peaks.push((decibels(loudest) * -2.0).round() as u8);
        }
        let (mut energy, mut change) = (0.0, 0.0);
        for (sums, channel) in self.sums.iter_mut().zip(tick) {
            let squares = dot(channel, channel);
            sums.plain += f64::from(channel.iter().sum::<f32>());
            sums.squares += f64::from(squares);
            sums.with_first += f64::from(dot(channel, &tick[0]));
            let ends = channel[0].powi(2) + channel[length - 1].powi(2);
            change += 2.0 * (squares - dot(&channel[1..], &channel[..length - 1])) - ends;
            energy += squares;
        }
        self.levels.brightness.push((change.max(0.0) / energy.max(1e-20)).sqrt() / std::f32::consts::TAU);
        self.summed += length;
        if self.levels.brightness.len().is_multiple_of(TICKS_A_SECOND) {
            self.end_second();
        }
    }

    fn end_second(&mut self) {
        let count = std::mem::take(&mut self.summed) as f64;
        let first_offset = self.sums[0].plain / count;
        let second = self.sums.iter_mut().map(std::mem::take).map(|sums| {
            let offset = sums.plain / count;
            ChannelSecond {
                offset: offset as f32,
                power: (sums.squares / count - offset * offset).max(0.0) as f32,
                with_first: (sums.with_first / count - offset * first_offset) as f32,
            }
        });
        self.levels.seconds.push(second.collect());
    }

    pub fn finish(mut self) -> Levels {
        if self.summed > 0 {
            self.end_second();
        }
        self.levels
    }
}

/// A DC offset cannot be heard, so a block that holds nothing else counts by its swing.
fn audible_peak(block: &[f32]) -> f32 {
    let first = block[0];
    let swing = block.iter().map(|sample| (sample - first).abs().to_bits()).max().unwrap_or(0);
    peak(block).min(f32::from_bits(swing) * 2.0)
}
