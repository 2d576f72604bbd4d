//! Bindings for the exports.
