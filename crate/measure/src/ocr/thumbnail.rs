//! A small grey picture: enough to tell what has changed, and whether a line that was read is still there.

use std::ops::Range;

use vera_model::{Fault, Region};

use crate::frame::{Frame, Patch};

const CELL: usize = 12;
/// A cell has changed when a few pixels differ plainly, or many of them faintly. Compression does neither.
const PLAIN_STEP: u8 = 28;
const PLAIN_PIXELS: usize = 4;
const FAINT_STEP: u8 = 10;
const FAINT_PIXELS: usize = 30;
/// A cell is flat when no colour steps by this many levels over two pixels.
const DETAIL_STEP: u8 = 8;
/// A plain ground is this share of a region, in two neighbouring bands of so many levels.
const GROUND_SHARE: f64 = 0.55;
const GROUND_BAND: usize = 4;

#[derive(Clone)]
pub struct Thumbnail {
    pub time: f64,
    width: usize,
    height: usize,
    grey: Vec<u8>,
}

impl Thumbnail {
    pub fn new(time: f64, frame: Frame, longest_side: usize) -> Result<Self, Fault> {
        let (width, height) = frame.format.fitted_size(longest_side);
        Ok(Self { time, width, height, grey: frame.fitted_luma(longest_side)? })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.grey[y * self.width..][..self.width]
    }

    fn pixels_of(&self, region: Region) -> (Range<usize>, Range<usize>) {
        let range = |from: f64, to: f64, size: usize| {
            let end = ((to * size as f64).ceil() as usize).min(size);
            ((from * size as f64) as usize).min(end)..end
        };
        (range(region.left(), region.right(), self.width), range(region.top(), region.bottom(), self.height))
    }

    /// The region alone, to compare with the same region of a later thumbnail.
    pub fn part(&self, region: Region) -> Thumbnail {
        let (columns, rows) = self.pixels_of(region);
        let grey = rows.clone().flat_map(|y| &self.row(y)[columns.clone()]).copied().collect();
        Self { time: self.time, width: columns.len(), height: rows.len(), grey }
    }

    fn has_changed(&self, other: &Thumbnail, columns: Range<usize>, rows: Range<usize>) -> bool {
        let pairs = rows.map(|y| (&self.row(y)[columns.clone()], &other.row(y)[columns.clone()]));
        let (mut plain, mut faint) = (0, 0);
        for (own, others) in pairs {
            for step in own.iter().zip(others).map(|(a, b)| a.abs_diff(*b)) {
                plain += usize::from(step > PLAIN_STEP);
                faint += usize::from(step > FAINT_STEP);
            }
        }
        plain >= PLAIN_PIXELS || faint >= FAINT_PIXELS
    }

    /// Whether most of the region is of one shade, as a slide is and footage is not.
    pub fn has_plain_ground(&self, region: Region) -> bool {
        let (columns, rows) = self.pixels_of(region);
        let mut counts = [0u32; 256 / GROUND_BAND];
        let levels = rows.step_by(3).flat_map(|y| self.row(y)[columns.clone()].iter().step_by(3));
        levels.for_each(|level| counts[usize::from(*level) / GROUND_BAND] += 1);
        let most = counts.windows(2).map(|pair| pair[0] + pair[1]).max().unwrap_or(0);
        f64::from(most) >= GROUND_SHARE * f64::from(counts.iter().sum::<u32>())
    }

    /// The least box that holds all the region's detail, if it has any.
    pub fn detail_in(&self, region: Region) -> Option<Region> {
        let (columns, rows) = self.pixels_of(region);
        let is_edge = |three: &[u8]| three[0].abs_diff(three[2]) >= DETAIL_STEP;
        let of_row = |y: usize| {
            let row = || self.row(y)[columns.clone()].windows(3);
            Some([columns.start + row().position(is_edge)?, y, columns.start + row().rposition(is_edge)? + 3, y + 1])
        };
        let join = |a: [usize; 4], b: [usize; 4]| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]];
        let [left, top, right, bottom] = rows.filter_map(of_row).reduce(join)?.map(|edge| edge as f64);
        let (width, height) = (self.width as f64, self.height as f64);
        Some(Region::from_edges(left / width, top / height, right / width, bottom / height))
    }

    /// The share of the cells `within` that differ from the other thumbnail's.
    pub fn changed_share(&self, other: &Thumbnail, within: Region) -> f64 {
        let (columns, rows) = self.pixels_of(within);
        let all = cells(rows).flat_map(|rows| cells(columns.clone()).map(move |columns| (columns, rows.clone())));
        let changed = all.clone().filter(|(columns, rows)| self.has_changed(other, columns.clone(), rows.clone()));
        changed.count() as f64 / all.count().max(1) as f64
    }

    /// Each row's runs of cells that differ from the other thumbnail's, and are not flat in `picture`, which this is of.
    pub fn changed_detail(&self, other: &Thumbnail, picture: &Patch) -> Vec<Region> {
        let has_detail = |columns: &Range<usize>, y: usize| {
            let row = picture.pixels[y * self.width..][columns.start..self.width.min(columns.end + 2)].as_flattened();
            row.iter().zip(row.iter().skip(6)).any(|(a, b)| a.abs_diff(*b) >= DETAIL_STEP)
        };
        let (width, height) = (self.width as f64, self.height as f64);
        let mut regions = Vec::new();
        for rows in cells(0..self.height) {
            let is_wanted = |columns: &Range<usize>| {
                self.has_changed(other, columns.clone(), rows.clone()) && rows.clone().any(|y| has_detail(columns, y))
            };
            let wanted: Vec<Range<usize>> = cells(0..self.width).filter(is_wanted).collect();
            regions.extend(wanted.chunk_by(|a, b| b.start - a.end <= 2 * CELL).map(|run| {
                let [left, right] = [run[0].start, run[run.len() - 1].end].map(|x| x as f64 / width);
                Region::from_edges(left, rows.start as f64 / height, right, rows.end as f64 / height)
            }));
        }
        regions
    }

    pub fn copy(&mut self, from: &Thumbnail, region: Region) {
        let (columns, rows) = self.pixels_of(region);
        rows.for_each(|y| self.grey[y * self.width..][columns.clone()].copy_from_slice(&from.row(y)[columns.clone()]));
    }

    pub fn clear(&mut self, region: Region) {
        let (columns, rows) = self.pixels_of(region);
        rows.for_each(|y| self.grey[y * self.width..][columns.clone()].fill(0));
    }
}

