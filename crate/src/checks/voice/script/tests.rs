use serde_json::{Value, json};

use super::*;
use crate::report::{Row, RowResult};
use crate::speech::testing::{Take, cues};
use crate::testing::Fixture;

const SAID: &str = "Acme Cycles costs $500. |2 Ride the black? roads today.";

fn row(plan: Value) -> Row {
    let job =
        Fixture::of("clip.mp4", Take::of(SAID).readings()).and("clip.srt", cues(None, &[(1.0, 3.0, "Costs $500.")]));
    job.plan(plan).settings(|settings| settings.deep = true).row::<Script>()
}

fn worst(row: &Row) -> &Finding {
    row.findings.iter().max_by_key(|finding| finding.severity).unwrap()
}

#[test]
fn a_good_take_passes_with_its_slip_noted() {
    let row = row(
        json!({"script": "NARRATOR: Acme Cycles costs five hundred dollars. [PAUSE 2s] Ride the back roads, today!"}),
    );
    assert_eq!(row.result, RowResult::Pass);
    assert!(worst(&row).message.contains("“black” for “back” at 0:05.400"), "{:?}", row.findings);
}

#[test]
fn missing_changed_and_added_words_fail_where_they_are() {
    for (script, start, says) in [
        (
            "Acme Cycles costs $500. Order before Friday. Ride the back roads today.",
            2.6,
            "“Order before Friday” is not heard",
        ),
        ("Acme Cycles costs $900. Ride the back roads today.", 2.2, "The caption there reads “Costs $500.”"),
        ("Ride the back roads today.", 1.0, "“Acme Cycles costs $500” is heard"),
    ] {
        let row = row(json!({"script": script}));
        assert_eq!((row.result, worst(&row).start), (RowResult::Fail, Some(start)), "{script}");
        assert!(worst(&row).message.contains(says), "{}", worst(&row).message);
    }
}

#[test]
fn a_doubtful_word_is_uncertain_with_its_time() {
    let row = row(json!({"script": "Acme Cycles costs $500. Ride the mountain roads today."}));
    assert!(row.result == RowResult::Uncertain && worst(&row).fix.contains("0:05.400"));
}

#[test]
fn scenes_hold_their_own_lines_and_only_those() {
    let scenes = |cut: f64, second: Value| {
        let first = json!({"comp_id": "hook", "start": 0, "end": cut, "script": "Acme Cycles costs $500."});
        row(json!({"scenes": [first, {"comp_id": "proof", "start": cut, "end": 9, "script": second}]}))
    };
    assert_eq!(scenes(4.0, json!(null)).result, RowResult::Pass);
    assert_eq!(scenes(4.0, json!("Ride the back roads today.")).result, RowResult::Pass);
    for row in [
        scenes(7.0, json!("Ride the back roads today.")),
        scenes(4.0, json!("Buy a helmet now. Ride the back roads today.")),
    ] {
        assert_eq!((row.result, worst(&row).comp_id.as_deref()), (RowResult::Fail, Some("proof")));
    }
}

#[test]
fn terms_are_listened_for_by_sound() {
    let results =
        ["ACME cycles", "Ackme Sycles", "Apex Cycles", "Northwind"].map(|term| row(json!({"terms": [term]})).result);
    assert_eq!(results, [RowResult::Pass, RowResult::Pass, RowResult::Uncertain, RowResult::Fail]);
}

#[test]
fn music_alone_fails_a_script() {
    let row =
        Fixture::of("clip.mp4", Take::of("|9").readings()).plan(json!({"script": "Welcome back."})).row::<Script>();
    assert_eq!(row.result, RowResult::Fail);
}

fn captioned(cue: &str) -> Row {
    let job = Fixture::of("clip.mp4", Take::of(SAID).readings())
        .and("clip.srt", cues(None, &[(1.0, 3.0, cue), (4.6, 7.0, "Ride the back roads today.")]));
    job.plan(json!({"script": "Acme Cycles costs $500. Ride the back roads today.", "terms": ["Acme Cycles"]}))
        .row::<Script>()
}

#[test]
fn a_caption_that_leaves_both_script_and_speech_warns() {
    for (cue, says) in [
        ("Acme Cycles costs $900.", "has “$900”, but the script and the speech have “$500”"),
        ("Ackme Cycles costs $500.", "has “Ackme”"),
        ("Acme Cycles never costs $500.", "has “never”, which the script and the speech do not"),
    ] {
        let row = captioned(cue);
        assert_eq!((row.result, worst(&row).start), (RowResult::Warn, Some(1.0)), "{cue}");
        assert!(worst(&row).message.contains(says), "{}", worst(&row).message);
    }
}

#[test]
fn captions_may_restyle_and_condense_the_script() {
    for cue in ["ANNA: ACME CYCLES costs\nfive hundred dollars!", "Acme Cycles: $500."] {
        assert_eq!(captioned(cue).result, RowResult::Pass, "{cue}");
    }
}
