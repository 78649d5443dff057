//! Lists the files of `scenarios/`, so that `forkcast init` carries them all.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=scenarios");
    let mut entries = vec![];
    for entry in fs::read_dir("scenarios")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".csv")) {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/", {name:?})"#);
            entries.push(format!("({name:?}, include_str!({path}))"));
        }
    }
    entries.sort();
    let list = format!("&[{}]", entries.join(",\n"));
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("scenarios.rs"), list)?)
}
