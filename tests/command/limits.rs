//! The limits of `docs/limits.md`. Past each, the refusal must come before a cap on memory or CPU time is met.
#![cfg(target_os = "linux")]

#[path = "../tables/altered.rs"]
mod altered;
#[path = "../tables/binary.rs"]
mod binary;
#[path = "../exercise/heavy.rs"]
mod heavy;

use altered::altered;
use credence::data::{self, spectrum};
use credence::infer::{Sample, Settings};
use credence::lab::hand_in::{self, HandIn};
use credence::lab::{self, marking, publish};
use credence::model::{limits, syntax};
use credence::project::{Project, recipe, store};
use heavy::lines;
use serde_json::json;
use std::path::Path;
use std::process::{Command, Output};

const CAP_MB: usize = 512;
const CAP_SECONDS: usize = 10;

fn capped(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new("sh");
    let script = format!("ulimit -v {} && ulimit -t {CAP_SECONDS} && exec \"$@\"", CAP_MB << 10);
    command.args(["-c", &script, "sh"]).arg(program.as_ref());
    command
}

/// The command is given the file by the name `input`, beside a small table and a model for it.
#[track_caller]
fn assert_refused(arguments: &str, write: impl FnOnce(&Path) -> std::io::Result<()>, reason: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.csv"), "x,y\n0,1\n1,3\n").unwrap();
    write(&folder.path().join("input")).unwrap();
    let Output { status, stderr, .. } = capped(env!("CARGO_BIN_EXE_credence"))
        .args(arguments.split(' '))
        .current_dir(&folder)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(status.code() == Some(1) && message.contains(reason), "{reason}: {status}: {message:.500}");
}

fn holding(contents: impl AsRef<[u8]>) -> impl FnOnce(&Path) -> std::io::Result<()> {
    |path| std::fs::write(path, contents)
}

#[test]
fn the_page_of_limits_gives_the_constants() {
    let count = |number: usize| {
        let digits = number.to_string().into_bytes();
        String::from_utf8(Vec::from_iter(digits.rchunks(3).rev()).join(&b',')).unwrap()
    };
    let (mb, seconds) =
        (|bytes: usize| format!("{} MB", bytes >> 20), |work: f64| format!("{} s", work / 1e9));
    let limits = [
        ("A data file, or a workbook once unpacked", mb(data::MAX_BYTES)),
        ("Rows of a table", count(data::MAX_ROWS)),
        ("Columns of a table", count(data::MAX_COLUMNS)),
        ("Cells of a table", count(data::MAX_CELLS)),
        ("A spectrum's file", mb(spectrum::MAX_FILE_BYTES)),
        ("Channels of a spectrum", count(spectrum::MAX_CHANNELS)),
        ("Bytes of a model", count(syntax::MAX_LENGTH)),
        ("Nesting in a statement", count(syntax::MAX_NESTING)),
        ("Nesting, with functions written out", count(limits::MAX_DEPTH)),
        ("Terms, with functions and integrals written out", count(limits::MAX_TERMS)),
        ("Parameters", count(limits::MAX_PARAMETERS)),
        ("Numbers that a model keeps in columns", count(limits::MAX_CELLS as usize)),
        ("Work to prepare a model and evaluate it once, or to simulate from it", seconds(limits::MAX_WORK)),
        ("Cells or events of a simulation", count(recipe::MAX_CELLS)),
        ("Draws of a run", count(Sample::MAX_DRAWS)),
        ("Draws times quantities", count(Sample::MAX_NUMBERS)),
        ("Times that a run is extended", count(Settings::MAX_EXTENSIONS as usize)),
        ("A project's link, unpacked", mb(store::MAX_UNPACKED)),
        ("Bytes of a lab, or of its link unpacked", count(lab::MAX_BYTES)),
        ("Blocks of a lab", count(lab::MAX_BLOCKS)),
        ("Rows of a lab's simulated table", count(lab::data::MAX_ROWS as usize)),
        ("Characters of an answer", count(lab::question::MAX_CHARS)),
        ("A hand-in's work, unpacked", mb(hand_in::MAX_CARRIED)),
        ("That work without its tables", mb(lab::MAX_ANSWERED)),
        ("Files in a zip of hand-ins", count(marking::MAX_FILES)),
        ("What is unpacked of a zip", mb(marking::MAX_UNPACKED as usize)),
        ("Unasked: a project's link, unpacked", mb(store::heavy::MAX_LIGHT_UNPACKED)),
        ("Unasked: objects and lists in its JSON", count(store::heavy::MAX_LIGHT_OBJECTS)),
        ("Unasked: bytes of its names, models and text cells", count(store::heavy::MAX_LIGHT_TEXT)),
        ("Unasked: work to show its tables and models", seconds(store::heavy::MAX_LIGHT_WORK)),
        ("Unasked: bytes of a lab in a link", count(publish::MAX_LIGHT_BYTES)),
        ("Unasked: work to show all of its blocks", seconds(publish::MAX_LIGHT_WORK)),
    ];
    let table = include_str!("../../docs/limits.md").lines().skip_while(|line| !line.starts_with("|-"));
    let stated = Vec::from_iter(table.skip(1).take_while(|line| line.starts_with('|')));
    assert_eq!(stated, limits.map(|(name, value)| format!("| {name} | {value} |")));
}

