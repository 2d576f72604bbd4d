//! General and red flashes, tracked by area in linear light.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::frame::Frame;
use crate::picture::Grid;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FlashOrder {
    /// How many times the frames play again after the first.
    pub replays: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FlashSample {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Flashes {}

/// What must be taken from the full-size frame. It depends on no other frame.
pub fn sample(_order: &FlashOrder, _frame: Frame, _grid: &Grid) -> FlashSample {
    FlashSample {}
}

pub struct FlashMeter {}

impl FlashMeter {
    pub fn new(_order: &FlashOrder) -> Self {
        Self {}
    }

    pub fn push(&mut self, _time: f64, _grid: &Grid, _sample: &FlashSample) {}

    pub fn result(&self, _end: f64) -> Flashes {
        Flashes {}
    }
}
