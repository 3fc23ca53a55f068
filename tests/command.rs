//! The `credence` command, as a script would use it.

#[path = "tables/expected.rs"]
mod expected;
#[path = "command/limits.rs"]
mod limits;

use credence::data::{Column, Table, Values};
use credence::project::Project;
use serde_json::Value;
use std::process::Command;

const MODEL: &str = "a ~ uniform(-10, 10)\nb ~ uniform(0, 5)\ny ~ normal(a + b * x, 0.5)\n";

/// Runs in a folder that holds these files and a few standard ones. Gives the output, or the error text.
fn run(arguments: &str, files: &[(&str, &str)]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let standard = [
        ("line.txt", MODEL),
        ("data.csv", "x,y\n0,1.1\n1,2.9\n2,5.2\n3,6.8\n"),
        ("bare.txt", "0 1.1\n1 2.9\n2 5.2\n3 6.8\n"),
    ];
    for (name, text) in standard.iter().chain(files) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_credence"))
        .args(arguments.split(' '))
        .current_dir(&folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn json(arguments: &str, files: &[(&str, &str)]) -> Value {
    let mut value: Value = serde_json::from_str(&run(arguments, files).unwrap()).unwrap();
    value.as_object_mut().unwrap().remove("seconds");
    value
}

#[test]
fn the_json_has_the_fixed_fields() {
    let result = json("fit line.txt --data data.csv --json", &[]);
    assert_eq!((&result["status"], &result["warnings"]), (&"ok".into(), &serde_json::json!([])));
    let b = &result["summary"]["b"];
    assert!(
        (b["mean"].as_f64().unwrap() - 1.94).abs() < 4.0 * b["mcse"].as_f64().unwrap()
            && b["ess"].as_f64().unwrap() > 1000.0
    );
    assert!((result["map"]["values"]["b"].as_f64().unwrap() - 1.94).abs() < 1e-4);
    assert!(
        result["log_evidence"].is_f64()
            && result["log_evidence_error"].is_f64()
            && result["evaluations"].is_u64()
    );
    let best = json("fit line.txt --data data.csv --json --method map", &[]);
    assert!(
        best["summary"].is_null() && best["log_evidence"].is_null() && best["map"]["log_likelihood"].is_f64()
    );
}

#[test]
fn the_seed_alone_decides_the_result() {
    let first = json("fit line.txt --data data.csv --json", &[]);
    assert_eq!(first, json("fit line.txt --data bare.txt --columns x,y --seed 1 --workers 3 --json", &[]));
    assert_ne!(first["summary"], json("fit line.txt --data data.csv --seed 2 --json", &[])["summary"]);
}

#[test]
fn plain_output_reads_as_a_table() {
    let text = run("fit line.txt --data data.csv --method least-squares", &[]).unwrap();
    assert!(
        text.starts_with("The fit converged.")
            && text.contains("b          1.94 ± 0.22")
            && text.contains("Reduced χ²"),
        "{text}"
    );
}

#[test]
fn named_tables_are_told_apart() {
    let model = ("two.txt", "m ~ normal(0, 100)\none.y ~ normal(m, 1)\nevents ~ normal(m, 1)");
    let result = json(
        "fit two.txt --data one=data.csv --data events=list.txt --method map --json",
        &[model, ("list.txt", "2\n6\n")],
    );
    assert!((result["map"]["values"]["m"].as_f64().unwrap() - 4.0).abs() < 1e-3);
}

#[test]
fn a_link_and_a_project_file_carry_the_whole_fit() {
    let link = run(
        "link line.txt --data data.csv --method nuts --seed 5 --start a=1 --base https://example.org/fit/",
        &[],
    )
    .unwrap();
    assert!(link.starts_with("https://example.org/fit/#/workbench?"));
    let project = Project::from_link(&link).unwrap().unwrap();
    assert_eq!(
        (&*project.model().text, &*project.settings.method, project.settings.seed),
        (MODEL, "nuts", 5)
    );
    let by_file = json("fit saved.json --json", &[("saved.json", &project.to_file())]);
    assert_eq!(by_file, json("fit line.txt --data data.csv --method nuts --seed 5 --start a=1 --json", &[]));
}

#[test]
fn bad_input_fails_with_its_cause() {
    let typo = [("typo.txt", "a ~ uniform(0, 1)\ny ~ normal(a * X, 1)")];
    for (arguments, words) in [
        (
            "fit typo.txt --data data.csv",
            "typo.txt, line 2, column 16: `X` is not defined. Did you mean `x`?",
        ),
        ("link typo.txt --data data.csv --base x", "line 2, column 16"),
        ("fit line.txt --data absent.csv", "Cannot read absent.csv"),
        ("fit line.txt --data data.csv --method magic", "no method `magic`"),
        ("fit line.txt --data data.csv --start c=1", "`c`, which is not a parameter"),
        ("fit line.txt --data data.csv --method nuts --set chains=1", "from 2 to 64"),
    ] {
        let message = run(arguments, &typo).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_unreliable_fit_is_not_an_error() {
    let result = json("fit line.txt --data data.csv --method metropolis --set steps=10 --json", &[]);
    assert_eq!(result["status"], "unreliable");
}

#[test]
fn models_are_compared_and_data_simulated() {
    let flat = [("flat.txt", "a ~ uniform(-10, 10)\ny ~ normal(a, 0.5)")];
    assert!(
        run("compare flat.txt line.txt --data data.csv", &flat)
            .unwrap()
            .starts_with("There is strong evidence for line over flat")
    );
    let simulated = run("simulate line.txt --data data.csv --start a=100 --start b=0", &[]).unwrap();
    let table = json("read new.csv --json", &[("new.csv", &simulated)]);
    assert_eq!((&table["rows"], &table["columns"][1]["name"]), (&4.into(), &"y".into()));
    assert!(
        table["columns"][1]["values"]
            .as_array()
            .unwrap()
            .iter()
            .all(|y| (y.as_f64().unwrap() - 100.0).abs() < 2.5)
    );
}

#[test]
fn columns_are_computed_and_rows_limited() {
    let options = "--compute x2=x^2 --meter dy=y:50%+1digit:0.5 --range x=1.. --exclude 2..3";
    let read = json(&format!("read data.csv --json {options}"), &[]);
    let values: Vec<String> =
        read["columns"].as_array().unwrap().iter().map(|found| found["values"].to_string()).collect();
    assert_eq!(values, ["[3.0]", "[6.8]", "[9.0]", "[3.9]"]);

    let model = [("mean.txt", "m ~ flat()\nx2 ~ normal(m, dy)")];
    let fit = json(&format!("fit mean.txt --data data.csv --method least-squares --json {options}"), &model);
    assert!((fit["summary"]["m"]["mean"].as_f64().unwrap() - 9.0).abs() < 1e-6, "{fit}");

    for (option, cause) in [
        ("--compute z=w", "`w` is not defined"),
        ("--range w=1..2", "no column of numbers called `w`"),
        ("--range x=2..1", "lower end"),
        ("--range other.x=1..2", "no such table"),
        ("--exclude 5", "rows 1..4"),
    ] {
        let error = run(&format!("read data.csv {option}"), &[]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn workbooks_are_read_and_fitted() {
    let book = format!("{}/tests/tables/workbooks/lab.xlsx", env!("CARGO_MANIFEST_DIR"));
    assert_eq!(json(&format!("read {book} --json"), &[])["columns"][2]["heading"], "T (°C)");
    assert_eq!(json(&format!("read {book} --sheet 3 --json"), &[])["rows"], 2);
    assert!(run(&format!("read {book} --sheet Missing"), &[]).unwrap_err().contains("`Run 1`"));
    let fit = json(&format!("fit line.txt --data {book} --sheet Typed --method least-squares --json"), &[]);
    assert!((fit["summary"]["b"]["mean"].as_f64().unwrap() - 4.0 / 3.0).abs() < 1e-6, "{fit}");
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn real_files_give_the_expected_values() {
    expected::check_real_files(|path| {
        let read = json(&format!("read {} --json", path.display()), &[]);
        let column = |found: &Value| {
            let (cells, text) =
                (found["values"].as_array().unwrap(), |value: &Value| value.as_str().unwrap().to_owned());
            assert_eq!(read["rows"], cells.len());
            let values = match cells[0] {
                Value::String(_) => Values::Text(cells.iter().map(text).collect()),
                _ => Values::Numbers(cells.iter().map(|cell| cell.as_f64().unwrap_or(f64::NAN)).collect()),
            };
            Column { name: text(&found["name"]), heading: text(&found["heading"]), values }
        };
        Table { columns: read["columns"].as_array().unwrap().iter().map(column).collect() }
    });
}

#[test]
fn the_models_in_the_help_run_and_progress_stays_off_a_pipe() {
    let help = run("--help", &[]).unwrap();
    let model_under = |heading: &str| {
        let lines =
            help.split(heading).nth(1).unwrap().trim_start().lines().take_while(|line| !line.is_empty());
        // What a statement means is written beside it.
        lines.map(|line| line.trim().split("  ").next().unwrap().to_owned() + "\n").collect::<String>()
    };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.csv"), "x,y,dy\n0,1.1,1\n1,2.9,1\n2,5.2,1\n").unwrap();
    for (heading, quantity) in [("line.txt:", "\nb "), ("The model language:", "\nperiod ")] {
        std::fs::write(folder.path().join("line.txt"), model_under(heading)).unwrap();
        let arguments = help.split("run: credence ").nth(1).unwrap().lines().next().unwrap().split(' ');
        let output = Command::new(env!("CARGO_BIN_EXE_credence"))
            .args(arguments)
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(String::from_utf8_lossy(&output.stdout).contains(quantity));
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let files =
        [("odd\u{1b}[2J.txt", "a ~ nrmal(0, 1)"), ("flat\u{1b}[2J.txt", "a ~ flat()\ny ~ normal(a, 1)")];
    let error = run("fit odd\u{1b}[2J.txt", &files).unwrap_err();
    let comparison = run("compare line.txt flat\u{1b}[2J.txt --data data.csv", &files).unwrap();
    assert!(error.contains("odd [2J") && comparison.contains("flat [2J"), "{error}{comparison}");
    assert!(!(error + &comparison).contains('\u{1b}'));
}
