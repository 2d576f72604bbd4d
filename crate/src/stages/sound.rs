//! Every sample of the sound track, decoded and measured.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::Span;
use crate::context::Context;
use crate::read::container::Playback;
use crate::report::{Description, Domain};

/// The most that an encoder's priming and padding take from a track.
const PADDING_S: f64 = 0.5;
/// The share by which a recorder's samples may lag its timestamps.
const CLOCK_DRIFT: f64 = 0.002;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DecodedSound {
    pub sound: vera_measure::sound::Sound,
    /// Where the decoder failed. These stretches were measured as silence.
    pub damaged: Vec<Span>,
    /// Where the track's timestamps leave a hole, which was measured as silence too.
    pub gaps: Vec<Span>,
}

impl DecodedSound {
    /// Seconds that were examined.
    pub fn seconds(&self) -> f64 {
        self.sound.span.without(self.damaged.iter().copied()).iter().map(|part| part.seconds()).sum()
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

pub struct SoundStage;

impl Stage for SoundStage {
    type Order = Playback;
    type Output = DecodedSound;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(cx: &Context) -> Option<Playback> {
        let track = cx.asset.readings.container.done()?.audio.first()?;
        (!crate::gate::carry::is_carried(cx, Domain::Audio)).then(|| track.playback.clone())
    }

    fn describe(output: &DecodedSound, description: &mut Description) {
        description.coverage.audio_seconds = Some(crate::phrase::round(output.seconds(), 3));
    }

    fn draw(output: &DecodedSound, timeline: &mut crate::timeline::Timeline) {
        crate::checks::sound::overview::draw(&output.sound, timeline);
    }
}
