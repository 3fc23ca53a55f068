//! Sliders, fixed parameters and simulated data.

use super::with_table;
use crate::page::{MODEL, Page, workbench};
use fantoccini::key::Key;

const LINE: &str =
    "slope ~ loguniform(0.01, 100)  # per second\nc ~ normal(0, 5)\ny ~ normal(slope * x + c, 0.5)";
const SLOPE: &str = "[aria-label='Value of slope']";
const SLIDER: &str = "input[type=range][aria-label=slope]";
const FIGURE: &str = "document.querySelector('#explorer canvas').toDataURL()";

#[test]
fn sliders_move_the_curve_give_way_to_a_fit_and_fix_parameters() {
    let page = with_table("x,y,w\n0,0,5\n1,2,1\n2,4,9\n3,6,2\n");
    page.holds("#raw-y", "y");
    page.set_value(MODEL, LINE);
    page.holds(SLOPE, "1");
    // The residuals are 0, 2, 4 and 6 error bars, and each row adds −ln(0.5 √(2π)).
    page.shows(".score", "-28.90");
    let before = page.eval(FIGURE);
    page.set_value(SLIDER, "150");
    page.holds(SLOPE, "10");
    page.wait_until(&format!("{FIGURE} !== {before}"));
    page.set_value(SLOPE, "200");
    page.shows(".slider .field-error", "The prior ends at 100.");
    page.set_value(SLOPE, "2");
    page.shows(".score", "-0.90");
    page.click_button("Finer steps for slope");
    page.click_button("Finer steps for slope");
    page.type_into(SLIDER, &Key::Right);
    page.holds(SLOPE, "2.0009");

    page.click_button("Fix slope");
    page.shows(".slider", "Fixed");
    assert!(page.value(MODEL).starts_with("slope = 2.0009  # fixed"));
    assert_eq!(page.eval("document.activeElement.ariaLabel"), "Free slope");
    page.click_button("Free slope");
    page.holds(MODEL, LINE);

    let best = page.run()["map"]["values"]["slope"].as_f64().expect("a best fit");
    assert_eq!(page.eval("document.querySelector('#explorer canvas, .slider') === null"), true);
    page.click_button("Explore");
    let shown: f64 = page.value(SLOPE).parse().expect("a number");
    assert!(shown != 2.0009 && (shown - best).abs() < 0.01, "{shown} for {best}");

    page.set_value(MODEL, "z[500] ~ normal(0, 1)\ny ~ normal(sum(z) * x * w, 1)");
    page.shows("#explorer", "of 500");
    page.set_value("input[aria-label='Value of z[2]']", "0.5");
    page.click_button("Fix z[2]");
    page.shows(".sliders", "Fixed");
    assert!(page.value(MODEL).contains("\nz[2] = 0.5\n"));
    let before = page.eval(FIGURE);
    page.click("#plot-against option[value=w]");
    page.wait_until(&format!("{FIGURE} !== {before}"));
    page.set_value("[aria-label='Find a parameter']", "[499]");
    assert_eq!(page.text(".slider-name"), "z[499]");
    page.assert_no_errors();
}

#[test]
fn data_are_simulated_without_a_table_and_a_short_link_holds_them() {
    let page = Page::at(&(workbench() + "?new"));
    page.set_value(MODEL, LINE);
    page.set_value(SLOPE, "7");
    page.set_value("[aria-label='x to']", "20");
    page.set_value("[aria-label='Rows to simulate']", "2000");
    page.click_button("Use simulated data");
    page.wait_until(FIGURE);
    let result = page.run();
    let [mean, sd] = ["mean", "sd"].map(|field| result["summary"]["slope"][field].as_f64().expect(field));
    // The standard error of a slope is σ √12 / (range √n).
    assert!((sd / 0.002037 - 1.0).abs() < 0.1 && (mean - 7.0).abs() < 5.0 * sd, "{mean} ± {sd}");
    page.click_button("Share");
    let link = page.value(".share input");
    assert!(link.len() < 2000);
    assert_eq!(Page::at(&link).result(), result);
    page.assert_no_errors();
}

#[test]
fn simulating_at_the_users_rows_keeps_their_data_over_a_reload() {
    let page = with_table("x,y\n1,123.25\n2,4\n5,6\n");
    page.set_value(MODEL, "slope ~ uniform(0, 100)\ny ~ normal(slope * x, 1e-9)");
    page.set_value(SLOPE, "11");
    page.click_button("Simulate data at these values");
    let csv = String::from_utf8(page.download("Download simulated data (CSV)")).expect("text");
    let cells = csv.lines().skip(1).flat_map(|row| row.split(','));
    let cells: Vec<f64> = cells.map(|cell| cell.parse::<f64>().expect("a number").round()).collect();
    assert_eq!(cells, [1.0, 11.0, 2.0, 22.0, 5.0, 55.0]);

    page.click_button("Use simulated data");
    page.shows("#explorer", "These data are simulated.");
    assert!(!page.text("#data").contains("123.25"));
    page.shows("header", "Saved");
    page.reload();
    page.click_button("Back to my data");
    page.shows("#data", "123.25");
    page.assert_no_errors();
}
