//! Bindings for the spelling stages.

use tsify::Ts;
use vera_binding::{Throws, from_js};
use vera_job::readings;
use vera_model::{Fault, FaultKind};
use vera_stages::stage::spelling::{self, SpellingParams};
use vera_words::spelling::lexicon::Lexicon;
use vera_words::spelling::lookup::Shelf;
use vera_words::written::language::Language;
use wasm_bindgen::prelude::*;

/// The dictionaries that a worker has read.
#[wasm_bindgen]
#[derive(Default)]
pub struct Dictionaries {
    shelf: Shelf,
    wanted: Option<Language>,
}

#[wasm_bindgen]
impl Dictionaries {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The stage's output, or nothing until the dictionary that is `wanted` has been supplied.
    #[wasm_bindgen(js_name = lookUp)]
    pub fn look_up(&mut self, params: Ts<SpellingParams>) -> Throws<Option<Vec<u8>>> {
        let lookups = spelling::run(&self.shelf, &from_js(&params)?);
        self.wanted = lookups.as_ref().err().copied();
        Ok(lookups.ok().map(|lookups| readings::encode(&lookups)))
    }

    /// Its language's code.
    #[wasm_bindgen(getter)]
    pub fn wanted(&self) -> String {
        self.wanted.map_or("", Language::code).to_owned()
    }

    /// Takes the file of the dictionary that is wanted, which is empty if it could not be fetched.
    pub fn supply(&mut self, file: &[u8]) -> Throws<()> {
        let Some(language) = self.wanted.take() else { return Ok(()) };
        let message = format!(
            "The {} dictionary could not be fetched from Vera's site, so the spelling was not checked. Go online, and retry.",
            language.name()
        );
        self.shelf.add(language, Lexicon::read(language, file).ok_or(Fault::new(FaultKind::Unreadable, message))?);
        Ok(())
    }
}
