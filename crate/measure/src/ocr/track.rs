//! Follows each line from the frame on which it was read, back to its start and on to its end.

use std::collections::VecDeque;

use vera_model::{Region, Span};

use super::detect::LineBox;
use super::ink::{self, Ink};
use super::recognise::Words;
use super::strokes::Lettering;
use super::thumbnail::{EdgeTemplate, Likeness, Thumbnail};
use super::{SCAN_S, TextLine};
use crate::backdrop::contrast::Contrast;
use crate::frame::Patch;

/// A line that is lost and read again in its place within this time never left.
const REJOIN_S: f64 = 1.3;
/// Under this confidence, a box holds no text at all.
const NOISE: f32 = 0.35;
/// Edges that grow by this factor were seen during a fade.
const FADE_GAIN: f32 = 1.35;
/// A line that is left with less than this share of its edges' strength is gone, and not merely altered.
const GONE_GAIN: f32 = 0.35;
/// A line under this confidence is read again when it can be seen afresh.
const SURE: f32 = 0.9;

#[derive(Default)]
pub struct Tracker {
    /// On screen, or lately so.
    current: Vec<TrackedLine>,
    finished: Vec<TextLine>,
}

struct TrackedLine {
    words: Words,
    found: LineBox,
    region: Region,
    /// Its box when it was last read or measured.
    last_seen: Thumbnail,
    last_doubted: Option<Thumbnail>,
    /// The font's size, roughly, as a share of the picture's longer side.
    em: f64,
    template: EdgeTemplate,
    likeness: Likeness,
    start: f64,
    /// `None` while it is on screen.
    end: Option<f64>,
    looks: Vec<Look>,
    /// Since when it has not moved by a pixel, and the longest that it has kept so.
    fixed_since: f64,
    fixed_s: f64,
    /// Whether the picture right around the letters changed while they stayed.
    outlasted_its_ground: bool,
}

struct Look {
    time: f64,
    ink: Ink,
    is_fading: bool,
}

fn shared(a: Region, b: Region) -> f64 {
    a.overlap(b).map_or(0.0, Region::area)
}

fn is_same_place(a: Region, b: Region) -> bool {
    shared(a, b) > 0.55 * a.area().max(b.area())
}

impl Tracker {
    /// Gives the boxes of the lines that have just gone.
    pub fn follow(&mut self, thumbnail: &Thumbnail) -> Vec<Region> {
        let mut emptied = Vec::new();
        for line in self.current.iter_mut().filter(|line| line.end.is_none()) {
            line.likeness = line.template.likeness(thumbnail);
            line.fixed_s = line.fixed_s.max(thumbnail.time - line.fixed_since);
            if line.likeness.is_present {
                line.note(line.likeness)
            } else {
                line.end = Some(thumbnail.time)
            }
            emptied.extend((line.end.is_some() && line.likeness.gain < GONE_GAIN).then_some(line.region));
        }
        let gone = self.current.extract_if(.., |line| line.end.is_some_and(|end| thumbnail.time - end > REJOIN_S));
        self.finished.extend(gone.map(|line| line.summary(thumbnail.time, false)));
        emptied
    }

    pub fn end_all(&mut self, time: f64) {
        self.finished.extend(self.current.drain(..).map(|line| line.summary(time, false)));
    }

    /// The boxes of lines that have left the screen since `time`, of which the rest may still be there.
    pub fn left_since(&self, time: f64) -> impl Iterator<Item = Region> {
        self.current.iter().filter(move |line| line.end.is_some_and(|end| end > time)).map(|line| line.region)
    }

    fn shown(&self) -> impl Iterator<Item = &TrackedLine> {
        self.current.iter().filter(|line| line.end.is_none())
    }

    /// The lines that may no longer say what they did. One that is asked about is left alone until it changes again.
    pub fn in_doubt(&mut self, now: &Thumbnail) -> Vec<Lettering> {
        let is_in_doubt = |line: &&mut TrackedLine| {
            let is_fresh = line.last_doubted.as_ref().is_none_or(|doubted| line.differs_from(doubted, now));
            line.end.is_none() && is_fresh && line.is_touched(now) && !line.has_kept_its_letters()
        };
        let ask = |line: &mut TrackedLine| {
            line.last_doubted = Some(now.part(line.region));
            Lettering { region: line.region, em: line.em }
        };
        self.current.iter_mut().filter(is_in_doubt).map(ask).collect()
    }

