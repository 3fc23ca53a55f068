//! The README and the pages under docs/: every model that they print runs, and every link leads somewhere.

use crate::playing::numbers;
use crate::support::{lab, mistakes, with_front};
use credence::data::read_table;
use credence::lab::{Bench, Content, Work};
use credence::manual::{self, Page, Part, Place};
use credence::project::{Dataset, Origin, threads};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use std::path::Path;
use std::rc::Rc;

/// The blocks that the examples of single widgets name.
const SURROUNDINGS: &str = include_str!("manual/surroundings.md");

/// Each one's path from the root, and its text.
fn documents() -> Vec<(String, String)> {
    fn under(path: &Path) -> Vec<(String, String)> {
        match path.read_dir() {
            Ok(entries) => entries.flat_map(|entry| under(&entry.unwrap().path())).collect(),
            Err(_) if path.extension().is_some_and(|extension| extension != "md") => Vec::new(),
            Err(_) => vec![(path.display().to_string(), std::fs::read_to_string(path).unwrap())],
        }
    }
    ["README.md", "CHANGELOG.md", "docs"].iter().flat_map(|path| under(Path::new(path))).collect()
}

fn page(path: &str) -> Page {
    let name = path.trim_start_matches("docs/").trim_end_matches(".md");
    Page::parse(name, &std::fs::read_to_string(path).unwrap())
        .unwrap_or_else(|| panic!("{path} has no title"))
}

fn events(text: &str) -> Vec<Event<'_>> {
    Parser::new_ext(text, Options::ENABLE_TABLES).collect()
}

/// The kind and text of each piece of code that is set apart.
fn fences(text: &str) -> Vec<(String, String)> {
    let mut fences: Vec<(String, String)> = Vec::new();
    let mut is_within = false;
    for event in events(text) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let kind =
                    if let CodeBlockKind::Fenced(kind) = kind { kind.to_string() } else { String::new() };
                fences.push((kind, String::new()));
                is_within = true;
            }
            Event::Text(piece) if is_within => fences.last_mut().unwrap().1 += &piece,
            _ => is_within = false,
        }
    }
    fences
}

#[test]
fn every_model_gives_a_reliable_fit_to_the_table_above_it() {
    for (path, text) in documents() {
        let (mut printed, mut tables) = (Vec::new(), Vec::new());
        for (kind, code) in fences(&text) {
            match kind.as_str() {
                "csv" => {
                    let table = read_table(code.as_bytes(), &Default::default()).unwrap().table;
                    tables = vec![Dataset::new("data", Origin::Rows(table.into()))];
                }
                "model" => printed.push((code, tables.clone())),
                "markdown" => {}
                _ => assert!(
                    !code.contains(" ~ ") && !code.contains("loglike +="),
                    "{path}: mark as a model: {code}"
                ),
            }
        }
        let offered = |part: Part| if let Part::Model(project) = part { Some(project.spec(0)) } else { None };
        let specs: Vec<_> = page(&path).parts.into_iter().filter_map(offered).collect();
        assert_eq!(
            Vec::from_iter(specs.iter().map(|spec| (spec.text.clone(), spec.tables.clone()))),
            printed
        );
        for spec in specs {
            let report = threads::fit(&spec, 1, false);
            let report = report.unwrap_or_else(|failure| panic!("{path}: {}", failure.describe(&spec.text)));
            assert_eq!(report.findings.troubles, [""; 0], "{path}: {}", spec.text);
        }
    }
}

#[test]
fn every_piece_of_a_lab_is_sound_and_its_models_run() {
    for (path, text) in documents() {
        for (_, code) in fences(&text).into_iter().filter(|(kind, _)| kind == "markdown") {
            let has_models = code.contains("```model ");
            let text = match code.starts_with("---") {
                true => code,
                false => with_front(&format!("{}{code}", if has_models { "" } else { SURROUNDINGS })),
            };
            assert_eq!(mistakes(&text), [""; 0], "{path}");
            let lab = lab(&text);
            let bench = Bench::new(lab.clone(), Rc::new(Work::worked(&lab, "Ada")));
            for model in lab.blocks.iter().filter(|block| has_models && block.kind == "model") {
                let names_it = |block: &&credence::lab::Block| {
                    matches!(block.content, Content::Widget(_))
                        && block.entries.iter().any(|entry| entry.key == "model" && entry.value == model.name)
                };
                let widget = lab.blocks.iter().find(names_it).expect("a widget uses each model");
                let found = match widget.kind.as_str() {
                    "run" => crate::playing::run(&bench, &widget.name),
                    _ => numbers(&bench, &widget.name),
                };
                assert!(found.values().any(|value| value.is_finite()), "{path}: {}", model.name);
            }
        }
    }
}

