//! Moving about the site, saved work, and undo.

use crate::page::{MODEL, Page, blank_page, example, home, workbench};
use credence::data::{Column, Table};
use credence::project::examples::EXAMPLES;
use credence::project::{Dataset, Project};

pub const TITLE: &str = "input[aria-label='Title of the project']";
const LINE: &[u8] = b"x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n";
pub const FLAT: &str = "rate ~ uniform(0, 200)\ncounts ~ poisson(rate)";
/// A transaction that lasts as long as the page, as if the disk were slow.
pub const HOLD_UP_SAVES: &str = "new Promise(done => indexedDB.open('credence').onsuccess = event => {
    const store = event.target.result.transaction('versions', 'readwrite').objectStore('versions');
    const stall = () => store.count().onsuccess = stall;
    done(stall() && true);
})";
/// WebDriver's codes for Control and Shift.
const UNDO: &str = "\u{E009}z";
const REDO: &str = "\u{E009}\u{E008}z";

/// The result of a request on one of the database's stores, such as `count()`.
pub fn request(store: &str, request: &str) -> String {
    format!(
        "new Promise(done => indexedDB.open('credence').onsuccess = event => {{
            const store = event.target.result.transaction({store:?}, 'readwrite').objectStore({store:?});
            event.target.result.close();
            store.{request}.onsuccess = event => done(event.target.result);
        }})"
    )
}

/// Waits for the titles in the list of saved projects to be these, in any order.
pub fn lists(page: &Page, titles: &[&str]) {
    let saved =
        request("versions", "getAll()") + ".then(all => all.map(text => JSON.parse(text).title).sort())";
    page.wait_until(&format!("{saved}.then(titles => String(titles) === String({titles:?}.sort()))"));
}

pub fn with_rows(title: &str, n_rows: u32) -> Project {
    let column = |name| Column::numbers(name, (0..n_rows).map(|row| f64::from(row).sin()).collect());
    let tables = vec![Dataset::of_table("data", Table { columns: vec![column("x")] })];
    Project { title: title.to_owned(), tables, ..Project::default() }
}

pub fn open_file(page: &Page, project: &Project) {
    page.drop_file("main", "project.credence.json", project.to_file().as_bytes());
    page.holds(TITLE, &project.title);
}

pub fn downloaded(page: &Page, button: &str) -> Project {
    Project::from_file(&page.download(button)).expect("a project file")
}

#[test]
fn the_home_page_leads_everywhere_and_back_returns() {
    let page = Page::at(&home());
    page.settles_as("done");
    page.shows(".preview-card", "centre");
    page.wait_until(&format!("document.querySelectorAll('.gallery .line').length === {}", EXAMPLES.len()));
    page.click_button(EXAMPLES[1].title);
    page.holds(TITLE, EXAMPLES[1].title);
    page.settles_as("done");
    assert_eq!(page.eval("document.activeElement.tagName"), "HEADER");
    assert_eq!(page.eval("document.title"), format!("{} · Credence", EXAMPLES[1].title));
    page.click_button("Bend");
    page.back();
    page.shows("h1", "From a data file");
    lists(&page, &[]);

    page.paste("x\ty\n1\t2\n3\t4");
    page.shows("#data", "2 rows");
    page.click_button("Undo");
    page.back();
    page.click_button("Delete: Untitled");
    page.click_button("Delete for good: Untitled");
    page.drop_data("line.csv", LINE);
    lists(&page, &["line.csv"]);
    page.back();
    page.shows(".recent", "line.csv");
    page.forward();
    page.shows("#data", "line.csv");
    page.settles_as("stopped");

    page.click_button("Credence home");
    page.click_button("Delete: line.csv");
    page.click_button("Delete for good: line.csv");
    lists(&page, &[]);
    assert_eq!(page.eval(&request("parts", "count()")), 0);
    page.back();
    page.shows(".banner", "It was deleted");
    page.open(&(home() + "#/nowhere"));
    page.shows("h1", "no page");
    page.assert_no_errors();
}

#[test]
fn work_outlasts_a_reload_a_closed_tab_a_link_and_a_new_project() {
    let page = Page::first_visit();
    let first = page.tab();
    page.new_tab();
    page.open(&workbench());
    page.set_value(MODEL, FLAT);
    lists(&page, &[EXAMPLES[0].title]);
    page.eval(HOLD_UP_SAVES);
    page.type_into(MODEL, " # typed");
    page.reload();
    page.holds(MODEL, &format!("{FLAT} # typed"));
    page.eval(HOLD_UP_SAVES);
    page.set_value(TITLE, "");
    page.type_into(TITLE, "Mine");
    page.close_tab();
    page.switch_to(&first);
    page.load(&workbench());
    page.holds(TITLE, "Mine");
    let mine = downloaded(&page, "Save");

    page.open(&example("map").to_link(&home()));
    page.holds(TITLE, EXAMPLES[0].title);
    page.settles_as("done");
    lists(&page, &["Mine"]);
    assert_eq!(page.eval("localStorage.length"), 0);
    page.set_value(TITLE, "Linked");
    page.click_button("New");
    page.holds(MODEL, "");
    lists(&page, &["Linked", "Mine"]);
    page.click_button("Open");
    page.click(".recent li:last-child a");
    page.holds(TITLE, "Mine");
    assert_eq!(downloaded(&page, "Save"), mine);

    open_file(&page, &Project { title: "Filed".to_owned(), ..mine });
    page.shows("#summary", "rate");
    lists(&page, &["Filed", "Linked", "Mine"]);
    page.back();
    page.holds(TITLE, "Mine");
    page.assert_no_errors();
}

