//! Bindings for the media clock. Times are plain numbers, since these are called for every packet.

use serde::Serialize;
use tsify::{Ts, Tsify};
use vera_binding::{Throws, from_js, to_js};
use vera_model::Span;
use vera_read::container::{self, Edit, Packet, Playback};
use vera_read::playback::{self, Attempt, Failure, Output, Showing, Splice};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct Splices(Vec<Splice>);

#[derive(Serialize, Tsify)]
pub struct Showings(Vec<Showing>);

fn maybe_to_js<T: Tsify + Serialize>(value: Option<T>) -> Throws<Option<Ts<T>>> {
    value.as_ref().map(to_js).transpose()
}

/// A track's edit list: between the demuxer's clock and the player's.
#[wasm_bindgen]
pub struct EditList(Playback);

#[wasm_bindgen]
impl EditList {
    #[wasm_bindgen(constructor)]
    pub fn new(playback: &Ts<Playback>) -> Throws<EditList> {
        Ok(Self(from_js(playback)?))
    }

    fn edit(&self, index: usize) -> Edit {
        self.0.edits.get(index).copied().unwrap_or(Edit::unchanged(Span::default()))
    }

    #[wasm_bindgen(js_name = framesRange)]
    pub fn frames_range(&self, edit: usize) -> Throws<Ts<Span>> {
        to_js(&self.edit(edit).frames_range())
    }

    #[wasm_bindgen(js_name = frameStart)]
    pub fn frame_start(&self, edit: usize, time: f64) -> f64 {
        self.edit(edit).place(time)
    }

    #[wasm_bindgen(js_name = frameEnd)]
    pub fn frame_end(&self, edit: usize, time: f64, duration: f64) -> f64 {
        self.edit(edit).frame_end(time, duration)
    }

    #[wasm_bindgen(js_name = playedSpan)]
    pub fn played_span(&self, edit: usize, span: &Ts<Span>) -> Throws<Ts<Span>> {
        to_js(&self.edit(edit).played_span(from_js(span)?))
    }

    #[wasm_bindgen(js_name = sourceTime)]
    pub fn source_time(&self, time: f64) -> f64 {
        self.0.source_time(time)
    }

    #[wasm_bindgen(js_name = playedFrom)]
    pub fn played_from(&self, time: f64) -> Throws<Ts<Playback>> {
        to_js(&self.0.played_from(time))
    }
}

#[wasm_bindgen]
pub struct Recovery(playback::Recovery);

#[wasm_bindgen]
impl Recovery {
    #[wasm_bindgen(constructor)]
    pub fn new(
        codec: &Ts<container::Codec>,
        is_sound: bool,
        range: &Ts<Span>,
        browser_decodes: bool,
    ) -> Throws<Recovery> {
        Ok(Self(playback::Recovery::new(&from_js(codec)?, is_sound, from_js(range)?, browser_decodes)?))
    }

    pub fn attempt(&self) -> Throws<Option<Ts<Attempt>>> {
        maybe_to_js(self.0.attempt())
    }

    pub fn position(&self) -> f64 {
        self.0.position()
    }

    pub fn decoded(&mut self, time: f64, duration: f64) -> Throws<Ts<Output>> {
        to_js(&self.0.decoded(Span::new(time, time + duration)))
    }

    pub fn ended(&mut self) -> Throws<Option<Ts<Span>>> {
        maybe_to_js(self.0.ended())
    }

    pub fn failed(&mut self, failure: &Ts<Failure>, next_key: Option<f64>) -> Throws<Option<Ts<Span>>> {
        maybe_to_js(self.0.failed(from_js(failure)?, next_key)?)
    }
}

#[wasm_bindgen]
pub struct SampleClock(playback::SampleClock);

#[wasm_bindgen]
impl SampleClock {
    #[wasm_bindgen(constructor)]
    pub fn new(playback: &Ts<Playback>, start: f64) -> Throws<SampleClock> {
        Ok(Self(playback::SampleClock::new(&from_js(playback)?, start)))
    }

