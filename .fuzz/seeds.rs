//! The inputs that each reader's fuzzer starts from. Paths are relative to the repository.

use crate::files;
use credence::lab::{Lab, Work};
use credence::project::examples::EXAMPLES;
use std::fs;
use std::path::PathBuf;

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn fixtures<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(|name| read(&format!("tests/fixtures/{name}"))).into()
}

pub fn labs() -> Vec<String> {
    let listed = Vec::from_iter(read("labs/index").lines().map(|name| read(&format!("labs/{name}.md"))));
    [vec![read("src/ui/teach/starter.md")], fixtures(["lab-1.md"]), listed].concat()
}

fn seeds(reader: &str) -> Vec<Vec<u8>> {
    let projects = || EXAMPLES.iter().map(|example| example.project());
    let texts = match reader {
        "model" => {
            let page = read("docs/language.md");
            page.split("```model\n")
                .skip(1)
                .flat_map(|rest| rest.split("```").next())
                .map(String::from)
                .collect()
        }
        "link" => fixtures(["link-1.txt", "spectrum-link-1.txt"]),
        "project" => {
            let examples = projects().map(|project| project.to_file());
            examples.chain(fixtures(["project-1.json", "spectrum-1.json"])).collect()
        }
        "work" => {
            let worked =
                labs().into_iter().map(|text| Work::worked(&Lab::parse(&text).unwrap(), "Ada").to_json());
            worked.chain(fixtures(["work-1.json"])).collect()
        }
        "hand-in" => fixtures(["hand-in-1.html"]),
        "lab" => labs(),
        "table" => [fixtures(["recipe-1.csv"]), vec![files::table()]].concat(),
        format => {
            let format = if format == "counts" { "table" } else { format };
            let files = files::all().into_iter().filter(|(name, _)| name.starts_with(format));
            return files.map(|(_, file)| file).collect();
        }
    };
    texts.into_iter().map(String::into_bytes).collect()
}

/// Into the folder that `FUZZ_CORPUS` names.
pub fn write(reader: &str) {
    let (corpus, seeds) = (std::env::var_os("FUZZ_CORPUS").map(PathBuf::from), seeds(reader));
    assert!(!seeds.is_empty(), "there is no reader called {reader}");
    for (idx, seed) in seeds.iter().enumerate() {
        corpus.iter().for_each(|corpus| fs::write(corpus.join(format!("seed-{idx}")), seed).unwrap());
    }
}