fn cells(range: Range<usize>) -> impl Iterator<Item = Range<usize>> + Clone {
    range.clone().step_by(CELL).map(move |at| at..range.end.min(at + CELL))
}

/// The strongest edges of a line's letters, and the pixels around them.
pub struct EdgeTemplate {
    /// One list for each stretch of the line about a letter long.
    letters: Vec<Vec<Edge>>,
    pixels: Vec<(u32, u8)>,
}

struct Edge {
    light: u32,
    dark: u32,
    step: u8,
}

/// How a later or earlier thumbnail compares with a template.
#[derive(Debug, Clone, Copy, Default)]
pub struct Likeness {
    /// Whether most edges show, in every letter.
    pub is_present: bool,
    /// The share of its edges' strength that is left to the letter that has least.
    pub worst_letter: f32,
    /// The edges' strength over what it was.
    pub gain: f32,
    /// The share of the pixels around the line that differ plainly.
    pub disturbed: f32,
}

impl EdgeTemplate {
    pub fn new(thumbnail: &Thumbnail, region: Region) -> Self {
        let (columns, rows) = thumbnail.pixels_of(region);
        let (width, grey) = (thumbnail.width, &thumbnail.grey);
        let places = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
        let mut edges: Vec<(usize, Edge)> = Vec::new();
        // An edge is taken across two pixels, which a shift of half a pixel hardly changes.
        for (x, y) in places.filter(|(x, y)| x + 2 < width && y + 2 < thumbnail.height) {
            let at = y * width + x;
            edges.extend([at + 2, at + 2 * width].map(|other| {
                let (light, dark) = if grey[at] > grey[other] { (at, other) } else { (other, at) };
                (x - columns.start, Edge { light: light as u32, dark: dark as u32, step: grey[light] - grey[dark] })
            }));
        }
        let strong = super::ink::quantile(edges.iter().map(|(_, edge)| edge.step), 0.97).max(8) / 2;
        let letter = (rows.len() * 2 / 3).max(4);
        let mut letters: Vec<Vec<Edge>> = (0..=columns.len() / letter).map(|_| Vec::new()).collect();
        edges.into_iter().filter(|(_, edge)| edge.step > strong).for_each(|(x, edge)| letters[x / letter].push(edge));
        // A few edges are a speck of the background, or the fringe of the next letter.
        let typical = letters.iter().map(Vec::len).sum::<usize>() / letters.len();
        letters.retain(|edges| edges.len() > typical / 3);
        // Far enough above and below to get past a plate.
        let around = rows.start.saturating_sub(rows.len())..thumbnail.height.min(rows.end + rows.len());
        let around = around.step_by(2).flat_map(|y| columns.clone().step_by(3).map(move |x| y * width + x));
        let pixels = around.map(|at| (at as u32, grey[at])).collect();
        Self { letters, pixels }
    }

    pub fn likeness(&self, thumbnail: &Thumbnail) -> Likeness {
        let grey = |at: u32| thumbnail.grey[at as usize];
        let (mut all, mut least_there, mut least_kept) = (Tally::default(), 1.0f32, 1.0f32);
        for edges in &self.letters {
            let mut letter = Tally::default();
            for edge in edges {
                let now = grey(edge.light).saturating_sub(grey(edge.dark));
                [&mut letter, &mut all].into_iter().for_each(|tally| tally.add(edge.step, now));
            }
            least_there = least_there.min(letter.share(letter.there));
            least_kept = least_kept.min(letter.share(letter.kept));
        }
        let disturbed = self.pixels.iter().filter(|(at, was)| grey(*at).abs_diff(*was) > PLAIN_STEP).count();
        Likeness {
            is_present: all.share(all.there) >= 0.65 && least_there >= 0.3,
            worst_letter: least_kept,
            gain: all.share(all.now),
            disturbed: disturbed as f32 / self.pixels.len().max(1) as f32,
        }
    }
}

/// Sums of edges' steps.
#[derive(Default)]
struct Tally {
    then: f32,
    now: f32,
    /// What is left of each step.
    kept: f32,
    /// The whole step of each edge that still shows, since a ground that brightens weakens them all.
    there: f32,
}

impl Tally {
    fn add(&mut self, then: u8, now: u8) {
        self.then += f32::from(then);
        self.now += f32::from(now);
        self.kept += f32::from(now.min(then));
        self.there += if now >= (then / 5).max(4) { f32::from(then) } else { 0.0 };
    }

    fn share(&self, part: f32) -> f32 {
        part / self.then.max(1.0)
    }
}