    /// Whether the picture has changed behind a line that has not.
    pub fn has_new_grounds(&self, now: &Thumbnail) -> bool {
        self.shown().any(|line| line.has_new_ground(now))
    }

    /// Measures those lines again.
    pub fn look_at_grounds(&mut self, picture: &Patch, now: &Thumbnail) {
        for line in self.current.iter_mut().filter(|line| line.end.is_none() && line.has_new_ground(now)) {
            line.look(picture, now.time);
            line.last_seen = now.part(line.region);
        }
    }

    /// Whether lines that are on screen fill most of the region.
    pub fn covers(&self, region: Region) -> bool {
        self.shown().map(|line| shared(line.region, region)).sum::<f64>() > 0.8 * region.area()
    }

    /// Whether the box holds a line that is on screen unchanged, and so need not be read.
    pub fn knows(&self, picture: &Patch, found: LineBox, now: &Thumbnail) -> bool {
        let region = found.whole.region(picture);
        self.shown().filter(|line| is_same_place(line.region, region)).any(|line| {
            let is_as_long = (found.core.length - line.found.core.length).abs() < 0.4 * found.whole.thickness;
            is_as_long && line.words.confidence > SURE && (!line.is_touched(now) || line.has_kept_its_letters())
        })
    }

    /// Takes a line that was read on the last of `thumbnails`.
    pub fn add(&mut self, picture: &Patch, found: LineBox, words: Words, thumbnails: &VecDeque<Thumbnail>) {
        let Some(now) = thumbnails.back().filter(|_| words.confidence >= NOISE) else { return };
        let region = found.whole.region(picture);
        let template = EdgeTemplate::new(now, region);
        let earlier = thumbnails.iter().rev().skip(1).map(|thumbnail| (thumbnail.time, template.likeness(thumbnail)));
        let earlier: Vec<(f64, Likeness)> = earlier.take_while(|(_, likeness)| likeness.is_present).collect();
        let mut start = earlier.last().map_or(now.time, |(time, _)| *time);
        let is_it =
            |line: &TrackedLine| is_same_place(line.region, region) && is_same_text(&line.words.text, &words.text);
        let known = self.current.iter().position(is_it).map(|at| self.current.swap_remove(at));
        if known.is_none() && self.is_misreading(region, &words) {
            return;
        }
        for replaced in self.current.iter_mut().filter(|line| is_same_place(line.region, region)) {
            start = start.max(*replaced.end.get_or_insert(now.time));
        }
        let mut line = TrackedLine {
            words,
            found,
            region,
            last_seen: now.part(region),
            last_doubted: None,
            em: 0.7 * found.whole.thickness / picture.width.max(picture.height) as f64,
            likeness: template.likeness(now),
            template,
            start,
            end: None,
            looks: Vec::new(),
            fixed_since: start,
            fixed_s: 0.0,
            outlasted_its_ground: false,
        };
        known.into_iter().for_each(|known| line.continue_from(known));
        line.look(picture, now.time);
        earlier.iter().for_each(|(_, likeness)| line.note(*likeness));
        self.current.push(line);
    }

    /// Whether these words are a part, or a less certain reading, of a line that is still there.
    fn is_misreading(&self, region: Region, words: &Words) -> bool {
        self.current.iter().any(|line| {
            let is_within = shared(line.region, region) > 0.8 * region.area();
            let mut rest = line.words.text.chars();
            let is_piece = words.text.chars().all(|letter| rest.any(|known| known == letter));
            let is_worse = line.likeness.worst_letter >= 0.6 && words.confidence < line.words.confidence - 0.05;
            is_within && line.end.is_none() && (is_piece || is_worse)
        })
    }

