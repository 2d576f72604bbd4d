//! The WCAG contrast between letters and what lies right beside them, in a picture that holds both.
//!
//! The picture is cut into tiles about one em across. Where a tile holds strokes of the ink's colour, the ground is
//! what borders them, so an outline counts as ground (WCAG 2.2, "contrast ratio", note 5). Letters that have sunk into
//! their ground leave no strokes, so they are found by their absence.

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::frame::Patch;

/// No upright stroke is wider than this, in ems.
pub const WIDEST_STROKE: f64 = 0.4;
/// The line's contrast is that of the tile which this share of its tiles fall below.
const WORST_SHARE: f64 = 0.2;
/// A stroke's border must beat the tile's wider ground by this factor to count as an outline rather than as ringing.
const OUTLINE_GAIN: f32 = 1.3;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// From 1 to 21.
    pub ratio: f32,
    pub ground: [u8; 3],
}

/// What is known of the letters in a patch.
#[derive(Debug, Clone, Copy)]
pub struct Lettering {
    pub ink: [u8; 3],
    /// The font's size, in the patch's pixels.
    pub em: f64,
    /// The least that the words can measure, laid end to end, in ems.
    pub length: f64,
}

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| crate::colours::linear(code as f64 / 255.0) as f32));

fn luminance(colour: [u8; 3]) -> f32 {
    let [red, green, blue] = colour.map(|code| LINEAR[usize::from(code)]);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

pub fn luma([red, green, blue]: [u8; 3]) -> u8 {
    ((54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) >> 8) as u8
}

impl Contrast {
    pub fn between(ink: [u8; 3], ground: [u8; 3]) -> Self {
        let (a, b) = (luminance(ink) + 0.05, luminance(ground) + 0.05);
        Self { ratio: a.max(b) / a.min(b), ground }
    }

    /// The one that `share` of them fall below.
    pub fn quantile(all: &mut [Contrast], share: f64) -> Option<Contrast> {
        let at = ((all.len() as f64 * share) as usize).min(all.len().checked_sub(1)?);
        Some(*all.select_nth_unstable_by(at, |a, b| a.ratio.total_cmp(&b.ratio)).1)
    }
}

/// Video keeps colour at half size, so a stroke's hue is held more loosely than its brightness.
pub fn is_ink(pixel: [u8; 3], ink: [u8; 3]) -> bool {
    luma(pixel).abs_diff(luma(ink)) <= 28 && (0..3).all(|channel| pixel[channel].abs_diff(ink[channel]) <= 80)
}

/// The runs of a row that `is_inked` picks, that are at most `widest` long and touch neither end.
pub fn strokes(row: &[[u8; 3]], widest: f64, is_inked: impl Fn([u8; 3]) -> bool) -> Vec<Range<usize>> {
    let (mut found, mut from) = (Vec::new(), 0);
    for (x, _) in row.iter().enumerate().filter(|(_, pixel)| !is_inked(**pixel)) {
        if from > 0 && x > from && (x - from) as f64 <= widest {
            found.push(from..x);
        }
        from = x + 1;
    }
    found
}

#[derive(Clone, Default)]
struct Tile {
    /// For each stroke that crosses a row, the weaker of its two borders.
    borders: Vec<Contrast>,
    inked: Vec<Contrast>,
    others: Vec<Contrast>,
}

pub fn measure(patch: &Patch, lettering: Lettering) -> Option<Contrast> {
    let em = lettering.em.clamp(4.0, (patch.height as f64).max(4.0));
    let (mut seen, mut beside, mut apart) = (Vec::new(), Vec::new(), Vec::new());
    for mut band in tiles(patch, lettering.ink, em) {
        let has_strokes = |tile: &Tile| tile.borders.len() as f64 >= em * 0.4;
        let bare = if band.iter().any(has_strokes) { &mut beside } else { &mut apart };
        for tile in &mut band {
            if has_strokes(tile) { seen.extend(tile.around_strokes()) } else { bare.extend(tile.overall()) }
        }
    }
    // Letters that were not seen stand on the tiles without strokes, most likely beside those that were.
    let bare = if beside.is_empty() && seen.is_empty() { &mut apart } else { &mut beside };
    let unseen = (lettering.length.ceil() as usize).saturating_sub(seen.len()).min(bare.len());
    seen.extend((0..unseen).filter_map(|nth| Contrast::quantile(bare, (nth as f64 + 0.5) / unseen as f64)));
    Contrast::quantile(&mut seen, WORST_SHARE)
}

fn tiles(patch: &Patch, ink: [u8; 3], em: f64) -> Vec<Vec<Tile>> {
    let count = |pixels: usize, each: f64| ((pixels as f64 / each).round() as usize).max(1);
    let (columns, bands) = (count(patch.width, em), count(patch.height, em * 1.3));
    let reach = (em / 10.0).round().max(2.0) as usize;
    let mut tiles = vec![vec![Tile::default(); columns]; bands];
    for (y, row) in patch.pixels.chunks_exact(patch.width.max(1)).enumerate() {
        let band = &mut tiles[y * bands / patch.height];
        let against_ink = |pixel: &[u8; 3]| Contrast::between(ink, *pixel);
        for (x, pixel) in row.iter().enumerate().skip(y % 2).step_by(2) {
            let tile = &mut band[x * columns / patch.width];
            if is_ink(*pixel, ink) { &mut tile.inked } else { &mut tile.others }.push(against_ink(pixel));
        }
        for stroke in strokes(row, em * WIDEST_STROKE, |pixel| is_ink(pixel, ink)) {
            let sides =
                [stroke.start.saturating_sub(reach)..stroke.start, stroke.end..row.len().min(stroke.end + reach)];
            let by_ratio = |a: &Contrast, b: &Contrast| a.ratio.total_cmp(&b.ratio);
            let borders = sides.into_iter().filter_map(|side| row[side].iter().map(against_ink).max_by(by_ratio));
            band[stroke.start * columns / patch.width].borders.extend(borders.min_by(by_ratio));
        }
    }
    tiles
}

impl Tile {
    fn around_strokes(&mut self) -> Option<Contrast> {
        // Above the median, because the letters' soft edges are among these pixels.
        let ground = Contrast::quantile(&mut self.others, 0.6)?;
        let border = Contrast::quantile(&mut self.borders, 0.5)?;
        let stands_apart = border.ratio > ground.ratio * OUTLINE_GAIN;
        Some(if stands_apart { border } else { ground })
    }

    fn overall(&mut self) -> Option<Contrast> {
        self.others.append(&mut self.inked);
        Contrast::quantile(&mut self.others, 0.5)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub const WHITE: [u8; 3] = [255; 3];
    const LETTERING: Lettering = Lettering { ink: WHITE, em: 32.0, length: 7.0 };

    /// Eight ems of upright white strokes, 4 px wide, in the middle of a box of 16 × 1.5 ems.
    pub fn lettered(outline: Option<[u8; 3]>, ground: impl Fn(usize) -> [u8; 3]) -> Patch {
        let pixel = |x: usize, y: usize| match ((128..384).contains(&x) && (12..36).contains(&y), x % 12) {
            (true, 4..8) => WHITE,
            (true, 2..10) => outline.unwrap_or(ground(x)),
            _ => ground(x),
        };
        Patch { width: 512, height: 48, pixels: (0..512 * 48).map(|at| pixel(at % 512, at / 512)).collect() }
    }

    fn ratio(patch: &Patch) -> f32 {
        measure(patch, LETTERING).unwrap().ratio
    }

    #[test]
    fn a_plain_ground_gives_the_wcag_ratio_whatever_the_letters_cover() {
        for (ground, wanted) in [([0; 3], 21.0), ([0x77; 3], 4.478), ([255, 0, 0], 3.998), ([0xee; 3], 1.16)] {
            let found = measure(&lettered(None, |_| ground), LETTERING).unwrap();
            assert!((found.ratio - wanted).abs() < 0.01 && found.ground == ground, "{found:?}");
        }
    }

    #[test]
    fn an_outline_saves_white_letters_on_white() {
        assert_eq!(ratio(&lettered(None, |_| WHITE)), 1.0);
        assert!(ratio(&lettered(Some([0; 3]), |_| WHITE)) > 20.0);
    }

    #[test]
    fn letters_lost_on_half_the_ground_count_and_a_bright_margin_does_not() {
        assert_eq!(ratio(&lettered(None, |x| if x < 256 { [0; 3] } else { WHITE })), 1.0);
        assert!(ratio(&lettered(None, |x| if (120..392).contains(&x) { [0; 3] } else { WHITE })) > 20.0);
    }

    #[test]
    fn an_empty_patch_has_no_contrast() {
        assert_eq!(measure(&Patch::default(), LETTERING), None);
    }
}
