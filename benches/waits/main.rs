//! What a user waits for in the page, and the longest that its thread is blocked meanwhile.
//! Run it with `scripts/bench`, which builds the site. Arguments choose among the groups in `main`.

#[path = "../../tests/browser/driver.rs"]
pub mod driver;
#[path = "../../tests/exam/mod.rs"]
pub mod exam;
mod memory;
#[path = "../page.rs"]
pub mod page;
#[path = "../peak.rs"]
mod peak;
mod visit;

use credence::project::{NamedModel, Project};
use driver::{Browser, Site};
use page::{IS_FITTED, give};
use peak::{PEAK, peak_on_a_line};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::fmt::Write;
use std::time::Instant;

const INTEGRAL: &str =
    "T ~ uniform(0.5, 5)\nf(u) = u^3 / (exp(u / T) - 1)\ny ~ normal(1 + integrate(f, 0, x), 1)";
const IS_PLOTTED: &str = "document.querySelector('#explorer canvas')?.width > 300";

fn main() {
    let groups = [
        ("visit", first_visits as fn(&Site)),
        ("labs", labs),
        ("corner", corner),
        ("rows", many_rows),
        ("file", large_file),
    ];
    let (site, chosen) =
        (Site::new("dist"), Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench")));
    for (_, run) in
        groups.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name))
    {
        run(&site);
    }
}

fn browser() -> Browser {
    let browser = Browser::new();
    browser.devtools(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": format!("{{{}}}", include_str!("user.js")) }),
    );
    browser
}

/// The value of something in user.js.
fn user<T: DeserializeOwned>(browser: &Browser, expression: &str) -> T {
    serde_json::from_value(browser.eval(&format!("user.{expression}"))).unwrap()
}

fn row(name: &str, ms: f64) {
    println!("{name:72}{ms:8.0} ms");
}

fn longest_task(browser: &Browser) {
    row("    the page's longest task, if over 50 ms", user(browser, "longestTask()"));
}

fn first_visits(_: &Site) {
    for (name, fragment) in [("the home page", ""), ("the workbench", "#/workbench")] {
        let mut visits = [(); 3].map(|()| visit::measure(fragment));
        visits.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (bytes, ms) = visits[1];
        row(&format!("First visit to {name}, {} KB gzipped", bytes / 1000), ms);
    }
}

/// Works through each lab, and then drags every slider in it.
fn labs(site: &Site) {
    for lab in include_str!("../../labs/index").lines() {
        let browser = browser();
        browser.open(&format!("{}#/labs/{lab}", site.url()));
        browser.set_value(".sign-in input", "Maria Lopez");
        browser.click_button("Start");
        browser.wait_until("document.querySelector('.lab-bar')");
        (0..).take_while(|idx| user(&browser, &format!("playBlock({idx})"))).for_each(drop);
        let drags = (0..).map_while(|idx| user::<Option<(String, f64)>>(&browser, &format!("drag({idx})")));
        match drags.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((slider, ms)) => row(&format!("Lab {lab}: a step of the slowest slider ({slider})"), ms),
            None => println!("Lab {lab}: no slider"),
        }
        if lab == "cosine" {
            row("    the posterior follows the noise", user(&browser, "refit('[data-block=following]')"));
        }
        if lab == "model-selection" {
            row("    fitting all four models", user(&browser, "runs.get('best')"));
        }
        longest_task(&browser);
    }
}

fn workbench(site: &Site) -> Browser {
    let browser = browser();
    browser.open(&format!("{}#/workbench?new", site.url()));
    browser.wait_until("document.querySelector('[data-kept] #method-name option')");
    user::<f64>(&browser, "longestTask()");
    browser
}

fn exports(browser: &Browser) {
    let times: Vec<(String, f64)> = user(browser, "exportAll()");
    let (name, ms) = times.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    row(&format!("    the slowest export ({name})"), ms);
    longest_task(browser);
}

fn corner(site: &Site) {
    let text = "z[16] ~ normal(0, 1)\nloglike += -(sum(z) - 1)^2 - (z[1] - z[2]^2)^2";
    let mut project = Project { models: vec![NamedModel::new("Model", text)], ..Project::default() };
    project.settings.ess = Some(100_000);
    let browser = workbench(site);
    let whole = give(&browser, "project.json", &project.to_file(), IS_FITTED);
    let result: Value = serde_json::from_slice(&browser.download("Download result (JSON)")).unwrap();
    row(
        "16 parameters, 100,000 effective draws: all but the fit itself",
        whole - 1e3 * result["seconds"].as_f64().unwrap(),
    );
    row("    showing all 16 in the corner plot", user(&browser, "widenCorner()"));
    exports(&browser);
}

fn csv(n_rows: usize) -> String {
    let ([x, y], mut text) = (peak_on_a_line(n_rows), "x,y,dy\n".to_owned());
    x.iter().zip(y).for_each(|(x, y)| writeln!(text, "{x:.6},{y:.6},1.000000").unwrap());
    text
}

fn many_rows(site: &Site) {
    let browser = workbench(site);
    give(&browser, "rows.csv", &csv(100_000), IS_PLOTTED);
    for (name, text, parameter) in [("an integral", INTEGRAL, "T"), ("a peak", PEAK, "w")] {
        let start = Instant::now();
        browser.set_value("textarea[aria-label=Model]", text);
        browser.wait_until(&format!(
            "document.querySelector('#explorer input[type=range][aria-label={parameter}]')"
        ));
        row(&format!("100,000 rows: from typing {name} to its curve"), 1e3 * start.elapsed().as_secs_f64());
        longest_task(&browser);
    }
    let start = Instant::now();
    browser.click_button("Run");
    browser.wait_until(IS_FITTED);
    row("100,000 rows: from Run to the fitted peak", 1e3 * start.elapsed().as_secs_f64());
    longest_task(&browser);
    exports(&browser);
}

fn large_file(site: &Site) {
    const N_ROWS: usize = 1_000_000;
    let text = csv(N_ROWS);
    let browser = workbench(site);
    row(
        &format!("Reading and plotting a million rows, {} MB", text.len() / 1_000_000),
        give(&browser, "rows.csv", &text, IS_PLOTTED),
    );
    longest_task(&browser);
    drop(browser);

    // Watching the memory takes time, so it has a run of its own, which lasts until the rows are saved.
    let browser = workbench(site);
    let bytes = memory::growth(|| {
        give(&browser, "rows.csv", &text, IS_PLOTTED);
        std::thread::sleep(std::time::Duration::from_secs(3));
    });
    let allowed = 5 * text.len() + 24 * 3 * N_ROWS;
    println!("    memory grows by {} MB at most, of {} MB allowed", bytes / 1_000_000, allowed / 1_000_000);
}
