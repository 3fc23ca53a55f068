//! Edits to a dataset, its computed columns, and renaming.

use crate::show;
use credence::data::{ReadOptions, Values, read_number, read_table, split_block, write_number};
use credence::project::dataset::{Computed, Edit, Meter, Rule, last_digit};
use credence::project::examples::EXAMPLES;
use credence::project::{Dataset, NamedModel, Origin, Project, RowRange, recipe};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::Arc;

fn dataset(file: &str) -> Dataset {
    Dataset::of_table("data", read_table(file.as_bytes(), &ReadOptions::default()).unwrap().table)
}

fn shown(dataset: &Dataset) -> String {
    show(&dataset.table().unwrap())
}

fn write(row: usize, column: usize, text: &str) -> Edit {
    Edit::Write { row, column, block: split_block(text) }
}

fn with_rule(dataset: &Dataset, rule: Rule) -> Result<Dataset, String> {
    dataset.edited(&Edit::Compute(Computed::new(rule, &dataset.table().unwrap())))
}

fn with_formula(dataset: &Dataset, text: &str) -> Result<Dataset, String> {
    with_rule(dataset, Rule::Formula(text.to_owned()))
}

#[track_caller]
fn assert_last_column(dataset: &Dataset, name: &str, expected: &[f64]) {
    let table = dataset.table().unwrap();
    let column = table.columns.last().unwrap();
    let Values::Numbers(cells) = &column.values else { panic!("{name} is text") };
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-14 * b.abs() || (a.is_nan() && b.is_nan());
    assert!(cells.len() == expected.len() && cells.iter().zip(expected).all(is_close), "{name}: {cells:?}");
    assert_eq!(column.name, name);
}

#[test]
fn typed_and_pasted_cells() {
    let start = dataset("x,y\n1,2\n3,4\n");
    for (edit, expected) in [
        (write(1, 1, "1970-01-02 00:01"), "x=1 3; y=2 86460"),
        (write(2, 0, "0,5"), "x=1 3 0.5; y=2 4 NaN"),
        (write(0, 1, "7\r\n\r\n9\r\n"), "x=1 3 NaN; y=7 NaN 9"),
        (write(1, 1, "1,234\ta b\n0,5\tc\n"), "x=1 3 NaN; y=2 1.234 0.5; col3='' 'a b' 'c'"),
        (write(0, 0, "5.5,6\n7.5,8"), "x=5.5 7.5; y=6 8"),
        (write(0, 1, "U (V)\tI (A)\n5\t6\n"), "x=1 3; y=5 4; I=6 NaN"),
        (Edit::Clear { rows: 1..3, columns: 0..1 }, "x=1 NaN; y=2 4"),
        (Edit::InsertRow(1), "x=1 NaN 3; y=2 NaN 4"),
        (Edit::DeleteColumns(0..1), "y=2 4"),
    ] {
        assert_eq!(shown(&start.edited(&edit).unwrap()), expected);
    }
    for (edit, cause) in [
        (write(0, 0, "l2"), "not a number"),
        (write(0, 0, "1,234"), "two ways"),
        (Edit::DeleteColumns(0..2), "needs a column"),
        (write(20_000_000, 0, "1"), "limited"),
    ] {
        assert!(start.edited(&edit).unwrap_err().contains(cause), "{edit:?}");
    }
}

#[test]
fn a_column_becomes_numbers_once_its_typo_is_gone() {
    let start = dataset("x;y\n1,5;1\nl2;2\n3,5;3\n");
    assert_eq!(start.table().unwrap().columns[0].values.first_typo(), Some(1));
    assert_eq!(shown(&start.edited(&write(1, 0, "12")).unwrap()), "x=1.5 12 3.5; y=1 2 3");
    assert_eq!(shown(&start.edited(&Edit::DeleteRows(1..2)).unwrap()), "x=1.5 3.5; y=1 3");
}

#[test]
fn copied_text_is_not_a_spreadsheet_formula() {
    assert_eq!(dataset("x,note\n-1,=A1\n,b\n").table().unwrap().copy(0..2, 0..2), "-1\t'=A1\n\tb\n");
}

