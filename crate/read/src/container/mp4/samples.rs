//! When a track's samples play and where they lie: from its sample table (ISO/IEC 14496-12, 8.6 and 8.7), and from
//! fragments (8.8). Like samples are kept as one run, since PCM has a sample for every tick.

use mp4_atom::{Co64, Ctts, Stco, Stsc, Stss, Stsz, StszSamples, Stts, Tfdt, Tfhd, Trex, Trun, TrunSamples};
use vera_model::{Fault, Span};

use super::boxes::{self, corrupt};
use crate::container::limits;

const TABLES_DISAGREE: &str = "its tables disagree on how many samples a track has";
/// Players ignore composition offsets past the last sample, which a tool that trims may leave.
const SPARE_OFFSETS: u64 = 1_000_000;

/// Samples of one duration that follow each other. Times are ticks of the track's own time scale.
#[derive(Debug, Clone, Copy)]
struct TimeRun {
    start: f64,
    duration: u32,
    count: u32,
}

/// Samples of one size that lie side by side.
#[derive(Debug, Clone, Copy)]
struct ByteRun {
    offset: u64,
    size: u32,
    count: u32,
}

#[derive(Debug, Default)]
pub struct Samples {
    times: Vec<TimeRun>,
    /// Only kept for a track whose samples are read here.
    places: Option<Vec<ByteRun>>,
    /// The decoding time of the next sample.
    clock: f64,
    pub count: u64,
    pub bytes: u64,
    /// The byte after the last that any sample uses.
    pub data_end: u64,
}

impl Samples {
    pub fn from_table(stbl: &[u8], keep_places: bool) -> Result<Self, Fault> {
        let mut samples = Self { places: keep_places.then(Vec::new), ..Self::default() };
        // Only the demuxer uses the list of key frames, and it would take a broken one for a fault of the codec.
        boxes::optional::<Stss>(stbl)?;
        let sizes = boxes::required::<Stsz>(stbl)?.samples;
        let sized = match &sizes {
            StszSamples::Identical { count, .. } => u64::from(*count),
            StszSamples::Different { sizes } => sizes.len() as u64,
        };
        let placed = samples.place_table(stbl, &sizes, sized)?;
        let timed = samples.time_table(stbl, placed)?;
        // Some recorders leave one entry too many in a table.
        if placed + 1 < sized || timed.abs_diff(sized) > 1 {
            return Err(corrupt(TABLES_DISAGREE));
        }
        Ok(samples)
    }

    /// Times at most `most` samples, and gives the number that the table has times for.
    fn time_table(&mut self, stbl: &[u8], most: u64) -> Result<u64, Fault> {
        let durations = boxes::required::<Stts>(stbl)?.entries;
        let offsets = boxes::optional::<Ctts>(stbl)?.map(|ctts| ctts.entries).unwrap_or_default();
        if !offsets.is_empty() {
            // The demuxer then keeps an entry for every sample, and steps through every offset.
            limits::frames(most)?;
            if offsets.iter().map(|entry| u64::from(entry.sample_count)).sum::<u64>() > most + SPARE_OFFSETS {
                return Err(corrupt(TABLES_DISAGREE));
            }
        }
        let mut offsets = offsets.into_iter();
        let (mut offset, mut offset_left) = (0, 0);
        for entry in &durations {
            let mut left = u64::from(entry.sample_count).min(most - self.count) as u32;
            while left > 0 {
                if offset_left == 0 {
                    (offset, offset_left) =
                        offsets.next().map_or((0, u32::MAX), |next| (next.sample_offset, next.sample_count));
                }
                let count = left.min(offset_left);
                self.time(count, entry.sample_delta, offset);
                (left, offset_left) = (left - count, offset_left - count);
            }
        }
        Ok(durations.iter().map(|entry| u64::from(entry.sample_count)).sum())
    }

