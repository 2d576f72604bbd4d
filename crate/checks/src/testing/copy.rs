//! Made-up copy.

use vera_job::readings::{Reading, Readings};
use vera_model::report::{Finding, Row};
use vera_read::format::Format;

use super::Fixture;

pub fn copy(name: &str, text: &str) -> Fixture {
    let copy = vera_read::copy::read(text.as_bytes(), Format::of_name(name).unwrap()).unwrap();
    Fixture::of(name, |readings| readings.copy = Reading::Done(copy))
}

impl Fixture {
    /// Has the plan require these blocks of the copy, and reads it for them.
    pub fn requiring_blocks(mut self, selectors: &[&str]) -> Self {
        let selectors: Vec<String> = selectors.iter().map(ToString::to_string).collect();
        if let Reading::Done(copy) = &mut self.assets[0].readings.copy {
            copy.unfilled = vera_read::copy::unfilled_blocks(copy.html.as_deref().unwrap_or_default(), &selectors);
        }
        self.plan(serde_json::json!({"email_blocks": selectors}))
    }
}

/// An examined GIF, whose first frame is blank or striped.
pub fn gif(opens_blank: bool) -> impl FnOnce(&mut Readings) {
    let rgba: Vec<u8> = (0..64 * 64)
        .flat_map(|at| [if opens_blank || at / 512 % 2 == 0 { 255 } else { 0 }; 3].into_iter().chain([255]))
        .collect();
    let preview = vera_measure::image::Preview::of(&rgba, 64, 64);
    |readings| readings.image = Reading::Done(vera_measure::image::Image { frames: 3, preview, ..Default::default() })
}

/// Asserts that the row's findings are these, by line (0 for none) and some of their words.
#[track_caller]
pub fn assert_says(row: &Row, expected: &[(u32, &str)]) {
    let agrees = |(finding, (line, words)): (&Finding, &(u32, &str))| {
        finding.line.unwrap_or(0) == *line && finding.message.contains(words)
    };
    let ran = row.reason.is_none() || !row.findings.is_empty();
    assert!(ran && row.findings.len() == expected.len() && row.findings.iter().zip(expected).all(agrees), "{row:#?}");
}
