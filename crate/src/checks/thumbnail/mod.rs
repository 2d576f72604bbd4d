//! Images that stand for a video in a feed.

family! {
    spec::Spec,
    variants::Variants,
}
