#![no_main]

use vera::read::format::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| vera_fuzz::check_captions("a.srt", Format::Srt, bytes));
