//! What was measured of a programme of sound.

use serde::{Deserialize, Serialize};
use vera_measure::sound::{Sound, TICKS_A_SECOND, decibels, lufs};
use vera_model::report::Description;
use vera_model::timeline::{Timeline, Waveform};
use vera_model::{Fault, Span};

use super::Output;

/// The most that an encoder's priming and padding take from a track.
const PADDING_S: f64 = 0.5;
/// A copy that is trimmed without encoding may end inside a packet, which lasts at most this long.
const LAST_PACKET_S: f64 = 0.05;
/// The share by which a recorder's samples may lag its timestamps.
const CLOCK_DRIFT: f64 = 0.002;
const MOMENTARY_TICKS: usize = 4;
const FLOOR_DB: f32 = -70.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DecodedSound {
    pub sound: Sound,
    /// Where the decoder failed. These stretches were measured as silence.
    pub damaged: Vec<Span>,
    /// Where the track's timestamps leave a hole, which was measured as silence too.
    pub gaps: Vec<Span>,
}

/// The programmes after the main one, in their order.
pub type OtherSounds = Vec<Result<DecodedSound, Fault>>;

impl Output for OtherSounds {}

impl DecodedSound {
    /// Seconds that were examined.
    pub fn seconds(&self) -> f64 {
        self.sound.span.without(self.damaged.iter().copied()).iter().map(|part| part.seconds()).sum()
    }

    /// The damaged stretches, apart from a last packet that is cut short.
    pub fn lost(&self) -> &[Span] {
        match self.damaged.split_last() {
            Some((last, others))
                if last.seconds() <= LAST_PACKET_S && last.end >= self.sound.span.end - Span::SLACK_S =>
            {
                others
            }
            _ => &self.damaged,
        }
    }

    /// Whether more of the declared span is missing, damage aside, than padding or a drifting clock explains.
    pub fn falls_short_of(&self, declared: Span) -> bool {
        self.missing_from(declared) > (declared.seconds() * CLOCK_DRIFT).max(PADDING_S)
    }

    pub fn lacks_more_than_padding(&self, declared: Span) -> bool {
        self.missing_from(declared) > PADDING_S
    }

    fn missing_from(&self, declared: Span) -> f64 {
        declared.without(self.damaged.iter().copied().chain([self.sound.span])).iter().map(|part| part.seconds()).sum()
    }
}

impl Output for DecodedSound {
    fn describe(&self, description: &mut Description) {
        description.coverage.audio_seconds = Some(vera_model::phrase::round(self.seconds(), 3));
    }

    fn draw(&self, timeline: &mut Timeline) {
        draw(&self.sound, timeline);
    }
}

fn draw(sound: &Sound, timeline: &mut Timeline) {
    timeline.waveform = Some(Waveform::of_peaks(sound.span.start, sound.block_s, sound.levels.block_peaks_dbfs()));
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
}
