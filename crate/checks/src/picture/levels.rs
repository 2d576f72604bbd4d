mod regraded;
mod ungraded;

use vera_measure::picture::{FrameStats, Material, Picture, Tones};
use vera_model::span::overlaps;

use self::regraded::{is_burnt_out, is_regraded};
use super::shared::{by_size, examined, is_set, limit_clause, unexcused};
use crate::check::prelude::*;
use crate::check::validate::{above_zero, shares};

const OUT_OF_RANGE: &str = "max_out_of_range";
/// Runs of frames this many seconds apart are one stretch.
const JOINED_S: f64 = 0.25;
/// Only a stretch of these seconds fails by its size. A briefer one may be an effect.
const GROSS_S: f64 = 5.0;
/// What clipping leaves of footage is this share shaded, and that share in motion. Type is neither.
const LEFT_SHADED: f32 = 0.45;
const LEFT_MOVING: f32 = 0.2;
/// A subject on a pure ground leaves this many sides of the frame clear.
const GROUND_SIDES: u8 = 2;
/// Footage with little contrast still has this share shaded, and in motion.
const FAINT_TEXTURE: f32 = 0.05;
/// Under this mean luma, low contrast is only darkness.
const DARK_LUMA: f32 = 0.15;
/// Footage is blown from this share of the limit where it is regraded, and from that share where it steps at both ends.
const REGRADED_BLOWN: f64 = 0.7;
const BURNT_OUT_BLOWN: f64 = 0.25;

/// Measures luma, contrast and saturation, and finds stretches of footage that are crushed to black, blown to white,
/// too dark, washed out or oversaturated, and signal outside the legal range.
/// A little past a limit is a note, as a night scene or a bright sky is. Far past it warns, as does a grade that changes
/// within a shot, or a flat, ungraded shot among graded ones, and 5 s in which next to nothing is left fail. Slides,
/// screens and a subject on a plain ground are judged only where the same picture is suddenly burnt out, so a white slide
/// is not blown. HDR video is not judged, since these limits are for SDR.
///
/// Example: "Highlights are blown for 3 s from 0:12.000: 56% of the picture is pure white; 35% is the limit."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Levels {
    /// The largest share of the picture that may be pure black.
    pub max_crushed: f64,
    /// The largest share of the picture that may be pure white.
    pub max_blown: f64,
    /// The largest share of pixels outside the range that EBU R 103 tolerates: 5 to 246 in 8-bit limited range.
    pub max_out_of_range: f64,
    /// The lowest mean luma, from 0 to 1.
    pub min_luma: f64,
    /// The lowest standard deviation of luma, from 0 to 1.
    pub min_contrast: f64,
    /// The highest mean gap between the strongest and weakest primary, from 0 to 1.
    pub max_saturation: f64,
    /// A stretch is reported once it lasts this many seconds.
    pub min_s: f64,
}

impl Default for Levels {
    fn default() -> Self {
        Self {
            max_crushed: 0.5,
            max_blown: 0.35,
            max_out_of_range: 0.1,
            min_luma: 0.04,
            min_contrast: 0.025,
            max_saturation: 0.75,
            min_s: 1.5,
        }
    }
}

