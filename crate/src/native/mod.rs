//! A job run without a browser, for the fuzz targets and the tests of damaged files. Nothing is decoded but images.

#[cfg(test)]
mod tests;

use std::io::Cursor;

use serde::de::DeserializeOwned;

use crate::asset::Asset;
use crate::job::{Job, PlanFile, Task};
use crate::plan::Plan;
use crate::read::container::Container;
use crate::read::document::Document;
use crate::read::format::HEAD_BYTES;
use crate::report::Report;
use crate::settings::{Settings, UsageError};
use crate::stages::{StageName, Update, captions, copy, encode};
use crate::timeline::Timeline;
use crate::{Fault, context::Context, digest, judge};

/// Checks files, given as names and contents, as one job.
pub fn check(files: &[(&str, &[u8])]) -> Result<Report, UsageError> {
    let (plans, files): (Vec<_>, Vec<_>) = files.iter().copied().partition(|(name, _)| Plan::is_file_name(name));
    let plans = plans.iter().map(|(name, bytes)| PlanFile::read(name, bytes)).collect::<Result<_, _>>()?;
    let asset =
        |(name, bytes): &(&str, &[u8])| Asset::new(name, bytes.len() as u64, &bytes[..bytes.len().min(HEAD_BYTES)]);
    let mut job = Job::new(files.iter().map(asset).collect(), plans, Settings::default())?;
    for (index, (_, bytes)) in files.iter().enumerate() {
        while let tasks @ [_, ..] = job.issue_tasks(index).as_slice() {
            for task in tasks {
                match run(task, bytes) {
                    Ok(output) => job.hand_in(index, task.ticket, Update::Done(&output)),
                    Err(fault) => job.hand_in(index, task.ticket, Update::Failed(fault)),
                }
            }
        }
        Timeline::of(&Context::new(&job, index));
    }
    Ok(judge::report(&job))
}

fn run(task: &Task, bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let source = &mut Cursor::new(bytes);
    Ok(match task.stage {
        StageName::Container => encode(&Container::read_alone(source)?),
        StageName::Digest => encode(&digest::of_bytes(bytes)),
        StageName::Image => encode(&vera_measure::image::examine(bytes, &order(task), |_| {})?),
        StageName::Captions => encode(&captions::run(source, &order(task))?),
        StageName::Copy => encode(&copy::run(source, order(task))?),
        StageName::Document if task.order["is_pdf"] == false => encode(&Document::of_json(bytes)?),
        _ => return Err(Fault::unsupported("This needs a browser.")),
    })
}

fn order<Order: DeserializeOwned>(task: &Task) -> Order {
    serde_json::from_value(task.order.clone()).expect("the stage's own order")
}
