#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["a.html", "a.md", "a.eml", "a.sms.txt"] {
        vera_fuzz::check_copy(name, bytes);
    }
});
