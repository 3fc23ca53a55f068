//! Each student's data, and the work that is saved. Neither may change from one release to the next.

use crate::support::*;
use credence::data::{Column, Table, Values};
use credence::lab::data::{guess_columns, pick_columns};
use credence::lab::{Action, Bench, Hitch, Moved, Verdict, Work, student};
use credence::project::{Dataset, Project, export};
use proptest::prelude::*;

fn cells(bench: &Bench, data: &str, column: &str) -> Vec<f64> {
    let table = bench.dataset(data).unwrap().table().unwrap();
    let Values::Numbers(cells) = &table.column(column).unwrap().values else { panic!("{column} is text") };
    cells.clone()
}

fn knob(name: &str, value: &str) -> Action {
    Action::Knob(name.into(), value.into())
}

#[test]
fn a_student_keeps_their_data_for_ever() {
    let bench = after(&bench(FIXTURE, "Ada Lovelace & 20481234"), [knob("spacing", "random")]);
    let csv = ["wave", "day"]
        .map(|name| export::table_csv(&bench.dataset(name).unwrap().table().unwrap()))
        .concat();
    assert_eq!(String::from_utf8(csv).unwrap(), include_str!("../../fixtures/lab-1.csv"));
}

#[test]
fn saved_work_opens_for_ever() {
    let text = include_str!("../../fixtures/work-1.json");
    let work = Work::from_json(text).unwrap();
    assert_eq!(Work::from_json(&work.to_json()).as_ref(), Ok(&work));
    let project = work.to_project();
    let parts: Vec<Vec<u8>> = project.parts().map(|part| part.to_bytes()).collect();
    assert_eq!(
        Work::from_project(&Project::from_parts(&project.outline(), &parts).unwrap()).as_ref(),
        Ok(&work)
    );

    let bench = bench(FIXTURE, "").with(work);
    assert_eq!(
        ["total", "noise", "guess"].map(|name| bench.judge(name)),
        [Verdict::Right, Verdict::Right, Verdict::Recorded]
    );
    assert!(bench.work.answers["total"].is_worked && bench.is_reached("why"));
    assert_eq!((bench.knob("sigma"), cells(&bench, "wave", "y")[1]), ("3".to_owned(), 20.0));
    assert_eq!(cells(&bench, "day", "t"), [1.5, 2.5, 70.0]);
    assert_eq!(bench.work.now.numbers["gone"]["w.mean"], 1.25);
    assert!(
        Work::from_json(&text.replace("\"version\":1", "\"version\":2"))
            .unwrap_err()
            .contains("later version")
    );
    assert!(Work::from_json(&text[..100]).unwrap_err().contains("damaged"));
}

#[test]
fn data_depend_on_the_student_and_not_on_wording() {
    let y = |text: &str, student| cells(&bench(text, student), "wave", "y");
    let edited = FIXTURE
        .replace("Signal", "Volts")
        .replace("## Counting", "## Count\n```knob new\nrange: 0 to 1\n```");
    let edited = edited.replace("  w = 2", "  spare ~ normal(0, 1)\n  w = 2");
    assert_eq!(y(FIXTURE, "Ada"), y(&edited, "ADA"));
    assert_ne!(y(FIXTURE, "Ada"), y(FIXTURE, "Adam"));
    let shared = FIXTURE.replace("format: 1", "format: 1\ndata: class");
    assert_eq!(y(&shared, "Ada"), y(&shared, "Adam"));
}

#[test]
fn a_knob_scales_the_same_noise_and_a_repeat_draws_new_noise() {
    let noise = |bench: &Bench| -> Vec<f64> {
        let truth = bench.truth("wave").unwrap();
        let curve = |t: f64| truth["A"] * (truth["w"] * t + truth["phi"]).cos();
        cells(bench, "wave", "t")
            .into_iter()
            .zip(cells(bench, "wave", "y"))
            .map(|(t, y)| y - curve(t))
            .collect()
    };
    let quiet = bench(FIXTURE, "Ada");
    let loud = after(&quiet, [knob("sigma", "2")]);
    assert!(
        noise(&quiet).iter().zip(noise(&loud)).all(|(a, b)| a.abs() > 1e-6 && (4.0 * a - b).abs() < 1e-12)
    );
    assert_eq!(cells(&loud, "wave", "z")[0], cells(&loud, "wave", "y")[0] / 2.0);
    assert_eq!(after(&quiet, [knob("sigma", "99")]).knob("sigma"), "0.5");
    assert_ne!(quiet.redrawn("wave", 0), quiet.redrawn("wave", 1));
    assert_ne!(quiet.redrawn("wave", 0), quiet.dataset("wave"));
}

#[test]
fn a_requirement_holds_for_everyone_and_a_knob_does_not_redraw_the_truth() {
    for student in 0..40 {
        let bench = bench(FIXTURE, &student.to_string());
        assert!(bench.number("count_between(day.t, day.start, day.start + 5)").unwrap() > 32.0);
        assert_eq!(after(&bench, [knob("strength", "0")]).truth("day"), bench.truth("day"));
    }
}

#[test]
fn a_file_stands_in_for_a_table() {
    let bench = bench(FIXTURE, "Ada");
    let wanted = bench.wanted("wave").unwrap();
    let file = Table {
        columns: vec![Column::numbers("Y", vec![3.0, 4.0]), Column::numbers("time", vec![1.0, 2.0])],
    };
    let picks = guess_columns(&wanted, &file);
    assert_eq!(picks, ["time", "Y", "", ""]);
    assert_eq!(
        pick_columns(&wanted, &file, &["time".into(), String::new()]),
        Err("Choose a column for `y`.".into())
    );
    let own = Dataset::of_table("", pick_columns(&wanted, &file, &picks).unwrap());
    let moved = Action::Move("wave".into(), Moved { row: 0, column: "y".into(), value: 9.0 });
    let bench = after(&bench, [moved, Action::Table("wave".into(), Some(own))]);
    assert_eq!(["t", "y", "dy", "z"].map(|name| cells(&bench, "wave", name)[0]), [1.0, 3.0, 0.5, 6.0]);
    assert!(matches!(bench.number("wave.w"), Err(Hitch::Waiting(_))));
    assert_eq!(bench.number("sum(given.y) + sum(wave.y)"), Ok(14.0));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn case_spacing_and_order_do_not_change_who_is_working(a in "[b-zéσ0-9]{1,8}", b in "[b-zø0-9]{1,8}", at in 0..8usize, joint in "&| and |, |\\+") {
        let spaced: String = a.to_uppercase().chars().enumerate().map(|(idx, c)| if idx == at { format!("\t {c}") } else { c.into() }).collect();
        prop_assert_eq!(student::key(&format!("{spaced}{joint}{b} ")), student::key(&format!("{b}&{a}")));
        prop_assert_ne!(student::key(&format!("{a}&{b}")), student::key(&format!("{a}{b}")));
    }
}
