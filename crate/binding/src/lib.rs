//! What both wasm modules need to talk to TypeScript: errors, values and files.
#![cfg(target_arch = "wasm32")]

pub mod source;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use vera_model::Fault;
use vera_model::usage::UsageError;
use wasm_bindgen::prelude::*;

/// An `Error` whose `name` tells the engine what kind of failure it is.
pub struct Thrown(js_sys::Error);

pub type Throws<T> = Result<T, Thrown>;

impl Thrown {
    fn named(name: &str, message: &str) -> Self {
        let error = js_sys::Error::new(message);
        error.set_name(name);
        Self(error)
    }
}

impl From<Fault> for Thrown {
    fn from(fault: Fault) -> Self {
        let kind = serde_json::json!(fault.kind);
        Self::named(&format!("Fault:{}", kind.as_str().unwrap_or_default()), &fault.message)
    }
}

impl From<UsageError> for Thrown {
    fn from(error: UsageError) -> Self {
        Self::named("UsageError", &error.0)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0.into()
    }
}

pub fn to_js<T: Tsify + Serialize>(value: &T) -> Throws<Ts<T>> {
    Ts::from_rust(value).map_err(|error| Thrown::named("Error", &error.to_string()))
}

pub fn from_js<T: Tsify + DeserializeOwned>(value: &Ts<T>) -> Throws<T>
where
    T::JsType: Clone,
{
    value.to_rust().map_err(|error| UsageError(error.to_string()).into())
}
