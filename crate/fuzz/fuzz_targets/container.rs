#![no_main]

// The first bytes choose the reader: MP4's boxes, or another container's framing.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(vera::native::check(&[("a.mp4", bytes)])));
