//! Links, project files, examples and exports.

use crate::exam::{fit, spec, statistic};
use credence::data::{Column, ReadOptions, Table, Values, read_table};
use credence::project::examples::EXAMPLES;
use credence::project::{Dataset, Origin, Project, RowRange, export};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn holding(values: Vec<f64>, text: &str) -> Project {
    let labels = Column {
        name: "label".into(),
        heading: text.into(),
        values: Values::Text(vec![text.into(); values.len()]),
    };
    let mut dataset =
        Dataset::of_table("data", Table { columns: vec![Column::numbers("x", values), labels] });
    dataset.excluded.insert(1);
    dataset.ranges.push(RowRange { column: "x".into(), from: Some(0.1), to: None });
    let mut project = Project { tables: vec![dataset], title: text.into(), ..Project::default() };
    project.settings.seed = u64::MAX;
    project
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_link_carries_every_float_and_any_text(values in prop::collection::vec(prop::num::f64::ANY, 0..50), text in ".*") {
        let project = holding(values, &text);
        let opened = Project::from_link(&project.to_link("https://example.org/a/#/old")).unwrap().unwrap();
        prop_assert_eq!(format!("{opened:?}"), format!("{project:?}"));
    }

    #[test]
    fn a_link_that_is_cut_short_says_so(n_cut in 1..100usize) {
        let link = EXAMPLES[0].project().to_link("");
        prop_assert!(Project::from_link(&link[..link.len() - n_cut]).unwrap().unwrap_err().contains("cut short"));
    }
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let file = Project::default().to_file().replacen("\"credence_format\":1", "\"credence_format\":2", 1);
    assert!(Project::from_file(file.as_bytes()).unwrap_err().contains("newer Credence"));
}

/// The fixtures were written by the first release. They must open unchanged in every later one.
#[test]
fn a_stored_project_opens_whole() {
    let project = Project::from_file(include_bytes!("../fixtures/project-1.json")).unwrap();
    assert_eq!(Project::from_link(include_str!("../fixtures/link-1.txt")).unwrap().unwrap(), project);
    let [rows, recipe] = [0, 1].map(|idx| project.tables[idx].table().unwrap());
    assert_eq!(rows.columns[0].values, Values::Numbers(vec![0.1, f64::NAN, f64::NEG_INFINITY, 5e-324, 2.0]));
    assert_eq!(project.tables[0].kept_rows(&rows), [0]);
    assert_eq!(
        (project.active, project.settings.seed, &*project.settings.options["walkers"]),
        (1, u64::MAX, "50")
    );
    // A recipe stands for its rows, so it must always give the same ones.
    let stored =
        read_table(include_bytes!("../fixtures/recipe-1.csv"), &ReadOptions::default()).unwrap().table;
    assert_eq!(stored.columns.len(), recipe.columns.len());
    for (stored, made) in stored.columns.iter().zip(&recipe.columns) {
        let (Values::Numbers(stored), Values::Numbers(made)) = (&stored.values, &made.values) else {
            panic!()
        };
        assert!(stored.iter().zip(made).all(|(a, b)| (a - b).abs() <= 1e-12 * a.abs()), "{made:?}");
    }
}

#[test]
fn every_example_recovers_its_truth_and_has_a_short_link() {
    for example in &EXAMPLES {
        let project = example.project();
        let Origin::Recipe(recipe) = &project.tables[0].origin else { panic!("{} has rows", example.title) };
        let findings = fit(&project.spec(0));
        assert!(
            findings.is_reliable() && findings.goodness[0].warnings.is_empty(),
            "{}: {:?} {:?}",
            example.title,
            findings.troubles,
            findings.notes
        );
        for (name, truth) in &recipe.truth {
            let found = statistic(&findings, name);
            assert!((found.mean - truth).abs() < 4.0 * found.sd, "{}: {found:?}", example.title);
        }
        assert!(project.to_link("https://example.org/credence/").len() < 2000);
        (1..project.models.len()).for_each(|idx| assert!(fit(&project.spec(idx)).is_reliable()));
    }
}

#[test]
fn text_stays_text_in_exports() {
    let mut findings = fit(&spec("a ~ normal(0, 1)", &[]));
    findings.shown[0].name = "=cmd|<b>_{x}\\".to_owned();
    assert!(String::from_utf8(export::summary_csv(&findings)).unwrap().contains("\n'=cmd"));
    assert!(export::summary_markdown(&findings).contains(r"| =cmd\|\<b\>\_{x}\\ |"));
    assert!(export::summary_latex(&findings).contains(r"\_\{x\}\textbackslash{} & $"));
}
