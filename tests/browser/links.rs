//! A link gives the same numbers wherever it is opened.

use crate::driver::Engine;
use crate::keeping::downloaded;
use crate::page::{MODEL, Page, example, home};
use credence::infer::METHODS;
use credence::lab::student::hash;
use credence::project::store::pack;
use credence::project::{ENGINE, NamedModel, Project, spectrum};
use serde_json::Value;

/// Reaches the kernels, distributions and transforms that the first example does not.
const MEDLEY: &str = "
a ~ gamma(2, 1)
b ~ beta(2, 3)
c ~ student_t(4, 0, 1) in [-3, 3]
phi ~ uniform(0, 2 * pi) periodic
s ~ loguniform(3, 30)
w ~ dirichlet([2, 3])
z = (energy - 661.6) / a
bump = 90 * w[1] * exp(-z^2 / 2) + 90 * w[2] / (1 + z^2)
counts ~ normal(30 + bump + b * cos(energy + phi) + c * tanh(z) + erf(c) * atan(b) + log(1 + sqrt(a)), s)";

/// A project for each method, the medley, and a spectrum.
fn probes() -> Vec<Project> {
    let mut probes = Vec::from_iter(METHODS.iter().map(|method| example(method.name)));
    probes.push(Project { models: vec![NamedModel::new("Medley", MEDLEY)], ..example("nuts") });
    probes.extend(spectrum::example("scintillator"));
    probes
}

fn numbers(value: &Value) -> String {
    match value {
        Value::Number(number) => format!("{number} "),
        Value::Array(items) => items.iter().map(numbers).collect(),
        Value::Object(fields) => fields.values().map(numbers).collect(),
        _ => String::new(),
    }
}

fn results(engine: Engine, n_workers: usize, projects: &[Project]) -> Vec<Value> {
    let page = Page::in_browser(engine, "about:blank");
    let result = |project: &Project| {
        page.open(&project.to_link(&format!("{}?workers={n_workers}", home())));
        page.result()
    };
    projects.iter().map(result).collect()
}

/// The other browsers must find what Chromium found, with other numbers of workers.
fn assert_same_elsewhere(projects: &[Project], expected: &[Value]) {
    for (&engine, n_workers) in std::iter::zip(&Engine::ALL[1..], [1, 2]) {
        assert_eq!(results(engine, n_workers, projects), expected, "{engine:?}");
    }
}

#[test]
fn slow_every_method_gives_the_same_bits_in_every_browser() {
    assert_same_elsewhere(&probes(), &results(Engine::ALL[0], 8, &probes()));
}

#[test]
fn a_link_gives_the_same_bits_in_every_browser_with_any_number_of_workers() {
    let (probes, medley) = (probes(), METHODS.len()..METHODS.len() + 1);
    let expected = results(Engine::ALL[0], 3, &probes);
    for (method, result) in METHODS.iter().zip(&expected) {
        assert_eq!(result["method"], method.name);
    }
    assert_same_elsewhere(&probes[medley.clone()], &expected[medley]);
    let digest = format!("{:08x}", hash(&[&expected.iter().map(numbers).collect::<String>()]) >> 32);
    assert!(
        ENGINE.ends_with(&digest),
        "The results have changed. If that is meant, end ENGINE in src/project/store.rs with {digest}."
    );
}

#[test]
fn a_link_from_another_engine_says_so_and_a_file_from_a_newer_format_is_refused() {
    let project = example("map");
    let older = project.to_file().replace(ENGINE, "<b>0.0.1");
    let code = pack(older.as_bytes());
    let page = Page::at(&format!("{}#/embed?project={code}", home()));
    page.shows(".engine-note", "another version of Credence (<b>0.0.1)");
    page.open(&format!("{}#/workbench?project={code}", home()));
    page.shows("header .engine-note", ENGINE);
    page.settles_as("done");
    let link = page.link();
    page.click_button("Dismiss");
    page.wait_until("!document.querySelector('.engine-note')");
    page.load(&link);
    page.settles_as("done");
    assert_eq!(page.eval("document.querySelector('.engine-note')"), Value::Null);

    let newer = br#"{"credence_format":2,"engine":"9.0","project":{"models":7}}"#;
    page.drop_file("main", "newer.credence.json", newer);
    page.shows("main", "made by a newer Credence (9.0)");
    assert_eq!(downloaded(&page, "Save"), project);
    page.open(&format!("{}#/workbench?project={}", home(), pack(newer)));
    page.shows(".failure", "made by a newer Credence (9.0)");
    page.assert_no_errors();
}

#[test]
fn a_copied_link_reproduces_an_extended_run_in_a_fresh_profile() {
    let page = Page::first_visit();
    page.drop_data("line.csv", b"x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n");
    page.set_value(MODEL, "a ~ uniform(0, 5)\ny ~ normal(a * x, 0.2)");
    page.click_button("Settings");
    page.click_button("New seed");
    let first = page.run();
    page.click_button("Run longer");
    let longer = page.result();
    assert!(longer["evaluations"].as_u64() > first["evaluations"].as_u64());

    let other = Page::at(&page.link());
    assert_eq!(other.result(), longer);
    other.set_value(MODEL, "a ~ uniform(0, 6)\ny ~ normal(a * x, 0.2)");
    other.wait_until("location.hash.startsWith('#/workbench?saved=')");
    other.set_value(MODEL, &page.value(MODEL));
    assert_eq!(other.run(), first);
}

#[test]
fn a_cut_link_says_so_and_a_whole_one_then_runs() {
    let link = example("map").to_link(&home());
    let lab = format!("{}#/labs?lab={}", home(), &include_str!("../fixtures/lab-link-1.txt")[..500]);
    let page = Page::at(&lab);
    page.shows("main", "cut short");
    // A mail program may cut a link anywhere, or break it with a space.
    let (start, middle) = (link.find("project=").expect("a link"), link.len() - 200);
    for cut in [&link[..start + 3], &link[..start + 8], &format!("{} {}", &link[..middle], &link[middle..])] {
        page.load(cut);
        page.shows("main", "cut short");
    }
    page.open(&link[..link.len() - 30]);
    page.settles_as("failed");
    page.shows(".failure", "cut short");
    page.open(&link);
    page.shows("#summary", "Best fit");
    assert_eq!(page.result()["method"], "map");
    page.assert_no_errors();
}