fn listed() -> Vec<String> {
    let chapters = manual::contents(include_str!("../../docs/README.md"));
    chapters.into_iter().flat_map(|(_, pages)| pages).map(|(_, place)| place.file().unwrap()).collect()
}

#[test]
fn the_index_lists_every_page_but_the_notes_that_give_answers_away() {
    let is_help = |path: &String| {
        path.starts_with("docs/") && !path.starts_with("docs/labs/") && path != "docs/README.md"
    };
    let mut pages: Vec<String> = documents().into_iter().map(|(path, _)| path).filter(is_help).collect();
    let mut listed = listed();
    pages.sort();
    listed.sort();
    assert_eq!(listed, pages);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let listed = listed();
    for (path, text) in documents() {
        for event in events(&text) {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) = event
            else {
                continue;
            };
            if link.starts_with("https://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target =
                if file.is_empty() { path.clone().into() } else { Path::new(&path).with_file_name(file) };
            assert!(target.exists(), "{path}: {link}");
            let has_anchor = || page(target.to_str().unwrap()).headings().any(|found| found.anchor == anchor);
            assert!(anchor.is_empty() || has_anchor(), "{path}: {link}");
            if listed.contains(&path)
                && let Some(place) = Place::linked(&path["docs/".len()..path.len() - ".md".len()], &link)
            {
                let is_served = place.page == Place::INDEX || listed.contains(&place.file().unwrap());
                assert!(is_served, "{path}: the site does not have {link}");
            }
        }
    }
}

#[test]
fn links_and_headings_become_the_apps_own() {
    let text = "# T\n\n## `a_b`, or χ?\n\n## Keys\n\n### Keys\n\n![A plot](../plot.png)\n\n\
                [a](runs.md#keys) [b](../README.md) [c](#keys-1) [d](../../labs/cosine.md) [e](../../src/lib.rs) \
                [f](https://example.org/a.md)";
    let page = Page::parse("widgets/graphs", text).unwrap();
    assert_eq!(Vec::from_iter(page.headings().map(|found| &found.anchor)), ["a_b-or-χ", "keys", "keys-1"]);
    let [.., image, Part::Prose(links)] = &page.parts[..] else { panic!("{page:?}") };
    assert_eq!(*image, Part::Image { file: "docs/plot.png".into(), description: "A plot".into() });
    assert_eq!(
        links.to_html(),
        "<p><a href=\"#/help/widgets/runs?at=keys\">a</a> <a href=\"#/help\">b</a> \
         <a href=\"#/help/widgets/graphs?at=keys-1\">c</a> <a href=\"#/labs/cosine\">d</a> <span>e</span> \
         <a href=\"https://example.org/a.md\" target=\"_blank\" rel=\"noopener noreferrer\">f</a></p>"
    );
    assert_eq!(Page::parse("gone", "<!doctype html><h1>Not found</h1>"), None);
    assert_eq!(Place::top("../labs/cosine").file(), None);
}

#[test]
fn the_changelog_and_the_citation_name_this_version_and_one_date() {
    let changelog = page("CHANGELOG.md");
    let mut releases =
        changelog.headings().filter(|found| found.is_section).map(|found| found.text.to_text());
    let latest = releases.find(|heading| heading != "Unreleased").unwrap();
    let (version, date) = latest.split_once(" - ").unwrap();
    assert_eq!(version, env!("CARGO_PKG_VERSION"));
    let citation = include_str!("../../CITATION.cff");
    assert!(citation.contains(&format!("\nversion: {version}\ndate-released: \"{date}\"\n")));
}
