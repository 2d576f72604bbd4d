//! The one pass over every audio sample.

mod clicks;
mod clipping;
mod crowding;
mod dropouts;
mod ends;
mod hum;
mod levels;
mod loudness;
mod piles;
mod prediction;
mod router;
pub mod spectrum;
mod stretches;
mod survey;
#[cfg(test)]
mod tests;
mod tones;

use serde::{Deserialize, Serialize};
use vera_model::span::total_seconds;
use vera_model::speakers::Speaker;
use vera_model::{Fault, Span};

pub use self::clicks::{Click, TransientFinder};
pub use self::clipping::FlatPeaks;
pub use self::crowding::Crowding;
pub use self::dropouts::{Cut, DipFinder, Dropout};
pub use self::ends::Pitched;
pub use self::hum::Hum;
pub use self::levels::{ChannelSecond, Levels};
pub use self::loudness::{Loudness, lufs};
pub use self::piles::Pile;
pub use self::router::Router;
pub use self::stretches::{Material, Stretch};
pub use self::survey::{Content, Surveyor};
pub use self::tones::Tone;
use crate::series::{dot, runs};

pub const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 4_000..=768_000;
pub const MAX_CHANNELS: usize = 64;
/// Levels are kept for blocks of about 10 ms, and the rest for ticks of this many blocks.
pub const BLOCKS_A_TICK: usize = 10;
pub const TICKS_A_SECOND: usize = 10;
/// No microphone's room tone peaks under this level.
const DIGITAL_DBFS: f64 = -85.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// From the first sample heard to the end of the last, on the player's clock.
    pub span: Span,
    pub channels: usize,
    pub sample_rate: u32,
    pub block_s: f64,
    pub loudness: Loudness,
    pub levels: Levels,
    pub flat_peaks: Vec<FlatPeaks>,
    /// Ticks whose samples pile up at a ceiling, though no one peak need be flat.
    pub piles: Vec<Pile>,
    /// Ticks that come near full scale, in order.
    pub crowding: Vec<Crowding>,
    pub clicks: Vec<Click>,
    pub dropouts: Vec<Dropout>,
    pub cuts: Vec<Cut>,
    pub hum: Vec<Hum>,
    pub tones: Vec<Tone>,
    pub pitched: Pitched,
    /// What the sound is, in order.
    pub stretches: Vec<Stretch>,
}

impl Sound {
    pub fn blocks(&self, blocks: std::ops::Range<usize>) -> Span {
        let time = |block: usize| (self.span.start + block as f64 * self.block_s).min(self.span.end);
        Span::new(time(blocks.start), time(blocks.end))
    }

    /// The block that holds the time, or starts at it.
    pub fn block_at(&self, time: f64) -> usize {
        ((time + Span::SLACK_S - self.span.start) / self.block_s) as usize
    }

    pub fn ticks(&self, ticks: std::ops::Range<usize>) -> Span {
        self.blocks(ticks.start * BLOCKS_A_TICK..ticks.end * BLOCKS_A_TICK)
    }

    /// The true peak of each tick that the span touches.
    pub fn true_peaks_in(&self, span: Span) -> &[f32] {
        let peaks = &self.loudness.true_peaks;
        let tick = |time: f64| ((time - self.span.start) / (self.block_s * BLOCKS_A_TICK as f64)) as usize;
        peaks.get(tick(span.start)..peaks.len().min(tick(span.end) + 1)).unwrap_or_default()
    }

    pub fn seconds(&self, seconds: std::ops::Range<usize>) -> Span {
        self.ticks(seconds.start * TICKS_A_SECOND..seconds.end * TICKS_A_SECOND)
    }

    /// Where there is not even room tone, in order.
    pub fn digital_silences(&self) -> Vec<Span> {
        runs(self.levels.block_peaks_dbfs().map(|peak| peak < DIGITAL_DBFS))
            .into_iter()
            .map(|run| self.blocks(run))
            .collect()
    }

    /// What most of the span's sound is. It is quiet only if all of it is.
    pub fn material_of(&self, span: Span) -> Material {
        let first = self.stretches.partition_point(|stretch| stretch.span.end <= span.start);
        let seconds_of = |material: Material| {
            let touched = self.stretches[first..].iter().take_while(|stretch| stretch.span.start < span.end);
            total_seconds(touched.filter(|it| it.material == material).filter_map(|it| it.span.overlap(span)))
        };
        match (seconds_of(Material::Speech), seconds_of(Material::Music)) {
            (0.0, 0.0) => Material::Quiet,
            (speech, music) if speech >= music => Material::Speech,
            _ => Material::Music,
        }
    }
}

/// An amplitude in decibels of full scale, never below −200.
pub fn decibels(amplitude: f32) -> f32 {
    20.0 * amplitude.max(1e-10).log10()
}

fn peak(samples: &[f32]) -> f32 {
    // Magnitudes order as their bits do, and an integer maximum vectorises.
    f32::from_bits(samples.iter().map(|sample| sample.abs().to_bits()).max().unwrap_or(0))
}

/// Turns a count of samples into time on the player's clock.
#[derive(Clone, Copy)]
pub struct Clock {
    pub start: f64,
    pub rate: u32,
}

impl Clock {
    fn time(self, sample: u64) -> f64 {
        self.start + sample as f64 / f64::from(self.rate)
    }