/// One way for levels to be wrong.
struct Rule {
    key: &'static str,
    limit: f64,
    value: fn(&FrameStats) -> f32,
    /// The values from which it warns, and fails.
    sizes: [f64; 2],
    /// Whether a frame that is past the limit shows footage, though the fault may have cost it its texture.
    shows_footage: fn(&FrameStats, Material) -> bool,
    /// What is wrong, and the words before and after the measured share.
    wording: [&'static str; 3],
    fix: &'static str,
}

impl Check for Levels {
    const ID: &str = "picture.levels";
    const TITLE: &str = "Brightness and colour levels";
    const DOMAIN: Domain = Domain::Visual;
    const TRACK: Option<Track> = Some(Track::Picture);

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn validate(&self) -> Result<(), String> {
        shares(&self.rules().map(|rule| (rule.key, rule.limit)))?;
        above_zero(&[("min_s", self.min_s)])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let picture = examined(cx)?;
        let is_tone_mapped = cx.asset.readings.picture.data().is_some_and(|video| video.tone_mapped);
        if is_tone_mapped || picture.frames.iter().any(|frame| frame.is_hdr) {
            return Err(Skip::not_applicable(
                "The video is HDR, and Vera's limits are for SDR, so its levels are not judged.",
            ));
        }
        let mean = |value: fn(&FrameStats) -> f32| {
            picture.frames.iter().map(|frame| f64::from(value(frame))).sum::<f64>() / picture.frames.len() as f64
        };
        let mut breaches: Vec<Finding> = self.rules().iter().flat_map(|it| self.breaches(cx, picture, it)).collect();
        self.add_blown_within_shots(cx, picture, &mut breaches);
        Ok(Outcome::new(breaches.into_iter().chain(ungraded::findings(cx, picture, self.min_s)))
            .measured("luma", mean(|frame| frame.tones.luma))
            .measured("contrast", mean(|frame| frame.tones.contrast))
            .measured("saturation", mean(|frame| frame.tones.saturation))
            .measured("out_of_range", mean(|frame| frame.detail.out_of_range)))
    }
}

impl Levels {
    fn rules(&self) -> [Rule; 6] {
        [
            Rule {
                key: "max_crushed",
                limit: self.max_crushed,
                value: |frame| frame.tones.crushed,
                sizes: [0.8, 0.97],
                shows_footage: is_clipped_footage,
                wording: ["Shadows are crushed", "", " of the picture is pure black"],
                fix: "Lift the shadows in the grade, and check that the clip's range is not expanded twice.",
            },
            Rule {
                key: "max_blown",
                limit: self.max_blown,
                value: |frame| frame.tones.blown,
                sizes: [0.5, 0.85],
                shows_footage: is_clipped_footage,
                wording: ["Highlights are blown", "", " of the picture is pure white"],
                fix: "Lower the exposure in the grade, or use another take.",
            },
            Rule {
                key: OUT_OF_RANGE,
                limit: self.max_out_of_range,
                value: |frame| frame.detail.out_of_range,
                sizes: [0.3, 0.75],
                shows_footage: |_, material| material == Material::Filmed,
                wording: ["Levels are out of range", "", " of the pixels are blacker than black or whiter than white"],
                fix: "Export with limited (video) levels, or tag the file as full range.",
            },
            Rule {
                key: "min_luma",
                limit: self.min_luma,
                value: |frame| frame.tones.luma,
                sizes: [0.025, 0.01],
                shows_footage: is_faint_footage,
                wording: ["The picture is very dark", "its mean luma is ", ""],
                fix: "Raise the exposure in the grade.",
            },
            Rule {
                key: "min_contrast",
                limit: self.min_contrast,
                value: |frame| frame.tones.contrast,
                sizes: [0.015, 0.005],
                shows_footage: |frame, material| frame.tones.luma > DARK_LUMA && is_faint_footage(frame, material),
                wording: ["The picture is washed out", "its contrast is ", ""],
                fix: "Add contrast in the grade, and check for a layer left half transparent over it.",
            },
            Rule {
                key: "max_saturation",
                limit: self.max_saturation,
                value: |frame| frame.tones.saturation,
                sizes: [0.92, f64::INFINITY],
                shows_footage: |frame, _| frame.tones.is_photographic(),
                wording: ["Colours are oversaturated", "saturation is ", ""],
                fix: "Lower the saturation in the grade, and check that no look is applied twice.",
            },
        ]
    }

    fn breaches(&self, cx: &Context, picture: &Picture, rule: &Rule) -> Vec<Finding> {
        // The sign makes a floor read as a ceiling.
        let sign = if rule.key.starts_with("min") { -1.0 } else { 1.0 };
        let is_past =
            |frame: &FrameStats| frame.fill.is_none() && sign * f64::from((rule.value)(frame)) > sign * rule.limit;
        let shows_footage = |index, frame: &FrameStats| (rule.shows_footage)(frame, picture.shots().material_at(index));
        let past = stretches(picture, |_, frame| is_past(frame));
        let footage = stretches(picture, |index, frame| is_past(frame) && shows_footage(index, frame));
        let regraded: Vec<Span> =
            past.iter().copied().filter(|span| is_regraded(picture, picture.frames_in(*span))).collect();
        // Signal out of range is a fact of the file, whatever it shows.
        let judged =
            if rule.key == OUT_OF_RANGE { past } else { Span::merged([&footage[..], &regraded].concat(), 0.0) };
        let declared = cx.plan.black_spans();
        let spans =
            judged.into_iter().flat_map(|span| unexcused(span, &declared)).filter(|span| span.lasts(self.min_s));
        let findings = spans.map(|span| {
            let value = picture.median(picture.frames_in(span), |frame| is_past(frame).then(|| (rule.value)(frame)));
            let value = f64::from(value.unwrap_or_default());
            let is_in = |spans: &[Span]| overlaps(spans, span).next().is_some();
            let size = if is_in(&footage) || is_in(&regraded) {
                by_size(sign * value, rule.sizes.map(|size| sign * size))
            } else {
                Severity::Note
            };
            let least = if is_in(&regraded) { Severity::Warn } else { Severity::Note };
            let is_footage = picture.shots().material_of(picture.frames_in(span)).is_footage();
            let most = if is_footage && span.lasts(GROSS_S) { Severity::Fail } else { Severity::Warn };
            let ([what, before, after], value, limit) =
                (rule.wording, phrase::percent(value), phrase::percent(rule.limit));
            let (length, place, clause) =
                (phrase::seconds(span.seconds()), cx.place(span.start), limit_clause(&value, &limit));
            let message = format!("{what} for {length} from {place}: {before}{value}{after}{clause}.");
            let severity = cx.graded::<Self>(&[rule.key], size.clamp(least, most));
            Finding::new(rule.key, severity, message, rule.fix).during(span).against(value, limit)
        });
        findings.collect()
    }

