//! Links, project files, examples and exports.

use crate::exam::{fit, spec, statistic};
use credence::data::{Column, ReadOptions, Table, Values, read_table};
use credence::project::examples::{EXAMPLES, Example};
use credence::project::store::{Change, History, Part};
use credence::project::{Dataset, Origin, Project, RowRange, export, recipe};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::rc::Rc;
use std::sync::Arc;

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
    fn a_project_comes_back_whole_from_its_parts(values in prop::collection::vec(prop::num::f64::ANY, 0..50), text in ".*") {
        let project = holding(values, &text);
        let parts: Vec<_> = project.parts().map(|part| part.to_bytes()).collect();
        let joined = Project::from_parts(&project.outline(), &parts).unwrap();
        prop_assert_eq!(format!("{joined:?}"), format!("{project:?}"));
        prop_assert!(Project::from_parts(&project.outline(), &parts[..1]).unwrap_err().contains("`label`"));
    }

    #[test]
    fn undo_and_redo_retrace_every_step(kinds in prop::collection::vec(0..3usize, 1..30)) {
        let (mut history, mut present) = (History::default(), Rc::new(Project::default()));
        let mut stops = Vec::new();
        for (idx, &kind) in kinds.iter().enumerate() {
            if kind == 0 || idx == 0 || kinds[idx - 1] != kind {
                stops.push(present.clone());
            }
            let next = Project { title: idx.to_string(), ..Project::default() };
            let kind = [Change::Step, Change::Continuing("a"), Change::Continuing("b")][kind];
            prop_assert!(history.record(kind, &present, &next));
            present = Rc::new(next);
        }
        stops.push(present);
        for pair in stops.windows(2).rev() {
            prop_assert_eq!(history.undo(&pair[1]), Some(pair[0].clone()));
        }
        prop_assert!(!history.can_undo());
        for pair in stops.windows(2) {
            prop_assert_eq!(history.redo(&pair[0]), Some(pair[1].clone()));
        }
        prop_assert!(!history.can_redo());
    }

    #[test]
    fn a_link_that_is_cut_short_says_so(n_cut in 1..100usize) {
        let link = EXAMPLES[0].project().to_link("");
        prop_assert!(Project::from_link(&link[..link.len() - n_cut]).unwrap().unwrap_err().contains("cut short"));
    }
}

#[test]
fn looking_at_another_model_is_no_step_and_an_edit_ends_redo() {
    let (mut history, first) = (History::default(), Rc::new(EXAMPLES[0].project()));
    assert!(!history.record(Change::Step, &first, &Project { active: 1, ..(*first).clone() }));
    assert!(!history.can_undo());
    history.record(Change::Step, &first, &Project::default());
    history.undo(&Rc::default());
    assert!(history.can_redo());
    history.record(Change::Step, &first, &Project::default());
    assert!(!history.can_redo());
}

#[test]
fn undo_keeps_only_so_many_copies_of_a_large_table() {
    let large = |value| {
        let table = Table { columns: vec![Column::numbers("x", vec![value; 4_000_000])] };
        Rc::new(Project { tables: vec![Dataset::of_table("data", table)], ..Project::default() })
    };
    let n_steps = |next: &dyn Fn(&Project, f64) -> Rc<Project>| {
        let (mut history, mut present) = (History::default(), large(0.0));
        for idx in 1..=8 {
            let next = next(&present, idx.into());
            history.record(Change::Step, &present, &next);
            present = next;
        }
        std::iter::from_fn(|| history.undo(&present)).count()
    };
    assert_eq!(n_steps(&|_, value| large(value)), 5);
    assert_eq!(
        n_steps(&|project, value| Rc::new(Project { title: value.to_string(), ..project.clone() })),
        8
    );
}

#[test]
fn only_the_column_that_was_edited_is_a_new_part() {
    let before = holding(vec![1.0, f64::NAN], "a");
    let mut after = before.clone();
    let Origin::Rows(table) = &mut after.tables[0].origin else { panic!() };
    Arc::make_mut(table).columns[0].name = "renamed".into();
    Arc::make_mut(table).columns[1].values = Values::Text(vec!["b".into(), "a".into()]);
    let is_kept = |(before, after): (Part, Part)| before == after;
    assert_eq!(before.parts().zip(after.parts()).map(is_kept).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn the_rows_of_kept_runs_and_behind_simulations_are_parts_too() {
    let mut before = holding(vec![1234.5, 2.0, 3.0], "a");
    before.keep_run();
    let truth = [("mean".to_owned(), 1.0)].into();
    let tables =
        recipe::in_place_of(&before.tables, "mean ~ normal(0, 1)\nx ~ normal(mean, 1)", &truth, 1).unwrap();
    let mut project = Project { tables, ..before.clone() };
    project.preserve_runs(&before);
    assert_eq!(project.to_file().matches("1234.5").count(), 2);
    assert!(!project.outline().contains("1234.5"));
    let parts: Vec<_> = project.parts().map(|part| part.to_bytes()).collect();
    assert_eq!(Project::from_parts(&project.outline(), &parts), Ok(project.clone()));
    for (at, _) in project.to_file().match_indices("1234.5,") {
        let mut ragged = project.to_file();
        ragged.replace_range(at..at + "1234.5,".len(), "");
        assert!(Project::from_file(ragged.as_bytes()).unwrap_err().contains("do not match"));
    }
}

/// Browsers hold saved work in this form, so every later release must read it.
#[test]
fn saved_cells_keep_their_bytes() {
    let parts: Vec<_> = holding(vec![1.0], "a").parts().map(|part| part.to_bytes()).collect();
    assert_eq!(parts, [&[0, 8, 0, 0, 0, 0, 0, 0, 240, 63][..], &[1, 1, 1, b'a']]);
}

#[test]
fn a_project_too_long_for_a_link_gets_none() {
    let noise = |n_rows: u32| holding((0..n_rows).map(|row| f64::from(row).sin()).collect(), "");
    assert_eq!(Project::from_code(&noise(1000).to_short_code().unwrap()), Ok(noise(1000)));
    assert_eq!(noise(10_000).to_short_code(), None);
    assert_eq!(noise(100_000).to_short_code(), None);
}

#[test]
fn a_file_is_named_for_its_title() {
    let name = |title: &str| Project { title: title.into(), ..Project::default() }.file_name();
    assert_eq!(name("../Lab 3: µ decay"), "Lab-3-µ-decay.credence.json");
    assert_eq!(name(" / "), "project.credence.json");
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let file = Project::default().to_file().replacen("\"credence_format\":1", "\"credence_format\":2", 1);
    assert!(Project::from_file(file.as_bytes()).unwrap_err().contains("newer Credence"));
    let unlike = br#"{"credence_format": 2, "engine": "9.0", "project": 1}"#;
    assert!(Project::from_file(unlike).unwrap_err().contains("newer Credence (9.0)"));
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
        for idx in 1..project.models.len() {
            assert!(fit(&project.spec(idx)).is_reliable(), "{}: model {idx}", example.title);
        }
        assert!(std::ptr::eq(Example::named(example.name).unwrap(), example));
        let sketch = example.sketch().unwrap();
        let places = [sketch.points, sketch.line].concat().concat();
        assert!(places.len() >= 16 && places.iter().all(|at| (0.0..=1.0).contains(at)), "{}", example.title);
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
