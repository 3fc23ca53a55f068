//! Simulating into a project, with or without tables of the user's own.

use crate::support::*;
use credence::data::Values;
use credence::project::recipe::{self, Plan, Truth};
use credence::project::{Dataset, Project};

fn truth(a: f64) -> Truth {
    Truth::from([("a".to_owned(), a)])
}

fn cells(dataset: &Dataset, column: &str) -> Vec<f64> {
    let table = dataset.table().unwrap();
    let Values::Numbers(cells) = &table.column(column).unwrap().values else { panic!("{column} is text") };
    cells.iter().map(|cell| cell.round()).collect()
}

#[test]
fn own_tables_are_simulated_at_their_kept_rows_and_come_back() {
    let mut own = vec![
        Dataset::of_table("first", small_table()),
        Dataset::of_table("unused", table(&[("u", &[1.0])])),
        Dataset::of_table("second", table(&[("x", &[10.0, 20.0]), ("y", &[0.0, 0.0])])),
    ];
    own[0].excluded.insert(1);
    let text = "a ~ flat()\nfirst.y ~ normal(a * first.x, 1e-6)\nsecond.y ~ normal(a + second.x, 1e-6)";
    let once = recipe::in_place_of(&own, text, &truth(5.0), 1).unwrap();
    let tables = recipe::in_place_of(&once, text, &truth(2.0), 2).unwrap();
    let file = Project { tables, ..Project::default() }.to_file();
    let tables = Project::from_file(file.as_ref()).unwrap().tables;
    assert_eq!(cells(&tables[0], "y"), [0.0, 4.0, 6.0, 8.0]);
    assert_eq!(cells(&tables[2], "y"), [12.0, 22.0]);
    assert_eq!((&tables[1], recipe::truth(&tables)), (&own[1], Some(&truth(2.0))));
    assert_eq!(recipe::restored(&tables), own);
    assert_eq!(Plan::behind(&tables[..1]), None);
}

#[test]
fn the_columns_are_read_from_the_model_when_there_is_no_table() {
    for (text, expected) in [
        ("a ~ flat()\nf(u) = a * u * pi\ny ~ normal(f(t), dy)", "t dy y"),
        ("a ~ flat()\nt ~ exponential(1 / a) in [0, inf]", "t"),
        ("a ~ flat()\nrate = a * t\nt ~ poisson_process(rate, 50 * a) in [0, 10]", "t"),
        ("a ~ flat()\nloglike += -a^2", ""),
    ] {
        let plan = Plan::for_model(text);
        let names: Vec<&str> =
            plan.iter().flat_map(|plan| &plan.columns).map(|column| &*column.name).collect();
        assert_eq!(names.join(" "), expected);
        if let Some(plan) = plan {
            assert_eq!(Plan::behind(&[plan.dataset(text, &truth(2.0), 1).unwrap()]), Some(plan));
        }
    }
}

#[test]
fn events_are_refused_if_too_many_or_in_a_shared_table() {
    let flood =
        recipe::simulated(&small_table(), "a ~ flat()\nx ~ poisson_process(a, a) in [0, 1]", &truth(1e9), 1);
    assert!(flood.unwrap_err().contains("limit"));
    let text = "a ~ flat()\nx ~ poisson_process(a, 5 * a) in [0, 5]\ny ~ normal(a, 1)";
    let refusal = recipe::simulated(&small_table(), text, &truth(2.0), 1).unwrap_err();
    assert!(refusal.contains("a table of their own"), "{refusal}");
}
