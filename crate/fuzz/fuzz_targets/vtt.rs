#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(vera::native::check(&[("a.vtt", bytes)])));
