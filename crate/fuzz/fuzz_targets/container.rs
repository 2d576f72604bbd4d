#![no_main]

use std::io::Cursor;

use vera::read::container::{Container, Demuxed, text_samples};

// With no word from the demuxer, the first bytes choose the reader: MP4's boxes, or another container's framing.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(container) = Container::read(&mut Cursor::new(bytes), Demuxed::default()) {
        for track in &container.text {
            _ = text_samples(&mut Cursor::new(bytes), track.id);
        }
    }
});
