//! Decides where the detector looks, and how closely. Its time follows the pixels that it is given.
//!
//! At each scan, new strokes that have held still are searched, at a scale that suits their size. Once a second, and at
//! key frames or when their graphics rest, a sweep adds strokes that move, faint ones that rest, and lines that may
//! have changed. It looks over all else that has changed and is not flat, for what is faint or slanted.

use vera_model::{Region, Span};

use super::strokes::{self, Lettering, MOVING_STEP, RESTING_STEP, STILL_STEP};
use super::thumbnail::Thumbnail;
use crate::frame::Patch;

pub const READ_EVERY_S: f64 = 1.0;
/// Where a sweep can look only from afar, as at footage, it does so this often.
pub const LOOK_OVER_EVERY_S: f64 = 2.0;
/// Scales, as the pixels that the picture's longer side would have. No search is closer than the first, strokes are seen
/// at the second when the budget is spent, and a whole picture is looked over at the third.
const CLOSE_SIDE: f64 = 1280.0;
const FAR_SIDE: f64 = 640.0;
const FURTHEST_SIDE: f64 = 416.0;
/// The font's size, in pixels, at which the detector is sure of a line.
const EM_PX: f64 = 18.0;
/// The pixels for strokes, which a still picture saves up, and those for one look over the rest.
const PIXELS_A_SECOND: f64 = 200_000.0;
const MAX_PIXEL_BUDGET: f64 = 1_500_000.0;
const LOOK_OVER_PIXELS: f64 = 100_000.0;
/// A search this small is never made from further off to save time.
const SMALL_PIXELS: f64 = 40_000.0;
/// Starting the detector costs as much as this many pixels.
const START_PIXELS: f64 = 12_000.0;
/// The room around strokes, in ems: beside them, and above and below.
const ROOM_EM: (f64, f64) = (2.2, 1.0);
/// Letters on a plain ground are still taking shape while this share of their box changes from scan to scan.
const UNSETTLED_SHARE: f64 = 0.15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Search {
    pub region: Region,
    /// The pixels that the picture's longer side has at its scale.
    pub side: f64,
    pub purpose: Purpose,
}

impl Search {
    /// Whether it would find all that the other would.
    pub fn holds(&self, other: &Search) -> bool {
        self.side >= other.side && joined(self.region, other.region).area() <= self.region.area() + 1e-9
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Strokes,
    LookOver,
    /// For a line that another search cut through, or saw too small.
    SecondLook,
}

pub struct Sweep<'a> {
    /// The lines that may have changed.
    pub in_doubt: Vec<Lettering>,
    /// The picture at the sweep before.
    pub last: Option<&'a Thumbnail>,
}

pub struct Planner {
    /// The picture's sides, as shares of the longer.
    shape: (f64, f64),
    close_side: f64,
    /// Each place as it was when its strokes were last searched, and when the detector last saw it at all.
    searched: Thumbnail,
    seen: Thumbnail,
    pixel_budget: f64,
    looked_over_at: f64,
    /// Searches that were made from too far off, at the scale that they wanted.
    owed: Vec<Search>,
}

impl Planner {
    pub fn new(first: &Thumbnail) -> Self {
        let (width, height) = first.size();
        let longer = width.max(height) as f64;
        let mut blank = first.clone();
        blank.clear(Region::FRAME);
        Self {
            shape: (width as f64 / longer, height as f64 / longer),
            // A thumbnail of the full size is of a larger picture.
            close_side: if width.max(height) < super::SCAN_SIDE { longer.max(FAR_SIDE) } else { CLOSE_SIDE },
            searched: blank.clone(),
            seen: blank,
            pixel_budget: MAX_PIXEL_BUDGET,
            looked_over_at: f64::MIN,
            owed: Vec::new(),
        }
    }

    pub fn close_side(&self) -> f64 {
        self.close_side
    }

    pub fn earn(&mut self, seconds: f64) {
        self.pixel_budget = MAX_PIXEL_BUDGET.min(self.pixel_budget + seconds * PIXELS_A_SECOND);
    }

    /// Makes whatever is here, or comes here, new again.
    pub fn forget(&mut self, region: Region) {
        self.searched.clear(region);
    }

    /// All of it, closely: a still has no later chance.
    pub fn whole(&mut self, now: &Thumbnail) -> Vec<Search> {
        (self.searched, self.seen, self.looked_over_at) = (now.clone(), now.clone(), now.time);
        vec![Search { region: Region::FRAME, side: self.close_side, purpose: Purpose::Strokes }]
    }

