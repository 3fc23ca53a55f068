//! Bringing in data, typing models, and keeping both.

use crate::page::{MODEL, Page};
use serde_json::json;

#[test]
fn problems_are_listed_with_positions_and_select_their_text() {
    let page = Page::first_visit();
    page.set_value(MODEL, "# 𝜇 is the rate\nμ ~ uniform(0, 100)\ncounts ~ poisson(μ * enrgy)");
    page.shows("#problems", "Line 3, column 22");
    page.click("#problems button");
    let selected = "(box => box.value.slice(box.selectionStart, box.selectionEnd))(document.activeElement)";
    assert_eq!(page.eval(selected), "enrgy");
    // These are WebDriver's codes for Control and Enter.
    page.type_into(MODEL, "\u{E009}\u{E007}");
    page.settles_as("failed");
    page.shows(".failure", "Line 3, column 22");
    page.assert_no_errors();
}

#[test]
fn markup_in_a_heading_stays_text() {
    let page = Page::first_visit();
    page.drop_data("<b>bold.csv", b"x,<img src=x>\n1,2\n2,3\n3,5\n");
    page.shows("#data", "<img src=x>");
    assert_eq!(page.eval("document.querySelectorAll('img, b').length"), json!(0));
    page.assert_no_errors();
}

#[test]
fn a_file_that_cannot_be_read_loses_nothing_and_an_ambiguous_one_asks() {
    let page = Page::first_visit();
    page.drop_data("empty.csv", b"");
    page.shows(".row-count", "65 rows");
    page.drop_data("counts.txt", b"1,234\n2,345\n3,456\n");
    page.click_button("Commas separate columns");
    page.shows(".row-count", "counts.txt: 3 rows");
    page.click_button("Add as another table");
    page.click_button("data");
    page.shows(".row-count", "65 rows");
    page.assert_no_errors();
}
