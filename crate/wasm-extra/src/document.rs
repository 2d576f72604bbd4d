//! Bindings for the document stage.

use tsify::Ts;
use vera_binding::{Throws, from_js};
use vera_read::document::{Document, PdfText};
use wasm_bindgen::prelude::*;

use vera_job::readings::encode;

#[wasm_bindgen(js_name = jsonDocument)]
pub fn json_document(bytes: &[u8]) -> Throws<Vec<u8>> {
    Ok(encode(&Document::of_json(bytes)?))
}

#[wasm_bindgen(js_name = pdfDocument)]
pub fn pdf_document(text: Ts<PdfText>) -> Throws<Vec<u8>> {
    Ok(encode(&Document::of_pdf(&from_js(&text)?.runs)))
}
