//! Bindings for what the page shows of an asset.
