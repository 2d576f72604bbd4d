//! Bindings for what the page shows of an asset.

use serde::Serialize;
use tsify::{Ts, Tsify};
use vera_binding::{Throws, to_js};
use wasm_bindgen::prelude::*;

use crate::job::CoreJob;

#[derive(Serialize, Tsify)]
pub struct AssetText {
    /// What a finding's `line` counts in.
    text: String,
    /// The page to preview. It is not sanitised.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    html: Option<String>,
}

#[wasm_bindgen]
impl CoreJob {
    /// The assets that another try could help.
    pub fn retryable(&self) -> Vec<usize> {
        let assets = &self.0.job().assets;
        let may_pass = |asset: &usize| assets[*asset].readings.faults().iter().any(|(_, fault)| fault.kind.may_pass());
        (0..assets.len()).filter(may_pass).collect()
    }

    /// The text of a piece of copy or a caption file, once it has been read.
    #[wasm_bindgen(js_name = assetText)]
    pub fn asset_text(&self, asset: usize) -> Throws<Option<Ts<AssetText>>> {
        let readings = &self.0.job().assets[asset].readings;
        let copy = readings.copy.data().map(|copy| AssetText { text: copy.source.clone(), html: copy.html.clone() });
        let file =
            readings.captions.data().and_then(|captions| captions.tracks.iter().find(|track| track.id.is_none()));
        let text = copy.or(file.map(|track| AssetText { text: track.source.clone(), html: None }));
        text.as_ref().map(to_js).transpose()
    }
}
