//! A link gives the same numbers wherever it is opened.

use crate::page::{MODEL, Page, example, home};
use credence::infer::METHODS;

#[test]
fn every_method_gives_the_same_bits_with_any_number_of_workers() {
    let results = [1, 2, 8].map(|n_workers| {
        let page = Page::at("about:blank");
        let results = METHODS.map(|method| {
            page.load(&example(method.name).to_link(&format!("{}?workers={n_workers}", home())));
            page.result()
        });
        page.assert_no_errors();
        results
    });
    for (idx, method) in METHODS.iter().enumerate() {
        assert_eq!(results[0][idx]["method"], method.name);
        assert_eq!(results[0][idx], results[1][idx]);
        assert_eq!(results[0][idx], results[2][idx]);
    }
}

#[test]
fn a_copied_link_reproduces_an_extended_run_in_a_fresh_profile() {
    let page = Page::first_visit();
    page.drop_data("line.csv", b"x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n");
    page.set_value(MODEL, "a ~ uniform(0, 5)\ny ~ normal(a * x, 0.2)");
    page.click_button("Settings");
    page.click_button("New seed");
    let first = page.run();
    page.click_button("Run longer");
    let longer = page.result();
    assert!(longer["evaluations"].as_u64() > first["evaluations"].as_u64());

    let other = Page::at(&page.link());
    assert_eq!(other.result(), longer);
    other.set_value(MODEL, "a ~ uniform(0, 6)\ny ~ normal(a * x, 0.2)");
    other.wait_until("location.hash.startsWith('#/workbench?saved=')");
    other.set_value(MODEL, &page.value(MODEL));
    assert_eq!(other.run(), first);
}

#[test]
fn a_cut_link_says_so_and_a_whole_one_then_runs() {
    let link = example("map").to_link(&home());
    let page = Page::at(&link[..link.len() - 30]);
    page.settles_as("failed");
    page.shows(".failure", "cut short");
    page.open(&link);
    page.shows("#summary", "Best fit");
    assert_eq!(page.result()["method"], "map");
    page.assert_no_errors();
}
