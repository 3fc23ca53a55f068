//! The spectrum page: files in, changes by hand, and results out.

use crate::accessibility::audit;
use crate::driver::Site;
use crate::page::{MODEL, Page, home};
use crate::reference::{self, assert_near};
use credence::project::Project;
use credence::project::spectrum::analyse;
use credence::spectrum::simulation::{Emitted, Simulation};
use fantoccini::key::Key;
use serde_json::Value;
use std::path::PathBuf;

const PLOT: &str = "#chart > .figure .figure-viewport";
const LINES: [f64; 4] = [276.3989, 302.8508, 356.0129, 383.8485];

fn field(label: &str) -> String {
    format!("[aria-label='{label}']")
}

/// A short TKA file of Ba-133, which has no calibration.
fn tka(areas: [f64; 4], times: [u32; 2], seed: u64) -> Vec<u8> {
    let lines = LINES.into_iter().zip(areas).map(|(energy, area)| Emitted { energy, area }).collect();
    let simulation = Simulation {
        n_channels: 1024,
        offset: 0.0,
        gain: 0.4,
        lines,
        continuum: 30_000.0,
        ..Simulation::barium()
    };
    let counts = simulation.spectrum(seed).counts;
    times.iter().chain(&counts[2..]).map(|count| format!("{count}\r\n")).collect::<String>().into_bytes()
}

fn result(page: &Page) -> Value {
    page.settles_as("done");
    serde_json::from_slice(&page.download("Download result (JSON)")).expect("the result is JSON")
}

fn mean(peak: &Value, name: &str) -> f64 {
    peak[name]["mean"].as_f64().unwrap_or_else(|| panic!("no {name} in {peak}"))
}

fn peak_near(result: &Value, energy: f64) -> &Value {
    let distance = |peak: &&Value| (mean(peak, "energy") - energy).abs();
    result["peaks"].as_array().unwrap().iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
}

fn choose(page: &Page, label: &str, title: &str) {
    let css = format!("[data-choice^='{label}'] select");
    page.wait_until(&format!("document.querySelector({css:?})"));
    let options = format!("[...document.querySelector({css:?}).options]");
    let value = page.eval(&format!("{options}.find(option => option.text.startsWith({title:?})).value"));
    page.set_value(&css, value.as_str().unwrap());
}

fn has_peaks(page: &Page, count: usize) {
    page.shows(".run-bar", &format!("Done: {count} peak"));
}

fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("the file is text")
}

/// Selects and resizes a region by mouse and by keyboard, and then removes it and adds it again.
fn edit_by_hand(page: &Page) {
    let before = result(page);
    page.click("#peaks tbody tr:nth-child(2) button");
    page.shows(".selection figcaption", "302.");
    let to = || page.value(&field("To")).parse::<f64>().unwrap();
    let first_end = to();
    page.scroll_to_top();
    let area = page.eval("document.querySelector('#chart canvas').getBoundingClientRect().toJSON()");
    let at = |share: f64| {
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| area[name].as_f64().unwrap());
        ((x + share * width).round(), y + height / 2.0)
    };
    let energy_at = |share: f64| {
        page.mouse_to(at(share));
        page.wait_until("/\\d/.test(document.querySelector('#chart .figure-reading').textContent)");
        let reading = page.text("#chart .figure-reading");
        reading.split([' ', ',']).find_map(|word| word.parse::<f64>().ok()).expect("a reading")
    };
    // The region fills the middle third of the plot, so these two places are beside it.
    let [left, right] = [0.2, 0.9].map(energy_at);
    let edge = 0.2 + 0.7 * (first_end + 0.2 - left) / (right - left);
    page.drag(&[at(edge), at(0.9)]);
    assert!((to() - right).abs() < 0.5, "{} is not {right}", to());
    let dragged = to();
    page.type_into(PLOT, &format!("{}{}", Key::Shift, Key::Up));
    assert!((to() - dragged - 0.4).abs() < 0.02, "a key moves the end by one channel");
    let after = result(page);
    assert_ne!(after["peaks"][1]["net_area"], before["peaks"][1]["net_area"]);
    assert_eq!(after["peaks"][2]["net_area"], before["peaks"][2]["net_area"]);

    page.scroll_to_top();
    page.drag(&[at(0.2), at(0.3)]);
    assert!((energy_at(0.3) - left).abs() < 0.1, "a drag beside the region pans");
    page.turn_wheel(at(0.3), 200);
    assert!(
        energy_at(0.9) > right && (energy_at(0.3) - left).abs() < 0.1,
        "the wheel zooms about the pointer"
    );

    page.click_button("Remove the region");
    has_peaks(page, 3);
    page.type_into(&field("At keV"), &format!("{}a{}302.9{}", Key::Control, Key::Null, Key::Enter));
    page.click_button("Add a peak");
    has_peaks(page, 4);
    for _ in 0..3 {
        page.click_button("Undo");
    }
    assert_eq!(result(page), before);
}

