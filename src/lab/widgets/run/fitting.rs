//! The keys that say what to fit and how: `model`, `data`, `method` and `settings`.

use crate::infer::Settings;
use crate::lab::{Bench, Hitch, Options, Subject};
use crate::project::Spec;

pub struct Fitting {
    pub subject: Subject,
    pub tuning: Tuning,
}

impl Fitting {
    pub fn read(options: &mut Options) -> Self {
        Self { subject: options.subject(), tuning: Tuning::read(options) }
    }

    pub fn spec(&self, bench: &Bench) -> Result<Spec, Hitch> {
        bench.spec(&self.subject, self.tuning.settings(bench)?)
    }
}

/// A method and its settings, any of which may wait for a substitution.
#[derive(Clone)]
pub struct Tuning {
    pub method: String,
    pairs: Vec<(String, String)>,
}

impl Tuning {
    pub fn read(options: &mut Options) -> Self {
        let method = options.text("method").unwrap_or_else(|| Settings::default().method);
        let plain = Self { method, pairs: Vec::new() };
        if let Err(message) = plain.with("") {
            options.complain("method", message);
            options.text("settings");
            return plain;
        }
        options.parsed("settings", |text| plain.with(text)).unwrap_or(plain)
    }

    /// With more `name = value` pairs, which may include `method`. It checks all that needs no substitution.
    pub fn with(&self, text: &str) -> Result<Self, String> {
        let mut tuning = self.clone();
        for (name, value) in pairs(text)? {
            match name.as_str() {
                // Another method has other settings.
                "method" if value != tuning.method => {
                    tuning.pairs.retain(|pair| !self.pairs.contains(pair) || is_general(&pair.0));
                    tuning.method = value;
                }
                "method" => {}
                _ => tuning.pairs.push((name, value)),
            }
        }
        if !tuning.method.contains('{') {
            let mut settings = Settings { method: tuning.method.clone(), ..Settings::default() };
            settings.check()?;
            for (name, value) in &tuning.pairs {
                if value.contains('{') { tuning.offers(name)? } else { set(&mut settings, name, value)? }
            }
        }
        Ok(tuning)
    }

    /// An error unless there is such a setting.
    pub fn offers(&self, name: &str) -> Result<(), String> {
        if is_general(name) || self.method.contains('{') {
            return Ok(());
        }
        Settings { method: self.method.clone(), ..Settings::default() }.setting(name).map(drop)
    }

    pub fn settings(&self, bench: &Bench) -> Result<Settings, Hitch> {
        let mut settings = Settings { method: bench.fill(&self.method)?, ..Settings::default() };
        settings.check()?;
        for (name, value) in &self.pairs {
            set(&mut settings, name, &bench.fill(value)?)?;
        }
        Ok(settings)
    }
}

/// Whether every method has this setting.
fn is_general(name: &str) -> bool {
    matches!(name, "seed" | "ess")
}

pub fn set(settings: &mut Settings, name: &str, value: &str) -> Result<(), String> {
    let wrong = |least: u8| format!("`{name}` must be a whole number, {least} or more, not `{value}`.");
    match name {
        "seed" => settings.seed = value.parse().map_err(|_| wrong(0))?,
        "ess" => settings.ess = Some(value.parse().ok().filter(|&ess| ess > 0).ok_or_else(|| wrong(1))?),
        _ => drop(settings.options.insert(name.to_owned(), value.to_owned())),
    }
    settings.check()
}

/// None where the method decides.
pub fn get(settings: &Settings, name: &str) -> Option<String> {
    match name {
        "seed" => Some(settings.seed.to_string()),
        "ess" => settings.ess.map(|ess| ess.to_string()),
        _ => settings.options.get(name).cloned(),
    }
}

/// All that it takes to make a fit again, given its model and data.
pub fn recital(Settings { method, seed, ess, start, options, extensions }: &Settings) -> String {
    let mut parts = vec![format!("the method `{method}`")];
    parts.extend(options.iter().map(|(name, value)| format!("`{name}` = {value}")));
    parts.extend(ess.map(|ess| format!("`ess` = {ess}")));
    parts.extend(start.iter().map(|(name, value)| format!("`{name}` from {value}")));
    parts.extend(
        (*extensions > 0).then(|| format!("run {} times as long", 2f64.powf(f64::from(*extensions)))),
    );
    format!("{}, with seed {seed}", parts.join(", "))
}

/// Reads `a = 1, b = 2`.
pub fn pairs(text: &str) -> Result<Vec<(String, String)>, String> {
    let pair = |piece: &str| match piece.split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), value.trim().to_owned())),
        None => Err(format!("Write `name = value`, not `{}`.", piece.trim())),
    };
    text.split([',', '\n']).filter(|piece| !piece.trim().is_empty()).map(pair).collect()
}
