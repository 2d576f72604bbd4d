//! Judgements by a person or a model.

pub mod wording;

family! {
    vision::Vision,
    rubric::Rubric,
}