#[test]
fn a_spectrum_is_calibrated_edited_exported_kept_and_shared() {
    let page = Page::at(&(home() + "#/workbench?new"));
    page.drop_file("main", "ba.tka", &tka([2000.0, 4700.0, 13_600.0, 1800.0], [120, 100], 1));
    page.click_button("Open it on the spectrum page");
    has_peaks(&page, 4);
    page.shows("#sample", "impossible");
    assert_eq!(result(&page)["unit"], "channels");
    page.set_value(&field("Live time / s"), "100");
    choose(&page, "Source", "Ba-133");
    page.shows("#calibration", "Fitted to 4 known lines");
    let found = result(&page);
    for (idx, energy) in LINES.into_iter().enumerate() {
        assert_near(&found["peaks"][idx]["energy"]["mean"], energy, 0.05);
    }
    assert_near(
        &found["peaks"][2]["rate"]["mean"],
        136.0,
        4.0 * found["peaks"][2]["rate"]["sd"].as_f64().unwrap(),
    );
    page.shows("#peaks", "upper limit");
    edit_by_hand(&page);

    page.click_button("Change the matches");
    page.set_value(".matches input", "");
    page.shows("#calibration", "Fitted to 3 known lines");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.tka"), tka([0.0, 0.0, 8000.0, 0.0], [200, 200], 2)).unwrap();
    page.upload(".background [type=file]", folder.path().join("room.tka"));
    page.shows("#peaks", "less background");
    let found = result(&page);
    assert_near(
        &found["peaks"][2]["rate"]["mean"],
        96.0,
        4.0 * found["peaks"][2]["rate"]["sd"].as_f64().unwrap(),
    );
    page.click("#regions button");
    page.eval("document.querySelectorAll('details').forEach(details => details.open = true)");
    audit(&page, "a spectrum with everything unfolded");

    page.set_value(&field("Title of the project"), "<b>Barium</b>");
    let report = text_of(page.download("Report (HTML)"));
    assert!(report.contains("&lt;b&gt;Barium") && report.contains("poisson") && report.contains("room.tka"));
    assert!(text_of(page.download("Peaks (CSV)")).starts_with("kind,energy_keV,"));
    assert!(text_of(page.download("Peaks (Markdown)")).contains("| Total |"));
    assert!(text_of(page.download("Peaks (LaTeX)")).contains("\\pm"));
    assert!(text_of(page.download("Download Spectrum as SVG")).contains("Background, scaled by live time"));
    let file = page.download("This work as a file");
    let study = Project::from_file(&file).unwrap().spectrum.unwrap();
    let native = analyse(&study, 1).to_json(&study);
    assert!(found.as_object().unwrap().keys().eq(native.as_object().unwrap().keys()));
    for (ours, theirs) in found["peaks"].as_array().unwrap().iter().zip(native["peaks"].as_array().unwrap()) {
        for name in ["energy", "fwhm", "net_area", "rate"] {
            assert_near(&ours[name]["mean"], mean(theirs, name), 0.3 * theirs[name]["sd"].as_f64().unwrap());
        }
    }

    let link = page.link();
    let other = Page::at(&link.replace('#', "?workers=1#"));
    assert_eq!(result(&other), found);
    other.drop_file("main", "notes.txt", b"no counts here");
    other.shows(".banner", "notes.txt was not read");
    other.click_button("Dismiss");
    other.click_button("Height and spacing");
    other.set_value(&field("Least height"), "1000");
    has_peaks(&other, 2);
    other.drop_file("main", "work.json", &file);
    has_peaks(&other, 4);

    page.click_button("Open in the workbench");
    page.wait_until(&format!("document.querySelector({MODEL:?}).value.includes('poisson')"));
    page.back();
    assert_eq!(result(&page), found);
    page.load(&link);
    page.click_button("Remove");
    page.click_button("New");
    page.wait_until("document.querySelectorAll('.recent li').length === 2");
    audit(&page, "the spectrum page with no spectrum");
    page.click(".recent li:last-child a");
    page.shows(".background", "room.tka");
    page.assert_no_errors();
}

