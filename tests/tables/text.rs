//! The reader of text, on small files of each kind, on random ones and on real ones.

use std::fs;
use std::path::PathBuf;

use crate::expected::{check_real_files, reference_dir};
use credence::data::{
    DateOrder, DecimalMark, MAX_COLUMNS, ReadErrorKind, ReadOptions, Reading, Separator, Values, read_table,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read(file: impl AsRef<[u8]>) -> Reading {
    let file = file.as_ref();
    read_table(file, &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{error}\n{:.500}", String::from_utf8_lossy(file)))
}

fn show(reading: &Reading) -> String {
    crate::show(&reading.table)
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<String> = cases
        .iter()
        .filter_map(|(file, expected)| {
            let found = read_table(file.as_bytes(), &ReadOptions::default());
            let found = found.map_or_else(|error| error.to_string(), |reading| show(&reading));
            (found != *expected).then(|| format!("{file:?} gave {found}, not {expected}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn one_table_saved_in_many_ways() {
    let files = [
        "x,y\n1.5,-2\n3,4000\n",
        "x,y\r1.5,-2\r3,4000",
        "\u{FEFF}x;y\r\n1,5;−2\r\n;\r\n3;4.000\r\n",
        "sep=;\nx;y\n1,5;-2\n3;4\u{A0}000\n",
        "x\ty\n1,5\t-2\n\n3\t4e3\n",
        "x\ty\n1.5\t\t-2\n3\t\t4000\n",
        "  x    y\n 1.5D+0  -2 # first\n 3   4.0d3\n",
        "x y\n1,5 -2,0\n3,0 4000,0\n",
        "\"x\",\"y\"\n\"1.5\",\"-2\"\n\"3\",\"4,000\"\n",
        "x,y\n\"1,5\",-2\n3,4000\n",
        "x, y,\n1.5, -2,\n3, 4000,\n,,\n",
        "# A title,\"unclosed\n# x y\n1.5 -2\n# pause\n3 4000\n",
        "% Columns: x (cm), y (s)\n1.5 -2\n3 4000\n",
        "Pendulum, run 3\nGain,5\nDate,2024-01-01\n\nx,y\n1.5,-2\n3,4000\nMean,2\nEnd of file\n",
        "Values,\nx,y\ncm,m/s²\n1.5,-2\nx,y\n3,4000\n",
        "x\u{A0}y\n1,5\u{A0}-2\n3 4\u{A0}000\n",
        "x,y\n-,-\n1.5,-2\n3,4000\n",
        "x (cm) y [s]\n1.5 -2\nmoved the lamp\n3 4000\n",
        "x y\n(cm) (s)\n1.5 -2\n3 4000\n",
        "x,y\nRun A\n1.5,-2\n3,4000\n",
        "```\n| x | y |\n|---|---|\n| 1.5 | -2 |\n| 3 | 4000 |\n```\n",
    ];
    check(&files.map(|file| (file, "x=1.5 3; y=-2 4000")));
}

#[test]
fn single_columns_and_missing_headers() {
    check(&[
        ("0.5\n1.298\n", "col1=0.5 1.298"),
        ("1.234\n2.345\n", "col1=1.234 2.345"),
        ("t (s)\n0,543\n1,298\n", "t=0.543 1.298"),
        ("Event time\n1,05\n1,298\n", "event_time=1.05 1.298"),
        ("# Times of arrival\n1\n2\n", "col1=1 2"),
        ("a,b\n1,234\n2,345\n", "a=1 2; b=234 345"),
        ("# a,b\n1,234\n2,345\n", "a=1 2; b=234 345"),
        ("1,5\n4,120\n", "col1=1 4; col2=5 120"),
        ("1,2.5\n2,3.5\n", "col1=1 2; col2=2.5 3.5"),
        ("2\n1 2 3\n4 5 6\n", "col1=1 4; col2=2 5; col3=3 6"),
        ("Source,CH1,,1,2,\nScale,5,,3,4,\n,,,5,6,\n", "col1=1 3 5; col2=2 4 6"),
    ]);
}

#[test]
fn missing_cells_and_text() {
    check(&[
        ("x,y\nNaN,NA\n#N/A,1\n2,\n#DIV/0!,-\n3,4\n", "x=NaN NaN 2 NaN 3; y=NaN 1 NaN NaN 4"),
        ("x\ty\tz\n1\t\t3\n4\t5\n", "x=1 4; y=NaN 5; z=3 NaN"),
        ("x,y\n1\n2,3\n4,5\n", "x=1 2 4; y=NaN 3 5"),
        ("t\nNaN\n1\n", "t=NaN 1"),
        ("t\nabout 0.5\n1\n2\n", "t=1 2"),
        ("source,E\nNa,511\nCs,662\nNA,1\n", "source='Na' 'Cs' ''; E=511 662 1"),
        ("x,note\n1,\"a, b\"\n2,\"two\nlines\"\n", "x=1 2; note='a, b' 'two\nlines'"),
        ("tel v\nk \\nodata\nj 2\nk 3\n", "tel='k' 'j' 'k'; v=NaN 2 3"),
    ]);
}

#[test]
fn cells_that_carry_their_unit() {
    check(&[
        ("U,share\n1.5 V,12%\n-2e1 V,7.5 %\n", "U=1.5 -20; share=12 7.5"),
        ("U;I\n1,5 V;0,7 mA\n;1,2 A\n", "U=1.5 NaN; I=0.0007 1.2"),
        ("t\tE\n1\t5keV\n2\t1.5e3eV\n", "t=1 2; E=5000 1500"),
        ("T\n20.5°C\n21°C\n", "T=20.5 21"),
        ("U\n1.5 V\n2.5 V\n", "U=1.5 2.5"),
        ("U\n1,5 V\n2,5 V\n", "U=1.5 2.5"),
        ("n,U\n1,5 V\n2,5 V\n", "n=1 2; U=5 5"),
        ("1.5 A\n2.5 B\n", "col1=1.5 2.5; col2='A' 'B'"),
        ("5V,10V\n1,2\n3,4\n", "col_5V=1 3; col_10V=2 4"),
        ("x,U\n1,2 V\n2,3 A\n", "x=1 2; U='2 V' '3 A'"),
        ("x,U\n1,1l\n2,12\n3,13\n", "x=1 2 3; U='1l' '12' '13'"),
    ]);
    let table = read("U,I (mA),share\n1 mV,2 mA,3%\n1 V,3 mA,4%\n").table;
    assert_eq!(
        table.columns.iter().map(|column| column.label()).collect::<Vec<_>>(),
        ["U (V)", "I (mA)", "share (%)"]
    );
}

#[test]
fn a_unit_is_not_given_twice() {
    assert_eq!(read("t (s),x\ns,m\n1,2\n").table.columns[0].label(), "t (s)");
}

#[test]
fn a_chosen_header_overrules() {
    for (file, line, expected) in [
        ("10,20\n10,20\n3,4.5\n", 1, "col_10=10 3; col_20=20 4.5"),
        ("1;2;3\r\n4;5;6\r\nx,y\r\ncm,s\r\n1,2.5\r\n", 3, "x=1; y=2.5"),
        ("# a b\nc d\n1 2\n", 1, "a=1; b=2"),
        ("Second try\n1 2\n", 0, "col1=1; col2=2"),
    ] {
        let options = ReadOptions { header: Some(line), ..ReadOptions::default() };
        assert_eq!(show(&read_table(file.as_bytes(), &options).unwrap()), expected);
    }
    assert!(read_table(b"1\n", &ReadOptions { header: Some(usize::MAX), ..ReadOptions::default() }).is_err());
}

#[test]
fn dates_and_times_become_seconds() {
    let dates = [
        "2024-01-31",
        "31/01/2024",
        "1/31/24",
        "31.01.2024",
        "31 Jan 2024",
        "January 31, 2024",
        "2024-01-31T01:00:00+01:00",
    ];
    for date in dates {
        check(&[(&format!("t;y\n{date};1\n"), "t=1706659200; y=1")]);
    }
    check(&[
        ("t,y\n1:02:03.5,1\n12:30 AM,2\n1:30 pm,3\n01:02.5,4\n", "t=3723.5 1800 48600 62.5; y=1 2 3 4"),
        ("t,y\n1970-01-02 00:01,5\n", "t=86460; y=5"),
        ("t\n01/02/1970\n13/02/1970\n", "t=2678400 3715200"),
    ]);
}

#[test]
fn a_typo_keeps_its_column_as_text_wherever_it_is() {
    for typo in ["1.2.3", "l2", "1O", "2,5", "12:30"] {
        for (header, rest) in [("x;y", ";7"), ("x", "")] {
            for position in 0..4 {
                let mut lines = ["1.5", "2.5", "3.5", "4.5"].map(|x| format!("{x}{rest}"));
                lines[position] = format!("{typo}{rest}");
                let reading = read(format!("{header}\n{}\n", lines.join("\n")));
                assert_eq!(reading.table.n_rows(), 4, "{lines:?}");
                assert!(matches!(reading.table.columns[0].values, Values::Text(_)), "{lines:?}");
                assert!(reading.warnings[0].starts_with(&format!("Line {}: “{typo}”", position + 2)));
            }
        }
    }
}

#[test]
fn cells_far_below_the_sample_still_count() {
    let top = format!("x;y\r\n{}", "1,234;1\r\n".repeat(5000));
    assert_eq!(read(format!("{top}0,5;1\r\n")).decimal, DecimalMark::Comma);
    assert!(read(format!("{top}0,5;l\r\n")).warnings[0].starts_with("Line 5002: “l”"));
}

#[test]
fn ambiguous_files_ask_and_options_answer() {
    let none = ReadOptions::default();
    let decimal = |mark| ReadOptions { decimal: Some(mark), ..none };
    let month_first = ReadOptions { date_order: Some(DateOrder::MonthFirst), ..none };
    let commas = ReadOptions { separator: Some(Separator::Comma), ..none };
    for (file, kind, options, expected) in [
        ("x\n1,234\n", ReadErrorKind::AmbiguousDecimal, decimal(DecimalMark::Comma), "x=1.234"),
        ("x\ty\n1,234\t5\n", ReadErrorKind::AmbiguousDecimal, decimal(DecimalMark::Point), "x=1234; y=5"),
        ("n\n1.250\n950\n", ReadErrorKind::AmbiguousDecimal, decimal(DecimalMark::Comma), "n=1250 950"),
        (
            "a;b;n\n0,5;0.5;1.250\n",
            ReadErrorKind::AmbiguousDecimal,
            decimal(DecimalMark::Comma),
            "a=0.5; b=0.5; n=1250",
        ),
        ("t\n01/02/1970\n", ReadErrorKind::AmbiguousDateOrder, month_first, "t=86400"),
        ("\n1,5\n2,7\n", ReadErrorKind::AmbiguousSeparator, commas, "col1=1 2; col2=5 7"),
        ("\n1,5\n2,7\n", ReadErrorKind::AmbiguousSeparator, decimal(DecimalMark::Comma), "col1=1.5 2.7"),
    ] {
        let error = read_table(file.as_bytes(), &none).unwrap_err();
        assert_eq!((error.kind, error.line), (kind, Some(2)), "{file}");
        assert_eq!(show(&read_table(file.as_bytes(), &options).unwrap()), expected);
    }
}

#[test]
fn bad_files_are_refused() {
    let wide = "1.5,".repeat(MAX_COLUMNS + 1);
    let sparse = format!("{}\n{}", "a,".repeat(1999), "1,2.5\n".repeat(30_000));
    for (file, kind, line) in [
        ("", ReadErrorKind::NoData, None),
        ("x,y\n", ReadErrorKind::NoData, Some(1)),
        ("PK\u{3}\u{4}\0\0 1", ReadErrorKind::NotText, None),
        ("x,y\n1,2\n3,4,5\n6,7\n", ReadErrorKind::BadRow, Some(3)),
        ("x,y\n1,5,2,5\n3,5,4,5\n", ReadErrorKind::BadRow, Some(2)),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", ReadErrorKind::BadRow, Some(3)),
        ("x,y\n1,a\n2,\"b\n3,c\n", ReadErrorKind::BadRow, Some(3)),
        (&wide, ReadErrorKind::TooLarge, None),
        (&sparse, ReadErrorKind::TooLarge, None),
    ] {
        let error = read_table(file.as_bytes(), &ReadOptions::default()).unwrap_err();
        assert_eq!((error.kind, error.line), (kind, line), "{file:.60}");
    }
}

#[test]
fn encodings() {
    let text = "\u{FEFF}T (°C)\n–1.5\n";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for file in [text.as_bytes(), &little, &big, b"T (\xB0C)\n\x961.5\n"] {
        let reading = read(file);
        assert_eq!((show(&reading).as_str(), reading.table.columns[0].label()), ("T=-1.5", "T (°C)"));
    }
}

#[test]
fn headings_become_names() {
    let mut table = read("Time (s) Run #1,x (cm),x,Angle,T² (s²),U/mV,ln(V),,θ\n1,2,3,4,5,6,7,8,9\n").table;
    let mut names: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
    assert_eq!(names, ["time_1", "x_2", "x", "Angle", "T2", "U", "ln_V", "col8", "θ"]);
    assert!(table.rename(&names[1..]).is_err());
    for (name, is_accepted) in [("x", false), ("2x", false), ("x²", false), ("", false), ("_t0", true)] {
        names[0] = name.to_owned();
        assert_eq!(table.rename(&names).is_ok(), is_accepted, "{name}");
    }
    assert_eq!((table.columns[0].name.as_str(), table.columns[0].label()), ("_t0", "Time (s) Run #1"));
}

#[test]
fn an_accent_saved_apart_from_its_letter_gives_the_same_name() {
    let reading = read("Pe\u{301}riode,La\u{308}nge (m),Länge (cm),đo\u{323}\u{302}\n1,2,3,4\n");
    assert_eq!(show(&reading), "Période=1; länge=2; länge_2=3; độ=4");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes_never_panic(file in prop::collection::vec(any::<u8>(), 0..40)) {
        crate::exercise::table(&file);
    }

    #[test]
    fn jumbled_tables_never_panic(file in "([0-9]{1,4}|[\n\n\r]|[,;\t |]|[-.:/\"#eT+²é−(İ\u{FEFF}]|\n|NaN|Jan|: ){0,60}") {
        crate::exercise::table(file.as_bytes());
    }

    #[test]
    fn numbers_survive_a_round_trip(
        rows in prop::collection::vec([prop::num::f64::NORMAL, prop::num::f64::NORMAL], 1..12),
        separator in prop::sample::select(vec![",", ";", "\t", " ", "|"]),
        mark in prop::sample::select(vec![".", ","]),
        line_end in prop::sample::select(vec!["\n", "\r", "\r\n"]),
    ) {
        let quote = if separator == mark { "\"" } else { "" };
        let mut file = format!("x{separator}y");
        for row in &rows {
            file += line_end;
            file += &row.map(|value| format!("{quote}{value:e}{quote}").replace('.', mark)).join(separator);
        }
        let found: Vec<Values> = read(file).table.columns.into_iter().map(|column| column.values).collect();
        prop_assert_eq!(found, [0, 1].map(|index| Values::Numbers(rows.iter().map(|row| row[index]).collect())));
    }
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn real_files_give_the_expected_values() {
    check_real_files(|path| {
        let Reading { table, warnings, .. } = read(fs::read(path).unwrap());
        assert!(warnings.is_empty(), "{path:?}: {warnings:?}");
        table
    });
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn plain_reference_files_keep_every_row_and_name() {
    let root = reference_dir();
    let list = |folder| fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<PathBuf> = list("data/nist")
        .chain(list("cases").map(|case| case.join("data.csv")))
        .filter(|path| path.exists() && path.extension().is_some_and(|extension| extension == "csv"))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let table = read(&text).table;
        let names: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).collect();
        assert_eq!(Some(names.join(",").as_str()), text.lines().next(), "{path:?}");
        assert_eq!(table.n_rows(), text.lines().count() - 1, "{path:?}");
    }
    let events = fs::read_to_string(root.join("data/lab9_data.txt")).unwrap();
    let times = events.split_whitespace().map(|time| time.parse().unwrap()).collect();
    assert_eq!(read(&events).table.columns[0].values, Values::Numbers(times));
}
