//! The lines of a JSON or PDF file.

use serde::Serialize;
use tsify::Tsify;
use unicode_segmentation::UnicodeSegmentation;

use super::{Phase, Stage};
use crate::asset::Kind;
use crate::context::Context;
use crate::read::document::Document;
use crate::read::format::Format;
use crate::report::Description;
use crate::text::{Origin, Passage, Place};
use crate::{Fault, phrase};

const MAX_JSON_BYTES: u64 = 20_000_000;
const MAX_PDF_BYTES: u64 = 200_000_000;
const MAX_PAGES: usize = 1000;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DocumentOrder {
    pub is_pdf: bool,
    pub max_pages: usize,
    /// Set for a file that is too large to read.
    pub refusal: Option<Fault>,
}

pub struct DocumentStage;

impl Stage for DocumentStage {
    type Order = DocumentOrder;
    type Output = Document;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(cx: &Context) -> Option<DocumentOrder> {
        let is_pdf = cx.asset.format() == Some(Format::Pdf);
        let (name, most) = if is_pdf { ("PDF", MAX_PDF_BYTES) } else { ("JSON file", MAX_JSON_BYTES) };
        let refusal = (cx.asset.bytes > most)
            .then(|| Fault::over_limit(format!("Vera reads a {name} of {} at most.", phrase::bytes(most))));
        (cx.kind() == Kind::Document).then_some(DocumentOrder { is_pdf, max_pages: MAX_PAGES, refusal })
    }

    fn describe(document: &Document, description: &mut Description) {
        description.facts.format = Some(if document.json.is_some() { "JSON" } else { "PDF" }.to_owned());
        description.facts.words = Some(document.worded().map(|line| line.text.unicode_words().count()).sum());
    }
}

/// The words, for the checks that read text from anywhere.
pub fn passages(document: &Document) -> Vec<Passage> {
    let passage = |text: String| Passage { origin: Origin::Copy, text, places: vec![Place::default()] };
    let texts = document.worded().map(|line| line.text.clone());
    // A PDF's phrases run over the ends of its lines.
    if document.json.is_some() {
        // A sign that stands alone is a unit.
        texts.filter(|text| text.contains(char::is_alphanumeric)).map(passage).collect()
    } else {
        vec![passage(texts.chain(document.furniture.iter().cloned()).collect::<Vec<_>>().join("\n"))]
    }
}