    /// Highlights that burn out in the middle of a shot are no bright sky, so less of them warns.
    fn add_blown_within_shots(&self, cx: &Context, picture: &Picture, findings: &mut Vec<Finding>) {
        if is_set::<Self>(cx, &["max_blown"]) {
            return;
        }
        let past = |share: f64| {
            stretches(picture, |_, it| it.fill.is_none() && f64::from(it.tones.blown) > share * self.max_blown)
        };
        let regraded = past(REGRADED_BLOWN).into_iter().filter(|span| is_regraded(picture, picture.frames_in(*span)));
        let burnt_out = [BURNT_OUT_BLOWN, REGRADED_BLOWN, 1.0].into_iter().flat_map(past);
        let burnt_out = burnt_out.filter(|span| is_burnt_out(picture, picture.frames_in(*span)));
        let lasts = |span: &Span| unexcused(*span, &cx.plan.black_spans()).iter().any(|part| part.lasts(self.min_s));
        let finding = |span: Span| {
            let share = picture.median(picture.frames_in(span), |frame| Some(frame.tones.blown)).unwrap_or_default();
            let (length, place, share) =
                (phrase::seconds(span.seconds()), cx.place(span.start), phrase::percent(share.into()));
            let message = format!(
                "The grade jumps within a shot, and for {length} from {place}, {share} of the picture is pure white."
            );
            let fix = "Give the whole shot the same grade.";
            Finding::new("max_blown", Severity::Warn, message, fix).during(span)
        };
        for span in regraded.chain(burnt_out).filter(lasts) {
            let is_about_it =
                |it: &Finding| it.kind == "max_blown" && it.start < Some(span.end) && it.end > Some(span.start);
            if !findings.iter().any(|it| is_about_it(it) && it.severity > Severity::Note) {
                findings.retain(|it| !is_about_it(it));
                findings.push(finding(span));
            }
        }
    }
}

fn stretches(picture: &Picture, is_wanted: impl Fn(usize, &FrameStats) -> bool) -> Vec<Span> {
    Span::merged(picture.runs(is_wanted).into_iter().map(|run| picture.span(run)), JOINED_S)
}

fn is_clipped_footage(frame: &FrameStats, material: Material) -> bool {
    let Tones { crushed, blown, shaded, clear_sides, .. } = frame.tones;
    let left = 1.0 - crushed - blown;
    let is_footage_left = shaded >= LEFT_SHADED * left && frame.change.extent >= LEFT_MOVING * left;
    is_footage_left
        && material != Material::Screen
        && (clear_sides < GROUND_SIDES || material == Material::Filmed && clear_sides == GROUND_SIDES)
}

fn is_faint_footage(frame: &FrameStats, material: Material) -> bool {
    let has_texture = frame.tones.shaded >= FAINT_TEXTURE && frame.change.extent >= FAINT_TEXTURE;
    material == Material::Filmed || has_texture && frame.tones.clear_sides == 0 && material != Material::Screen
}

#[cfg(test)]
mod tests {
    use vera_model::report::RowResult;

    use super::*;
    use crate::picture::reel::*;

    #[test]
    fn each_bad_grade_is_named() {
        let grades = [
            (2.0, -270.0, "crushed"),
            (2.0, 10.0, "blown"),
            (2.0, 100.0, "blown"),
            (0.07, 0.0, "very dark"),
            (0.1, 140.0, "washed out"),
        ];
        for (gain, lift, words) in grades {
            let reel = Reel::new().pan(1, 5).pan_with(1, 40, |_, frame| frame.grade(gain, lift));
            let findings = reel.fixture().row::<Levels>().findings;
            assert!(findings.iter().any(|finding| finding.message.contains(words)), "{words}: {findings:?}");
        }
    }

