#![no_main]

use vera_measure::picture::PictureOrder;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(vera_measure::image::examine(bytes, &PictureOrder::default(), |_| {})));
