use std::ops::Range;

use vera_measure::picture::{Margins, Material, Picture};
use vera_model::Region;

use super::shared::examined;
use crate::check::prelude::*;
use crate::check::validate::shares;

/// Bars that differ in depth by less than this share of the frame are the same bars.
const TOLERANCE: f32 = 0.012;
/// Bars' edges must be seen in one frame of this many.
const SEEN_ONE_IN: usize = 5;
/// Bars round graphics are a part of the design, unless they stay for this share of the running time.
const LASTING_SHARE: f64 = 0.9;
/// Footage that bars leave this share of the frame, for these seconds, fails.
const GROSS_AREA: f32 = 0.2;
const GROSS_S: f64 = 2.0;
/// The pair of bars on each axis, and how to say where they are.
const AXES: [(&str, &str); 2] = [("Pillarbox", "at the left and right"), ("Letterbox", "at the top and bottom")];

/// Finds black bars: a letterbox or pillarbox throughout, which wastes the screen, and bars that come and go, which
/// show a clip of another shape. Bars are a matching pair with straight edges, so dark scenes and titles on black are
/// not reported. Bars that come and go round graphics are a note, and footage that is left a fifth of the frame or less
/// fails.
///
/// Example: "Pillarbox for 2 s from 0:04.000: black bars at the left and right each take 12.5% of the frame."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Borders {
    /// The deepest that each bar may be, as a share of the frame.
    pub max_bar: f64,
    /// Bars that last fewer seconds than this are part of a transition.
    pub min_s: f64,
}

impl Default for Borders {
    fn default() -> Self {
        Self { max_bar: 0.015, min_s: 0.3 }
    }
}

struct Bars {
    frames: Range<usize>,
    depth: f32,
    /// The frames in which their edges could be seen.
    seen: usize,
}

impl Check for Borders {
    const ID: &str = "picture.borders";
    const TITLE: &str = "Black bars";
    const DOMAIN: Domain = Domain::Visual;
    const TRACK: Option<Track> = Some(Track::Picture);

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn validate(&self) -> Result<(), String> {
        shares(&[("max_bar", self.max_bar)])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let picture = examined(cx)?;
        let (mut findings, mut deepest) = (Vec::new(), [0.0f32; 2]);
        for (axis, deepest) in deepest.iter_mut().enumerate() {
            let mut found = bars(picture, axis, self.max_bar as f32);
            found.retain(|bars| self.are_real(picture, bars));
            *deepest = found.iter().map(|bars| bars.depth).fold(0.0, f32::max);
            findings.extend(found.iter().map(|bars| self.finding(cx, picture, axis, bars)));
        }
        Ok(Outcome::new(findings).measured("side_bars", deepest[0]).measured("top_and_bottom_bars", deepest[1]))
    }
}

impl Borders {
    fn are_real(&self, picture: &Picture, bars: &Bars) -> bool {
        let is_throughout = bars.frames.len() == picture.frames.len();
        let seen_s = picture.span(bars.frames.clone()).seconds() * bars.seen as f64 / bars.frames.len() as f64;
        bars.seen * SEEN_ONE_IN >= bars.frames.len() && (is_throughout || seen_s >= self.min_s - Span::SLACK_S)
    }

    fn finding(&self, cx: &Context, picture: &Picture, axis: usize, bars: &Bars) -> Finding {
        let (span, depth, (name, sides)) = (picture.span(bars.frames.clone()), f64::from(bars.depth), AXES[axis]);
        let (when, fix) = if bars.frames.len() == picture.frames.len() {
            ("throughout".to_owned(), "Export at the shape of the picture, so that the player fits it to the screen.")
        } else {
            let when = format!("for {} from {}", phrase::seconds(span.seconds()), cx.place(span.start));
            (when, "Scale or crop that clip to fill the frame.")
        };
        let (x, y) = if axis == 0 { (depth, 0.0) } else { (0.0, depth) };
        let message = format!("{name} {when}: black bars {sides} each take {} of the frame.", phrase::percent(depth));
        let area = picture.median(bars.frames.clone(), |frame| {
            Some(frame.margins.iter().map(|margins| 1.0 - 2.0 * margins.bar().unwrap_or(0.0)).product())
        });
        let lasts = span.seconds() >= LASTING_SHARE * picture.span(0..picture.frames.len()).seconds();
        let size = match picture.shots().material_of(bars.frames.clone()) {
            Material::Filmed if area <= Some(GROSS_AREA) && span.lasts(GROSS_S) => Severity::Fail,
            Material::Graphics if !lasts => Severity::Note,
            _ => Severity::Warn,
        };
        Finding::new(name.to_lowercase(), cx.graded::<Self>(&["max_bar"], size), message, fix)
            .during(span)
            .inside(Region::from_edges(x, y, 1.0 - x, 1.0 - y))
            .against(phrase::percent(depth), phrase::percent(self.max_bar))
    }
}