    /// Gives the number of samples that the chunks hold.
    fn place_table(&mut self, stbl: &[u8], sizes: &StszSamples, total: u64) -> Result<u64, Fault> {
        let chunks = match boxes::optional::<Co64>(stbl)? {
            Some(co64) => co64.entries,
            None => boxes::required::<Stco>(stbl)?.entries.into_iter().map(u64::from).collect(),
        };
        let mut layouts = boxes::required::<Stsc>(stbl)?.entries.into_iter().peekable();
        let (mut per_chunk, mut placed) = (0, 0);
        for (number, mut offset) in (1..).zip(chunks) {
            while let Some(layout) = layouts.next_if(|layout| layout.first_chunk <= number) {
                per_chunk = layout.samples_per_chunk;
            }
            let count = u64::from(per_chunk).min(total - placed);
            match sizes {
                StszSamples::Identical { size, .. } => _ = self.place(offset, *size, count as u32),
                StszSamples::Different { sizes } => {
                    for size in &sizes[placed as usize..][..count as usize] {
                        offset = self.place(offset, *size, 1);
                    }
                }
            }
            placed += count;
        }
        Ok(placed)
    }

    /// Adds a track fragment whose data is counted from `base`, and gives the byte after that data.
    pub fn add_fragment(&mut self, traf: &[u8], tfhd: &Tfhd, trex: &Trex, base: u64) -> Result<u64, Fault> {
        if let Some(tfdt) = boxes::optional::<Tfdt>(traf)? {
            self.clock = tfdt.base_media_decode_time as f64;
        }
        let duration = tfhd.default_sample_duration.unwrap_or(trex.default_sample_duration);
        let size = tfhd.default_sample_size.unwrap_or(trex.default_sample_size);
        let mut offset = base;
        for trun in boxes::all(traf, b"trun") {
            let trun: Trun = boxes::decode(trun)?;
            offset = trun.data_offset.map_or(offset, |from_base| base.saturating_add_signed(from_base.into()));
            match trun.samples {
                TrunSamples::Inherited { count, .. } => {
                    limits::frames(count.into())?;
                    self.time(count, duration, 0);
                    offset = self.place(offset, size, count);
                }
                TrunSamples::Explicit(entries) => {
                    for entry in entries {
                        self.time(1, entry.duration.unwrap_or(duration), entry.cts.unwrap_or(0));
                        offset = self.place(offset, entry.size.unwrap_or(size), 1);
                    }
                }
            }
        }
        limits::frames(self.times.len() as u64)?;
        Ok(offset)
    }

    fn time(&mut self, count: u32, duration: u32, composition_offset: i64) {
        // QuickTime writes negative offsets in the unsigned version of the box.
        let start = self.clock + f64::from(composition_offset as i32);
        match self.times.last_mut() {
            _ if count == 0 => {}
            Some(last) if last.duration == duration && last.end() == start && last.count <= u32::MAX - count => {
                last.count += count;
            }
            _ => self.times.push(TimeRun { start, duration, count }),
        }
        self.clock += f64::from(count) * f64::from(duration);
        self.count += u64::from(count);
    }

    fn place(&mut self, offset: u64, size: u32, count: u32) -> u64 {
        let end = offset.saturating_add(u64::from(size) * u64::from(count));
        if end > offset {
            self.bytes = self.bytes.saturating_add(end - offset);
            self.data_end = self.data_end.max(end);
        }
        if let Some(places) = &mut self.places {
            places.push(ByteRun { offset, size, count });
        }
        end
    }

    /// The ticks by which the first sample outlasts a steady run of others.
    pub fn lead_in(&self) -> f64 {
        match self.times[..] {
            [TimeRun { count: 1, duration, .. }, next, ..] if next.count > 2 && duration > next.duration => {
                f64::from(duration - next.duration)
            }
            _ => 0.0,
        }
    }

    /// From the earliest sample to the end of the latest, in ticks.
    pub fn extent(&self) -> Option<Span> {
        let spans = self.times.iter().map(|run| Span::new(run.start, run.end()));
        spans.reduce(|all, run| Span::new(all.start.min(run.start), all.end.max(run.end)))
    }

    /// When each sample plays, in ticks, in decoding order.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.times.iter().flat_map(|run| {
            let start = |index: u32| run.start + f64::from(index) * f64::from(run.duration);
            (0..run.count).map(move |index| Span::new(start(index), start(index + 1)))
        })
    }

    /// Each sample's offset and size, in decoding order.
    pub fn places(&self) -> impl Iterator<Item = (u64, u32)> {
        self.places.iter().flatten().flat_map(|run| {
            (0..run.count).map(|index| (run.offset.saturating_add(u64::from(index) * u64::from(run.size)), run.size))
        })
    }
}

impl TimeRun {
    fn end(&self) -> f64 {
        self.start + f64::from(self.count) * f64::from(self.duration)
    }
}