#[test]
fn files_past_a_limit_are_refused_within_the_caps() {
    let sparse = |length: usize| move |path: &Path| std::fs::File::create(path)?.set_len(length as u64);
    assert_refused("read input", sparse(8 << 30), "limit of 512 MB");
    assert_refused("read input --as spectrum", sparse(spectrum::MAX_FILE_BYTES + 1), "limit of 64 MB");
    assert_refused("read input", holding("1,".repeat(1_000_000)), "more than 2000 columns");
    let wide = lines(2000, "c@").trim_end().replace('\n', ",") + "\n" + &"1,2,3\n".repeat(100_000);
    assert_refused("read input", holding(wide), "more than 25000 rows");
    let zeros = "<ChannelData compressionCode='CountedZeroes'>0 4000000000</ChannelData>";
    let n42 = format!("<RadInstrumentData><Spectrum>{zeros}</Spectrum></RadInstrumentData>");
    assert_refused("read input", holding(n42), "131072 channels");

    let mut workbook = include_bytes!("../tables/workbooks/lab.xlsx").to_vec();
    let entry = workbook.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    workbook[entry + 24..][..4].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    assert_refused("read input", holding(workbook), "limit of 512 MB");

    for file in [
        binary::xls(&[(0, 0, 1.0), (65_535, 255, 1.0)], 0),
        binary::xls(&[(0, 0, 1.0), (65_535, 1500, 1.0)], 0),
        binary::xls(&[], 60_000),
        binary::xlsb(&[(0, 0, 1.0), (6000, 16_000, 1.0)]),
    ] {
        assert_refused("read input", holding(file), "limit of 512 MB");
    }

    let row = |n_rows: usize, n_columns: usize, value: &str| {
        let cell = format!("<table:table-cell table:number-columns-repeated='{n_columns}' {value}/>");
        format!("<table:table-row table:number-rows-repeated='{n_rows}'>{cell}</table:table-row>")
    };
    let (one, words) = ("office:value='1'", format!("office:string-value='{}'", "a".repeat(10_000)));
    for rows in [row(1, 1990, one) + &row(45_000, 1, "") + &row(1, 1, one), row(5000, 1000, &words)] {
        let ods = include_bytes!("../tables/workbooks/lab.ods");
        let file = altered(ods, "</table:table>", &(rows + "</table:table>"));
        assert_refused("read input", holding(file), "limit of 512 MB");
    }
}

#[test]
fn a_workbook_that_trips_its_parser_is_called_damaged() {
    let mut workbook = include_bytes!("../tables/workbooks/lab.xls").to_vec();
    // The record of a margin becomes a list of merged cells, far too short for its count.
    assert_eq!(std::mem::replace(&mut workbook[3401], 0xE5), 0x28);
    assert_refused("read input", holding(&workbook), "damaged");
    assert_refused("read input --sheet 1", holding(&workbook), "damaged");
}

#[test]
fn slow_rows_past_the_limit_are_refused_within_the_caps() {
    assert_refused("read input", holding("1\n".repeat(data::MAX_ROWS + 1)), "more than 10000000 rows");
}

#[test]
fn models_and_settings_past_a_limit_are_refused_within_the_caps() {
    let doubling = |n| format!("f0(u) = lgamma(u)\n{}", lines(n, "f@(u) = f$(u) + f$(u + 2^@)"));
    for (text, reason) in [
        ("#".repeat(syntax::MAX_LENGTH), "longer than the limit"),
        (format!("loglike += {}a", "(".repeat(100_000)), "nested more than 64"),
        (format!("f0(u) = u\n{}loglike += f999(a)", lines(999, "f@(u) = f$(u)")), "nested more than 100"),
        (doubling(30) + "loglike += f30(a)", "limit of 300000 terms"),
        (lines(9000, "q@ = 1") + "b = 0" + &lines(9000, "+ zq@").replace('\n', ""), "`zq1` is not defined"),
        ("z[1e9] ~ normal(0, 1)".to_owned(), "limit of 2000 parameters"),
    ] {
        assert_refused("fit input", holding(format!("a ~ normal(0, 1)\n{text}")), reason);
    }
    let project = |table, text: &str, settings| {
        holding(heavy::file(json!({"tables": [table], "models": [{"text": text}], "settings": settings})))
    };
    let (plain, line) = (|n_rows| heavy::recipe("y ~ normal(x, 1)", n_rows), "a ~ flat()\ny ~ normal(a, 1)");
    let costly = format!("a ~ flat()\n{}y ~ normal(a * f13(x), 1)", doubling(13));
    let (wide, events) =
        ("z[999] ~ normal(0, 1)\ny ~ normal(z[1], 1)", "y ~ poisson_process(1e12, 1e12) in [0, 1]");
    let by = |method, options| json!({"method": method, "options": options});
    for (table, text, settings, reason) in [
        (plain(4_000_000_000), line, json!({}), "limited to 3000000 cells"),
        (heavy::recipe(events, 1), line, json!({}), "limit of 3000000 events"),
        (plain(200_000), &costly, json!({}), "too long to prepare"),
        (plain(3), line, json!({"extensions": 99}), "at most 10 times"),
        (plain(3), line, by("nuts", json!({"steps": "4000000000"})), "from 8 to 10000000"),
        (plain(3), wide, by("ensemble", json!({"walkers": "10000"})), "40000 walkers"),
        (
            plain(3),
            wide,
            by("tempering", json!({"walkers": "1000", "temperatures": "500"})),
            "2000000 walkers",
        ),
        (plain(3), wide, by("nested", json!({"live-points": "100000"})), "100000 live points"),
    ] {
        assert_refused("fit input --workers 1", project(table, text, settings), reason);
    }
}