#[test]
fn two_tabs_on_one_project_keep_both_versions_and_typing_writes_no_cells() {
    let (page, project) = (Page::first_visit(), with_rows("Both", 20_000));
    open_file(&page, &project);
    lists(&page, &["Both"]);
    let (left, address, parts) = (page.tab(), page.address(), page.eval(&request("parts", "getAllKeys()")));
    let right = page.new_tab();
    page.open(&address);
    page.type_into(TITLE, " right");
    lists(&page, &["Both right"]);
    page.switch_to(&left);
    page.type_into(TITLE, " left");
    lists(&page, &["Both left", "Both right"]);
    assert_eq!(page.eval(&request("parts", "getAllKeys()")), parts);

    // The cells go with the last version that uses them, and the tab that still has them saves them again.
    page.switch_to(&right);
    page.click_button("Open");
    for title in ["Both left", "Both right"] {
        page.click_button(&format!("Delete: {title}"));
        page.click_button(&format!("Delete for good: {title}"));
    }
    lists(&page, &[]);
    page.switch_to(&left);
    page.type_into(TITLE, "!");
    page.wait_until(&request("parts", "count()"));
    page.reload();
    page.holds(TITLE, "Both left!");
    assert_eq!(downloaded(&page, "Save").tables, project.tables);
    page.assert_no_errors();
}

#[test]
fn undo_and_redo_take_many_steps_and_keep_the_result() {
    let page = Page::first_visit();
    let text = page.value(MODEL);
    page.type_into(TITLE, " again");
    page.set_value(MODEL, "broken ~");
    page.drop_data("line.csv", LINE);
    page.click_button("Undo");
    page.shows("#data", "65 rows");
    page.type_into(".brand", UNDO);
    page.holds(MODEL, &text);
    assert_eq!(page.value(TITLE), format!("{} again", EXAMPLES[0].title));
    page.click_button("Undo");
    page.holds(TITLE, EXAMPLES[0].title);
    assert!(page.text("#summary").contains("centre"));

    page.click_button("Redo");
    page.type_into(".brand", REDO);
    page.holds(MODEL, "broken ~");
    // In a text field the keys are the browser's.
    page.type_into(TITLE, "!");
    page.type_into(TITLE, UNDO);
    assert_eq!(page.value(MODEL), "broken ~");
    assert_eq!(page.eval("document.querySelector('.redo').ariaDisabled"), "true");
    page.assert_no_errors();
}

#[test]
fn a_project_is_shared_in_each_form_that_it_fits() {
    let page = Page::first_visit();
    open_file(&page, &with_rows("Long", 500));
    page.click_button("Share");
    page.click_button("QR code");
    page.shows(".share", "too long for a QR code");
    let huge = with_rows("Huge", 10_000);
    page.click_button("Close");
    open_file(&page, &huge);
    page.click_button("Share");
    page.shows(".share", "too long for a link");
    assert_eq!(downloaded(&page, "Save as a file"), huge);
    page.click_button("Close");

    let project = Project { title: "\"><b>Bold</b> &amp;".to_owned(), ..example("auto") };
    page.open(&project.to_link(&home()));
    page.holds(TITLE, &project.title);
    page.click_button("Share");
    page.click_button("Copy link");
    page.shows(".share", "Copied");
    page.run_script("document.querySelector('dialog[open]').append(document.createElement('textarea'))");
    page.type_into("dialog[open] > textarea", "\u{E009}v");
    page.holds("dialog[open] > textarea", &project.to_link(&home()));
    page.click_button("QR code");
    assert!(page.download("Download the QR code").starts_with(b"\x89PNG"));
    page.click_button("Embed");
    let snippet = page.value(".share input");
    page.assert_no_errors();

    page.open(&blank_page());
    page.eval(&format!("document.body.innerHTML = {snippet:?}"));
    assert_eq!(page.eval("document.querySelector('iframe').title"), project.title);
    page.enter_frame();
    page.shows(".embed", "centre");
    page.settles_as("done");
    assert_eq!(page.text("h1"), project.title);
    lists(&page, &["Huge", "Long"]);
}
