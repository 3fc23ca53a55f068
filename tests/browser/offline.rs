//! Starting, working with the network off, and meeting a new release.

use crate::driver::Site;
use crate::host::{Host, LAB, copy_site, run};
use crate::keeping::TITLE;
use crate::page::{Page, example};
use serde_json::json;
use std::fs;
use std::process::Command;

const IS_KEPT: &str = "document.querySelector('html[data-kept]')";
const UPDATE: &str = "navigator.serviceWorker.getRegistration().then(kept => kept.update()).then(() => 0)";
const IS_SETTLED: &str =
    "navigator.serviceWorker.getRegistration().then(kept => !kept.installing && !kept.waiting)";

/// Goes to each part that is downloaded on demand, without loading the page again.
fn use_every_part(page: &Page, url: &str) {
    page.open(&example("nuts").to_link(url));
    page.shows("#summary", "centre");
    assert_eq!(page.result()["method"], "nuts");
    page.drop_data("lab.xlsx", include_bytes!("../tables/workbooks/lab.xlsx"));
    page.open(&format!("{url}#/spectrum?example=scintillator"));
    page.wait_until("document.querySelector('#peaks tbody tr')");
    page.settles_as("done");
    for lab in ["cosine", "ours"] {
        page.open(&format!("{url}#/labs/{lab}"));
        page.sign_in("Ada");
    }
    page.open(&format!("{url}#/teach"));
    page.shows("main", "Start from a small example");
    page.open(&format!("{url}#/help/sharing"));
    page.shows("main", "Offline use");
}

fn n_caches(page: &Page, count: usize) {
    page.wait_until(&format!(
        "caches.keys().then(names => names.length === {count} || Promise.reject(Error(names)))"
    ));
}

#[test]
fn after_one_visit_everything_works_with_the_network_off() {
    let mut host = Host::new();
    let url = host.site.url() + "?workers=2";
    let mut endless = example("metropolis");
    endless.settings.ess = Some(1_000_000);
    let page = Page::at(&endless.to_link(&url));
    page.wait_until("document.querySelector('progress').value > 0");
    assert_eq!(page.eval("navigator.serviceWorker.getRegistrations().then(all => all.length)"), 0);
    let size = || page.eval("getComputedStyle(document.documentElement).fontSize");
    let before = size();
    page.click_button("Stop");
    page.wait_until(IS_KEPT);
    assert_eq!(size(), before);

    host.site.disconnect();
    use_every_part(&page, &url);
    page.load(&host.site.url());
    page.settles_as("done");
    page.shows(".lab-list", "Counts and waves");
    assert!(page.text(".pitch").contains("works offline"));
    let icons =
        "fetch(document.querySelector('[rel=manifest]').href).then(reply => reply.json()).then(({ icons }) =>
        Promise.all(icons.map(async ({ src, sizes }) => {
            const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
            return sizes === `${width}x${height}`;
        })))";
    assert_eq!(page.eval(icons), json!([true, true, true]));

    // An instructor's edit arrives at once, and is what is kept from then on.
    host.site.connect();
    host.put("labs/ours.md", &LAB.replace("Counts and waves", "Edited"));
    page.open(&host.lab());
    page.shows("h1", "Edited");
    host.site.disconnect();
    page.reload();
    page.shows("h1", "Edited");
}

/// An open tab finds its own files by name alone.
#[test]
fn every_script_and_style_is_named_for_its_build() {
    let host = Host::new();
    for file in ["*.js", "*.wasm", "*.css"].map(|pattern| host.find(pattern)).concat() {
        let has_build = file
            .split(['-', '_', '.', '/'])
            .any(|word| word.len() >= 12 && u64::from_str_radix(word, 16).is_ok());
        assert!(has_build || file == "service-worker.js", "another release could have a different {file}");
    }
}

#[test]
fn a_new_release_waits_for_a_reload_and_spares_open_tabs_and_other_sites() {
    let host = Host::new();
    let (url, other) = (host.site.url(), host.site.url() + "other/");
    let old_code = ["*.js", "*.wasm"].map(|pattern| host.find(pattern)).concat();
    copy_site(&host.path("other"));
    let page = Page::at(&(url.clone() + "#/labs"));
    page.wait_until(IS_KEPT);
    // Firefox's driver would not wait for a page whose fragment is that of the last.
    page.open(&(other.clone() + "#/teach"));
    page.wait_until(IS_KEPT);
    assert_eq!(page.eval("document.querySelector('.reload-offer')"), json!(null));
    page.open(&(url.clone() + "#/teach/mark"));
    page.settles_as("done");
    page.eval("window.isOld = true");

    // The new release shares no script with the old one. At first, one of its files is still on its way.
    let next = tempfile::tempdir().expect("a temporary folder");
    fs::write(next.path().join("index.html"), "<!doctype html><title>Next</title><!-- ./start.js -->")
        .expect("a page");
    fs::write(next.path().join("next.js"), "// Whole").expect("a script");
    run(Command::new("scripts/seal-site").arg(next.path()));
    for file in old_code.iter().filter(|file| *file != "service-worker.js") {
        fs::remove_file(host.path(file)).expect("an old file");
    }
    for entry in fs::read_dir(&next).expect("the new release").flatten() {
        host.put(&entry.file_name().to_string_lossy(), &fs::read_to_string(entry.path()).expect("a file"));
    }
    host.put("next.js", "// Wh");
    page.eval(UPDATE);
    page.wait_until(IS_SETTLED);
    n_caches(&page, 2);
    host.put("next.js", "// Whole");
    page.eval(UPDATE);
    page.shows(".reload-offer", "A new version of Credence is ready");
    page.click_button("Later");

    let old_tab = page.tab();
    page.new_tab();
    page.open(&url);
    assert_eq!(page.eval("document.title"), "Next");
    page.close_tab();
    page.switch_to(&old_tab);
    use_every_part(&page, &url);
    assert_eq!(page.eval("window.isOld"), true);
    n_caches(&page, 3);

    // The old release goes at the first visit that finds no tab open. The other site's stays.
    let new_tab = page.new_tab();
    page.switch_to(&old_tab);
    page.close_tab();
    page.switch_to(&new_tab);
    page.open(&url);
    n_caches(&page, 2);
    fs::remove_dir_all(host.path("other")).expect("the other site");
    page.open(&(other + "#/workbench?new"));
    page.holds(TITLE, "");
}

#[test]
fn a_browser_that_lacks_a_feature_or_a_file_gets_a_plain_message() {
    let page = Page::at("about:blank");
    for (script, message) in [
        ("delete window.WebAssembly", "needs WebAssembly, which this browser lacks"),
        ("WebAssembly.validate = () => false", "needs WebAssembly SIMD"),
        ("delete window.Worker", "needs web workers"),
    ] {
        let site = Site::with_script("dist", script);
        page.open(&site.url());
        page.settles_as("failed");
        page.shows("[role=alert]", message);
    }
    // Without the loader, the page is as a browser with no modules or no JavaScript has it.
    for (missing, message) in
        [("app*_bg.wasm", "could not be loaded"), ("start-*.js", "with JavaScript turned on")]
    {
        let host = Host::new();
        fs::remove_file(host.path(&host.find(missing)[0])).expect("a file of the site");
        page.open(&host.site.url());
        page.wait_until(&format!("document.body.innerText.includes({message:?})"));
    }
}
