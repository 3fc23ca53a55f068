//! The direction of imports between the layers, and what each may not know.

use std::path::{Path, PathBuf};

/// Crates and modules by how their names start, and the first layer that may use them.
const RESERVED: &[(&str, &str)] = &[
    ("web_sys", "worker"),
    ("js_sys", "worker"),
    ("wasm_bindgen", "worker"),
    ("serde_wasm_bindgen", "worker"),
    ("gloo_", "worker"),
    ("idb::", "ui"),
    ("yew", "ui"),
    ("plotters_canvas", "ui"),
    ("plotters", "plot"),
    ("std::thread", "project"),
    ("std::time", "project"),
];

fn layers() -> Vec<&'static str> {
    include_str!("lib.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// What some code of a layer uses and may not. `depth` counts the modules between it and the crate's root.
fn trespasses(code: &str, layer: &str, depth: usize) -> Vec<String> {
    let layers = layers();
    let rank = |name: &str| layers.iter().position(|layer| *layer == name);
    let is_later = |other: &str| rank(other) > rank(layer);
    let is_trespass = |path: &&str| {
        let from_root = path.strip_prefix("crate::").or(path.strip_prefix(&"super::".repeat(depth)));
        // A group, as in `crate::{a, b}`, would hide the layers that it names.
        let is_hidden = *path == "crate::";
        is_hidden
            || from_root.is_some_and(|rest| rest.split("::").take(1).any(is_later))
            || RESERVED
                .iter()
                .any(|(start, first)| path.starts_with(start) && path.contains("::") && is_later(first))
    };
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
    paths.filter(is_trespass).map(str::to_owned).collect()
}

#[test]
fn a_layer_uses_only_those_before_it_and_only_the_last_two_touch_the_browser() {
    assert!(layers().ends_with(&["worker", "ui"]));
    for path in files(Path::new("src")) {
        let module = path.strip_prefix("src").unwrap().with_extension("");
        let names: Vec<&str> =
            module.iter().filter_map(|name| name.to_str().filter(|name| *name != "mod")).collect();
        if !["bin", "lib", "tests"].contains(&names[0]) {
            assert!(layers().contains(&names[0]), "{} is in no layer", path.display());
            let code = std::fs::read_to_string(&path).unwrap();
            assert_eq!(trespasses(&code, names[0], names.len()), [""; 0], "in {}", path.display());
        }
    }
}

#[test]
fn each_kind_of_trespass_is_seen() {
    let code = "use crate::math::Points; use crate::ui::App; use crate::{plot, lab};\n\
                let now = std::time::Instant::now(); web_sys::window(); super::super::infer::run();";
    let found = [
        "crate::ui::App",
        "crate::",
        "std::time::Instant::now",
        "web_sys::window",
        "super::super::infer::run",
    ];
    assert_eq!(trespasses(code, "model", 2), found);
}

#[test]
fn the_architecture_page_lists_the_layers_in_order() {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let rows =
        page.lines().skip_while(|line| !line.starts_with("|---")).skip(1).take_while(|line| !line.is_empty());
    assert_eq!(rows.filter_map(|row| row.split('`').nth(1)).collect::<Vec<_>>(), layers());
}
