//! One fuzzer for every reader, so that there is one program to link. `scripts/fuzz` runs it, and names the
//! reader in `FUZZ_READER`. What it does with an input is in `tests/exercise`, which the property tests share.
#![no_main]

#[path = "../tests/spectra/formats/files.rs"]
pub mod files;
#[path = "../tests/exercise/json.rs"]
mod json;
#[path = "../tests/exercise/lab.rs"]
mod lab;
#[path = "../tests/exercise/model.rs"]
mod model;
#[path = "../tests/exercise/project.rs"]
mod project;
mod seeds;
#[path = "../tests/exercise/spectrum.rs"]
mod spectrum;
#[path = "../tests/model/support.rs"]
pub mod support;
#[path = "../tests/exercise/table.rs"]
mod table;

use credence::lab::Lab;
use credence::project::store::pack;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use std::rc::Rc;
use std::sync::LazyLock;

static READER: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_READER").expect("FUZZ_READER is not set"));

thread_local! {
    static LABS: Vec<Rc<Lab>> = seeds::labs().iter().map(|text| Rc::new(Lab::parse(text).unwrap())).collect();
}

fuzz_target!(init: seeds::write(&READER), |bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match READER.as_str() {
        "model" => model::model(&text, &support::small_table()),
        "link" => _ = project::link(&text),
        // No change to packed bytes would get past their checksum, so these two are packed afterwards.
        "project" => _ = project::link(&format!("#/workbench?project={}", pack(bytes))),
        "work" => hand_in(lab::carrying(&text).as_bytes(), &text),
        "hand-in" => hand_in(bytes, ""),
        "lab" => lab::lab(&text),
        "table" => table::table(bytes),
        _ => _ = spectrum::spectrum(bytes),
    }
});

/// For the lab that the work names.
fn hand_in(file: &[u8], work: &str) {
    LABS.with(|labs| {
        let named = labs.iter().find(|lab| work.contains(&format!("\"lab\":\"{}\"", lab.id)));
        lab::hand_in(file, named.unwrap_or(&labs[0]));
    });
}

fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let stored = serde_json::from_slice(&bytes[..size]).ok().filter(|_| seed.is_multiple_of(2));
    match stored.map(|stored| json::mangled(stored, seed.into()).to_string()) {
        Some(text) if text.len() <= max_size => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => fuzzer_mutate(bytes, size, max_size),
    }
});
