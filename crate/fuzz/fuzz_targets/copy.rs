#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = vera::native::check(&["a.html", "a.md", "a.eml", "a.sms.txt", "a.json"].map(|name| (name, bytes)));
});
