//! Which stages an asset still needs, and their results as they come in.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use super::Job;
use crate::context::Context;
use crate::stages::{Phase, StageName, Update};

/// One stage to run on one asset.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Task {
    /// Names this run of the stage when its result is handed in.
    pub ticket: u32,
    pub asset: usize,
    pub stage: StageName,
    pub phase: Phase,
    #[tsify(type = "unknown")]
    pub order: Value,
}

struct Issued {
    ticket: u32,
    order_digest: String,
    settled: bool,
}

pub struct Schedule {
    issued: Vec<BTreeMap<StageName, Issued>>,
    last_ticket: u32,
}

impl Schedule {
    pub fn new(assets: usize) -> Self {
        Self { issued: (0..assets).map(|_| BTreeMap::new()).collect(), last_ticket: 0 }
    }
}

impl Job {
    /// Issues the tasks that can start now. A phase starts when the phases before it have settled.
    pub fn issue_tasks(&mut self, asset: usize) -> Vec<Task> {
        for phase in Phase::ALL {
            let cx = Context::new(self, asset);
            let issued = &self.schedule.issued[asset];
            let stages = || StageName::ALL.iter().copied().filter(|stage| stage.phase(&cx) == phase);
            let is_running = stages().any(|stage| issued.get(&stage).is_some_and(|run| !run.settled));
            let early = StageName::ALL.iter().copied().filter(|stage| phase == Phase::Signal && stage.starts_early());
            let new = stages().chain(early).filter(|stage| !issued.contains_key(stage));
            let orders: Vec<_> = new.filter_map(|stage| Some((stage, stage.phase(&cx), stage.order(&cx)?))).collect();
            if is_running || !orders.is_empty() {
                return orders
                    .into_iter()
                    .map(|(stage, phase, order)| self.issue(asset, stage, phase, order))
                    .collect();
            }
        }
        Vec::new()
    }

    fn issue(&mut self, asset: usize, stage: StageName, phase: Phase, order: Value) -> Task {
        self.schedule.last_ticket += 1;
        let ticket = self.schedule.last_ticket;
        let issued = Issued { ticket, order_digest: crate::digest::of_value(&order), settled: false };
        self.schedule.issued[asset].insert(stage, issued);
        Task { ticket, asset, stage, phase, order }
    }

    /// Takes a task's result. One for a task that has been replaced, or has already ended, is dropped.
    pub fn hand_in(&mut self, asset: usize, ticket: u32, update: Update) {
        let mut runs = self.schedule.issued[asset].iter_mut();
        if let Some((stage, run)) = runs.find(|(_, run)| run.ticket == ticket && !run.settled) {
            run.settled = !matches!(update, Update::Partial(_));
            self.assets[asset].readings.update(*stage, update);
        }
    }

    /// Lets the stages that failed or were cancelled be issued again.
    pub fn retry(&mut self, asset: usize) {
        let failed: Vec<StageName> = self.assets[asset].readings.faults().iter().map(|(stage, _)| *stage).collect();
        failed.into_iter().for_each(|stage| self.forget(asset, stage));
    }

    /// Forgets what was measured to an order that the present settings no longer give.
    pub(super) fn drop_stale_readings(&mut self) {
        for asset in 0..self.assets.len() {
            // A stage gives no order once what it builds on is forgotten, so all are compared before any is forgotten.
            loop {
                let cx = Context::new(self, asset);
                let is_stale = |stage: &StageName, run: &Issued| {
                    stage.order(&cx).is_some_and(|order| crate::digest::of_value(&order) != run.order_digest)
                };
                let runs = self.schedule.issued[asset].iter();
                let stale: Vec<_> = runs.filter(|(stage, run)| is_stale(stage, run)).map(|(stage, _)| *stage).collect();
                if stale.is_empty() {
                    break;
                }
                stale.into_iter().for_each(|stage| self.forget(asset, stage));
            }
        }
    }

    fn forget(&mut self, asset: usize, stage: StageName) {
        self.schedule.issued[asset].remove(&stage);
        self.assets[asset].readings.update(stage, Update::Forget);
    }
}
