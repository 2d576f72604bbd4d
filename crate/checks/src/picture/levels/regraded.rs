//! A grade that changes within a shot: the edges stay where they are, while the levels step.

use std::ops::Range;

use vera_measure::picture::{Material, Picture};

/// The same footage under another grade keeps this correlation of its edges, while its luma steps by this share of
/// full scale or its contrast by this factor.
const CORRELATION: f32 = 0.2;
const LUMA_STEP: f32 = 0.12;
const CONTRAST_STEP: f32 = 2.0;
/// It goes on moving in this share of its frames, as a slide does not.
const MOVING_SHARE: f32 = 0.4;
/// With this correlation at both ends, it is plainly the same picture. One that is burnt out has lost edges, and keeps that.
const PLAIN_CORRELATION: f32 = 0.6;
const BURNT_CORRELATION: f32 = 0.35;
/// A step leaves at most this share of itself to go.
const LEFT_TO_GO: f32 = 0.25;
/// A screen dims behind a dialog, so it must plainly be the same, and its luma must step by this share.
const SCREEN_STEP: f32 = 0.5;

/// Whether the frames start or end with a step in the grade of footage that goes on.
pub fn is_regraded(picture: &Picture, frames: Range<usize>) -> bool {
    let moving = picture.frames[frames.clone()].iter().filter(|frame| !frame.change.is_quiet()).count();
    moving as f32 >= MOVING_SHARE * frames.len() as f32 && steps(picture, &frames, CORRELATION).contains(&true)
        || steps(picture, &frames, PLAIN_CORRELATION) == [true; 2]
}

/// Whether frames with blown highlights have a step in the grade at both ends, in one and the same picture.
pub fn is_burnt_out(picture: &Picture, frames: Range<usize>) -> bool {
    steps(picture, &frames, BURNT_CORRELATION) == [true; 2]
}

/// At the start, and at the end.
fn steps(picture: &Picture, frames: &Range<usize>, correlation: f32) -> [bool; 2] {
    let usual_luma = picture.median(frames.clone(), |frame| Some(frame.tones.luma)).unwrap_or_default();
    [(frames.start, frames.start.wrapping_sub(1)), (frames.end - 1, frames.end)].map(|(inside, outside)| {
        let Some(other) = picture.frames.get(outside).map(|frame| &frame.tones) else { return false };
        let own = &picture.frames[inside].tones;
        let (step, kept) = ((own.luma - other.luma).abs(), picture.frames[inside.max(outside)].change.edge_correlation);
        let is_step = step >= LUMA_STEP || other.contrast >= CONTRAST_STEP * own.contrast;
        // A wipe or a fade to a slide is only on its way to the stretch's own level, and a flash is far past it.
        let has_arrived =
            (own.luma - usual_luma).abs() < (LEFT_TO_GO * step).max(LUMA_STEP / 2.0) || correlation > CORRELATION;
        let is_footage = other.is_photographic() || picture.shots().material_at(outside) == Material::Filmed;
        is_step
            && has_arrived
            && kept >= correlation
            && (is_footage || step >= SCREEN_STEP && kept >= PLAIN_CORRELATION)
    })
}
