//! The reader on drawn frames. The models are stood in for, so that what is asked of them can be counted; the browser
//! tests run the real ones.

use super::*;
use crate::frame::{Frame, FrameFormat};

const SIZE: (usize, usize) = (640, 352);
const WHITE: [u8; 3] = [255; 3];

/// A line of upright white strokes 24 px high, whose spacing tells one text from another.
fn is_letter(x: usize, y: usize, left: usize, pitch: usize) -> bool {
    (left..left + 240).contains(&x) && (100..124).contains(&y) && (x - left) % pitch < 4
}

#[derive(Default)]
struct Run {
    track: TextTrack,
    detections: usize,
    detected_pixels: usize,
    recognitions: usize,
}

/// Marks the core of the white: its box, less a share of its height all round, as the real model is taught to.
fn detect(input: &ModelInput) -> Vec<f32> {
    let (width, blue) = (input.width, &input.values[..input.width * input.height]);
    let white: Vec<usize> = (0..blue.len()).filter(|at| blue[*at] > 2.0).collect();
    let extent = |of: &dyn Fn(usize) -> usize, inset: usize| {
        let places = white.iter().map(|at| of(*at));
        places.clone().min().zip(places.max()).map_or(0..0, |(low, high)| low + inset..high - inset)
    };
    let inset = extent(&|at| at / width, 0).len() / 5;
    let (columns, rows) = (extent(&|at| at % width, inset), extent(&|at| at / width, inset));
    (0..blue.len()).map(|at| f32::from(columns.contains(&(at % width)) && rows.contains(&(at / width)))).collect()
}

/// Reads "AA" in close strokes, and "BB" in wide ones.
fn recognise(input: &ModelInput) -> Vec<f32> {
    let middle = &input.values[input.width * input.height / 2..][..input.width];
    let strokes = middle.windows(2).filter(|pair| pair[0] < 0.6 && pair[1] >= 0.6).count();
    let class = |column| if [1, 3].contains(&column) { 1 + usize::from(strokes < 17) } else { 0 };
    (0..input.width / 8).flat_map(|column| (0..4).map(move |at| f32::from(at == class(column)))).collect()
}

fn run(seconds: f64, paint: impl Fn(f64, usize, usize) -> [u8; 3]) -> Run {
    let (format, mut run) = (FrameFormat::rgbx(SIZE.0, SIZE.1), Run::default());
    let mut reader = Reader::new(Alphabet::new("AB".chars().map(Some)).unwrap(), false);
    for moment in Schedule::new(Span::new(0.0, seconds), &[]) {
        let time = moment.span.start + Span::SLACK_S;
        let pixels = (0..SIZE.0 * SIZE.1).map(|at| paint(time, at % SIZE.0, at / SIZE.0));
        let data: Vec<u8> = pixels.flat_map(|[red, green, blue]| [red, green, blue, 255]).collect();
        let frame = Frame { format: &format, data: &data, time };
        reader.see(frame, moment).unwrap();
        while let Some(input) = reader.request() {
            if input.is_line {
                run.recognitions += 1;
            } else {
                run.detections += 1;
                run.detected_pixels += input.width * input.height;
            }
            reader.answer(&if input.is_line { recognise(&input) } else { detect(&input) }).unwrap();
        }
    }
    Run { track: reader.track(seconds), ..run }
}

fn lines(run: &Run) -> Vec<(&str, u32, u32, bool)> {
    let tenths = |time: f64| (time * 10.0).round() as u32;
    let lines = run.track.lines.iter();
    lines.map(|line| (line.text.as_str(), tenths(line.span.start), tenths(line.span.end), line.is_typeset)).collect()
}

fn footage(time: f64, x: usize, y: usize) -> [u8; 3] {
    [(60.0 + 28.0 * (x as f64 / 23.0 + y as f64 / 31.0 + time * 5.0).sin()) as u8; 3]
}

#[test]
fn a_still_slide_is_read_once_and_measured() {
    let run = run(6.0, |_, x, y| if is_letter(x, y, 200, 12) { WHITE } else { [0x77; 3] });
    assert_eq!((run.detections, run.recognitions, run.track.frames_read), (1, 1, 6));
    assert_eq!(lines(&run), [("AA", 0, 60, true)]);
    let TextLine { region, size, contrast, .. } = &run.track.lines[0];
    assert_eq!(
        [region.left() * 640.0, region.top() * 352.0, region.height() * 352.0].map(f64::round),
        [200.0, 100.0, 24.0]
    );
    assert!((size * 352.0 - 32.4).abs() < 0.1 && (contrast[0].1.ratio - 4.48).abs() < 0.01, "{size} {contrast:?}");
}

#[test]
fn a_title_over_footage_is_timed_between_reads_and_recognised_once() {
    let is_shown = |time| (1.4..4.6).contains(&time);
    let run =
        run(6.0, |time, x, y| if is_shown(time) && is_letter(x, y, 200, 12) { WHITE } else { footage(time, x, y) });
    assert_eq!(run.recognitions, 1);
    assert!(run.detected_pixels < 2 * SIZE.0 * SIZE.1, "{} pixels", run.detected_pixels);
    assert_eq!(lines(&run), [("AA", 14, 46, true)]);
}

