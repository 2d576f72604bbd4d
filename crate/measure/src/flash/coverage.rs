//! How much of each cell a flashing shape covers, so that its area is exact to a part of a cell.
//!
//! A cell is the mean of its pixels. One on the shape's rim therefore changes by the share of it that is covered,
//! which is its change over that of the cell further in. This adds rim cells that change too little to flash by
//! themselves. It takes from those that do flash only where the shape is flat, since in a textured one a smaller
//! change is no smaller area.

use super::area::WHOLE;
use crate::frame::Grid;

/// A cell that changes by less than this share of the shape's change is outside it.
const STEADY: f32 = 0.125;
/// Two cells whose changes differ by less than this share are of one flat shape.
const FLAT: f32 = 0.06;
/// One flashing cell in this many tells which way the shape's colour changes.
const SAMPLED: usize = 16;

/// A weight for each cell. `moving` holds every cell in a transition, and `frames` are the newest and those before it.
pub fn weights(flashing: &[u8], moving: &[u8], frames: &[&Grid]) -> Vec<u8> {
    let changes = changes(flashing, frames);
    let of_shape: Vec<f32> = changes.iter().zip(flashing).map(|(change, cell)| change * f32::from(cell & 1)).collect();
    let sizes: Vec<f32> = changes.iter().map(|change| change.abs()).collect();
    // `f32::max` minds NaN, which keeps it from being vectorised.
    let wholes = around(&of_shape, |a, b| if a < b { b } else { a });
    let leasts = around(&sizes, |a, b| if b < a { b } else { a });
    let is_flat_beside = |cell: usize| {
        let (whole, slack) = (wholes[cell], FLAT * wholes[cell]);
        let is_whole = |other: &usize| (of_shape[*other] - whole).abs() < slack;
        neighbours(cell).filter(is_whole).any(|inner| neighbours(inner).filter(is_whole).nth(1).is_some())
    };
    let mut weights = flashing.to_vec();
    for cell in (0..Grid::CELLS).filter(|cell| leasts[*cell] < STEADY * wholes[*cell]) {
        let share = changes[cell] / wholes[cell];
        let is_partial =
            if flashing[cell] == WHOLE { share < 1.0 - FLAT && is_flat_beside(cell) } else { moving[cell] == 0 };
        if is_partial {
            weights[cell] = (share * f32::from(WHOLE) + 0.5) as u8;
        }
    }
    weights
}

/// How far each cell has changed the way that the shape has, since the frame that gives the widest swing.
fn changes(flashing: &[u8], frames: &[&Grid]) -> Vec<f32> {
    let change = |from: &Grid, cell: usize| {
        let planes = [(&frames[0].red, &from.red), (&frames[0].green, &from.green), (&frames[0].blue, &from.blue)];
        planes.map(|(now, before)| f32::from(now[cell]) - f32::from(before[cell]))
    };
    let sampled: Vec<usize> = (0..Grid::CELLS).filter(|cell| flashing[*cell] == WHOLE).step_by(SAMPLED).collect();
    let swing = |from: &Grid| {
        let changes = sampled.iter().map(|cell| change(from, *cell));
        changes.fold([0.0; 3], |sum, change| [0, 1, 2].map(|primary| sum[primary] + change[primary]))
    };
    // Only the latest swing counts: an earlier one may run the other way.
    let last = frames.get(1).map_or([0.0; 3], |before| swing(before));
    let swings = frames.iter().map(|from| (*from, swing(from)));
    let (from, way) = swings.max_by(|a, b| dot(a.1, last).total_cmp(&dot(b.1, last))).expect("the newest frame");
    let mut changes = vec![0.0; Grid::CELLS];
    let planes = [(&frames[0].red, &from.red), (&frames[0].green, &from.green), (&frames[0].blue, &from.blue)];
    for ((now, before), weight) in planes.into_iter().zip(way) {
        let steps = now.iter().zip(before).map(|(now, before)| i32::from(*now).wrapping_sub(i32::from(*before)));
        changes.iter_mut().zip(steps).for_each(|(change, step)| *change += step as f32 * weight);
    }
    changes
}

/// Each cell's value, joined with those of the eight around it.
fn around(values: &[f32], join: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    let join_shifted = |own: &mut [f32], others: &[f32], by: usize| {
        own[by..].iter_mut().zip(others).for_each(|(own, other)| *own = join(*own, *other));
        own.iter_mut().zip(&others[by..]).for_each(|(own, other)| *own = join(*own, *other));
    };
    let mut across = values.to_vec();
    across.chunks_mut(Grid::WIDTH).zip(values.chunks(Grid::WIDTH)).for_each(|(own, row)| join_shifted(own, row, 1));
    let mut joined = across.clone();
    join_shifted(&mut joined, &across, Grid::WIDTH);
    joined
}

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    const STEPS: [(isize, isize); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
    let (x, y) = (cell % Grid::WIDTH, cell / Grid::WIDTH);
    STEPS.iter().filter_map(move |(right, down)| {
        let (x, y) = (x.wrapping_add_signed(*right), y.wrapping_add_signed(*down));
        (x < Grid::WIDTH && y < Grid::HEIGHT).then(|| y * Grid::WIDTH + x)
    })
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
