//! Starting, stopping and comparing fits.

use crate::page::Page;
use credence::project::examples::EXAMPLES;

#[test]
fn a_first_visit_is_fitted_and_so_is_every_example() {
    let page = Page::first_visit();
    assert_eq!(page.result()["status"], "ok");
    assert_eq!(page.text(".verdict"), "The fit converged.");
    for choice in ["Posterior curves", "Prior curves", "Components"] {
        page.click_button(choice);
    }
    assert!(page.download("Draws (CSV)").starts_with(b"chain,draw,height"));
    assert!(page.download("Simulate data from the best fit").starts_with(b"energy,counts"));
    for example in &EXAMPLES[1..] {
        page.click_button("Examples");
        page.click_button(example.title);
        assert_eq!(page.result()["status"], "ok", "{}", example.title);
        if example.name == "aliasing" {
            page.click_button("Mode 2");
            page.shows(".curves", "Data and mode 2");
        }
    }
    page.assert_no_errors();
}

#[test]
fn a_worker_of_another_build_fails_the_fit_and_is_replaced() {
    let page = Page::first_visit();
    let expected = page.result();
    page.eval(
        "(post => Worker.prototype.postMessage = function (message) {
            Worker.prototype.postMessage = post;
            post.call(this, ['another', message[1]]);
        })(Worker.prototype.postMessage) && true",
    );
    page.click_button("Run");
    page.settles_as("failed");
    page.shows(".failure", "Reload the page");
    assert_eq!(page.run(), expected);
}

#[test]
fn models_are_compared() {
    let page = Page::first_visit();
    page.click_button("Compare models");
    page.shows("#comparison", "evidence for Peak over No peak");
    page.assert_no_errors();
}
