//! A `File` read by byte ranges from inside a worker.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use js_sys::Uint8Array;
use web_sys::{Blob, FileReaderSync};

/// Each read is a round trip to the browser's process, so small ones are served from a buffer.
const BUFFER_BYTES: usize = 64 * 1024;

pub struct BlobSource {
    blob: Blob,
    size: u64,
    position: u64,
}

pub fn open(blob: &Blob) -> BufReader<BlobSource> {
    BufReader::with_capacity(BUFFER_BYTES, BlobSource { blob: blob.clone(), size: blob.size() as u64, position: 0 })
}

impl Read for BlobSource {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let end = self.size.min(self.position.saturating_add(into.len() as u64));
        if end <= self.position {
            return Ok(0);
        }
        let range = self.blob.slice_with_f64_and_f64(self.position as f64, end as f64);
        let buffer = range.and_then(|range| FileReaderSync::new()?.read_as_array_buffer(&range));
        let bytes = Uint8Array::new(
            &buffer.map_err(|_| io::Error::other("it was changed, moved or deleted meanwhile"))?.into(),
        );
        let count = bytes.length() as usize;
        bytes.copy_to(&mut into[..count]);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BlobSource {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}
