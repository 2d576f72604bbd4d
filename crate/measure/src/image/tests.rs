use super::*;

#[test]
fn an_empty_file_is_a_fault() {
    assert!(examine(&[], &PictureOrder::default(), drop).unwrap_err().message.contains("empty"));
}
