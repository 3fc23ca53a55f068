//! Links that are meant to do harm.

#[path = "../exercise/heavy.rs"]
mod heavy;

use crate::page::{Page, home};
use credence::project::store::pack;
use heavy::lines;
use serde_json::{Value, json};

fn link(page: &str, project: Value) -> String {
    format!("{}#/{page}?project={}", home(), pack(heavy::file(project).as_bytes()))
}

#[test]
fn no_link_freezes_the_tab() {
    let page = Page::at(&home());
    let (projects, labs) = (heavy::projects(), heavy::labs());
    let asking = |route: &str, codes: &[(&str, String)], name: &str| {
        let (_, code) = codes.iter().find(|(known, _)| *known == name).unwrap();
        page.load(&format!("{}#/{route}={code}", home()));
        page.shows("main", "unusual amount of work");
        page.settles_as("failed");
    };
    asking("embed?project", &projects, "a costly curve");
    asking("spectrum?project", &projects, "a large file");
    asking("workbench?project", &projects, "many large tables");
    asking("labs?lab", &labs, "much mathematics");

    // What is past only the limits for a link can still be opened.
    let start = Value::from_iter((0..2100).map(|idx| (idx.to_string(), json!([]))));
    page.load(&link("workbench", json!({"models": [{"text": "a ~ normal(0, 1)"}], "unknown": start})));
    page.shows("main", "unusual amount of work");
    page.click_button("Open it anyway");
    assert!(page.result()["summary"]["a"].is_object());

    // The deepest model fits in the browser's stack, on the page and in a worker.
    let nested = format!("{}a{}", "sin(".repeat(62), ")".repeat(62));
    let text = format!("a ~ normal(0, 1)\nb = {nested}\nf0(u) = u\n{}c = f97(a)", lines(97, "f@(u) = f$(u)"));
    page.load(&link("workbench", json!({"models": [{"text": text}]})));
    assert!(page.result()["summary"]["c"].is_object());

    // The longest run leaves the page free to stop it.
    let options = json!({"walkers": "10000", "ensembles": "16", "steps": "10000000", "burn-in": "1000000"});
    let settings = json!({"method": "ensemble", "ess": u32::MAX, "extensions": 10, "options": options});
    page.load(&link("workbench", json!({"models": [{"text": "a ~ normal(0, 1)"}], "settings": settings})));
    page.shows(".run-bar", "Burning in");
    page.click_button("Stop");
    page.settles_as("stopped");
    page.assert_no_errors();
}

const MARKUP: &str = "=1+1\"'><img/src=x/onerror=window.hacked=1><script>window.hacked=1</script>";

fn assert_inert(page: &Page, places: &[&str]) {
    places.iter().for_each(|css| page.shows(css, MARKUP));
    let live = "[window.hacked, document.querySelector('main :is(script, img, [onerror]), header :is(script, img)')]";
    assert_eq!(page.eval(live), json!([null, null]));
    page.assert_no_errors();
}

#[test]
fn markup_in_every_name_stays_text() {
    let column = |name: &str, values| json!({"name": name, "heading": MARKUP, "values": values});
    let columns = [
        column("x", json!({"numbers": [1, 2, 3, 4]})),
        column("y", json!({"numbers": [2, 4, 7, 8]})),
        column("g", json!({"text": [MARKUP, "b", MARKUP, "b"]})),
        column(MARKUP, json!({"numbers": [1, 2, 3, 4]})),
    ];
    let table = json!({
        "name": MARKUP,
        "file_name": MARKUP,
        "origin": {"rows": {"columns": columns}},
        "computed": [{"name": "broken", "heading": MARKUP, "rule": {"formula": MARKUP}}],
    });
    let text = format!("a ~ normal(0, 9) # in {MARKUP}\nz[g] ~ normal(0, 9)\ny ~ normal(a * x + z[g], 1)");
    let model = json!({"name": MARKUP, "text": text});
    let other = json!({"name": "other", "origin": {"rows": {"columns": []}}});
    let project =
        json!({"title": MARKUP, "tables": [table, other], "models": [model], "runs": [{"model": model}]});
    let page = Page::at(&link("workbench", project.clone()));
    page.settles_as("done");
    assert_inert(
        &page,
        &["title", "#data .toggles", ".row-count", "#model .toggles", "#model .roles", "#summary"],
    );
    page.load(&link("embed", project));
    page.settles_as("done");
    assert_inert(&page, &["h1", "main table"]);

    let spectrum = json!({"name": MARKUP, "counts": vec![9; 64], "warnings": [MARKUP]});
    let measurement = json!({"file_name": MARKUP, "spectrum": spectrum});
    let calibration = json!({"scale": {"coefficients": [0, 1], "corrections": []}, "covariance": []});
    let study = json!({
        "sample": measurement,
        "background": measurement,
        "sources": [MARKUP],
        "calibration": {"borrowed": {"file_name": MARKUP, "calibration": calibration}},
    });
    page.load(&link("spectrum", json!({"title": MARKUP, "spectrum": study})));
    page.settles_as("done");
    assert_inert(&page, &["title", "#sample", "#calibration"]);
}
