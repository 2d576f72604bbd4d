//! What an editor who watched every frame would notice.

pub mod overview;
#[cfg(test)]
pub mod reel;
mod shared;

family! {
    blank::Blank,
    frozen::Frozen,
    cadence::Cadence,
    stray_frame::StrayFrame,
    stutter::Stutter,
    borders::Borders,
    levels::Levels,
    quality::Quality,
    flash::Flash,
    palette::Palette,
    zones::Zones,
    coverage::Coverage,
}

use crate::checks::Skip;
use crate::context::Context;

/// The measurements of the asset's frames, whether it is a video or an image.
pub fn frames<'a>(cx: &Context<'a>) -> Result<&'a vera_measure::picture::Picture, Skip> {
    if cx.asset.is(crate::read::format::Format::is_image) {
        Ok(&cx.read(&cx.asset.readings.image)?.picture)
    } else {
        Ok(&cx.read(&cx.asset.readings.picture)?.picture)
    }
}
