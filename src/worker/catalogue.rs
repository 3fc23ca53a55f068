//! The methods as plain descriptions. Reading `METHODS` in the page would link every sampler into it.

use crate::infer::{Choices, METHODS, Method, Setting};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MethodCard {
    pub name: String,
    pub title: String,
    pub help: String,
    pub settings: Vec<SettingCard>,
    pub is_sampler: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SettingCard {
    pub name: String,
    pub help: String,
    /// Completes "must be".
    pub allowed: String,
    /// The choices, of which the first is the default. A number has none.
    pub words: Vec<String>,
}

pub fn methods() -> Vec<MethodCard> {
    let setting = |setting: &Setting| SettingCard {
        name: setting.name.to_owned(),
        help: setting.help.to_owned(),
        allowed: setting.choices.description(),
        words: match setting.choices {
            Choices::OneOf(words) => words.iter().map(|&word| word.to_owned()).collect(),
            Choices::Whole(..) | Choices::Real(..) => Vec::new(),
        },
    };
    let card = |method: &&Method| MethodCard {
        name: method.name.to_owned(),
        title: method.title.to_owned(),
        help: method.help.to_owned(),
        settings: method.settings.iter().map(setting).collect(),
        is_sampler: method.is_sampler,
    };
    METHODS.iter().map(card).collect()
}
