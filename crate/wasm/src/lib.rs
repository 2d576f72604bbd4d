//! The core: the facade that TypeScript calls to check a video, and to judge any job. It converts values and holds no logic.
#![cfg(target_arch = "wasm32")]

mod attempts;
mod captions;
mod compare;
mod container;
mod desk;
mod digest;
mod export;
mod fetches;
mod gate;
mod job;
mod mend;
mod picture;
mod playback;
mod published;
mod rules;
mod sound;
mod tracks;
mod vision;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