    #[test]
    fn plain_footage_a_dim_scene_and_slides_pass() {
        let reel = Reel::new().pan(1, 40).pan_with(2, 40, |_, frame| frame.grade(0.25, 0.0));
        let slides = reel.card(WHITE, 40, |n, frame| frame.rectangle(100 + n..150 + n, 80..90, BLACK));
        assert_eq!(slides.card(BLACK, 40, |_, frame| frame.word(150, 85)).found::<Levels>(), []);
    }

    #[test]
    fn levels_out_of_range_are_found_in_sdr_and_hdr_is_not_judged() {
        let judged = |is_hdr| {
            let mut picture = Reel::new().pan(1, 40).picture();
            picture.frames.iter_mut().for_each(|frame| (frame.detail.out_of_range, frame.is_hdr) = (0.4, is_hdr));
            fixture(picture).row::<Levels>().result
        };
        assert_eq!([judged(false), judged(true)], [RowResult::Warn, RowResult::NotApplicable]);
    }

    #[test]
    fn footage_that_is_blown_nearly_white_warns_and_then_fails() {
        let found =
            |frames| Reel::new().pan(1, 20).pan_with(1, frames, |_, frame| frame.grade(2.0, 110.0)).found::<Levels>();
        assert_eq!([found(40), found(130)], [[(Warn, 20, 60)], [(Fail, 20, 150)]]);
    }

    #[test]
    fn a_subject_on_black_or_white_is_neither_crushed_nor_blown() {
        for ground in [BLACK, WHITE] {
            let keyed = |_, frame: &mut Canvas| {
                [(0..110, 0..180), (210..320, 0..180), (0..320, 0..40)]
                    .into_iter()
                    .for_each(|(x, y)| frame.rectangle(x, y, ground));
                frame.rectangle(110..130, 40..120, ground);
            };
            assert_eq!(Reel::new().pan_with(1, 50, keyed).found::<Levels>(), [], "{ground:?}");
        }
    }

    #[test]
    fn highlights_that_burn_out_within_a_shot_warn_sooner_than_a_bright_shot() {
        let kinds = |scene: usize| {
            let reel = Reel::new().pan(1, 20).pan_with(scene, 40, |_, frame| frame.grade(1.0, 50.0)).pan(1, 20);
            let mut picture = reel.picture();
            let share = 0.8 * Levels::default().max_blown as f32;
            picture.frames[20..60].iter_mut().for_each(|frame| frame.tones.blown = share);
            Vec::from_iter(fixture(picture).row::<Levels>().findings.into_iter().map(|it| (it.severity, it.start)))
        };
        assert_eq!([kinds(1), kinds(2)], [vec![(Warn, Some(0.8))], vec![]]);
    }

    #[test]
    fn a_burn_out_is_one_warning_however_its_share_of_white_wanders() {
        let found = |shares: [f32; 2], lift: f32| {
            let reel = Reel::new().pan(1, 20).pan_with(1, 50, |_, frame| frame.grade(1.0, lift)).pan(1, 20);
            let mut picture = reel.picture();
            for (nth, frame) in picture.frames[20..70].iter_mut().enumerate() {
                frame.tones.blown = shares[usize::from((5..45).contains(&nth))];
            }
            Vec::from_iter(fixture(picture).row::<Levels>().findings.into_iter().map(|it| (it.severity, it.start)))
        };
        assert_eq!([found([0.15; 2], 50.0), found([0.3, 0.4], 50.0)], [[(Warn, Some(0.8))]; 2]);
        let a_window_comes_into_view = found([0.15; 2], 0.0);
        assert_eq!(a_window_comes_into_view, []);
    }

    #[test]
    fn a_screen_that_burns_out_warns_and_one_that_is_dimmed_or_changes_its_theme_does_not() {
        let found = |usual: [u8; 2], meanwhile: [u8; 2]| {
            let window = |reel: Reel, [ground, ink]: [u8; 2], frames| {
                reel.card([ground; 3], frames, move |_, frame| {
                    (0..6).for_each(|row| frame.rectangle(20..220, 15 + 25 * row..25 + 25 * row, [ink; 3]));
                })
            };
            window(window(window(Reel::new(), usual, 20), meanwhile, 50), usual, 20).found::<Levels>()
        };
        assert_eq!(found([50, 20], [255, 110]), [(Warn, 20, 70)]);
        assert_eq!([found([128, 20], [255, 40]), found([30, 220], [255, 40])], [[]; 2]);
    }
}