/// Bars last from where they are seen, through frames too dark to show them, until picture takes their place.
fn bars(picture: &Picture, axis: usize, least: f32) -> Vec<Bars> {
    let margins = |frame: usize| &picture.frames[frame].margins[axis];
    let (mut found, mut frame) = (Vec::<Bars>::new(), 0);
    while frame < picture.frames.len() {
        let Some(depth) = margins(frame).bar().filter(|depth| *depth > least) else {
            frame += 1;
            continue;
        };
        let allows = |other: &usize| allows_bars(margins(*other), depth);
        let earliest = found.last().map_or(0, |bars| bars.frames.end);
        let start = (earliest..frame).rev().take_while(allows).last().unwrap_or(frame);
        let end = (frame..picture.frames.len()).take_while(allows).last().unwrap_or(frame) + 1;
        let sightings: Vec<usize> = (frame..end).filter(|other| margins(*other).bar().is_some()).collect();
        let depth = picture.median(frame..end, |stats| stats.margins[axis].bar()).unwrap_or(depth);
        // Black before or after a clip is no part of its bars, unless they fill the file.
        let is_throughout = start == 0 && end == picture.frames.len();
        let frames = if is_throughout { start..end } else { frame..sightings.last().map_or(end, |last| last + 1) };
        found.push(Bars { frames, depth, seen: sightings.len() });
        frame = end;
    }
    found
}

/// A caption may reach into one of the bars.
fn allows_bars(margins: &Margins, depth: f32) -> bool {
    match margins.bar() {
        Some(other) => (other - depth).abs() <= TOLERANCE,
        None => margins.depths.iter().any(|black| *black >= depth - TOLERANCE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::reel::*;

    #[test]
    fn bars_that_come_and_go_are_placed_and_measured() {
        let reel = Reel::new().pan(1, 10).pan_with(1, 25, |_, frame| frame.pillarbox(40)).pan(1, 10);
        let row = reel.fixture().row::<Borders>();
        let expected =
            "Pillarbox for 1 s from 0:00.400: black bars at the left and right each take 12.5% of the frame.";
        assert_eq!(row.findings.iter().map(|finding| finding.message.as_str()).collect::<Vec<_>>(), [expected]);
    }

    #[test]
    fn a_letterbox_is_one_finding_through_black_and_captions() {
        let letterbox = |n: usize, frame: &mut Canvas| {
            frame.rectangle(0..320, 0..22, BLACK);
            frame.rectangle(0..320, 158..180, BLACK);
            frame.rectangle(60..60 + 200 * (n / 5 % 2), 165..172, WHITE);
        };
        let reel = Reel::new().fill(BLACK, 5).pan_with(1, 20, letterbox).fill(BLACK, 5).pan_with(2, 20, letterbox);
        assert_eq!(reel.found::<Borders>(), [(Warn, 0, 50)]);
    }

    #[test]
    fn a_title_on_black_a_dark_scene_and_one_dark_side_are_no_bars() {
        let reel = Reel::new()
            .card(BLACK, 20, |_, frame| frame.word(150, 85))
            .pan_with(1, 20, |_, frame| frame.grade(0.5, -60.0));
        assert_eq!(reel.pan_with(2, 20, |_, frame| frame.rectangle(0..60, 0..180, BLACK)).found::<Borders>(), []);
    }

    #[test]
    fn footage_in_a_small_window_fails() {
        let window = |_, frame: &mut Canvas| {
            frame.pillarbox(90);
            [0..52, 128..180].into_iter().for_each(|rows| frame.rectangle(0..320, rows, BLACK));
        };
        assert_eq!(Reel::new().pan_with(1, 60, window).found::<Borders>(), [(Fail, 0, 60); 2]);
    }

    #[test]
    fn bars_that_come_and_go_warn_on_a_screen() {
        let panels = |frame: &mut Canvas| (0..8).for_each(|row| frame.rectangle(0..320, 20 * row..20 * row + 10, NAVY));
        let reel = Reel::new().card(WHITE, 70, |n, frame| {
            panels(frame);
            frame.pillarbox(if (20..45).contains(&n) { 40 } else { 0 });
        });
        assert_eq!(reel.found::<Borders>(), [(Warn, 20, 45)]);
    }
}
