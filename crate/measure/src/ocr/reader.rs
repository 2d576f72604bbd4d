//! Takes the frames, and has the models run on the parts of them that are new.

use std::collections::VecDeque;

use vera_model::{Fault, Region, Span};

use super::detect::{LineBox, View};
use super::recall::Recall;
use super::search::{LOOK_OVER_EVERY_S, Planner, Purpose, READ_EVERY_S, Search, Sweep};
use super::strip::Strip;
use super::thumbnail::Thumbnail;
use super::track::Tracker;
use super::{Alphabet, Moment, SCAN_S, TextTrack, recognise};
use crate::frame::{Frame, Patch};

/// The longest sides at which a frame is scanned and read. A larger one gains nothing.
pub(super) const SCAN_SIDE: usize = 960;
const READ_SIDE: usize = 1920;
/// A line whose box is thinner than this in the detector's pixels may be a part of one, or two run together.
const THIN_PX: f64 = 11.0;

/// One picture for a model, as a tensor of 1 × 3 × `height` × `width`.
pub struct ModelInput {
    /// Whether it is one line for the recogniser, rather than a frame for the detector.
    pub is_line: bool,
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

pub struct Reader {
    alphabet: Alphabet,
    is_image: bool,
    tracker: Tracker,
    recall: Recall,
    planner: Option<Planner>,
    /// As far back as a line may have gone unfound, the latest last.
    thumbnails: VecDeque<Thumbnail>,
    swept_at: f64,
    /// When the picture last held still, or was swept.
    settled_at: f64,
    is_key_due: bool,
    have_strokes_waited: bool,
    is_sweeping: bool,
    frames_read: usize,
    frames_missed: usize,
    moments: usize,
    end: f64,
    /// The frame that is being read, and what is left to do on it: lines, the next last, and then searches.
    picture: Option<Patch>,
    lines: Vec<LineBox>,
    searches: VecDeque<Search>,
}

impl Reader {
    /// The first frame of an image, which may be its only one, is searched whole.
    pub fn new(alphabet: Alphabet, is_image: bool) -> Self {
        Self {
            alphabet,
            is_image,
            tracker: Tracker::default(),
            recall: Recall::default(),
            planner: None,
            thumbnails: VecDeque::new(),
            swept_at: f64::MIN,
            settled_at: f64::MIN,
            is_key_due: false,
            have_strokes_waited: false,
            is_sweeping: false,
            frames_read: 0,
            frames_missed: 0,
            moments: 0,
            end: 0.0,
            picture: None,
            lines: Vec::new(),
            searches: VecDeque::new(),
        }
    }

    /// Takes the frame of the next moment. [`Self::request`] and [`Self::answer`] then take turns.
    pub fn see(&mut self, frame: Frame, moment: Moment) -> Result<(), Fault> {
        if self.scan(frame, moment)? { self.read(frame) } else { Ok(()) }
    }

