//! Vera's core: files are read and measured by [`stages`], judged by [`checks`], and written up in a [`report`].

pub mod asset;
pub mod checks;
pub mod context;
pub mod digest;
pub mod export;
pub mod gate;
pub mod job;
pub mod judge;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
pub mod phrase;
pub mod plan;
pub mod profile;
pub mod read;
#[cfg(test)]
mod reference;
pub mod report;
pub mod settings;
pub mod speech;
pub mod stages;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod timeline;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use vera_measure::{Fault, FaultKind, Region, Span};
