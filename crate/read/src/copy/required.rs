//! Which of the blocks that a plan requires a page lacks.

use scraper::{ElementRef, Html, Selector};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UnfilledBlock {
    pub selector: String,
    /// It is there, and shows nothing.
    pub is_empty: bool,
}

pub fn unfilled_blocks(html: &str, selectors: &[String]) -> Vec<UnfilledBlock> {
    if selectors.is_empty() {
        return Vec::new();
    }
    let page = Html::parse_document(html);
    let unfilled = |written: &String| {
        let selector = Selector::parse(written).ok()?;
        let mut matches = page.select(&selector).peekable();
        let is_empty = matches.peek().is_some();
        (!matches.any(has_content)).then(|| UnfilledBlock { selector: written.clone(), is_empty })
    };
    selectors.iter().filter_map(unfilled).collect()
}

fn has_content(block: ElementRef) -> bool {
    block.text().any(|text| !text.trim().is_empty())
        || block
            .descendent_elements()
            .any(|inner| matches!(inner.value().name(), "img" | "hr") || inner.attr("background").is_some())
}
