//! Every screen under axe-core, in both themes, on a laptop and a phone.

use crate::driver::{Ability, Preference};
use crate::page::{MODEL, Page, home};
use credence::project::examples::EXAMPLES;
use serde_json::json;

const VIOLATIONS: &str = "axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], resultTypes: ['violations'] })
    .then(found => found.violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`)))";

pub fn audit(page: &Page, screen: &str) {
    if page.eval("typeof axe") == "undefined" {
        let path = std::env::var_os("CREDENCE_AXE")
            .expect("CREDENCE_AXE should name axe.min.js; scripts/test sets it");
        page.run_script(&std::fs::read_to_string(path).expect("axe-core's script"));
    }
    for (theme, width, height) in [(Preference::Dark, 390, 844), (Preference::None, 1366, 768)] {
        if page.can(Ability::SetPreferences) {
            page.prefer(theme);
        }
        page.resize(width, height);
        page.await_frame();
        assert_eq!(page.eval(VIOLATIONS), json!([]), "{screen}, at {width} px");
        let overflow =
            page.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth");
        assert_eq!(overflow, 0, "{screen} is wider than {width} px");
    }
}

#[test]
fn no_screen_breaks_wcag() {
    let page = Page::at(&(home() + "#/workbench?example=aliasing"));
    page.settles_as("done");
    page.click_button("Keep run");
    page.click_button("Compare");
    page.shows("#comparison", "Log evidence");
    page.settles_as("done");
    for fold in ["Explore", "Build a model", "Edit cells", "Paste", "Table of Data and fit"] {
        page.click_button(fold);
    }
    page.eval("document.querySelectorAll('details').forEach(details => details.open = true)");
    audit(&page, "a fit with everything unfolded");

    page.click_button("Share");
    for form in ["Link", "QR code", "Embed"] {
        page.click_button(form);
        audit(&page, form);
    }
    page.click_button("Close");
    page.set_value(MODEL, "a ~ unifrom(0, 1)");
    page.click_button("Run");
    page.settles_as("failed");
    audit(&page, "a faulty model");
    for dialog in ["Open", "Examples"] {
        page.click_button(dialog);
        audit(&page, dialog);
        page.click_button("Close");
    }

    page.click_button("Credence home");
    page.shows(".recent", "Aliasing");
    page.settles_as("done");
    audit(&page, "the home page");
    page.drop_data("line.csv", b"x,y,dy\n1,2.1,0.2\n2,3.9,0.2\n3,,0.2\n4,7.8,0.2\n");
    for tool in ["Limit rows", "Compute a column", "Meter errors"] {
        page.click_button(tool);
        audit(&page, tool);
    }
    page.open(&(home() + "#/workbench?saved=gone"));
    page.shows(".banner", "could not be opened");
    audit(&page, "an empty project with a warning");
    page.open(&(home() + "#/embed?project=" + &EXAMPLES[0].project().to_code()));
    page.shows(".embed", "centre");
    audit(&page, "the embedded view");
    page.open(&(home() + "#/nowhere"));
    page.shows("h1", "no page");
    audit(&page, "an unknown address");
}

#[test]
fn the_keyboard_skips_the_header_and_comes_back_from_a_dialog() {
    // These are WebDriver's codes for Tab, Enter and Escape.
    let (tab, enter, escape) = ("\u{E004}", "\u{E007}", "\u{E00C}");
    let page = Page::first_visit();
    page.type_into("body", tab);
    assert_eq!(page.text(":focus"), "Skip to the content");
    page.type_into(":focus", enter);
    assert_eq!(page.eval("document.activeElement.tagName"), "MAIN");
    page.type_into("nav > button:last-of-type", enter);
    page.wait_until("document.activeElement.closest('dialog[open]')");
    page.type_into(":focus", escape);
    assert_eq!(page.text(":focus"), "Share");
}
