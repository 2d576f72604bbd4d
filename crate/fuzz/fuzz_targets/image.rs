#![no_main]

// The first bytes choose the decoder, whatever the name.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(vera::native::check(&[("a.png", bytes)])));