#[test]
fn formulas_as_they_are_written_on_paper() {
    let (start, nan) = (dataset("T,V,tel\n2,1,a\n,4,b\n-3,0,a\n"), f64::NAN);
    for (text, name, expected) in [
        ("T^2", "T2", [4.0, nan, 9.0]),
        ("T²", "T2", [4.0, nan, 9.0]),
        ("T⁻¹", "T_2", [0.5, nan, -1.0 / 3.0]),
        ("ln V", "ln_V", [0.0, 4f64.ln(), nan]),
        ("ln(T)", "ln_T", [2f64.ln(), nan, nan]),
        ("√V", "sqrt_V", [1.0, 2.0, 0.0]),
        ("1/V", "inv_V", [1.0, 0.25, nan]),
        ("V - min(T)", "V_min_T", [4.0, nan, 3.0]),
        ("tel == 'a'", "tel_a", [1.0, 0.0, 1.0]),
        ("0.05", "col_0_05", [0.05; 3]),
    ] {
        assert_last_column(&with_formula(&start, text).unwrap(), name, &expected);
    }
    for (text, cause) in [
        ("W^2", "The columns are `T`, `V` and `tel`"),
        ("ln V²", "brackets"),
        ("T; a ~ flat()", "only the formula"),
        ("tel + 1", "holds text"),
        ("[1, 2]", "each row"),
    ] {
        let error = with_formula(&start, text).unwrap_err();
        assert!(error.contains(cause) && !error.contains("prior"), "{text}: {error}");
    }
}

#[test]
fn a_meters_rule() {
    let start = dataset("V\n1.23\n-10\n");
    let meter = |accuracy: &str, digit, is_limit| {
        with_rule(
            &start,
            Rule::Meter(Meter { column: "V".into(), accuracy: accuracy.into(), digit, is_limit }),
        )
    };
    for accuracy in ["1% + 2 digits", "±(1,0 % of reading + 2 counts)", "1%rdg+2d", "1e+4 ppm + 2e-2"] {
        assert_last_column(&meter(accuracy, None, false).unwrap(), "dV", &[0.0323, 0.12]);
    }
    assert_last_column(&meter("3 digits", Some(0.1), true).unwrap(), "dV", &[0.3 / 3f64.sqrt(); 2]);
    assert_eq!(
        [&[3.47e-17, 0.125, f64::NAN][..], &[1.5e-9, 2e-9], &[0.0, 1200.0]].map(last_digit),
        [1e-3, 1e-10, 1.0]
    );
    for accuracy in ["", "1% of range", "2 mV", "1% +", "-1%"] {
        assert!(meter(accuracy, None, false).unwrap_err().contains("not an accuracy"), "{accuracy}");
    }
}

#[test]
fn computed_columns_follow_edits_and_travel_in_links() {
    let start = with_formula(&with_formula(&dataset("T,u\n1,0\n2,0\n"), "T^2").unwrap(), "T2 + 1").unwrap();
    assert!(Arc::ptr_eq(&start.table().unwrap(), &start.clone().table().unwrap()));
    let edited = start.edited(&write(2, 0, "3")).unwrap();
    assert_last_column(&edited, "T2_1", &[2.0, 5.0, 10.0]);
    assert_last_column(&start, "T2_1", &[2.0, 5.0]);
    assert!(edited.edited(&write(0, 2, "1")).unwrap_err().contains("is computed"));
    assert!(edited.edited(&Edit::DeleteColumns(0..1)).unwrap_err().contains("`T2` is computed from `T`"));

    let project = Project { tables: vec![edited.clone()], ..Project::default() };
    let linked = Project::from_link(&project.to_link("")).unwrap().unwrap();
    let sent: Dataset = postcard::from_bytes(&postcard::to_vec(&edited).unwrap()).unwrap();
    assert_eq!([shown(&linked.tables[0]), shown(&sent)], [shown(&edited), shown(&edited)]);

    let mut replacement = dataset("T\n5\n");
    replacement.inherit_computed(&edited);
    assert_last_column(&replacement, "T2_1", &[26.0]);
}

