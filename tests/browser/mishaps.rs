//! Whatever goes wrong with a worker or a tab ends in a clear message, with the work intact.

use crate::driver::{Ability, Site};
use crate::host::Host;
use crate::keeping::{FLAT, HOLD_UP_SAVES, TITLE, downloaded, lists, open_file, with_rows};
use crate::page::{MODEL, Page, blank_page, example, home, workbench};
use std::fs;

const ESS: &str = "input[aria-label='Effective draws']";
/// Presses Run and Stop in turn, after pauses from none to several frames.
const HAMMER: &str = "(async () => {
    const buttons = () => [...document.querySelectorAll('.run-bar button:enabled')];
    let nStops = 0;
    for (let press = 0; press < 80; press++) {
        const button = buttons().find(button => button.textContent === (press % 2 ? 'Stop' : 'Run'));
        button?.click();
        nStops += press % 2 && !!button;
        await new Promise(done => setTimeout(done, press * press % 37));
    }
    return nStops;
})()";

fn start_long_fit(page: &Page) {
    page.set_value(ESS, "1000000");
    page.click_button("Run");
    page.wait_until(
        "document.querySelector('progress').value > 0 && document.documentElement.dataset.fit === 'running'",
    );
}

#[test]
fn stop_and_run_can_be_hammered_and_leave_no_trace() {
    let page = Page::at(&example("metropolis").to_link(&format!("{}?workers=3", home())));
    let expected = page.result();
    page.click_button("Settings");
    start_long_fit(&page);
    assert!(page.eval(HAMMER).as_u64() > Some(20));
    page.settles_as("stopped");
    page.shows("#summary", "Outdated");
    page.set_value(ESS, "");
    crate::results::outwait_refit(&page);
    page.settles_as("stopped");
    // Now some of the fits finish between the presses.
    page.eval(HAMMER);
    assert_eq!(page.run(), expected);
    page.assert_no_errors();
}

#[test]
fn a_worker_that_is_missing_crashes_starves_or_hangs_is_replaced() {
    let host = Host::new();
    let [loader, module] = ["worker_loader.js", "worker_bg.wasm"].map(|name| host.find(name).remove(0));
    let faulty = format!("{{{}}}{}", include_str!("faulty-worker.js"), host.read(&loader));
    // At first the lead can start no helper either.
    let lonely = "Worker = class extends Worker { constructor() { super('missing.js') } };";
    host.put(&loader, &format!("{lonely}{faulty}"));
    fs::rename(host.path(&module), host.path("elsewhere")).expect("the worker's module");

    let project = example("metropolis");
    let page = Page::at(&project.to_link(&format!("{}?workers=2", host.site.url())));
    page.settles_as("failed");
    page.shows(".failure", "could not be loaded");
    fs::rename(host.path("elsewhere"), host.path(&module)).expect("the worker's module");
    let expected = page.run();

    host.put(&loader, &faulty);
    page.click_button("Settings");
    for fault in ["crash", "starve", "hang"] {
        start_long_fit(&page);
        page.eval(&format!(
            "new Promise(done => Object.assign(window.faults = new BroadcastChannel('faults'), \
             {{ onmessage: () => done(0) }}).postMessage({fault:?}))"
        ));
        if fault == "hang" {
            page.click_button("Stop");
        } else {
            page.settles_as("failed");
            page.shows(".failure", "Your model and data are intact");
        }
    }
    page.set_value(ESS, "");
    assert_eq!(page.run(), expected);
    assert_eq!(downloaded(&page, "Save"), project);
}

#[test]
fn a_tab_killed_while_saving_keeps_what_was_typed_and_says_what_is_missing() {
    let page = Page::at(&blank_page());
    let survivor = page.tab();
    let kill = || {
        if page.can(Ability::Crash) {
            page.crash_tab();
        }
        page.close_tab();
        page.switch_to(&survivor);
        page.new_tab();
        page.open(&workbench());
    };
    page.new_tab();
    page.open(&workbench());
    let project = with_rows("Mine", 1000);
    open_file(&page, &project);
    lists(&page, &["Mine"]);
    page.eval(HOLD_UP_SAVES);
    // The second change has to wait for the first, which never arrives.
    page.set_value(MODEL, "rate");
    page.wait_until("localStorage.length");
    page.set_value(MODEL, FLAT);
    page.wait_until("Object.values(localStorage).some(note => note.includes('poisson(rate)'))");
    kill();
    page.holds(MODEL, FLAT);

    page.eval(HOLD_UP_SAVES);
    page.drop_data("late.csv", b"x\n1\n2\n");
    page.wait_until("Object.values(localStorage).some(note => note.includes('late.csv'))");
    kill();
    page.holds(MODEL, FLAT);
    // Where the tab is only closed, the browser may yet finish a save that it had been given.
    if !page.can(Ability::Crash) && page.text("#data").contains("late.csv: 2 rows") {
        return page.wait_until("!document.querySelector('.banner') && !localStorage.length");
    }
    page.shows(".banner", "The last change to “Mine (late.csv)” was not saved");
    assert_eq!(downloaded(&page, "Save").tables, project.tables);
    page.click_button("Dismiss");
    page.wait_until("!document.querySelector('.banner') && !localStorage.length");
}

#[test]
fn a_page_that_runs_out_of_memory_says_so_and_reloads_with_its_work() {
    let expose_memory = "Object.assign(WebAssembly, { instantiateStreaming: (real => async (...given) => {
        const made = await real(...given);
        window.memory ??= made.instance.exports.memory;
        return made;
    })(WebAssembly.instantiateStreaming) })";
    let site = Site::with_script("dist", expose_memory);
    let page = Page::at(&(site.url() + "#/workbench?new"));
    page.set_value(TITLE, "Mine");
    lists(&page, &["Mine"]);
    page.run_script(&format!(
        "for (let pages = 1 << 15; pages >= 1; pages /= 2) try {{ memory.grow(pages) }} catch {{}}
         const field = document.querySelector({TITLE:?});
         field.value = 'x'.repeat(2e7);
         field.dispatchEvent(new Event('input', {{ bubbles: true }}));
         field.value = '';"
    ));
    page.shows(".reload-offer", "lack of memory");
    page.click_button("Reload");
    page.holds(TITLE, "Mine");
}
