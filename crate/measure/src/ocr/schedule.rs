//! When the picture is looked at.

use vera_model::Span;

/// The picture is looked at this often, so a line's start and end are each known to within this.
pub const SCAN_S: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    /// From this look to the next.
    pub span: Span,
    /// Whether the picture is to be read however lately it was: now, or as soon as its graphics rest.
    pub is_key: bool,
    /// Nothing can be put off until after the last.
    pub is_last: bool,
}

pub struct Schedule {
    span: Span,
    /// Those still to come, the latest first.
    keys: Vec<f64>,
    now: f64,
}

impl Schedule {
    pub fn new(span: Span, key_times: &[f64]) -> Self {
        let mut keys: Vec<f64> = key_times.iter().copied().filter(|time| span.contains(*time)).collect();
        keys.sort_by(|a, b| b.total_cmp(a));
        Self { span, keys, now: span.start }
    }

    /// The moment for the next of a run of frames, or `None` for one that falls between two scans.
    pub fn of_frame(&mut self, shown: Span) -> Option<Moment> {
        let is_key = self.pass_keys(shown.end - Span::SLACK_S);
        if !is_key && shown.end <= self.now + Span::SLACK_S {
            return None;
        }
        self.now = shown.end.max(shown.start + SCAN_S);
        Some(self.moment(shown.start, is_key))
    }

    fn moment(&self, start: f64, is_key: bool) -> Moment {
        Moment { span: Span::new(start, self.now), is_key, is_last: self.now >= self.span.end - Span::SLACK_S }
    }

    fn pass_keys(&mut self, until: f64) -> bool {
        let (before, later) = (self.keys.len(), self.keys.partition_point(|time| *time > until));
        self.keys.truncate(later);
        later < before
    }
}

/// The moments of a picture that can be had at any time: a steady beat, with the key times between.
impl Iterator for Schedule {
    type Item = Moment;

    fn next(&mut self) -> Option<Moment> {
        let start = Some(self.now).filter(|now| self.span.contains(*now))?;
        let is_key = self.pass_keys(start + Span::SLACK_S);
        let beat = (((start + Span::SLACK_S) / SCAN_S).floor() + 1.0) * SCAN_S;
        self.now = beat.min(self.keys.last().copied().unwrap_or(beat)).min(self.span.end);
        Some(self.moment(start, is_key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_ms(moments: impl Iterator<Item = Moment>) -> Vec<(u32, bool)> {
        moments.map(|moment| ((moment.span.start * 1000.0).round() as u32, moment.is_key)).collect()
    }

    #[test]
    fn key_times_fall_between_the_beats() {
        let moments = Schedule::new(Span::new(0.0, 0.7), &[0.4, 0.28, 0.28, 9.0]);
        assert_eq!(in_ms(moments), [(0, false), (200, false), (280, true), (400, true), (600, false)]);
    }

    #[test]
    fn quick_frames_are_passed_over_but_never_a_key_frame() {
        let mut schedule = Schedule::new(Span::new(0.0, 600.0), &[0.3]);
        let frames = (0..10).map(|n| Span::new(f64::from(n) * 0.05, f64::from(n + 1) * 0.05));
        let moments = frames.chain([Span::new(0.5, 600.0)]).filter_map(|shown| schedule.of_frame(shown));
        assert_eq!(in_ms(moments), [(0, false), (200, false), (300, true), (500, false)]);
    }
}