    /// Plans the frame's searches, and tells whether it is needed in full.
    fn scan(&mut self, frame: Frame, moment: Moment) -> Result<bool, Fault> {
        let now = Thumbnail::new(moment.span.start, frame, SCAN_SIDE)?;
        if self.thumbnails.back().is_some_and(|last| last.size() != now.size()) {
            self.tracker.end_all(now.time);
            self.thumbnails.clear();
            self.planner = None;
        }
        let planner = self.planner.get_or_insert_with(|| Planner::new(&now));
        planner.earn(moment.span.seconds());
        (self.end, self.moments) = (moment.span.end, self.moments + 1);
        self.tracker.follow(&now).into_iter().for_each(|emptied| planner.forget(emptied));
        // A GIF's frame that stays for long is scanned once, and has held still by itself.
        let is_long = moment.span.lasts(1.5 * SCAN_S);
        // A key frame may come so soon after a scan that nothing has had time to move.
        let before = self.thumbnails.iter().rfind(|it| now.time - it.time > SCAN_S / 2.0 - 2.0 * Span::SLACK_S);
        let before = if is_long { Some(&now) } else { before };
        // Graphics are read once they come to rest, if that is soon: half-drawn letters cost time, and read as nonsense.
        let may_wait = !moment.is_last
            && moment.span.end - self.settled_at <= READ_EVERY_S + Span::SLACK_S
            && now.has_plain_ground(Region::FRAME)
            && before.is_some_and(|before| now.changed_share(before, Region::FRAME) > 0.0);
        let is_late = moment.span.end - self.swept_at > READ_EVERY_S + Span::SLACK_S;
        let has_waited = self.thumbnails.back().is_some_and(|last| last.time > self.settled_at);
        let is_key = self.is_key_due || moment.is_key || moment.is_last && has_waited;
        self.is_sweeping = (is_key || is_late) && !may_wait || self.thumbnails.is_empty();
        self.is_key_due = is_key && !self.is_sweeping;
        // Letters that hold still wait for one scan only, since a caption is soon gone.
        let strokes_may_wait = may_wait && !self.have_strokes_waited;
        self.have_strokes_waited = strokes_may_wait;
        self.settled_at = if may_wait { self.settled_at } else { now.time };
        let last = self.thumbnails.iter().rfind(|it| it.time <= self.swept_at);
        if self.is_sweeping {
            self.tracker.left_since(self.swept_at).for_each(|region| planner.forget(region));
            self.swept_at = now.time;
        }
        self.searches = if self.is_image && self.thumbnails.is_empty() {
            planner.whole(&now).into()
        } else {
            let sweep = self.is_sweeping.then(|| Sweep { in_doubt: self.tracker.in_doubt(&now), last });
            planner.strokes(&now, before, sweep, strokes_may_wait).into()
        };
        if self.is_sweeping {
            self.searches.extend(planner.look_over(&now, &frame.fitted(SCAN_SIDE)?, is_key));
        }
        let is_wanted = !self.searches.is_empty() || self.is_sweeping && self.tracker.has_new_grounds(&now);
        self.frames_read += usize::from(self.is_sweeping || is_wanted);
        let kept = self.thumbnails.iter().rposition(|it| now.time - it.time > LOOK_OVER_EVERY_S + Span::SLACK_S);
        self.thumbnails.drain(..kept.unwrap_or(0));
        self.thumbnails.push_back(now);
        Ok(is_wanted)
    }

    /// In place of [`Self::see`], when the moment's frame cannot be had.
    pub fn miss(&mut self) {
        self.frames_missed += 1;
    }

    fn read(&mut self, frame: Frame) -> Result<(), Fault> {
        let picture = frame.fitted(READ_SIDE)?;
        if let Some(now) = self.thumbnails.back().filter(|_| self.is_sweeping) {
            self.tracker.look_at_grounds(&picture, now);
        }
        self.picture = Some(picture);
        Ok(())
    }

    /// What a model must be run on next, or `None` when the frame is done.
    pub fn request(&self) -> Option<ModelInput> {
        let picture = self.picture.as_ref()?;
        match self.lines.last() {
            Some(line) => Some(recognise::input(picture, line.whole)),
            None => self.searches.front().map(|search| View::of(picture, search.region, search.side).input(picture)),
        }
    }

    /// Takes the model's output for the last request.
    pub fn answer(&mut self, output: &[f32]) -> Result<(), Fault> {
        let Some(picture) = self.picture.take() else { return Ok(()) };
        if let Some(line) = self.lines.pop() {
            self.take_words(&picture, line, output)?;
        } else if let Some(search) = self.searches.pop_front() {
            self.take_boxes(&picture, search, output)?;
        }
        while let Some(line) = self.lines.last().copied() {
            let Some(words) = self.recall.words(&picture, line) else { break };
            self.tracker.add(&picture, line, words, &self.thumbnails);
            self.lines.pop();
        }
        self.picture = Some(picture).filter(|_| !self.lines.is_empty() || !self.searches.is_empty());
        Ok(())
    }