#[test]
fn a_new_name_reaches_all_that_used_the_old() {
    let mut first = with_formula(&dataset("T,y\n1,2\n2,3\n"), "T²").unwrap();
    first.ranges.push(RowRange { column: "T".into(), from: Some(2.0), to: None });
    let second = Dataset { name: "other".into(), ..dataset("z\n1\n") };
    let models =
        ["y ~ normal(a * T + data.T + T2, 1) # T", "y ~ normal(P, T)"].map(|text| NamedModel::new("", text));
    let mut project = Project { tables: vec![first, second], models: models.into(), ..Project::default() };
    project.rename_column(0, 0, "P").unwrap();
    project.rename_table(0, "run").unwrap();
    project.rename_column(0, 1, "z").unwrap();
    assert_eq!(project.models[0].text, "run.z ~ normal(a * P + run.P + T2, 1) # T");
    assert_eq!(project.models[1].text, "run.z ~ normal(P, T)");
    assert_eq!(shown(&project.tables[0]), "P=1 2; z=2 3; T2=1 4");
    assert_eq!(project.tables[0].kept_rows(&project.tables[0].table().unwrap()), [1]);
    assert!(project.rename_column(0, 0, "T2").is_err() && project.rename_table(0, "other").is_err());
}

#[test]
fn simulated_data_keep_their_recipe_until_a_cell_changes() {
    for example in &EXAMPLES {
        let mut project = example.project();
        let before = project.tables[0].table().unwrap();
        for (idx, column) in before.columns.iter().enumerate() {
            project.rename_column(0, idx, &format!("renamed{idx}")).unwrap();
            assert_eq!(project.tables[0].table().unwrap().columns[idx].values, column.values);
        }
        assert!(project.spec(0).compile().is_ok(), "{}", example.title);
        assert!(matches!(project.tables[0].origin, Origin::Recipe(_)));
        let edited = project.tables[0].edited(&Edit::DeleteRows(0..1)).unwrap();
        assert!(matches!(&edited.origin, Origin::Rows(table) if table.n_rows() + 1 == before.n_rows()));
    }
}

#[test]
fn a_simulation_cannot_be_edited_over_the_table_that_it_stands_in_for() {
    let truth = [("a".to_owned(), 1.0)].into();
    let tables =
        recipe::in_place_of(&[dataset("y\n1\n2\n")], "a ~ flat()\ny ~ normal(a, 1)", &truth, 1).unwrap();
    let mut project = Project { tables, ..Project::default() };
    assert!(project.tables[0].edited(&write(0, 0, "5")).unwrap_err().contains("stand in"));
    assert!(project.rename_column(0, 0, "z").is_err() && project.rename_table(0, "z").is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cell_reads_back_as_it_is_shown(value in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL, whole in 0..9_999_999) {
        for value in [value, f64::from(whole) / 1000.0] {
            prop_assert_eq!(read_number(&write_number(value)), Ok(value));
        }
    }

    #[test]
    fn exclusions_stay_with_their_rows(steps in prop::collection::vec((0..3, 0..9usize, 1..4usize), 0..12)) {
        let mut found = dataset("n\n0\n1\n2\n3\n4\n5\n");
        let mut expected: Vec<(String, bool)> = (0..6).map(|n| (n.to_string(), true)).collect();
        for (kind, start, length) in steps {
            let rows = start.min(expected.len())..(start + length).min(expected.len());
            let edit = [Edit::InsertRow(start), Edit::DeleteRows(start..start + length), Edit::ToggleRows(start..start + length)];
            found = found.edited(&edit[kind as usize]).unwrap();
            let are_all_out = expected[rows.clone()].iter().all(|row| !row.1);
            match kind {
                0 => expected.insert(rows.start, (String::new(), true)),
                1 => drop(expected.drain(rows)),
                _ => expected[rows].iter_mut().for_each(|row| row.1 = are_all_out),
            }
        }
        let table = found.table().unwrap();
        let kept: Vec<String> = found.kept_rows(&table).into_iter().map(|row| table.columns[0].values.text(row)).collect();
        prop_assert_eq!(kept, expected.into_iter().filter(|row| row.1).map(|row| row.0).collect::<Vec<_>>());
    }

    #[test]
    fn jumbled_formulas_and_pastes_never_panic(text in "(x|y|ln |[0-9]|[-+*/^()\\[\\],.²⁻√#'% \t\n]|sum|digits){0,9}") {
        let start = dataset("x,y\n1,2\n,4\n");
        let meter = Meter { column: "y".into(), accuracy: text.clone(), ..Meter::default() };
        for outcome in [with_formula(&start, &text), with_rule(&start, Rule::Meter(meter)), start.edited(&write(1, 1, &text))] {
            let table = outcome.unwrap_or(start.clone()).table().unwrap();
            prop_assert!(table.columns.iter().all(|column| column.values.len() == table.n_rows()));
        }
    }
}
