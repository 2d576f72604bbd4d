//! A job run without a browser, for the fuzz targets and the tests of damaged files. Nothing is decoded but images.

#[cfg(test)]
mod tests;

use std::io::Cursor;

use serde::de::DeserializeOwned;
use vera_checks::{judge, registry};
use vera_job::readings::{StageName, Update, encode};
use vera_job::{Asset, PlanFile};
use vera_model::plan::Plan;
use vera_model::report::Report;
use vera_model::settings::Settings;
use vera_model::usage::UsageError;
use vera_model::{Fault, digest};
use vera_read::container::Container;
use vera_read::document::Document;
use vera_read::format::HEAD_BYTES;

use crate::stage::{captions, copy};
use crate::{Schedule, Task};

/// Checks files, given as names and contents, as one job.
pub fn check(files: &[(&str, &[u8])]) -> Result<Report, UsageError> {
    let (plans, files): (Vec<_>, Vec<_>) = files.iter().copied().partition(|(name, _)| Plan::is_file_name(name));
    let plans = plans
        .iter()
        .map(|(name, bytes)| PlanFile::read(name, bytes, registry::validate_limits))
        .collect::<Result<_, _>>()?;
    let asset =
        |(name, bytes): &(&str, &[u8])| Asset::new(name, bytes.len() as u64, &bytes[..bytes.len().min(HEAD_BYTES)]);
    let mut schedule = Schedule::new(files.iter().map(asset).collect(), plans, Settings::default())?;
    for (index, (_, bytes)) in files.iter().enumerate() {
        while let tasks @ [_, ..] = schedule.issue_tasks(index).as_slice() {
            for task in tasks {
                match run(task, bytes) {
                    Ok(output) => schedule.hand_in(index, task.ticket, Update::Done(&output)),
                    Err(fault) => schedule.hand_in(index, task.ticket, Update::Failed(fault)),
                }
            }
        }
        judge::timeline(&registry::context(schedule.job(), index));
    }
    Ok(vera_gate::report(schedule.job()))
}

fn run(task: &Task, bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let source = &mut Cursor::new(bytes);
    Ok(match task.stage {
        StageName::Container => encode(&Container::read_alone(source)?),
        StageName::Digest => encode(&digest::of_bytes(bytes)),
        StageName::Image => encode(&vera_measure::image::examine(bytes, &params(task))?),
        StageName::Captions => encode(&captions::run(source, &params(task))?),
        StageName::Copy => encode(&copy::run(source, &params(task))?),
        StageName::Document if task.params["is_pdf"] == false => encode(&Document::of_json(bytes)?),
        _ => return Err(Fault::unsupported("This needs a browser.")),
    })
}

fn params<Params: DeserializeOwned>(task: &Task) -> Params {
    serde_json::from_value(task.params.clone()).expect("the stage's own params")
}
