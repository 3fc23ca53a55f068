use crate::exam::{grid, spec};
use credence::project::{NamedModel, Project, Spec, compare, threads, wording};
use futures::executor::block_on;

fn project(y: &[f64]) -> Project {
    let models = vec![NamedModel::new("Mean", "m ~ normal(0, 3)\ny ~ normal(m, 1)")];
    Project { tables: spec("", &[("y", y)]).tables, models, ..Project::default() }
}

#[test]
fn a_kept_run_outlasts_any_change_and_stores_cells_only_when_it_must() {
    let mut kept = project(&[123.456, 2.0, 3.0]);
    kept.tables[0].excluded = [1].into();
    let (original, n_copies) =
        (kept.spec(0), |project: &Project| project.to_file().matches("123.456").count());
    let n_stored = n_copies(&kept);
    kept.keep_run();
    assert!(kept.is_kept(&original) && kept.candidates().len() == 1 && n_copies(&kept) == n_stored);

    let changes: [fn(&mut Project); 5] = [
        |project| project.models[0].text += "\nk = 2 * m",
        |project| project.settings.seed = 9,
        |project| project.tables[0].excluded.clear(),
        |changed| changed.tables = project(&[7.0, 8.0]).tables,
        |project| project.tables.clear(),
    ];
    for change in changes {
        let before = kept.clone();
        change(&mut kept);
        kept.preserve_runs(&before);
        kept = Project::from_file(kept.to_file().as_bytes()).unwrap();
        assert_eq!((kept.runs[0].spec(&kept), n_copies(&kept)), (original.clone(), n_stored));
    }
}

#[test]
fn a_model_that_is_run_twice_or_on_other_rows_takes_no_further_probability() {
    let mut project = project(&grid(-0.35, 1.65, 20));
    project.models.push(NamedModel::new("Zero", "y ~ normal(0, 1)"));
    project.keep_run();
    project.tables[0].excluded = [0].into();
    project.keep_run();
    project.tables[0].excluded.clear();
    project.settings.seed = 2;
    let fit =
        async |spec: Spec| threads::start(&spec, 1, None)?.advance(false).await.map(|report| report.findings);
    let comparison = block_on(compare(&project, fit));
    let shares =
        comparison.models.iter().filter_map(|entry| Some(entry.standing.as_ref()?.probability.value));
    assert!(shares.clone().count() == 2 && (shares.sum::<f64>() - 1.0).abs() < 1e-12);
    let notes = wording::comparison_notes(&comparison).join("\n");
    assert!(
        notes.contains("Mean (run 1): It is the same model as Mean")
            && notes.contains("19 rows of `y`, not 20"),
        "{notes}"
    );
    let (header, rows) = wording::comparison_cells(&comparison);
    assert_eq!(header, ["Model", "Mean", "Zero", "Mean (run 1)", "Mean (run 2)"]);
    let means = rows.iter().find(|row| row[0] == "m").unwrap();
    assert_eq!(means[2], "–");
    // Rounding moves a mean by up to 0.005, and its Monte Carlo error is 0.003.
    for (cell, exact) in [(&means[1], 0.65), (&means[4], 13.35 / 19.0)] {
        assert!((cell[..4].parse::<f64>().unwrap() - exact).abs() < 0.005 + 4.0 * 0.003, "{cell}");
    }
}
