//! The changes that a user can make to the method and its settings.

use super::{Change, State};
use crate::project::Project;

pub enum SettingsAction {
    ChooseMethod(String),
    /// An empty value stands for the default.
    SetOption(String, String),
    SetSeed(u64),
    SetEss(Option<u32>),
    SetStart(String, Option<f64>),
}

impl State {
    pub(super) fn apply_to_settings(&mut self, action: SettingsAction) {
        self.change(Change::Continuing("settings"), |Project { settings, .. }| match action {
            SettingsAction::ChooseMethod(method) => {
                settings.method = method;
                settings.options.clear();
            }
            SettingsAction::SetOption(name, value) if value.is_empty() => {
                drop(settings.options.remove(&name))
            }
            SettingsAction::SetOption(name, value) => drop(settings.options.insert(name, value)),
            SettingsAction::SetSeed(seed) => settings.seed = seed,
            SettingsAction::SetEss(ess) => settings.ess = ess,
            SettingsAction::SetStart(name, Some(value)) => _ = settings.start.insert(name, value),
            SettingsAction::SetStart(name, None) => _ = settings.start.remove(&name),
        });
    }
}
