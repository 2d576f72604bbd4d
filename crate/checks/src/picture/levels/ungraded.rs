//! A shot that missed the grade. Log footage has grey blacks, dull whites and little colour, all at once, where the
//! filmed shots around it have a full range. Fog, snow and sky keep their whites, and a night scene its blacks.

use std::ops::Range;

use vera_measure::picture::{FrameStats, Material, Picture};

use crate::check::prelude::*;

/// A flat shot's darkest part is at least this light, and its lightest at most that, from 0 to 1.
const GREY_BLACK: f32 = 0.12;
const DULL_WHITE: f32 = 0.8;
/// It has at most this saturation.
const FAINT_COLOUR: f32 = 0.12;
/// Its blacks are this much lighter than the other shots', and it has at most these shares of their range and colour.
const LIFT: f32 = 0.08;
const RANGE_SHARE: f32 = 0.65;
const COLOUR_SHARE: f32 = 0.7;
/// Under this saturation it is next to grey, however little colour the others have.
const GREY: f32 = 0.06;
/// The shots that it is compared with: so many on each side, which last these seconds in all.
const NEIGHBOURS: usize = 4;
const COMPARED_S: f64 = 2.0;
/// A shorter shot is too brief to have a look of its own.
const SHORTEST_S: f64 = 0.5;
/// Graphics on a grey ground reach white in this share of their frames, while one colour takes these per cent.
const WHITE_FRAMES: f64 = 0.1;
const GROUND_PERCENT: u8 = 55;
/// A shot's levels may wander by this much. More is a fade or a dissolve.
const STEADY: f32 = 0.12;

#[derive(Clone, Copy)]
struct Look {
    black: f32,
    white: f32,
    colour: f32,
}

impl Look {
    fn of(picture: &Picture, shots: &[&Range<usize>]) -> Option<Self> {
        let median = |value: fn(&FrameStats) -> f32| {
            let frames = shots.iter().flat_map(|shot| &picture.frames[(*shot).clone()]);
            let values = frames.filter(|frame| frame.fill.is_none()).map(|frame| value(frame).into());
            vera_model::statistics::median(values.collect()).map(|median| median as f32)
        };
        Some(Self {
            black: median(|frame| frame.tones.black_point)?,
            white: median(|frame| frame.tones.white_point)?,
            colour: median(|frame| frame.tones.saturation)?,
        })
    }

    fn range(self) -> f32 {
        self.white - self.black
    }

    fn is_flat(self) -> bool {
        self.black >= GREY_BLACK && self.white <= DULL_WHITE
    }

    fn is_flatter_than(self, graded: Look) -> bool {
        self.black >= graded.black + LIFT
            && self.range() <= RANGE_SHARE * graded.range()
            && self.colour <= (COLOUR_SHARE * graded.colour).clamp(GREY, FAINT_COLOUR)
    }
}

fn is_white_on_a_ground(picture: &Picture, frame: usize) -> bool {
    picture.frames[frame].tones.white_point > DULL_WHITE && picture.dominant(frame).percent >= GROUND_PERCENT
}

pub fn findings(cx: &Context, picture: &Picture, min_s: f64) -> Vec<Finding> {
    let seconds = |shot: &Range<usize>| picture.span(shot.clone()).seconds();
    let is_footage = |shot: &Range<usize>| {
        let is_faint = picture.median(shot.clone(), |frame| Some(frame.tones.shaded)) >= Some(super::FAINT_TEXTURE);
        seconds(shot) >= SHORTEST_S
            && (picture.shots().material_of(shot.clone()) == Material::Filmed
                || is_faint
                    && picture.median(shot.clone(), |frame| Some(frame.change.extent)) >= Some(super::FAINT_TEXTURE))
    };
    let shots = picture.shots().all().filter(is_footage);
    let shots: Vec<(Range<usize>, Look)> =
        shots.filter_map(|shot| Some((shot.clone(), Look::of(picture, &[&shot])?))).collect();
    let finding = |(index, (shot, look)): (usize, &(Range<usize>, Look))| {
        let wanders = picture.median(shot.clone(), |frame| Some((frame.tones.black_point - look.black).abs()))?;
        (look.is_flat() && seconds(shot) >= min_s && 2.0 * wanders <= STEADY).then_some(())?;
        let whites = shot.clone().filter(|frame| is_white_on_a_ground(picture, *frame));
        (whites.count() as f64 <= WHITE_FRAMES * shot.len() as f64).then_some(())?;
        let near =
            (index.saturating_sub(NEIGHBOURS)..shots.len().min(index + NEIGHBOURS + 1)).filter(|it| *it != index);
        let graded: Vec<&Range<usize>> = near.filter(|it| !shots[*it].1.is_flat()).map(|it| &shots[it].0).collect();
        let usual =
            Look::of(picture, &graded).filter(|_| graded.iter().copied().map(seconds).sum::<f64>() >= COMPARED_S)?;
        look.is_flatter_than(usual).then_some(())?;
        let (span, share) =
            (picture.span(shot.clone()), phrase::percent(phrase::round((look.range() / usual.range()).into(), 2)));
        let (length, place) = (phrase::seconds(span.seconds()), cx.place(span.start));
        let message = format!(
            "A shot looks ungraded for {length} from {place}: its blacks are grey, and it has {share} of the contrast of \
             the shots around it."
        );
        let fix = "Apply the grade or LUT to this shot, unless the flat look is meant.";
        Some(Finding::new("ungraded", Severity::Warn, message, fix).during(span))
    };
    shots.iter().enumerate().filter_map(finding).collect()
}

#[cfg(test)]
mod tests {
    use crate::picture::levels::Levels;
    use crate::picture::reel::*;

    fn graded(_: usize, frame: &mut Canvas) {
        frame.grade(1.5, -70.0);
    }

    fn log(_: usize, frame: &mut Canvas) {
        frame.grade(0.5, 64.0);
    }

    fn between_graded_shots(look: fn(usize, &mut Canvas)) -> Reel {
        Reel::new().pan_with(1, 30, graded).pan_with(2, 45, look).pan_with(3, 30, graded)
    }

    #[test]
    fn a_flat_shot_among_graded_ones_warns() {
        assert_eq!(between_graded_shots(log).found::<Levels>(), [(Warn, 30, 75)]);
    }

    #[test]
    fn snow_dusk_and_a_film_that_is_flat_throughout_pass() {
        let snow = between_graded_shots(|_, frame| frame.grade(0.5, 140.0));
        let dusk = between_graded_shots(|_, frame| frame.grade(0.4, -15.0));
        let matte = Reel::new().pan_with(1, 45, log).pan_with(2, 45, log).pan_with(3, 45, log);
        for reel in [snow, dusk, matte] {
            assert_eq!(reel.found::<Levels>(), []);
        }
    }

    #[test]
    fn titles_that_come_and_go_on_a_grey_ground_are_not_ungraded() {
        let titled = |percent: u8| {
            let shot = |n: usize, frame: &mut Canvas| {
                log(n, frame);
                frame.rectangle(100..100 + 5 * n.saturating_sub(25), 70..110, WHITE);
            };
            let mut picture =
                Reel::new().pan_with(1, 30, graded).pan_with(2, 45, shot).pan_with(3, 30, graded).picture();
            picture.colours.iter_mut().for_each(|colours| colours.dominant[0].percent = percent);
            fixture(picture).row::<Levels>().findings.len()
        };
        let (on_a_ground, over_log_footage) = (titled(70), titled(40));
        assert_eq!([on_a_ground, over_log_footage], [0, 1]);
    }
}
