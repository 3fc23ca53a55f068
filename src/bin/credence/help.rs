//! What `--help` says below the options.

use credence::infer::METHODS;
use credence::model::{FUNCTIONS, SPECIAL_DISTRIBUTIONS, distributions};

pub const FIRST_FIT: &str = "\
Example. With columns x, y and dy in data.csv, and this in line.txt:

    a ~ uniform(-10, 10)
    b ~ uniform(0, 5)
    y ~ normal(a + b * x, dy)

run: credence fit line.txt --data data.csv";

const STATEMENTS: &str = "\
The model language:

    a ~ uniform(0, 10)              A name that is not a column is a parameter
    w ~ normal(1, 2) in [0, inf]    A truncated prior
    phi ~ uniform(0, 2 * pi) periodic
    z[3] ~ normal(0, 1)             A vector, indexed from 1
    f(u) = a * cos(w * u + phi)     A function
    period = 2 * pi / w             A derived quantity, which gets a posterior
    y ~ normal(f(x) + z[1], dy)     y is a column, so this is a likelihood
    loglike += -z[2]^2              Any further term

The operators are + - * / ^ and comparisons. # starts a comment.";

const FIT: &str = "\
Examples:
    credence fit line.txt --data data.csv
    credence fit line.txt --data bare.txt --columns x,y,dy --range x=1.. --json
    credence fit line.txt --data data.csv --method ensemble --set walkers=32 --draws draws.csv

Bad input exits non-zero. An unreliable fit exits 0, and says why and what to try.";

pub const LINK: &str = "\
Example:
    credence link line.txt --data data.csv --base http://127.0.0.1:8080/";

pub const COMPARE: &str = "\
Example:
    credence compare line.txt curve.txt --data data.csv";

pub const SIMULATE: &str = "\
Example:
    credence simulate line.txt --data data.csv --start a=1 --start b=2 --seed 7";

pub const PEAKS: &str = "\
Examples:
    credence peaks sample.Spe
    credence peaks sample.Spe --source Eu-152 --background room.Spe --json
    credence peaks sample.TKA --calibration=-123.25,0.2261";

pub const READ: &str = "\
Examples:
    credence read data.csv
    credence read counts.txt --as spectrum --json";

pub fn overview() -> String {
    let special = SPECIAL_DISTRIBUTIONS.iter().map(|found| found.signature.to_owned());
    let laws: Vec<String> = distributions::ALL.iter().map(|found| found.signature()).chain(special).collect();
    let functions: Vec<&str> = FUNCTIONS.iter().map(|function| function.name()).collect();
    format!(
        "{FIRST_FIT}\n\n{STATEMENTS}\n\nDistributions:\n    {}\n\nFunctions:\n    {}\n\n\
         `credence fit --help` lists the methods, and each command has examples.",
        laws.join(", "),
        functions.join(", ")
    )
}

pub fn fit() -> String {
    let mut help = format!("{FIT}\n\nMethods, and their settings for --set:");
    for method in METHODS {
        help += &format!("\n\n  {}: {}", method.name, method.help);
        for setting in method.settings {
            help +=
                &format!("\n      {} ({}): {}", setting.name, setting.choices.description(), setting.help);
        }
    }
    help
}
