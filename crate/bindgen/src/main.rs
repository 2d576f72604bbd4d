//! Usage: `vera-bindgen MODULE.wasm OUT_DIR [--names]`. With `--names`, stack traces name the module's functions.
//!
//! This stands in for `wasm-bindgen-cli`, which is slow to install and must match Cargo.lock exactly.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, out_dir, flags @ ..] = arguments.as_slice() else {
        return Err("usage: vera-bindgen MODULE.wasm OUT_DIR [--names]".into());
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(!flags.iter().any(|flag| flag == "--names"))
        .generate(out_dir)?;
    Ok(())
}