#[test]
fn a_card_that_is_gone_within_the_second_is_read_from_its_place_alone() {
    let pitch = |time| if (1.2..1.8).contains(&time) { 17 } else { 12 };
    let run = run(4.0, |time, x, y| if is_letter(x, y, 200, pitch(time)) { WHITE } else { [0; 3] });
    assert_eq!(lines(&run), [("AA", 0, 40, true), ("BB", 12, 18, true)]);
    assert!(run.recognitions == 2 && run.detected_pixels < SIZE.0 * SIZE.1, "{} pixels", run.detected_pixels);
}

#[test]
fn half_a_second_of_text_over_footage_is_read_whenever_it_comes() {
    for start in [1.01, 1.15, 1.3, 1.45] {
        let is_shown = |time| (start..start + 0.5).contains(&time);
        let run =
            run(2.4, |time, x, y| if is_shown(time) && is_letter(x, y, 200, 12) { WHITE } else { footage(time, x, y) });
        assert!(
            matches!(&run.track.lines[..], [line] if (line.span.start - start).abs() < SCAN_S),
            "{:?}",
            lines(&run)
        );
    }
}

#[test]
fn a_line_that_has_moved_is_not_read_again_unless_a_stroke_differs() {
    let readings = |is_altered: bool| {
        let run = run(3.0, |time, x, y| {
            let is_lost = is_altered && time > 1.5 && (330..340).contains(&x) && y < 112;
            if is_letter(x, y, if time > 1.5 { 237 } else { 200 }, 12) && !is_lost { WHITE } else { [0; 3] }
        });
        run.recognitions
    };
    assert_eq!((readings(false), readings(true)), (1, 2));
}

#[test]
fn graphics_are_read_when_they_come_to_rest_or_within_a_second_if_they_never_do() {
    let slides = |left: fn(f64) -> f64, shown: std::ops::Range<f64>| {
        run(
            4.0,
            |time, x, y| if shown.contains(&time) && is_letter(x, y, left(time) as usize, 12) { WHITE } else { [0; 3] },
        )
    };
    let slides_in = slides(|time| 20.0 + 250.0 * (time.clamp(0.7, 1.3) - 0.7), 0.7..4.0);
    assert_eq!((slides_in.detections, slides_in.track.lines.len()), (1, 1));
    for start in [0.5, 0.65, 0.79, 1.01] {
        assert_eq!(slides(|time| 77.0 * time, start..start + 1.0).recognitions, 1, "from {start} s");
    }
}

#[test]
fn a_brief_caption_is_read_while_something_moves_behind_it() {
    for start in [1.05, 1.25, 1.45, 1.65, 1.85] {
        let paint = |time: f64, x: usize, y: usize| match (start..start + 0.6).contains(&time) {
            true if is_letter(x, y, 50, 12) => WHITE,
            true if (50..290).contains(&x) && (100..124).contains(&y) && (x + (time * 100.0) as usize) % 60 < 15 => {
                [0, 90, 90]
            }
            _ => [0; 3],
        };
        assert!(run(4.0, paint).recognitions > 0, "from {start} s");
    }
}

#[test]
fn graphics_that_move_to_the_very_end_are_read() {
    let paint =
        |time: f64, x, y| if time > 1.3 && is_letter(x, y, (77.0 * time) as usize, 12) { WHITE } else { [0; 3] };
    assert_eq!(run(2.0, paint).recognitions, 1);
}

#[test]
fn a_sign_that_moves_with_the_camera_is_not_typeset() {
    let left = |time: f64| 50 + (time * 27.0) as usize;
    let run = run(3.0, |time, x, y| if is_letter(x, y, left(time), 12) { WHITE } else { footage(time, x, y) });
    assert!(!run.track.lines.is_empty() && run.track.lines.iter().all(|line| !line.is_typeset), "{:?}", lines(&run));
}

#[test]
fn a_picture_of_one_pixel_or_of_changing_size_is_no_trouble() {
    let mut reader = Reader::new(Alphabet::new("AB".chars().map(Some)).unwrap(), true);
    for ((width, height), moment) in
        [(1, 1), (3000, 2), (2, 3000), (64, 64)].into_iter().zip(Schedule::new(Span::new(0.0, 1.0), &[]))
    {
        let (format, data) = (FrameFormat::rgbx(width, height), vec![128; width * height * 4]);
        let frame = Frame { format: &format, data: &data, time: 0.0 };
        reader.see(frame, moment).unwrap();
        assert!(reader.request().is_some());
        while let Some(input) = reader.request() {
            let everywhere = vec![1.0; input.width * input.height];
            reader.answer(&if input.is_line { recognise(&input) } else { everywhere }).unwrap();
        }
    }
    assert_eq!(reader.track(1.0).frames_read, 4);
}
