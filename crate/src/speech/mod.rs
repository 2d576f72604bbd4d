//! Heard words: their normal form, and their alignment with a script or with captions.
