//! Mains hum: a steady, narrow line at 50 or 60 Hz or a low harmonic.
//!
//! Ten times a second the sound's amplitude and phase are taken at each of those frequencies. Hum turns at one steady
//! rate, so over six seconds its readings add up, while those of a voice or of bass notes cancel. Each reading counts
//! for less the louder the sound is there, so hum is also found in the lulls of a bass line.

use std::f64::consts::TAU;
use std::ops::Range;

use rustfft::num_complex::Complex32;
use serde::{Deserialize, Serialize};
use vera_model::Span;

use super::{Clock, decibels};
use crate::series::dot;

const MAINS_HZ: [u16; 6] = [50, 60, 100, 120, 150, 180];
/// Samples are averaged down to about this rate.
const RATE_HZ: u32 = 2000;
/// Readings are this far apart, and each is of twice as long.
const HOP_S: f64 = 0.1;
/// Readings in a window. Windows overlap by half, and a shorter sound is one window if it has the fewest.
const WINDOW: usize = 60;
const FEWEST_READINGS: usize = 24;
/// How far the mains strays, as a share of its frequency. The nearest bass notes are five times as far.
const DRIFT: f32 = 0.003;
const STEP_HZ: f32 = 0.05;
/// A line is compared with the frequencies that are this far from it, either way.
const NEIGHBOURS_HZ: [f32; 8] = [0.5, 0.7, 0.9, 1.15, 1.4, 1.7, 2.1, 2.6];
/// How many times a line stands over the median of its neighbours.
const PROMINENCE: f32 = 3.2;
/// How far the line in each third of a window may differ from that of the whole, as a share of it. A third that louder
/// sound covers may differ by this many times what that sound leaves by chance, unless the line is as loud as a bass.
const UNSTEADINESS: f32 = 0.75;
const CHANCE: f32 = 2.0;
const BASS_DBFS: f32 = -30.0;
/// A drum loop repeats exactly, and so has lines too. But its lulls are still dying away, by this much across a reading.
const DECAY_DB: f32 = 6.0;
/// Its lines are seldom heard alone. Hum is in this share of the readings, which are then within that share of it.
const ALONE_SHARE: f32 = 0.1;
const ALONE_WITHIN: f32 = 0.5;
/// And they stop between beats. Hum leaves only this share of the readings under that share of its amplitude.
const GONE_SHARE: f32 = 0.08;
const GONE_UNDER: f32 = 0.4;
/// Fainter lines are not kept: −70 dBFS.
const FAINTEST: f32 = 0.0003;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hum {
    /// The window that it was found in.
    pub span: Span,
    pub hertz: u16,
    /// The tone's peak level.
    pub dbfs: f32,
}

#[derive(Clone)]
struct Line {
    hertz: u16,
    /// A tapered cosine and sine.
    kernels: [Vec<f32>; 2],
    /// The latest readings, at most a window of them.
    readings: Vec<Complex32>,
}

#[derive(Clone)]
pub(super) struct HumMeter {
    clock: Clock,
    /// How many samples are averaged into one, and how many of those are in a hop.
    factor: usize,
    hop: usize,
    /// The channels' sum, for samples that are not averaged yet.
    mixed: Vec<f32>,
    averaged: Vec<f32>,
    lines: Vec<Line>,
    hops: usize,
    found: Vec<Hum>,
}

impl HumMeter {
    pub fn new(clock: Clock) -> Self {
        let factor = (clock.rate / RATE_HZ) as usize;
        let hop = (clock.samples(HOP_S) + factor / 2) / factor;
        let line = |hertz: u16| {
            let kernel = |wave: fn(f64) -> f64| {
                let taper = |n: usize| (1.0 - (TAU * n as f64 / (2 * hop) as f64).cos()) / hop as f64;
                let phase = |n: usize| TAU * f64::from(hertz) * (n * factor) as f64 / f64::from(clock.rate);
                (0..2 * hop).map(|n| (taper(n) * wave(phase(n))) as f32).collect()
            };
            Line { hertz, kernels: [kernel(f64::cos), kernel(f64::sin)], readings: Vec::new() }
        };
        let lines = MAINS_HZ.map(line).into();
        Self { clock, factor, hop, mixed: Vec::new(), averaged: Vec::new(), lines, hops: 0, found: Vec::new() }
    }

    pub fn push(&mut self, tick: &[Vec<f32>]) {
        let kept = self.mixed.len();
        self.mixed.resize(kept + tick[0].len(), 0.0);
        for channel in tick {
            self.mixed[kept..].iter_mut().zip(channel).for_each(|(sum, sample)| *sum += sample);
        }
        let weights = vec![1.0 / (self.factor * tick.len()) as f32; self.factor];
        self.averaged.extend(self.mixed.chunks_exact(self.factor).map(|run| dot(run, &weights)));
        self.mixed.drain(..self.mixed.len() / self.factor * self.factor);
        while self.averaged.len() >= 2 * self.hop {
            self.take_readings();
            if self.hops >= WINDOW && self.hops.is_multiple_of(WINDOW / 2) {
                self.examine_window();
            }
        }
    }

