//! The picture behind each text that the plan declares.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::frame::Frame;
use crate::picture::Grid;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct BackdropOrder {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BackdropSample {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Backdrops {}

/// What must be taken from the full-size frame. It depends on no other frame.
pub fn sample(_order: &BackdropOrder, _frame: Frame, _grid: &Grid) -> BackdropSample {
    BackdropSample {}
}

pub struct BackdropMeter {}

impl BackdropMeter {
    pub fn new(_order: &BackdropOrder) -> Self {
        Self {}
    }

    pub fn push(&mut self, _time: f64, _grid: &Grid, _sample: &BackdropSample) {}

    pub fn result(&self, _end: f64) -> Backdrops {
        Backdrops {}
    }
}
