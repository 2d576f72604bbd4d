#![no_main]

use vera::job::Rules;
use vera::plan::Plan;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Plan::read(bytes).and_then(|plan| Rules::new(Some(plan), None, &[]));
});
