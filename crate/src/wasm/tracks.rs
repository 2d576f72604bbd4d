//! Bindings for the tracks stage.

use wasm_bindgen::prelude::*;

use crate::stages::{self, tracks::TrackDigests};

#[wasm_bindgen(js_name = tracksOutput)]
pub fn tracks_output(picture: Option<String>, sound: Option<String>) -> Vec<u8> {
    stages::encode(&TrackDigests { picture, sound })
}
