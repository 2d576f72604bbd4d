//! Bindings for the container stage.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Throws, from_js, source, to_js};
use crate::read::container::{Container, Demuxed, Playback};
use crate::stages;

/// The tracks that a player plays.
#[derive(Serialize, Tsify)]
pub struct MainTracks {
    video: Option<Playback>,
    audio: Option<Playback>,
}

#[wasm_bindgen(js_name = containerOutput)]
pub fn container_output(file: &web_sys::Blob, demuxed: &Ts<Demuxed>) -> Throws<Vec<u8>> {
    Ok(stages::encode(&Container::read(&mut source::open(file), from_js(demuxed)?)?))
}

#[wasm_bindgen(js_name = mainTracks)]
pub fn main_tracks(output: &[u8]) -> Throws<Ts<MainTracks>> {
    let Container { video, audio, .. } = stages::decode(output)?;
    to_js(&MainTracks {
        video: video.into_iter().next().map(|track| track.playback),
        audio: audio.into_iter().next().map(|track| track.playback),
    })
}
