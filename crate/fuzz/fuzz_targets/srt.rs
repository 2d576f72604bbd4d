#![no_main]

use vera::read::captions;
use vera::read::format::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(captions::file(bytes, Format::Srt, "a.srt")));
