//! Bringing in and editing tables.

#[path = "../tables/expected.rs"]
mod expected;

use crate::page::{MODEL, Page};
use credence::project::Project;
use fantoccini::key::Key;
use serde_json::json;

const GRID: &str = "[role=grid]";

fn field(label: &str) -> String {
    format!("#data input[aria-label='{label}']")
}

/// Waits for the rows in view to start with these, each written as `number cell cell`.
fn shows_rows(page: &Page, rows: &str) {
    page.wait_until(&format!(
        "[...document.querySelectorAll('[role=grid] [role=row]')].slice(1)
            .map((row) => [...row.children].map((cell) => cell.textContent || '_').join(' '))
            .join('; ').startsWith({rows:?})"
    ));
}

fn choose(page: &Page, label: &str, position: usize) {
    page.click(&format!("[data-choice='{label}'] option[value='{position}']"));
}

/// Presses keys wherever the focus is. A modifier stays down to the end.
fn press(page: &Page, keys: &[Key]) {
    page.type_into(":focus", &keys.iter().map(|&key| char::from(key)).collect::<String>());
}

/// A driver can type faster than the form's button is enabled.
fn submit(page: &Page, label: &str, text: &str) {
    page.type_into(&field(label), text);
    page.wait_until("document.activeElement.form.querySelector('[type=submit]:enabled')");
    page.await_frame();
    press(page, &[Key::Enter]);
}

fn saved(page: &Page) -> Project {
    Project::from_file(&page.download("Save")).expect("a project")
}

#[test]
fn files_are_read_asked_about_and_overruled() {
    let page = Page::first_visit();
    page.drop_data("empty.csv", b"");
    page.shows(".row-count", "65 rows");
    page.drop_data("counts.txt", b"1,234\n2,345\n3,456\n");
    page.click_button("Commas separate columns");
    shows_rows(&page, "1 1 234; 2 2 345");
    page.click_button("How it was read");
    choose(&page, "Header", 2);
    page.shows(".row-count", "counts.txt: 2 rows");
    page.click_button("Add as another table");
    page.set_value(&field("Name of this table"), "run");
    page.click_button("data");
    page.shows(".row-count", "65 rows");
    page.click_button("run");

    page.drop_data("<b>bold.csv", b"x,<img src=x>\n1,2\n2,l3\n3,5\n");
    page.holds(&field("Axis label of column 2"), "<img src=x>");
    assert_eq!(page.eval("document.querySelectorAll('#data :is(img, b)').length"), json!(0));
    page.click_button("Correct it");
    page.set_value("[role=gridcell] input", "13.0");
    press(&page, &[Key::Enter]);
    page.wait_until("!document.querySelector('#data .notice')");
    shows_rows(&page, "1 1 2; 2 2 13;");

    let has_reader = "performance.getEntriesByType('resource').some(({ name }) => name.includes('workbook'))";
    assert_eq!(page.eval(has_reader), false);
    page.drop_data("lab.xlsx", include_bytes!("../tables/workbooks/lab.xlsx"));
    shows_rows(&page, "1 1706790600 65 1.25 a");
    assert_eq!(page.eval(has_reader), true);
    choose(&page, "Sheet", 2);
    shows_rows(&page, "1 0.5 1; 2 1.25 2");
    page.drop_data("broken.xlsx", b"PK\x03\x04");
    page.shows("#data [role=alert]", "damaged");
    page.shows(".row-count", "lab.xlsx: 2 rows");
    page.assert_no_errors();
}

#[test]
fn a_typed_table_is_computed_from_limited_and_fitted() {
    let page = Page::first_visit();
    page.click_button("Remove this table");
    page.click_button("Type a table");
    let (tab, enter) = (char::from(Key::Tab), char::from(Key::Enter));
    page.type_into(GRID, &format!("1{tab}2,0{enter}2{tab}four{enter}"));
    page.shows("#data [role=alert]", "“four” is not a number");
    press(&page, &[Key::Escape]);
    page.paste("4\n");
    press(&page, &[Key::Down, Key::Home, Key::F2]);
    page.wait_until("document.activeElement.matches('[role=gridcell] input')");
    page.paste("3\t6\n4\t50\n5\t\n6\t70\n");
    shows_rows(&page, "1 1 2; 2 2 4; 3 3 6; 4 4 50; 5 5 _; 6 6 70; new");
    press(&page, &[Key::Down, Key::Space]);
    page.click_button("Insert row");
    shows_rows(&page, "1 1 2; 2 2 4; 3 3 6; 4 _ _; 5 4 50");
    page.click_button("Delete row");

    page.click_button("Compute a column");
    submit(&page, "Formula", "y²");
    page.click_button("Meter errors");
    submit(&page, "Accuracy", "50% + 1 digit");
    page.click_button("Limit rows");
    page.type_into(&field("To"), "5");
    page.set_value(MODEL, "a ~ normal(0, 1000)\ny2 ~ normal(a * x^2, dy)");
    page.shows(".row-count", "1 by hand, 1 outside the range, 1 for a missing cell. That leaves 3.");
    page.set_value(&field("Name of column 1"), "t");
    page.holds(MODEL, "a ~ normal(0, 1000)\ny2 ~ normal(a * t^2, dy)");

    // The three rows have y² = 4 t² exactly, and errors of 2, 3 and 4.
    let sd = (1.0_f64 / 4.0 + 16.0 / 9.0 + 81.0 / 16.0).powf(-0.5);
    let result = page.run();
    let found = |key: &str| result["summary"]["a"][key].as_f64().expect("a number");
    assert!((found("mean") - 4.0).abs() < 0.1 * sd && (found("sd") / sd - 1.0).abs() < 0.1, "{result}");
    assert_eq!(Page::at(&page.link()).result(), result);

    page.click_button("Take all back");
    page.shows(".row-count", "Left out: 1 for a missing cell. That leaves 5.");
    page.assert_no_errors();
}

#[test]
fn a_long_table_keeps_few_rows_in_the_page() {
    let page = Page::first_visit();
    let file = tempfile::Builder::new().suffix(".csv").tempfile().expect("a temporary file");
    let rows: String = (1..=400_000).map(|n| format!("{n},{}.5\n", 2 * n)).collect();
    std::fs::write(&file, format!("n,v\n{rows}")).expect("the file is written");
    page.upload("#data input[type=file]", &file);
    page.shows(".row-count", "400000 rows");

    page.eval("((grid) => (grid.scrollTop = grid.scrollHeight))(document.querySelector('[role=grid]'))");
    shows_rows(&page, "399999 399999 799998.5; 400000 400000 800000.5; new");
    page.type_into(GRID, &format!("{}{}", Key::Control, Key::Home));
    shows_rows(&page, "1 1 2.5");
    press(&page, &[Key::Control, Key::End]);
    page.type_into(GRID, &format!("7{}", Key::Up));
    shows_rows(&page, "399998 399998 799996.5; 399999 399999 799998.5; 400000 400000 7");
    assert_eq!(page.eval("document.querySelectorAll('[role=gridcell]').length"), json!(6));
    page.click_button("Undo");
    page.shows(GRID, "800000.5");
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn real_files_give_the_expected_values() {
    let page = Page::first_visit();
    expected::check_real_files(|path| {
        page.upload("#data input[type=file]", path);
        page.shows(".row-count", &path.file_name().expect("a file").to_string_lossy());
        let table = saved(&page).tables[0].table().expect("a table");
        page.shows(".row-count", &format!(": {} rows", table.n_rows()));
        assert_eq!(page.eval("document.querySelectorAll('#data .notice').length"), json!(0));
        (*table).clone()
    });
    page.assert_no_errors();
}
