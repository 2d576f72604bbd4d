//! Judgements by a person or a model.

family! {
    vision::Vision,
    rubric::Rubric,
}