#[test]
fn an_example_stops_at_once_and_resumes() {
    let stop = "new MutationObserver((_, watcher) => {
        const button = document.querySelector('.run-bar button');
        if (button) { watcher.disconnect(); button.click(); }
    }).observe(document, { childList: true, subtree: true })";
    let site = Site::with_script("dist", stop);
    let page = Page::at(&(site.url() + "#/spectrum?example=scintillator"));
    page.settles_as("stopped");
    page.click_button("Resume");
    let found = result(&page);
    for energy in [661.657, 1173.228, 1332.492] {
        assert_near(&peak_near(&found, energy)["energy"]["mean"], energy, 2.0);
    }
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn slow_every_sample_is_read_and_the_barium_lines_are_measured() {
    let data = PathBuf::from(std::env::var_os("CREDENCE_REFERENCE_DIR").unwrap()).join("data");
    let expected: Value = serde_json::from_str(&reference::read("data/spectra/expected.json")).unwrap();
    let page = Page::at(&(home() + "?workers=1#/spectrum"));
    let open = |path: PathBuf| {
        page.upload("main [type=file]", &path);
        page.shows("#sample h2", &path.file_name().unwrap().to_string_lossy());
    };
    for (path, file) in expected["files"].as_object().unwrap() {
        open(data.join("spectra").join(path));
        let all = file["all_spectra"].as_array().cloned().unwrap_or(vec![file.clone()]);
        assert_eq!(
            page.eval("document.querySelector('[data-choice^=One] select')?.length ?? 1"),
            all.len(),
            "{path}"
        );
        for (idx, spectrum) in all.iter().enumerate().filter(|(idx, _)| [0, all.len() - 1].contains(idx)) {
            if all.len() > 1 {
                choose(&page, "One of", &format!("{}.", idx + 1));
            }
            page.shows(
                ".size",
                &format!("{} channels, {} counts", spectrum["channels"], spectrum["total_counts"]),
            );
            for (label, key) in [("Live time / s", "live_time_s"), ("Real time / s", "real_time_s")] {
                let (shown, time) = (page.value(&field(label)).parse::<f64>().ok(), spectrum[key].as_f64());
                assert_eq!(shown.is_some(), time.is_some(), "{path}: {label}");
                assert!(
                    shown.zip(time).is_none_or(|(shown, time)| (shown - time).abs() < 1e-3),
                    "{path}: {label}"
                );
            }
            let formula = page.eval("document.querySelector('.formula')?.textContent ?? ''");
            let mut words =
                formula.as_str().unwrap().split(' ').rev().skip_while(|word| *word != "ch").skip(1);
            match spectrum["calibration"][1].as_f64().filter(|_| spectrum["calibration_usable"] == true) {
                Some(gain) => assert_near(&words.next().unwrap().parse().unwrap(), gain, 1e-5 * gain),
                None if spectrum["calibration"].is_array() => assert_eq!(formula, "", "{path}"),
                None => {}
            }
        }
    }

    page.load(&(home() + "#/spectrum"));
    open(data.join("Ba.TKA"));
    page.click_button("Typed");
    page.set_value(&field("Offset / keV"), "-123.2522");
    page.set_value(&field("keV per channel"), "0.2261");
    let found = result(&page);
    let lines =
        [(160.61, 4630.0), (276.41, 37_860.0), (302.87, 89_080.0), (356.06, 257_420.0), (383.90, 34_350.0)];
    for (energy, area) in lines {
        let peak = peak_near(&found, energy);
        assert_near(&peak["energy"]["mean"], energy, 0.1);
        assert_near(
            &peak["net_area"]["mean"],
            area,
            f64::max(0.03 * area, 3.0 * peak["net_area"]["sd"].as_f64().unwrap()),
        );
    }
    for energy in [79.6, 81.0] {
        assert_near(&peak_near(&found, energy)["energy"]["mean"], energy, 0.3);
    }
    page.assert_no_errors();
}
