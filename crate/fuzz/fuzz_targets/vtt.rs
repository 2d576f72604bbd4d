#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = vera::native::check(&[("a.vtt", bytes)]));
