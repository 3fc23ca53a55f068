//! Typing models.

mod exploring;

use crate::page::{MODEL, Page, workbench};
use fantoccini::key::Key;

/// A new project with one table.
fn with_table(csv: &str) -> Page {
    let page = Page::at(&(workbench() + "?new"));
    page.wait_until(&format!("document.querySelector({MODEL:?})"));
    page.drop_data("own.csv", csv.as_bytes());
    page
}

fn texts(page: &Page, css: &str) -> serde_json::Value {
    page.eval(&format!("[...document.querySelectorAll({css:?})].map(found => found.textContent).join(' ')"))
}

#[test]
fn a_model_is_completed_coloured_explained_and_typeset() {
    let page = with_table("time,volts\n0,5.1\n1,3.0\n2,1.9\n3,1.1\n");
    let (tab, down, enter, escape) = (Key::Tab, Key::Down, Key::Enter, Key::Escape);
    page.type_into(MODEL, &format!("tau ~ log{down}{down}"));
    let chosen = "document.getElementById(document.activeElement.getAttribute('aria-activedescendant'))";
    page.wait_until(&format!("{chosen}.textContent === 'loguniform'"));
    page.type_into(MODEL, &format!("{enter}0.1, "));
    assert_eq!(page.text(".editor-help strong"), "hi");
    // Enter ends the line even while a list is open, unless an arrow key has chosen from it.
    page.type_into(MODEL, &format!("10) # τ{enter}s = si"));
    page.shows(".editor-menu", "sinh");
    page.type_into(MODEL, &format!("{enter}vo{tab} ~ nor{tab}5 * ex{tab}-ti{tab} / ta{escape}u), 0.1)"));
    let typed = "tau ~ loguniform(0.1, 10) # τ\ns = si\nvolts ~ normal(5 * exp(-time / tau), 0.1)";
    assert_eq!(page.value(MODEL), typed);

    page.shows("#problems", "si");
    page.set_value(MODEL, &typed.replace("s = si", &format!("# <b>{}", "a long line ".repeat(20))));
    page.shows(".roles", "tau");
    assert_eq!(page.eval("document.activeElement.ariaLabel"), "Model");
    assert_eq!(texts(&page, ".editor-backdrop .is-data"), "volts time");
    assert_eq!(texts(&page, ".editor-backdrop .is-parameter"), "tau tau");
    assert_eq!(texts(&page, ".typeset mfrac > *"), "time τ");
    assert_eq!(page.eval("document.querySelector('.typeset mfrac') instanceof MathMLElement"), true);
    // The text wraps as its coloured copy does, so nothing of it is out of view.
    assert_eq!(
        page.eval(&format!(
            "(box => box.scrollHeight - box.clientHeight)(document.querySelector({MODEL:?}))"
        )),
        0
    );

    page.click_button("Add a model");
    page.click_button("Rename");
    page.set_value("[aria-label='Name of the model']", "Rival");
    assert_eq!(texts(&page, "[aria-label=Models] button"), "Model 1 Rival");
    page.click_button("Remove this model");
    assert_eq!(texts(&page, "[aria-label=Models] button"), "Model 1");
    page.assert_no_errors();
}

#[test]
fn the_further_parts_of_the_language_fit_in_the_page() {
    let page = with_table("x,y,tel\n0,1.0,a\n1,2.0,b\n2,3.0,a\n3,4.0,b\n");
    page.drop_data("events.csv", b"t,life\n1,1.5\n2,2\n3,4\n7,2.5\n");
    page.click_button("Add as another table");
    let model = "phi ~ uniform(0, 2 * pi) periodic\n\
        L ~ measured(1.000, 0.002)\n\
        offset[tel] ~ normal(0, 10)\n\
        rate ~ gamma(2, 1)\n\
        tau ~ loguniform(0.5, 10)\n\
        line(u) = L * voigt(u, 1, 0.5)\n\
        area = integrate(line, -inf, inf)\n\
        twice = 2 * y\n\
        twice ~ normal(2 * x + offset[tel] + 0.001 * cos(phi), 0.1)\n\
        data2.t ~ poisson_process(rate, 10 * rate) in [0, 10]\n\
        life ~ exponential(1 / tau) in [1, 5]";
    page.set_value(MODEL, model);
    page.shows(".roles", "offset[b]");
    let summary = page.run()["summary"].take();
    // The rate's posterior is gamma(2 + 4, 1 + 10), and the area is L.
    for (name, mean, sd) in [("offset[a]", 2.0, 0.071), ("rate", 6.0 / 11.0, 0.223), ("area", 1.0, 0.002)] {
        let [found, ess] = ["mean", "ess"].map(|field| summary[name][field].as_f64().expect(name));
        assert!((found - mean).abs() < 5.0 * sd / ess.sqrt(), "{name} is {found}");
    }
    page.assert_no_errors();
}

#[test]
fn problems_are_listed_with_positions_and_select_their_text() {
    let page = Page::first_visit();
    page.set_value(MODEL, "# 𝜇 is the rate\nμ ~ uniform(0, 100)\ncounts ~ poisson(μ * enrgy)");
    page.shows("#problems", "Line 3, column 22");
    assert_eq!(page.text(".editor-backdrop .fault"), "enrgy");
    page.click("#problems button");
    let selected = "(box => box.value.slice(box.selectionStart, box.selectionEnd))(document.activeElement)";
    assert_eq!(page.eval(selected), "enrgy");
    // These are WebDriver's codes for Control and Enter.
    page.type_into(MODEL, "\u{E009}\u{E007}");
    page.settles_as("failed");
    page.shows(".failure", "Line 3, column 22");
    page.assert_no_errors();
}