    /// The searches for strokes. With `may_wait`, those that are still taking shape are left for a later scan.
    pub fn strokes(
        &mut self,
        now: &Thumbnail,
        before: Option<&Thumbnail>,
        sweep: Option<Sweep>,
        may_wait: bool,
    ) -> Vec<Search> {
        let mut found = Vec::new();
        if let Some(before) = before {
            let is_unsettled = |it: &Lettering| {
                now.changed_share(before, it.region) >= UNSETTLED_SHARE && now.has_plain_ground(it.region)
            };
            found = strokes::find(now, Some(before), &self.searched, STILL_STEP);
            found.retain(|it| !(may_wait && is_unsettled(it)));
            self.mark_searched(now, &found);
        }
        if let Some(Sweep { in_doubt, last }) = sweep {
            found.extend(self.new_strokes(now, None, MOVING_STEP).into_iter().chain(in_doubt));
            if last.is_some() && self.pixel_budget > MAX_PIXEL_BUDGET / 2.0 {
                // Letters too small for the scan run together, and seem both faint and larger than they are.
                let faint = self.new_strokes(now, last, RESTING_STEP).into_iter();
                found.extend(faint.map(|it| Lettering { em: it.em / 2.0, ..it }));
            }
        }
        let mut wanted: Vec<Search> = found.iter().map(|lettering| self.around(*lettering)).collect();
        self.owed.retain(|owed| now.changed_share(&self.seen, owed.region) < 0.5);
        if self.owed.last().is_some_and(|owed| self.pixel_budget >= self.pixels(owed).min(MAX_PIXEL_BUDGET)) {
            wanted.extend(self.owed.pop());
        }
        let mut searches = self.merged(wanted);
        let pixels: f64 = searches.iter().map(|search| self.pixels(search)).sum();
        let affordable = (self.pixel_budget.max(0.0) / pixels).sqrt();
        for search in &mut searches {
            let side = (search.side * affordable).max(FAR_SIDE);
            if side < 0.85 * search.side && self.pixels(search) > SMALL_PIXELS {
                self.owed.retain(|owed| joined(owed.region, search.region).area() > 1.2 * search.region.area());
                self.owed.push(*search);
                search.side = side;
            }
            self.seen.copy(now, search.region);
        }
        self.pay(&searches);
        searches
    }

    fn new_strokes(&mut self, now: &Thumbnail, before: Option<&Thumbnail>, least_step: i16) -> Vec<Lettering> {
        let found = strokes::find(now, before, &self.searched, least_step);
        self.mark_searched(now, &found);
        found
    }

    fn mark_searched(&mut self, now: &Thumbnail, found: &[Lettering]) {
        found.iter().for_each(|it| self.searched.copy(now, self.grown(it.region, it.em / 3.0, it.em / 3.0)));
    }

    /// The searches for all else that has changed and is not flat.
    pub fn look_over(&mut self, now: &Thumbnail, picture: &Patch, is_key: bool) -> Vec<Search> {
        let search = |region| {
            let room = 0.025;
            Search { region: self.grown(region, room, room / 2.0), side: self.close_side, purpose: Purpose::LookOver }
        };
        let mut searches = self.merged(now.changed_detail(&self.seen, picture).into_iter().map(search).collect());
        let pixels: f64 = searches.iter().map(|search| self.pixels(search)).sum();
        let side = (self.close_side * (LOOK_OVER_PIXELS / pixels).sqrt()).clamp(FURTHEST_SIDE, self.close_side);
        if side < FAR_SIDE {
            if !is_key && now.time - self.looked_over_at < LOOK_OVER_EVERY_S - Span::SLACK_S {
                return Vec::new();
            }
            self.looked_over_at = now.time;
        }
        searches.iter_mut().for_each(|search| search.side = side);
        let searches = self.merged(searches);
        searches.iter().for_each(|search| self.seen.copy(now, search.region));
        searches
    }

    pub fn second_looks(&mut self, wanted: Vec<Search>) -> Vec<Search> {
        let searches = self.merged(wanted);
        self.pay(&searches);
        searches
    }

    fn pay(&mut self, searches: &[Search]) {
        let pixels: f64 = searches.iter().map(|search| self.pixels(search)).sum();
        self.pixel_budget = (self.pixel_budget - pixels).max(-MAX_PIXEL_BUDGET / 4.0);
    }

    fn around(&self, Lettering { region, em }: Lettering) -> Search {
        let side = (EM_PX / em).clamp(FURTHEST_SIDE, self.close_side);
        Search { region: self.grown(region, ROOM_EM.0 * em, ROOM_EM.1 * em), side, purpose: Purpose::Strokes }
    }

    /// By shares of the longer side.
    fn grown(&self, region: Region, across: f64, down: f64) -> Region {
        let (x, y) = (across / self.shape.0, down / self.shape.1);
        let grown = Region::from_edges(region.left() - x, region.top() - y, region.right() + x, region.bottom() + y);
        grown.overlap(Region::FRAME).unwrap_or_default()
    }

    fn pixels(&self, Search { region, side, .. }: &Search) -> f64 {
        let (width, height) = (region.width() * self.shape.0 * side, region.height() * self.shape.1 * side);
        super::detect::whole_steps(width) * super::detect::whole_steps(height) + START_PIXELS
    }

    /// Joins any two that cost no more as one. The closest come first.
    fn merged(&self, wanted: Vec<Search>) -> Vec<Search> {
        let both =
            |a: &Search, b: &Search| Search { region: joined(a.region, b.region), side: a.side.max(b.side), ..*a };
        let mut searches: Vec<Search> = Vec::new();
        for mut search in wanted {
            let gains = |a: &Search, b: &Search| self.pixels(&both(a, b)) <= self.pixels(a) + self.pixels(b);
            while let Some(at) = searches.iter().position(|other| gains(&search, other)) {
                search = both(&search, &searches.swap_remove(at));
            }
            searches.push(search);
        }
        let apart: f64 = searches.iter().map(|search| self.pixels(search)).sum();
        if let Some(all) = searches.iter().copied().reduce(|a, b| both(&a, &b)).filter(|all| self.pixels(all) <= apart)
        {
            return vec![all];
        }
        searches.sort_by(|a, b| b.side.total_cmp(&a.side));
        searches
    }
}

fn joined(a: Region, b: Region) -> Region {
    let (left, top) = (a.left().min(b.left()), a.top().min(b.top()));
    Region::from_edges(left, top, a.right().max(b.right()), a.bottom().max(b.bottom()))
}
