//! Bindings for the digest stage.

use wasm_bindgen::prelude::*;

use crate::{digest, stages};

#[wasm_bindgen]
#[derive(Default)]
pub struct Hasher(digest::Hasher);

#[wasm_bindgen]
impl Hasher {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn hex(self) -> String {
        self.0.finish()
    }
}

#[wasm_bindgen(js_name = digestOutput)]
pub fn digest_output(hex: &str) -> Vec<u8> {
    stages::encode(&hex)
}
