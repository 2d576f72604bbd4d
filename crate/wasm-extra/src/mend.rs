//! Bindings for writing mended copies.

use tsify::Ts;
use vera_binding::{Throws, from_js, source, to_js};
use vera_mend::order::{MediaWork, MediaWriter, MendOrder, MendOutcome, SoundWork};
use vera_mend::pieces::{Piece, Pieces};
use vera_mend::sound::{self, NewTrack, Pcm};
use vera_mend::{captions, location, movie, muxed, plan, wave};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// A copy's pieces, and the new bytes that some of them are ranges of.
#[wasm_bindgen]
pub struct Rewritten(Pieces);

#[wasm_bindgen]
impl Rewritten {
    pub fn pieces(&self) -> Throws<Vec<Ts<Piece>>> {
        self.0.list.iter().map(to_js).collect()
    }

    #[wasm_bindgen(js_name = intoNewBytes)]
    pub fn into_new_bytes(self) -> Vec<u8> {
        self.0.new_bytes
    }
}

#[wasm_bindgen(js_name = rewriteMedia)]
pub fn rewrite_media(file: &Blob, work: &Ts<MediaWork>, tracks: Vec<Ts<NewTrack>>) -> Throws<Rewritten> {
    let (work, source) = (from_js(work)?, &mut source::open(file));
    let tracks: Vec<NewTrack> = tracks.iter().map(from_js).collect::<Result<_, _>>()?;
    Ok(Rewritten(match work.writer {
        MediaWriter::Wave => wave::rewrite(source, work.removes_location, tracks.first())?,
        _ => movie::rewrite(source, &work, &tracks)?,
    }))
}

/// Throws for a file that would lose something by being muxed again.
#[wasm_bindgen(js_name = refuseLossInMuxing)]
pub fn refuse_loss_in_muxing(file: &Blob) -> Throws<()> {
    Ok(muxed::refuse_loss(&mut source::open(file))?)
}

#[wasm_bindgen(js_name = withoutLocation)]
pub fn without_location(image: Vec<u8>) -> Vec<u8> {
    location::from_image(image)
}

#[wasm_bindgen(js_name = isLocationTag)]
pub fn is_location_tag(name: &str) -> bool {
    vera_read::container::is_location_tag(name)
}

#[derive(serde::Serialize, tsify::Tsify)]
pub struct RewrittenCaptions {
    text: Option<String>,
    outcome: MendOutcome,
}

#[wasm_bindgen(js_name = rewriteCaptions)]
pub fn rewrite_captions(order: &Ts<MendOrder>, bytes: &[u8], sound_moved_s: f64) -> Throws<Ts<RewrittenCaptions>> {
    let (text, outcome) = captions::rewrite(&from_js(order)?, bytes, sound_moved_s);
    to_js(&RewrittenCaptions { text, outcome })
}

#[wasm_bindgen(js_name = thumbnailOutcome)]
pub fn thumbnail_outcome(order: &Ts<MendOrder>, kept: Option<usize>, bytes: f64) -> Throws<Ts<MendOutcome>> {
    to_js(&plan::thumbnail::outcome(&from_js(order)?, kept.map(|place| (place, bytes as u64))))
}

#[wasm_bindgen(js_name = mendedBitrate)]
pub fn mended_bitrate(original: f64, sample_rate: u32, channels: u32) -> f64 {
    sound::bitrate(original, sample_rate, channels)
}

#[wasm_bindgen]
pub struct PcmEncoder(Pcm);

#[wasm_bindgen]
impl PcmEncoder {
    #[wasm_bindgen(constructor)]
    pub fn new(codec: &str) -> Throws<PcmEncoder> {
        Ok(Self(Pcm::named(codec)?))
    }

    pub fn encode(&mut self, samples: &[f32]) -> Vec<u8> {
        self.0.encode(samples)
    }
}

#[wasm_bindgen]
pub struct SoundMender(sound::SoundMender);

#[wasm_bindgen]
impl SoundMender {
    #[wasm_bindgen(constructor)]
    pub fn new(work: &Ts<SoundWork>) -> Throws<SoundMender> {
        Ok(Self(sound::SoundMender::new(from_js(work)?)))
    }

    #[wasm_bindgen(js_name = needsRehearsal)]
    pub fn needs_rehearsal(&self) -> bool {
        self.0.needs_rehearsal()
    }

    pub fn rehearse(&mut self, rate: u32, channels: usize, planar: &[f32]) -> Throws<()> {
        Ok(self.0.rehearse(rate, channels, planar)?)
    }

    pub fn settle(&mut self) -> bool {
        self.0.settle()
    }

    pub fn push(&mut self, rate: u32, channels: usize, planar: &[f32]) {
        self.0.push(rate, channels, planar);
    }

    pub fn flush(&mut self) {
        self.0.flush();
    }

    #[wasm_bindgen(js_name = channelsOf)]
    pub fn channels_of(&self, track: usize) -> usize {
        self.0.channels_of(track)
    }

    pub fn interleaved(&self, track: usize) -> Vec<f32> {
        self.0.interleaved(track)
    }

    pub fn outcome(&self, bitrate: Option<f64>) -> Throws<Ts<MendOutcome>> {
        to_js(&self.0.outcome(bitrate))
    }

    pub fn failed(&self, reason: &str) -> Throws<Ts<MendOutcome>> {
        to_js(&self.0.failed(reason))
    }
}
