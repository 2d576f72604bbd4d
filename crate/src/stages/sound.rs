//! Every sample of the sound track, decoded and measured.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DecodedSound {
    pub sound: vera_measure::sound::Sound,
}

pub struct SoundStage;

impl Stage for SoundStage {
    type Order = ();
    type Output = DecodedSound;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }

    fn describe(output: &DecodedSound, description: &mut crate::report::Description) {
        crate::checks::sound::overview::describe(&output.sound, description);
    }

    fn draw(output: &DecodedSound, timeline: &mut crate::timeline::Timeline) {
        crate::checks::sound::overview::draw(&output.sound, timeline);
    }
}
