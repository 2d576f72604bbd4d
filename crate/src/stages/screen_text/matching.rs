//! Which lines on screen belong together, and which show a given text.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use vera_measure::ocr::TextLine;

/// The share of a text's letter pairs that must be on screen for the text to be there.
const PRESENT: f64 = 0.7;
/// A block is looked for among this many of the latest ones, which keeps a long video linear.
const OPEN_BLOCKS: usize = 400;

/// Lower-case letters and digits alone, without accents, which the recogniser often drops.
pub fn letters(text: &str) -> String {
    text.nfkd().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Groups lines that are shown together, each right under the last.
pub fn blocks<'a>(lines: impl Iterator<Item = &'a TextLine>) -> Vec<Vec<&'a TextLine>> {
    let mut lines: Vec<&TextLine> = lines.collect();
    lines.sort_by(|a, b| a.span.start.total_cmp(&b.span.start).then(a.region.top().total_cmp(&b.region.top())));
    let mut blocks: Vec<Vec<&TextLine>> = Vec::new();
    for line in lines {
        let mut open = blocks.iter_mut().rev().take(OPEN_BLOCKS);
        match open.find(|block| block.last().is_some_and(|last| is_next_line(last, line))) {
            Some(block) => block.push(line),
            None => blocks.push(vec![line]),
        }
    }
    blocks
}

fn is_next_line(above: &TextLine, line: &TextLine) -> bool {
    let (upper, lower, size) = (above.region, line.region, above.size.max(line.size));
    above.span.overlap(line.span).is_some()
        && upper.left().max(lower.left()) < upper.right().min(lower.right())
        && (-0.3 * size..0.9 * size).contains(&(lower.top() - upper.bottom()))
        && above.size.min(line.size) > 0.6 * size
}

/// Those of `lines` that show `text`, in one piece or several, and whether together they show all of it.
pub fn showing<'a>(text: &str, lines: impl Iterator<Item = &'a TextLine>) -> (Vec<&'a TextLine>, bool) {
    let wanted = pairs(text);
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for line in lines {
        let has = pairs(&line.text);
        let shared: Vec<[char; 2]> = has.intersection(&wanted).copied().collect();
        if shared.len() as f64 >= PRESENT * has.len().min(wanted.len()).max(1) as f64 {
            found.push(line);
            seen.extend(shared);
        }
    }
    (found, seen.len() as f64 >= PRESENT * wanted.len() as f64)
}

/// Neighbouring letters, which survive a misread letter and any line breaking.
fn pairs(text: &str) -> HashSet<[char; 2]> {
    match letters(text).chars().collect::<Vec<_>>().as_slice() {
        [only] => HashSet::from([[*only, ' ']]),
        all => all.windows(2).map(|pair| [pair[0], pair[1]]).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::line;
    use super::*;

    fn is_shown(text: &str, lines: &[&str]) -> bool {
        showing(text, lines.iter().map(|text| line(text)).collect::<Vec<_>>().iter()).1
    }

    #[test]
    fn a_text_is_found_wrapped_misread_or_inside_a_longer_line() {
        assert!(is_shown("Three ways to save", &["THREE WAYS", "TO SAVE"]));
        assert!(is_shown("Café crème for two", &["Cafe crerne for two"]));
        assert!(is_shown("40%", &["Save 40% today"]));
    }

    #[test]
    fn other_words_or_half_of_them_are_not_the_text() {
        assert!(!is_shown("Three ways to save", &["Three ways"]));
        assert!(!is_shown("Three ways to save", &["We have the best days to share"]));
        assert!(!is_shown("40%", &["Save 45% today"]));
    }
}
