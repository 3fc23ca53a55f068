//! Short links that stand for minutes of work or gigabytes of memory.

#[path = "lines.rs"]
mod lines;

pub use lines::lines;

use credence::lab::publish;
use credence::project::store::pack;
use serde_json::{Value, json};

pub fn file(project: Value) -> String {
    json!({"credence_format": 1, "engine": credence::project::ENGINE, "project": project}).to_string()
}

/// A table of `x` and `y`.
pub fn recipe(model: &str, n_rows: usize) -> Value {
    let columns = ["x", "y"].map(|name| json!({"name": name, "heading": "", "from": 1.0, "to": 2.0}));
    let recipe = json!({"model": model, "truth": {}, "columns": columns, "n_rows": n_rows, "seed": 1});
    json!({"name": "data", "origin": {"recipe": recipe}})
}

/// Each is a description and a project's code.
pub fn projects() -> Vec<(&'static str, String)> {
    let plain = |n_rows| recipe("y ~ normal(x, 1)", n_rows);
    let simulating = |model: &str, n_rows| json!({"tables": [recipe(model, n_rows)]});
    let fitting = |text: String, n_rows| json!({"tables": [plain(n_rows)], "models": [{"text": format!("a ~ normal(0, 1)\n{text}")}]});
    let with = |field: &str, count: usize, item: Value| {
        let mut table = plain(100_000);
        table[field] = json!(vec![item; count]);
        json!({"tables": [table]})
    };
    let doubling = format!("f0(u) = lgamma(u)\n{}", lines(13, "f@(u) = f$(u) + f$(u + 2^@)"));
    let projects = [
        ("many large tables", json!({"tables": vec![plain(1_500_000); 100]})),
        ("a costly simulation", simulating(&format!("{doubling}y ~ normal(f13(x), 1)"), 30_000)),
        ("a random walk", simulating("y ~ normal(previous(y), 1)", 20_000)),
        ("draws from a far tail", simulating("y ~ gamma(1e7, 1) in [1.001e7, inf]", 100_000)),
        ("many events", simulating("y ~ poisson_process(2.9e6, 2.9e6) in [0, 1]", 1)),
        ("a costly curve", fitting(format!("{doubling}y ~ normal(f13(a * x), 1)"), 3)),
        ("many figures", fitting(lines(2000, "y@ = y + @\ny@ ~ normal(a * x, 1)"), 3)),
        ("many quantities", fitting(lines(9000, "q@ = a + @") + "y ~ normal(a, 1)", 3)),
        ("a long vector", fitting("z[1999] ~ normal(a, 1)\ny ~ normal(sum(z), 1)".to_owned(), 3)),
        (
            "many computed columns",
            with("computed", 400, json!({"name": "c", "heading": "", "rule": {"formula": "x"}})),
        ),
        ("many ranges", with("ranges", 900, json!({"column": "x", "from": 0.0, "to": 3.0}))),
        ("many models", json!({"models": vec![json!({}); 5000]})),
        ("a long title", json!({"title": "a ".repeat(400_000)})),
    ];
    let mut codes = Vec::from(projects.map(|(name, project)| (name, pack(file(project).as_bytes()))));
    codes.push(("a large file", pack(&vec![b' '; 9 << 20])));
    codes
}

/// Each is a description and a lab's code.
pub fn labs() -> Vec<(&'static str, String)> {
    let data = "```data d@\nrows: 100000\ncolumn: x from 0 to 1\ncolumn: y\nmodel: y ~ normal(x, 1)\n";
    let labs = [
        ("many tables", lines(300, &format!("{data}```"))),
        ("requirements that are never met", lines(10, &format!("{data}require: sum(x) < 0\n```"))),
        ("much mathematics", "$a^b$ ".repeat(100_000)),
    ];
    let code = |body| publish::to_code(&format!("---\nformat: 1\nid: heavy\ntitle: Heavy\n---\n{body}"));
    labs.map(|(name, body)| (name, code(body))).into()
}
