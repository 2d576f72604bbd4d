#![no_main]

// The first bytes choose the reader: MP4's boxes, or another container's framing.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = vera::native::check(&[("a.mp4", bytes)]));