    fn take_boxes(&mut self, picture: &Patch, search: Search, map: &[f32]) -> Result<(), Fault> {
        let view = View::of(picture, search.region, search.side);
        if map.len() != view.pixels() {
            return Err(Fault::unsupported("The model for finding text is not a PP-OCR detector."));
        }
        let (Some(now), Some(planner)) = (self.thumbnails.back(), &mut self.planner) else { return Ok(()) };
        let mut again = Vec::new();
        for line in view.lines(map) {
            let is_last = search.purpose == Purpose::SecondLook;
            let is_thin =
                !is_last && line.whole.thickness * line.scale < THIN_PX && search.side < 0.7 * planner.close_side();
            let rest = view.rest_of(picture, line);
            let is_rough = is_thin || rest.is_some() || search.purpose == Purpose::LookOver;
            let is_asked_for = line.core.region(picture).overlap(search.region).is_some();
            if !is_asked_for || is_rough && self.tracker.covers(line.core.region(picture)) {
                continue;
            }
            if is_thin || rest.is_some() && !is_last {
                let around = line.whole.grown(line.whole.thickness).region(picture);
                let region = rest.map_or(around, |rest| inked_part(now, rest, line, picture));
                let side = if is_thin { planner.close_side().min(2.5 * search.side) } else { search.side };
                again.push(Search { region, side, purpose: Purpose::SecondLook });
            } else if (rest.is_none() || is_inside(line, search.region, picture))
                && !self.tracker.knows(picture, line, now)
            {
                self.lines.push(line);
            }
        }
        // The searches that are still to come may take them in.
        again.retain(|again| !self.searches.iter().any(|later| later.holds(again)));
        planner.second_looks(again).into_iter().for_each(|search| self.searches.push_front(search));
        Ok(())
    }

    fn take_words(&mut self, picture: &Patch, line: LineBox, output: &[f32]) -> Result<(), Fault> {
        let words = recognise::words(output, line.whole, &self.alphabet)?;
        // Upright text may run up or down, and the model reads only one way.
        let may_be_reversed = (1.0..=std::f64::consts::FRAC_PI_2).contains(&line.whole.angle.abs());
        if may_be_reversed && words.confidence < 0.9 {
            let angle = line.whole.angle + std::f64::consts::PI.copysign(line.whole.angle);
            self.lines.push(LineBox { whole: Strip { angle, ..line.whole }, ..line });
        }
        self.recall.remember(picture, line, &words);
        self.tracker.add(picture, line, words, &self.thumbnails);
        Ok(())
    }

    /// The text so far, of a picture that ends no later than `end`.
    pub fn track(&self, end: f64) -> TextTrack {
        TextTrack {
            lines: self.tracker.lines(self.end.min(end), self.moments == 1),
            frames_read: self.frames_read,
            frames_missed: self.frames_missed,
            alphabet: self.alphabet.classes().iter().skip(1).collect(),
        }
    }
}

/// The rest of a line reaches only as far as there is ink, and the room that the detector needs beside that.
fn inked_part(now: &Thumbnail, rest: Region, line: LineBox, picture: &Patch) -> Region {
    let room = 2.0 * line.whole.thickness / picture.width as f64;
    let inked = now.detail_in(rest).unwrap_or(rest);
    let (left, right) = (rest.left().max(inked.left() - room), rest.right().min(inked.right() + room));
    Region::from_edges(left, rest.top(), right, rest.bottom())
}

/// Whether the line runs through the middle of the region, as the one that a second look is for does.
fn is_inside(line: LineBox, region: Region, picture: &Patch) -> bool {
    let whole = line.whole.region(picture);
    (whole.top()..whole.bottom()).contains(&(region.top() + region.height() / 2.0))
}
