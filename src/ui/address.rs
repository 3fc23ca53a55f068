//! The page's address: what its fragment asks for, and the size of the worker pool.

use super::storage::Place;
use super::window;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

#[derive(Clone, PartialEq)]
pub enum Route {
    Home,
    Workbench(Source),
    /// The compact view of a link's project, for a frame in another page.
    Embed(String),
    Labs,
    /// The lab in the site's file `labs/NAME.md`.
    Lab(String),
    /// A lab that travels in the address.
    LinkedLab(String),
    Teach(Teaching),
    Unknown,
}

/// The instructor's pages.
#[derive(Clone, PartialEq)]
pub enum Teaching {
    Hub,
    /// With the name of a draft.
    Write(String),
    Mark,
}

/// Which project the workbench opens.
#[derive(Clone, PartialEq)]
pub enum Source {
    /// The one last worked on, or else the first example.
    Latest,
    New,
    Example(String),
    Link(String),
    Saved(Place),
}

impl Route {
    pub fn current() -> Self {
        let fragment = window().location().hash().unwrap_or_default();
        let (path, query) = fragment.split_once('?').unwrap_or((&fragment, ""));
        let (key, value) = query.split_once('=').unwrap_or((query, ""));
        let value = value.to_owned();
        match (path.trim_matches(['#', '/']), key) {
            ("", _) => Self::Home,
            ("embed", "project") => Self::Embed(value),
            ("workbench", "") => Self::Workbench(Source::Latest),
            ("workbench", "new") => Self::Workbench(Source::New),
            ("workbench", "example") => Self::Workbench(Source::Example(value)),
            ("workbench", "project") => Self::Workbench(Source::Link(value)),
            ("workbench", "saved") => {
                let (name, writer) = value.split_once('-').unwrap_or((&value, ""));
                let (name, writer) = (name.to_owned(), writer.to_owned());
                Self::Workbench(Source::Saved(Place { shelf: WORKBENCH.to_owned(), name, writer }))
            }
            ("labs", "") => Self::Labs,
            ("labs", "lab") => Self::LinkedLab(value),
            ("teach", _) => Self::Teach(Teaching::Hub),
            ("teach/write", "draft") => Self::Teach(Teaching::Write(value)),
            ("teach/mark", _) => Self::Teach(Teaching::Mark),
            (path, _) => path.strip_prefix("labs/").map_or(Self::Unknown, |name| Self::Lab(name.to_owned())),
        }
    }

    pub fn href(&self) -> String {
        match self {
            Self::Home | Self::Unknown => "#/".to_owned(),
            Self::Workbench(source) => source.href(),
            Self::Labs => "#/labs".to_owned(),
            Self::Lab(name) => format!("#/labs/{name}"),
            Self::LinkedLab(code) => format!("#/labs?lab={code}"),
            Self::Teach(Teaching::Hub) => "#/teach".to_owned(),
            Self::Teach(Teaching::Write(draft)) => format!("#/teach/write?draft={draft}"),
            Self::Teach(Teaching::Mark) => "#/teach/mark".to_owned(),
            Self::Embed(code) => format!("#/embed?project={code}"),
        }
    }

    /// Starts this screen afresh, even where it is the one shown already.
    pub fn visit(&self) {
        let history = window().history();
        history.and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&self.href()))).ok();
        web_sys::Event::new("popstate").and_then(|event| window().dispatch_event(&event)).ok();
    }

    /// The query is left out, because the number of workers suits one machine only.
    pub fn url(&self) -> String {
        let here = window().location().href().unwrap_or_default();
        here.split(['?', '#']).next().unwrap_or_default().to_owned() + &self.href()
    }
}

/// The shelf that the workbench keeps its projects on.
pub const WORKBENCH: &str = "workbench";

impl Source {
    pub fn href(&self) -> String {
        match self {
            Self::Latest => "#/workbench".to_owned(),
            Self::New => "#/workbench?new".to_owned(),
            Self::Example(name) => format!("#/workbench?example={name}"),
            Self::Link(code) => format!("#/workbench?project={code}"),
            Self::Saved(place) => format!("#/workbench?saved={}-{}", place.name, place.writer),
        }
    }

    pub fn is_address(&self) -> bool {
        window().location().hash().is_ok_and(|fragment| fragment == self.href())
    }

    /// Makes the address say what is shown already, so nothing is opened.
    pub fn replace_address(&self) {
        let history = window().history();
        history
            .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&self.href())))
            .ok();
    }

    /// The same, but with a step for Back to take.
    pub fn push_address(&self) {
        let history = window().history();
        history.and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&self.href()))).ok();
    }
}

pub fn n_workers() -> usize {
    let query = window().location().search().and_then(|query| UrlSearchParams::new_with_str(&query));
    let asked = query.ok().and_then(|query| query.get("workers")?.parse().ok());
    asked.unwrap_or_else(|| window().navigator().hardware_concurrency() as usize)
}
