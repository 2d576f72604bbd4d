//! The job's records from the pipeline that made it.

family! {
    council::Council,
    scores::Scores,
    signoffs::Signoffs,
    repeats::Repeats,
    signals::Signals,
}
