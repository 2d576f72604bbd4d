//! Footage that moves in jerks: the picture changes a few times a second, at an even beat, and is held in between.
//!
//! A slide show has no such beat or changes its scene each time, and drawn animation has more pictures a second.

use std::ops::Range;

use super::Material;
use super::motion::LEAP_CORRELATION;
use crate::picture::Picture;

/// Each picture is held for between these seconds, which is from five pictures a second down to under one.
const HELD_S: Range<f64> = 0.19..1.3;
/// Each hold is within this share of the length of the one before.
const UNEVENNESS: f64 = 0.3;
/// So many holds in a row are no accident of the motion.
const FEWEST_HOLDS: usize = 6;
/// A new picture changes this share of the frame, as a counter or a caption over a photograph does not.
const LEAST_EXTENT: f32 = 0.1;

#[derive(Debug, Clone, PartialEq)]
pub struct Jerky {
    pub frames: Range<usize>,
    pub pictures: usize,
}

impl Picture {
    pub fn jerky_stretches(&self) -> Vec<Jerky> {
        let starts: Vec<usize> = (1..self.frames.len()).filter(|frame| !self.is_repeat(*frame)).collect();
        let is_step = |hold: &Range<usize>| {
            let change = &self.frames[hold.end].change;
            hold.len() > 1
                && HELD_S.contains(&self.span(hold.clone()).seconds())
                && change.extent >= LEAST_EXTENT
                && change.edge_correlation >= LEAP_CORRELATION
                && !self.is_relit(hold.end)
                && self.shots().material_at(hold.start) == Material::Filmed
        };
        let holds: Vec<Range<usize>> = starts.windows(2).map(|pair| pair[0]..pair[1]).filter(is_step).collect();
        let keeps_the_beat = |a: &Range<usize>, b: &Range<usize>| {
            let (first, second) = (self.span(a.clone()).seconds(), self.span(b.clone()).seconds());
            a.end == b.start && (first - second).abs() <= UNEVENNESS * first.max(second)
        };
        let runs = holds.chunk_by(keeps_the_beat).filter(|run| run.len() >= FEWEST_HOLDS);
        runs.map(|run| Jerky { frames: run[0].start..run[run.len() - 1].end, pictures: run.len() }).collect()
    }
}