    pub fn finish(mut self) -> Vec<Hum> {
        if self.hops >= FEWEST_READINGS && (self.hops < WINDOW || !self.hops.is_multiple_of(WINDOW / 2)) {
            self.examine_window();
        }
        self.found
    }

    fn time(&self, hops: usize) -> f64 {
        self.clock.time(hops as u64 * (self.hop * self.factor) as u64)
    }

    fn take_readings(&mut self) {
        let (time, samples) = (self.time(self.hops), &self.averaged[..2 * self.hop]);
        for Line { hertz, kernels: [cosine, sine], readings } in &mut self.lines {
            let turned = Complex32::cis(((f64::from(*hertz) * time).fract() * -TAU) as f32);
            readings.push(Complex32::new(dot(samples, cosine), -dot(samples, sine)) * turned);
            readings.drain(..readings.len().saturating_sub(WINDOW));
        }
        self.averaged.drain(..self.hop);
        self.hops += 1;
    }

    fn examine_window(&mut self) {
        let span = Span::new(self.time(self.hops.saturating_sub(WINDOW)), self.time(self.hops + 1));
        let hum = |line: &Line| Some(Hum { span, hertz: line.hertz, dbfs: decibels(line.steady_amplitude()?) });
        self.found.extend(self.lines.iter().filter_map(hum));
    }
}

impl Line {
    fn steady_amplitude(&self) -> Option<f32> {
        let (readings, count) = (&self.readings, self.readings.len());
        let power = |at: usize| {
            let near = &readings[at.saturating_sub(1)..count.min(at + 2)];
            near.iter().map(Complex32::norm_sqr).sum::<f32>() / near.len() as f32
        };
        let taper = |at: usize| (std::f32::consts::PI * (at as f32 + 0.5) / count as f32).sin();
        let weights: Vec<f32> = (0..count).map(|at| taper(at) / (power(at) + FAINTEST * FAINTEST)).collect();
        // The weighted mean of some readings, as a tone this far from the line would leave them.
        let tone = |offset_hz: f32, part: Range<usize>| {
            let angle = -(TAU * HOP_S) as f32 * offset_hz;
            let (turn, mut turned) = (Complex32::cis(angle), Complex32::cis(angle * part.start as f32));
            let mut sum = Complex32::default();
            for at in part.clone() {
                sum += readings[at] * turned * weights[at];
                turned *= turn;
            }
            sum / weights[part].iter().sum::<f32>()
        };
        let steps = (f32::from(self.hertz) * DRIFT / STEP_HZ).round() as i32;
        let offsets = (-steps..=steps).map(|step| step as f32 * STEP_HZ);
        let (offset, line) = offsets.map(|it| (it, tone(it, 0..count))).max_by_key(|it| it.1.norm_sqr().to_bits())?;
        let times_chance = if decibels(line.norm()) < BASS_DBFS { CHANCE } else { 0.0 };
        let differs = |part: Range<usize>| {
            let chance = part.clone().map(|at| weights[at].powi(2) * power(at)).sum::<f32>().sqrt()
                / weights[part.clone()].iter().sum::<f32>();
            (tone(offset, part) - line).norm() > (UNSTEADINESS * line.norm()).max(times_chance * chance)
        };
        if line.norm() < FAINTEST || (0..3).any(|third| differs(third * count / 3..(third + 1) * count / 3)) {
            return None;
        }
        let level = |at: usize| decibels(readings[at].norm());
        let fall: f32 = (1..count - 1).map(|at| weights[at] * (level(at - 1) - level(at + 1))).sum();
        let share = |is_so: &dyn Fn(usize) -> bool| (0..count).filter(|at| is_so(*at)).count() as f32 / count as f32;
        let is_a_loop = fall > DECAY_DB * weights.iter().sum::<f32>()
            || share(&|at| (tone(offset, at..at + 1) - line).norm() < ALONE_WITHIN * line.norm()) < ALONE_SHARE
            || share(&|at| readings[at].norm() < GONE_UNDER * line.norm()) > GONE_SHARE;
        if is_a_loop {
            return None;
        }
        let neighbours = NEIGHBOURS_HZ.into_iter().flat_map(|apart| [offset - apart, offset + apart]);
        let around = vera_model::statistics::median(neighbours.map(|it| tone(it, 0..count).norm().into()).collect())?;
        (line.norm() > PROMINENCE * around as f32).then_some(line.norm())
    }
}
