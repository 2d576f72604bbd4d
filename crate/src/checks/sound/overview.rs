//! What the report and the timeline show of the sound, apart from findings.

use vera_measure::sound::Sound;

use crate::report::Description;
use crate::timeline::Timeline;

pub fn describe(sound: &Sound, description: &mut Description) {
    description.coverage.audio_seconds = Some(crate::phrase::round(sound.span.seconds(), 3));
}

pub fn draw(_sound: &Sound, _timeline: &mut Timeline) {}