    /// Every line so far, as if the picture ended at `end`. In a still, no line can be seen to move.
    pub fn lines(&self, end: f64, is_still: bool) -> Vec<TextLine> {
        let current = self.current.iter().map(|line| line.summary(end, is_still));
        let mut lines: Vec<TextLine> = self.finished.iter().cloned().chain(current).collect();
        lines.sort_by(|a, b| a.span.start.total_cmp(&b.span.start).then(a.region.top().total_cmp(&b.region.top())));
        lines
    }
}

fn is_same_text(a: &str, b: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(' ', "");
    letters(a) == letters(b)
}

impl TrackedLine {
    fn is_touched(&self, now: &Thumbnail) -> bool {
        self.differs_from(&self.last_seen, now)
    }

    fn differs_from(&self, part: &Thumbnail, now: &Thumbnail) -> bool {
        now.part(self.region).changed_share(part, Region::FRAME) > 0.0
    }

    /// On a flat ground, whatever changes is a letter.
    fn has_kept_its_letters(&self) -> bool {
        let is_over_footage = self.looks.last().is_some_and(|look| !look.ink.is_on_flat_ground);
        let Likeness { worst_letter, gain, .. } = self.likeness;
        is_over_footage && self.words.confidence > SURE && worst_letter >= 0.75 && gain < FADE_GAIN
    }

    fn has_new_ground(&self, now: &Thumbnail) -> bool {
        self.has_kept_its_letters() && self.is_touched(now)
    }

    fn continue_from(&mut self, known: TrackedLine) {
        if known.words.confidence > self.words.confidence {
            self.words = known.words;
        }
        if known.end.is_none() {
            self.fixed_since = known.fixed_since;
        }
        (self.start, self.looks) = (known.start, known.looks);
        (self.fixed_s, self.outlasted_its_ground) = (known.fixed_s, known.outlasted_its_ground);
    }

    fn look(&mut self, picture: &Patch, time: f64) {
        let ink = ink::measure(picture, self.found, &self.words.text);
        self.looks.extend(ink.map(|ink| Look { time, ink, is_fading: false }));
    }

    fn note(&mut self, likeness: Likeness) {
        self.outlasted_its_ground |= likeness.disturbed > 0.25 && likeness.worst_letter >= 0.7;
        if let Some(look) = self.looks.last_mut() {
            look.is_fading |= likeness.gain >= FADE_GAIN;
        }
    }

    fn summary(&self, now: f64, is_still: bool) -> TextLine {
        let span = Span::new(self.start, self.end.unwrap_or(now));
        let mut inks: Vec<&Ink> = self.looks.iter().map(|look| &look.ink).collect();
        inks.sort_by(|a, b| a.size.total_cmp(&b.size));
        let typical = inks.get(inks.len().saturating_sub(1) / 2);
        let mostly = |is: fn(&Ink) -> bool| inks.iter().filter(|ink| is(ink)).count() * 2 >= inks.len().max(1);
        let fixed_s = self.fixed_s.max(if self.end.is_none() { now - self.fixed_since } else { 0.0 });
        let is_fixed = is_still || fixed_s > 1.5 * SCAN_S;
        let is_drawn = self.outlasted_its_ground || mostly(|ink| ink.is_on_flat_ground || ink.is_pure);
        let thickness =
            self.found.whole.thickness / self.found.whole.length * self.region.width().max(self.region.height());
        TextLine {
            text: self.words.text.clone(),
            confidence: self.words.confidence,
            span,
            region: typical.map_or(self.region, |ink| ink.region),
            size: typical.map_or(thickness.min(self.region.height()), |ink| ink.size),
            ink: typical.map_or([0; 3], |ink| ink.colour),
            contrast: self.contrast(span),
            is_typeset: is_fixed && is_drawn && mostly(|ink| ink.is_clean),
        }
    }

    fn contrast(&self, span: Span) -> Vec<(Span, Contrast)> {
        let starts = [span.start].into_iter().chain(self.looks.iter().skip(1).map(|look| look.time));
        let ends = starts.clone().skip(1).chain([span.end]);
        let held = self.looks.iter().zip(starts.zip(ends)).filter(|(look, _)| !look.is_fading);
        held.filter_map(|(look, (start, end))| Some((Span::new(start, end), look.ink.contrast?))).collect()
    }
}
