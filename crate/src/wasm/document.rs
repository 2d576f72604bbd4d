//! Bindings for the document stage.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Throws, from_js};
use crate::read::document::{Document, PdfText};
use crate::stages::encode;

#[wasm_bindgen(js_name = jsonDocument)]
pub fn json_document(bytes: &[u8]) -> Throws<Vec<u8>> {
    Ok(encode(&Document::of_json(bytes)?))
}

#[wasm_bindgen(js_name = pdfDocument)]
pub fn pdf_document(text: Ts<PdfText>) -> Throws<Vec<u8>> {
    Ok(encode(&Document::of_pdf(&from_js(&text)?.runs)))
}