    fn samples(self, seconds: f64) -> usize {
        ((seconds * f64::from(self.rate)).round() as usize).max(1)
    }
}

/// The detectors take whole ticks, so their results do not depend on how a decoder cuts its output.
#[derive(Clone)]
struct Detectors {
    levels: levels::LevelMeter,
    clipping: clipping::ClipMeter,
    piles: piles::PileMeter,
    crowding: crowding::CrowdingMeter,
    clicks: clicks::ClickMeter,
    dropouts: dropouts::DropoutMeter,
    hum: hum::HumMeter,
    tones: tones::ToneMeter,
    ends: ends::EndMeter,
}

impl Detectors {
    fn push(&mut self, tick: &[Vec<f32>]) {
        self.levels.push(tick);
        self.clipping.push(tick);
        self.piles.push(tick);
        self.crowding.push(tick);
        self.clicks.push(tick);
        self.dropouts.push(tick);
        self.hum.push(tick);
        self.tones.push(tick);
        self.ends.push(tick);
    }
}

pub struct SoundMeter {
    clock: Clock,
    block: usize,
    samples: u64,
    /// Each channel's samples of the tick that is filling.
    tick: Vec<Vec<f32>>,
    loudness: loudness::LoudnessMeter,
    detectors: Detectors,
}

impl SoundMeter {
    /// Channels come in WAV order (L, R, C, LFE, Ls, Rs). `start` is when the first sample plays.
    pub fn new(sample_rate: u32, channels: usize, start: f64) -> Result<Self, Fault> {
        if !SAMPLE_RATES.contains(&sample_rate) || !(1..=MAX_CHANNELS).contains(&channels) {
            let (lowest, highest) = SAMPLE_RATES.into_inner();
            return Err(Fault::over_limit(format!(
                "The sound has {channels} channels at {sample_rate} Hz; Vera measures 1 to {MAX_CHANNELS} channels at \
                 {lowest} to {highest} Hz."
            )));
        }
        let (clock, block) = (Clock { start, rate: sample_rate }, sample_rate as usize / 100);
        Ok(Self {
            clock,
            block,
            samples: 0,
            tick: vec![Vec::with_capacity(block * BLOCKS_A_TICK); channels],
            loudness: loudness::LoudnessMeter::new(sample_rate, channels)?,
            detectors: Detectors {
                levels: levels::LevelMeter::new(block, channels),
                clipping: clipping::ClipMeter::new(clock, channels),
                piles: piles::PileMeter::new(clock),
                crowding: crowding::CrowdingMeter::default(),
                clicks: clicks::ClickMeter::new(clock, channels),
                dropouts: dropouts::DropoutMeter::new(clock),
                hum: hum::HumMeter::new(clock),
                tones: tones::ToneMeter::new(clock, block),
                ends: ends::EndMeter::new(clock),
            },
        })
    }

    /// Says what the channels are, where that is not the usual. A decoder may give other channels than the file declares,
    /// and they are then taken as usual.
    pub fn for_speakers(mut self, speakers: &[Speaker]) -> Result<Self, Fault> {
        if speakers.len() == self.tick.len() {
            self.loudness.weigh(speakers)?;
        }
        Ok(self)
    }

    /// Takes the next samples, with no gap: equally many for each channel, one channel after the other.
    pub fn push(&mut self, planar: &[f32]) {
        // A float file can hold NaN or infinity, which would stay in the filters for good.
        const WILDEST: f32 = 1000.0;
        let tamed = |sample: &f32| if sample.is_nan() { 0.0 } else { sample.clamp(-WILDEST, WILDEST) };
        let length = planar.len() / self.tick.len();
        let mut done = 0;
        while done < length {
            let filled = self.tick[0].len();
            let count = (self.block - filled % self.block).min(length - done);
            for (channel, samples) in self.tick.iter_mut().zip(planar.chunks_exact(length)) {
                channel.extend(samples[done..done + count].iter().map(tamed));
            }
            let fresh: Vec<&[f32]> = self.tick.iter().map(|channel| &channel[filled..]).collect();
            self.loudness.push(&fresh, (filled + count).is_multiple_of(self.block));
            if filled + count == self.block * BLOCKS_A_TICK {
                self.detectors.push(&self.tick);
                self.tick.iter_mut().for_each(Vec::clear);
            }
            done += count;
        }
        self.samples += length as u64;
    }

    /// The measurements so far. More samples may follow.
    pub fn result(&self) -> Sound {
        let mut detectors = self.detectors.clone();
        if !self.tick[0].is_empty() {
            detectors.push(&self.tick);
        }
        let (dropouts, cuts) = detectors.dropouts.finish();
        let sound = Sound {
            span: Span::new(self.clock.start, self.clock.time(self.samples)),
            channels: self.tick.len(),
            sample_rate: self.clock.rate,
            block_s: self.block as f64 / f64::from(self.clock.rate),
            loudness: self.loudness.result(),
            levels: detectors.levels.finish(),
            flat_peaks: detectors.clipping.found,
            piles: detectors.piles.found,
            crowding: detectors.crowding.found,
            clicks: detectors.clicks.found,
            dropouts,
            cuts,
            hum: detectors.hum.finish(),
            tones: detectors.tones.finish(),
            pitched: detectors.ends.finish(),
            stretches: Vec::new(),
        };
        Sound { stretches: stretches::classify(&sound), ..sound }
    }
}