    #[wasm_bindgen(js_name = leadIn)]
    pub fn lead_in(&self) -> f64 {
        self.0.lead_in()
    }

    pub fn place(&mut self, decoded: f64, timestamp: f64, duration: f64) -> f64 {
        self.0.place(decoded, timestamp, duration)
    }
}

#[wasm_bindgen]
pub struct Splicer(playback::Splicer);

#[wasm_bindgen]
impl Splicer {
    #[wasm_bindgen(constructor)]
    pub fn new(playback: &Ts<Playback>) -> Throws<Splicer> {
        Ok(Self(playback::Splicer::new(&from_js(playback)?)))
    }

    pub fn overruns(&self, edit: usize) -> bool {
        self.0.overruns(edit)
    }

    pub fn add(&mut self, edit: usize, time: f64, length: u32, rate: u32, channels: u32) -> Throws<Ts<Splices>> {
        to_js(&Splices(self.0.add(edit, time, length, (rate, channels))?))
    }
}

#[wasm_bindgen]
pub struct FrameOrder(playback::FrameOrder);

#[wasm_bindgen]
impl FrameOrder {
    #[wasm_bindgen(constructor)]
    pub fn new(playback: &Ts<Playback>) -> Throws<FrameOrder> {
        Ok(Self(playback::FrameOrder::new(&from_js(playback)?)))
    }

    pub fn sent(&mut self, time: f64, duration: f64, bytes: u32) {
        self.0.sent(time, duration, bytes);
    }

    #[wasm_bindgen(js_name = gaveNothing)]
    pub fn gave_nothing(&mut self) {
        self.0.gave_nothing();
    }

    pub fn received(&mut self, time: f64, delay: usize) -> Throws<Ts<Showings>> {
        to_js(&Showings(self.0.received(time, delay)))
    }

    pub fn ended(&mut self) -> Throws<Ts<Showings>> {
        to_js(&Showings(self.0.ended()))
    }

    #[wasm_bindgen(js_name = hasLostSince)]
    pub fn has_lost_since(&self, time: f64) -> bool {
        self.0.has_lost_since(time)
    }
}

#[wasm_bindgen]
pub struct PacketClock(container::PacketClock);

#[wasm_bindgen]
impl PacketClock {
    #[wasm_bindgen(constructor)]
    pub fn new(timing: &Ts<container::Timing>) -> Throws<PacketClock> {
        Ok(Self(container::PacketClock::new(from_js(timing)?)))
    }

    pub fn seeked(&mut self) {
        self.0.seeked();
    }

    pub fn time(&mut self, facts: &[f64]) -> Option<f64> {
        self.0.time(&Packet::of_facts(facts))
    }

    #[wasm_bindgen(js_name = timestampOf)]
    pub fn timestamp_of(&self, time: f64) -> f64 {
        self.0.timestamp_of(time)
    }
}

#[wasm_bindgen]
pub struct Bitstream(playback::Bitstream);

#[wasm_bindgen]
impl Bitstream {
    #[wasm_bindgen(constructor)]
    pub fn new(codec: &str, record: &[u8], pixels: usize) -> Bitstream {
        Self(playback::Bitstream::new(codec, record, pixels))
    }

    /// Whether the codec's packets show anything. Each that is asked about is copied.
    #[wasm_bindgen(getter, js_name = isKnown)]
    pub fn is_known(&self) -> bool {
        !matches!(self.0, playback::Bitstream::Other)
    }

    #[wasm_bindgen(js_name = isBlanked)]
    pub fn is_blanked(&self, packet: &[u8]) -> bool {
        self.0.is_blanked(packet)
    }

    #[wasm_bindgen(js_name = isRecoveryPoint)]
    pub fn is_recovery_point(&self, packet: &[u8]) -> bool {
        self.0.is_recovery_point(packet)
    }

    #[wasm_bindgen(js_name = withoutRepeatedSps)]
    pub fn without_repeated_sps(&self, packet: &[u8]) -> Option<Vec<u8>> {
        self.0.without_repeated_sps(packet)
    }
}
