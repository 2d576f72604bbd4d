//! What each of the plan's zones holds, frame by frame.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::frame::Frame;
use crate::picture::Grid;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ZonesOrder {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ZonesSample {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ZoneTracks {}

/// What must be taken from the full-size frame. It depends on no other frame.
pub fn sample(_order: &ZonesOrder, _frame: Frame, _grid: &Grid) -> ZonesSample {
    ZonesSample {}
}

pub struct ZonesMeter {}

impl ZonesMeter {
    pub fn new(_order: &ZonesOrder) -> Self {
        Self {}
    }

    pub fn push(&mut self, _time: f64, _grid: &Grid, _sample: &ZonesSample) {}

    pub fn result(&self, _end: f64) -> ZoneTracks {
        ZoneTracks {}
    }
}
