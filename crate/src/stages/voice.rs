//! Where there is speech, and how it sounds.

use serde::Serialize;
use tsify::Tsify;
pub use vera_measure::voice::Voice;

use super::{Phase, Stage, transcript};
use crate::checks::captions::sync::CaptionSync;
use crate::checks::registry::Entry;
use crate::checks::sound::ducking::Ducking;
use crate::checks::voice::consistency::Consistency;
use crate::checks::voice::cues;
use crate::checks::{Check, Skip};
use crate::context::Context;
use crate::gate::carry;
use crate::read::container::Playback;
use crate::timeline::{MarkKind, Timeline};

#[derive(Debug, Serialize, Tsify)]
pub struct VoiceOrder {
    pub playback: Playback,
    pub address: Option<String>,
    pub bands: bool,
    pub pitch: bool,
}

pub struct VoiceStage;

impl Stage for VoiceStage {
    type Order = VoiceOrder;
    type Output = Voice;

    // It is light, and on its own it would leave all cores but one idle.
    const STARTS_EARLY: bool = true;

    fn phase(_cx: &Context) -> Phase {
        Phase::Deep
    }

    fn order(cx: &Context) -> Option<VoiceOrder> {
        let playback = playback(cx)?;
        let pitch = is_to_judge::<Consistency>(cx) || cues::needs_tone(cx);
        let bands = pitch || is_to_judge::<Ducking>(cx);
        let is_needed = bands || transcript::is_needed(cx) || required_of_captions::<CaptionSync>(cx);
        is_needed.then(|| VoiceOrder {
            playback: playback.clone(),
            address: cx.settings.models.address.clone(),
            bands,
            pitch,
        })
    }

    fn draw(voice: &Voice, timeline: &mut Timeline) {
        voice.speech.iter().for_each(|span| timeline.mark(MarkKind::Speech, *span, ""));
    }
}

/// Whether the check's row is required, and is not carried from an earlier report.
pub fn is_to_judge<C: Check>(cx: &Context) -> bool {
    cx.requires::<C>() && carry::row(cx, &Entry::of::<C>()).is_none()
}

/// The main sound track.
pub(super) fn playback<'a>(cx: &Context<'a>) -> Option<&'a Playback> {
    Some(&cx.asset.readings.container.done()?.audio.first()?.playback)
}

/// Whether the check is required of the asset's own caption tracks, or of one of its sidecars.
pub(super) fn required_of_captions<C: Check>(cx: &Context) -> bool {
    cx.requires::<C>() || cx.sidecars().any(|sidecar| sidecar.requires::<C>())
}

/// The voice of `media`, for a check whose own context is `cx`.
pub fn of<'a>(cx: &Context, media: &Context<'a>) -> Result<&'a Voice, Skip> {
    let readings = &media.asset.readings;
    if !media.asset.has_sound() {
        return Err(Skip::not_applicable(format!("{} has no sound track.", media.asset.name)));
    }
    cx.rely_on(media.asset, crate::report::Domain::Audio);
    match readings.container.fault().filter(|_| readings.voice.data().is_none()) {
        Some(fault) => Err(Skip::not_run(format!("{} could not be listened to. {fault}", media.asset.name))),
        None => cx.read(&readings.voice),
    }
}
