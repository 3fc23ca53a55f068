//! Working with a result: its figures, its runs and its files.

use crate::page::{MODEL, Page, example, home};
use credence::data::{Column, Table};
use credence::math::random;
use credence::project::{Dataset, NamedModel, Project};
use fantoccini::key::Key;
use serde_json::{Value, json};

const FIT: &str = ".curves .figure-viewport";
const READING: &str = ".curves .figure-reading";

/// A line of 200 rows whose noise has this correlation from one row to the next.
fn line(correlation: f64) -> Page {
    let (mut rng, mut noise) = (random::stream(1, &[]), 0.0);
    let y = (0..200).map(|x| {
        noise = correlation * noise + random::normal(&mut rng);
        0.1 * f64::from(x) + noise
    });
    let columns =
        vec![Column::numbers("x", (0..200).map(f64::from).collect()), Column::numbers("y", y.collect())];
    let text = "a ~ uniform(-20, 20)\nb ~ uniform(-1, 1)\ns ~ loguniform(0.1, 10)\ny ~ normal(a + b * x, s)";
    let project = Project {
        tables: vec![Dataset::of_table("data", Table { columns })],
        models: vec![NamedModel::new("Line", text)],
        ..Project::default()
    };
    Page::at(&project.to_link(&home()))
}

fn press(page: &Page, css: &str, keys: &[Key]) {
    page.type_into(css, &keys.iter().map(|&key| char::from(key)).collect::<String>());
}

/// Clicks with the mouse on the point that the keyboard has come to.
fn click_cursor(page: &Page) {
    let at = page.eval(
        "(mark => (mark.scrollIntoView({ block: 'center' }), mark.getBoundingClientRect().toJSON()))\
         (document.querySelector('.curves circle'))",
    );
    let middle = |from: &str, to: &str| f64::midpoint(at[from].as_f64().unwrap(), at[to].as_f64().unwrap());
    let place = (middle("left", "right"), middle("top", "bottom"));
    page.drag(&[place]);
    // After a click, WebKitGTK has the pointer leave the page until it next moves.
    page.await_frame();
    page.mouse_to(place);
}

/// By the end of this, the timer of any refit has fired, since it was set earlier and is shorter.
pub fn outwait_refit(page: &Page) {
    page.eval("new Promise(resolve => setTimeout(() => resolve(0), 1000))");
}

fn refitted(page: &Page) -> Value {
    page.wait_until("!document.querySelector('#summary .outdated')");
    page.result()
}

#[test]
fn a_point_is_left_out_and_taken_back_and_runs_are_compared() {
    let page = Page::first_visit();
    let whole = page.result();
    page.click_button("Keep run");
    page.settles_as("done");
    press(&page, FIT, &[Key::Down, Key::Down]);
    page.shows(READING, "Row 2. Enter leaves it out.");
    click_cursor(&page);
    page.shows(READING, "Row 2. A click takes it back.");
    assert_ne!(refitted(&page)["log_evidence"], whole["log_evidence"]);
    page.shows(
        "#comparison",
        "Peak (run 1): It has no Bayes factor, because it uses 65 rows of counts, not 64",
    );
    page.click_button("Posteriors");
    assert!(String::from_utf8(page.download("Download Posteriors as SVG")).unwrap().contains("Peak (run 1)"));

    page.load(&page.link());
    page.settles_as("done");
    press(&page, FIT, &[Key::Down, Key::Down, Key::Enter]);
    assert_eq!(refitted(&page), whole);
    page.set_value(MODEL, "level ~ uniform(0, 99)\ncounts ~ poisson(level)");
    assert_ne!(page.run(), whole);
    page.click_button("Kept runs: 1");
    page.click_button("Go back to Peak (run 1)");
    assert_eq!(page.result(), whole);
    page.assert_no_errors();
}

#[test]
fn half_typed_text_only_marks_the_result_and_whole_text_is_refitted() {
    let page = line(0.0);
    page.settles_as("done");
    let (text, top) = (page.value(MODEL), "document.querySelector('.curves').offsetTop");
    page.await_frame();
    let place = page.eval(top);
    page.set_value(MODEL, &format!("{text}\ntwice = 2 *"));
    page.shows("#summary", "Outdated");
    outwait_refit(&page);
    page.settles_as("done");
    assert_eq!((page.eval("document.querySelector('.failure')"), page.eval(top)), (Value::Null, place));
    page.set_value(MODEL, &format!("{text}\ntwice = 2 * b"));
    assert!(refitted(&page)["summary"]["twice"].is_object());
    page.assert_no_errors();
}

#[test]
fn the_remedy_for_correlated_residuals_widens_the_errors_beside_the_original() {
    let page = line(0.8);
    let sd = |result: Value| result["summary"]["b"]["sd"].as_f64().unwrap();
    let before = sd(page.result());
    page.shows("#summary", "correlated from row to row");
    page.click_button("Refit with correlated noise");
    page.shows("#comparison", "strong evidence for Line with correlated noise over Line");
    // For this correlation the factor is √(1.8 / 0.2) = 3.
    assert!(sd(page.result()) > 2.0 * before);
    assert_eq!(page.text(".verdict"), "The fit converged.");
    page.assert_no_errors();
}

#[test]
fn a_long_fit_fills_in_its_figures_as_it_runs() {
    let mut project = example("metropolis");
    project.settings.ess = Some(100_000_000);
    let page = Page::at(&project.to_link(&home()));
    page.shows(".curves", "Data and fit so far");
    page.shows(".corner", "Posterior");
    page.click_button("Stop");
    page.settles_as("stopped");
    page.wait_until("!document.querySelector('.curves')");
    page.assert_no_errors();
}

#[test]
fn every_figure_has_a_table_and_files_and_the_report_stands_alone() {
    let project = Project { title: "<img src=x onerror=alert(1)>".to_owned(), ..example("nuts") };
    let page = Page::at(&project.to_link(&home()));
    page.settles_as("done");
    page.click_button("Least squares");
    let figures = [
        ("Data and fit", "Best fit"),
        ("Posterior", "Least squares"),
        ("Prior and posterior", "True value"),
        ("Traces of height", "Chain 2"),
        ("Autocorrelation of height", "Lag"),
        ("Ranks of height", "Chain 2"),
    ];
    for (title, words) in figures {
        assert!(
            String::from_utf8(page.download(&format!("Download {title} as SVG"))).unwrap().contains(words),
            "{title}"
        );
        page.click_button(&format!("Table of {title}"));
        page.wait_until(&format!(
            "document.querySelectorAll('[aria-label^=\"{title}: \"] tbody tr').length > 9"
        ));
    }
    let png = page.download("Download Data and fit as PNG");
    assert_eq!((&png[1..4], &png[16..20]), (&b"PNG"[..], &2400_u32.to_be_bytes()[..]));

    let report = json!(String::from_utf8(page.download("Report (HTML)")).unwrap());
    let found = page.eval(&format!(
        "(report => [report.title, report.querySelectorAll('svg').length, report.querySelector('.lead').textContent,
            report.querySelectorAll('script, img, [src], [href]:not([href^=data])').length])
         (new DOMParser().parseFromString({report}.replace(/<style>[^]*?<.style>/, ''), 'text/html'))"
    ));
    assert_eq!(found, json!([project.title, 2, "The fit converged.", 0]));
    page.assert_no_errors();
}
