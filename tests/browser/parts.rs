//! The parts of the page that load on demand.

use crate::host::Host;
use crate::page::Page;
use std::fs;

#[test]
fn the_first_example_needs_no_part_and_one_that_is_missing_can_be_tried_again() {
    let host = Host::new();
    let later = ["split_*.wasm", "chunk_*.wasm", "worker_bg.wasm"].map(|pattern| host.find(pattern)).concat();
    let hidden = |file: &String| host.path(&format!("{file}.hidden"));
    let hide = || later.iter().for_each(|file| fs::rename(host.path(file), hidden(file)).expect("a module"));
    let show = || later.iter().for_each(|file| fs::rename(hidden(file), host.path(file)).expect("a module"));

    hide();
    let page = Page::at(&host.site.url());
    let of_home = page.result();
    page.click_button("Change this fit");
    page.shows("main", "This page has not arrived.");
    page.settles_as("failed");
    page.back();
    page.drop_file(".hero", "mine.csv", b"x,y\n1,2\n3,5\n");
    page.shows("header", "could not be loaded");

    show();
    page.click_button("Try again");
    page.shows("#data", "mine.csv");
    page.back();
    page.click_button("Change this fit");
    page.shows(".workbench #summary", "centre");
    assert_eq!(page.result(), of_home, "the page's own module and the worker give the same bits");
}
