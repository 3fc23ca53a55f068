//! The cosine lab on the data of its cases.

use crate::playing::{assert_near, run, turned};
use crate::support::{after, bench};
use credence::data::{ReadOptions, Table, Values, read_table};
use credence::lab::{Action, Bench, Moved};
use credence::project::Dataset;

const SOURCE: &str = include_str!("../../labs/cosine.md");
const PARAMETERS: [&str; 4] = ["w", "c", "A", "phi"];

fn case(name: &str) -> Table {
    let path = format!("{}/tests/cases/cosine-{name}/data.csv", env!("CARGO_MANIFEST_DIR"));
    read_table(&std::fs::read(path).unwrap(), &ReadOptions::default()).unwrap().table
}

fn loaded(data: &str, table: Table) -> Bench {
    after(&bench(SOURCE, "Ada"), [Action::Table(data.into(), Some(Dataset::of_table(data, table)))])
}

#[test]
fn least_squares_gives_the_known_values_and_the_walkers_agree() {
    let bench = loaded("quiet", case("narrow"));
    let (squares, sample) = (run(&bench, "squares"), run(&bench, "sample"));
    let known = [(1.2367, 0.0205), (2.1436, 0.1508), (3.4721, 0.2024), (5.7925, 0.1227)];
    for (name, (value, error)) in PARAMETERS.into_iter().zip(known) {
        assert_near(&squares, &format!("{name}.best"), value, 1e-4);
        assert_near(&squares, &format!("{name}.sd"), error, 1e-4);
        assert_near(&sample, &format!("{name}.mean"), value, 0.15 * error);
        assert_near(&sample, &format!("{name}.sd"), error, 0.1 * error);
    }
    assert_near(&squares, "reduced_chi_squared", 1.2235, 1e-4);
    assert_near(&squares, "q", 0.2802, 1e-4);
    assert_near(&sample, "w.phi.correlation", squares["w.phi.correlation"], 0.03);
    assert_near(&sample, "coverage", 0.68, 0.04);
}

#[test]
fn the_ellipses_hold_less_as_the_noise_grows() {
    let wide = loaded("noisy", case("wide"));
    let known = [(1.1933, 0.0591), (2.2709, 0.4640), (3.7558, 0.6074), (6.1732, 0.3554)];
    for found in [run(&wide, "following"), run(&wide, "crowd")] {
        for (name, (value, error)) in PARAMETERS.into_iter().zip(known) {
            assert_near(&found, &format!("{name}.least_squares"), value, 1e-4);
            assert_near(&found, &format!("{name}.least_squares_error"), error, 1e-4);
        }
        assert_near(&found, "coverage", 0.65, 0.04);
    }

    // The two cases have the same errors, at σ = 0.5 and 1.5, so they give those at σ = 3.
    let mut wider = case("wide");
    for (column, narrow) in wider.columns.iter_mut().zip(case("narrow").columns) {
        let (Values::Numbers(wide), Values::Numbers(narrow)) = (&mut column.values, narrow.values) else {
            panic!()
        };
        wide.iter_mut().zip(narrow).for_each(|(wide, narrow)| *wide += 1.5 * (*wide - narrow));
    }
    assert_near(&run(&loaded("noisy", wider), "following"), "coverage", 0.5, 0.07);
}

#[test]
fn lifted_priors_give_eight_modes() {
    let found = run(&loaded("rough", case("degenerate")), "modes");
    assert_eq!(found["n_modes"], 8.0);
    assert_near(&found, "log_evidence", -31.332, 0.1);
}

#[test]
fn each_cure_halves_the_modes() {
    let bench = bench(SOURCE, "Ada");
    let cures = [("times", "uneven"), ("amplitudes", "positive"), ("frequencies", "positive")];
    for (n_cures, n_modes) in [8.0, 4.0, 2.0, 1.0].into_iter().enumerate() {
        assert_eq!(run(&turned(&bench, &cures[..n_cures]), "cure")["n_modes"], n_modes);
    }
    assert_eq!(run(&turned(&bench, &[cures[1], ("frequencies", "slow")]), "cure")["n_modes"], 1.0);
}

#[test]
fn only_the_robust_fit_ignores_a_dragged_point() {
    let clean = loaded("quiet", case("narrow"));
    let spoilt =
        after(&clean, [Action::Move("spoilt".into(), Moved { row: 3, column: "y".into(), value: 3.75 })]);
    let shift = |likelihood| {
        let [clean, spoilt] =
            [&clean, &spoilt].map(|bench| run(&turned(bench, &[("errors", likelihood)]), "outlier"));
        (spoilt["c.mean"] - clean["c.mean"]).abs() / clean["c.sd"]
    };
    assert!(shift("normal") > 3.0 && shift("student") < 1.0);
}