/// What opening some text in this way says of it.
fn verdict(way: &str, text: &str) -> String {
    let weight = |is_light: bool| if is_light { "light" } else { "heavy" }.to_owned();
    match way {
        "unasked project" => weight(Project::from_light_code(text).is_some()),
        "unasked lab" => weight(publish::is_light(&publish::from_code(text).unwrap())),
        "project" => Project::from_code(text).unwrap_err(),
        "lab" => publish::from_code(text).unwrap_err(),
        _ => HandIn::read(&mut text.as_bytes()).err().unwrap(),
    }
}

/// The command opens none of these, so for each the test runs itself again under the caps.
#[test]
fn links_and_hand_ins_past_a_limit_are_found_out_within_the_caps() {
    const WAY: &str = "CREDENCE_TEST_WAY";
    if let Ok(way) = std::env::var(WAY) {
        return println!("verdict: {}", verdict(&way, &std::fs::read_to_string("input").unwrap()));
    }
    let folder = tempfile::tempdir().unwrap();
    let expect = |name: &str, way: &str, text: &str, reason: &str| {
        std::fs::write(folder.path().join("input"), text).unwrap();
        let test = "limits::links_and_hand_ins_past_a_limit_are_found_out_within_the_caps";
        let mut again = capped(std::env::current_exe().unwrap());
        again.args(["--exact", "--nocapture", test]).env(WAY, way).current_dir(&folder);
        let Output { status, stdout, .. } = again.output().unwrap();
        let report = String::from_utf8_lossy(&stdout);
        let said = report.split_once("verdict: ").map_or_default(|(_, said)| said);
        assert!(status.success() && said.contains(reason), "{name}: {status}: {report}");
    };
    for (name, code) in heavy::projects() {
        expect(name, "unasked project", &code, "heavy");
    }
    for (name, code) in heavy::labs() {
        expect(name, "unasked lab", &code, "heavy");
    }
    let bomb = store::pack(&vec![b' '; store::MAX_UNPACKED + 1]);
    expect("a project's bomb", "project", &bomb, "limit of 64 MB");
    expect("a lab's bomb", "lab", &bomb, "limit of 1 MB");
    let carrying = |work: String| {
        store::pack(format!("{{\"format\":1,\"engine\":\"\"}}\n{{\"version\":1,{work}}}").as_bytes())
    };
    let states = format!("\"now\":{{\"states\":{{\"a\":[{}0]}}}}", "0,".repeat(lab::MAX_ANSWERED / 2));
    let tables = format!("\"tables\":{{\"a\":{}}}", heavy::recipe("y ~ normal(previous(y), 1)", 1_000_000));
    for (code, reason) in [
        (bomb, "limit of 64 MB"),
        (carrying(states), "limit of 8 MB"),
        (carrying(tables), "not a file's rows"),
    ] {
        expect(reason, "hand-in", &format!("<meta name=\"credence-hand-in\" content=\"{code}\">"), reason);
    }
}

#[test]
fn real_work_opens_unasked() {
    let examples = credence::project::examples::EXAMPLES.iter().map(|example| example.project());
    let text = include_str!("../cases/peaks-3/model.txt").replace("dy)", "1)");
    let large = json!({"tables": [heavy::recipe("y ~ poisson(x)", 100_000)], "models": [{"text": text}]});
    for project in examples.chain([Project::from_file(heavy::file(large).as_bytes()).unwrap()]) {
        let opened = Project::from_light_code(&project.to_code()).expect(&project.title).unwrap();
        assert!(opened == project && opened.spec(0).compile().is_ok());
    }
    for name in std::fs::read_to_string("labs/index").unwrap().lines() {
        assert!(publish::is_light(&std::fs::read_to_string(format!("labs/{name}.md")).unwrap()), "{name}");
    }
}
