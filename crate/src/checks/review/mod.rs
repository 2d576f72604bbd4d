//! Judgements by a person or a model.

mod outline;
pub mod wording;

family! {
    vision::Vision,
    rubric::Rubric,
}
