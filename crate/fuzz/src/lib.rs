//! What the fuzz targets share. Run one from `crate/` with `cargo +nightly fuzz run srt`.

use std::io::Cursor;

use serde_json::json;
use vera::asset::Asset;
use vera::job::Job;
use vera::read::format::Format;
use vera::settings::Settings;
use vera::stages::captions::CaptionsOrder;
use vera::stages::{Reading, Readings, captions, copy};

/// Reads a caption file, and runs every check on it.
pub fn check_captions(name: &str, format: Format, bytes: &[u8]) {
    let order = CaptionsOrder::File { format, name: name.to_owned() };
    if let Ok(output) = captions::run(&mut Cursor::new(bytes), &order) {
        judge(name, |readings| readings.captions = Reading::Done(output));
    }
}

/// Reads a piece of copy, and runs every check on it.
pub fn check_copy(name: &str, bytes: &[u8]) {
    let format = Format::of_name(name).expect("a name of copy");
    if let Ok(output) = copy::run(&mut Cursor::new(bytes), format) {
        judge(name, |readings| readings.copy = Reading::Done(output));
    }
}

fn judge(name: &str, fill: impl FnOnce(&mut Readings)) {
    let mut asset = Asset::new(name, 1, &[]);
    fill(&mut asset.readings);
    let plan = json!({"banned": ["a b"], "facts": [{"claim": "1%", "source": "s"}]});
    let job = Job::new(vec![asset], Vec::new(), Settings { plan: Some(plan), ..Settings::default() });
    vera::judge::report(&job.expect("a valid job"));
}
