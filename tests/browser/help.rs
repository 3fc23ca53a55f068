//! The help: the ways into it, its links, and trying its examples.

use crate::accessibility::audit;
use crate::page::{Page, home};

#[test]
fn the_help_is_reached_from_the_workbench_and_its_links_and_examples_work() {
    let page = Page::at(&(home() + "#/workbench?example=spring"));
    page.wait_until("document.querySelector('#diagnostics a')");
    let href =
        |css: &str| page.eval(&format!("document.querySelector({css:?}).href")).as_str().unwrap().to_owned();
    let ways = ["header", "#diagnostics", "#model"].map(|place| href(&format!("{place} a[href^='#/help']")));
    for (address, title) in ways.iter().zip(["A first fit", "Methods and diagnostics", "The model language"])
    {
        page.open(address);
        page.shows("article h1", title);
    }
    audit(&page, "the help");

    page.click("nav a[href='#/help/first-fit']");
    page.shows("nav [aria-current]", "A first fit");
    page.click("article a[href$='?at=exports']");
    page.wait_until("document.activeElement.textContent === 'Exports' && scrollY > 0");
    page.back();
    page.shows("article h1", "A first fit");
    page.open(&href(".example a"));
    page.shows("#summary", "9.8");

    page.open(&(home() + "#/help/writing-labs"));
    page.shows(".example a", "Try this lab");
    page.open(&href(".example a"));
    page.shows("main", "A half-life");
    page.assert_no_errors();

    page.open(&(home() + "#/help/labs/cosine"));
    page.shows("main", "The help has no such page.");
}
