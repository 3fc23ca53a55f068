//! The page's address: what its fragment asks for, and the size of the worker pool.

use super::storage::Place;
use super::window;
use crate::manual;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

#[derive(Clone, PartialEq)]
pub enum Route {
    Home,
    Workbench(Source),
    Spectrum(Source),
    /// The compact view of a link's project, for a frame in another page.
    Embed(String),
    Labs,
    /// The lab in the site's file `labs/NAME.md`.
    Lab(String),
    /// A lab that travels in the address.
    LinkedLab(String),
    Teach(Teaching),
    Help(manual::Place),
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

/// Which project the workbench or the spectrum page opens.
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
            (WORKBENCH, "") => Self::Workbench(Source::Latest),
            (WORKBENCH, _) => Source::parse(WORKBENCH, key, value).map_or(Self::Unknown, Self::Workbench),
            (SPECTRUM, "") => Self::Spectrum(Source::New),
            (SPECTRUM, _) => Source::parse(SPECTRUM, key, value).map_or(Self::Unknown, Self::Spectrum),
            ("labs", "") => Self::Labs,
            ("labs", "lab") => Self::LinkedLab(value),
            ("teach", _) => Self::Teach(Teaching::Hub),
            ("teach/write", "draft") => Self::Teach(Teaching::Write(value)),
            ("teach/mark", _) => Self::Teach(Teaching::Mark),
            ("help", _) => Self::help(manual::Place::INDEX, &value),
            (path, _) if path.starts_with("help/") => Self::help(&path["help/".len()..], &value),
            (path, _) => path.strip_prefix("labs/").map_or(Self::Unknown, |name| Self::Lab(name.to_owned())),
        }
    }

    fn help(page: &str, anchor: &str) -> Self {
        let anchor = js_sys::decode_uri_component(anchor).map(String::from).unwrap_or_default();
        Self::Help(manual::Place { page: page.to_owned(), anchor })
    }

    pub fn href(&self) -> String {
        match self {
            Self::Home | Self::Unknown => "#/".to_owned(),
            Self::Workbench(source) => source.href(),
            Self::Spectrum(Source::Latest | Source::New) => format!("#/{SPECTRUM}"),
            Self::Spectrum(source) => source.href_on(SPECTRUM),
            Self::Labs => "#/labs".to_owned(),
            Self::Lab(name) => format!("#/labs/{name}"),
            Self::LinkedLab(code) => format!("#/labs?lab={code}"),
            Self::Teach(Teaching::Hub) => "#/teach".to_owned(),
            Self::Teach(Teaching::Write(draft)) => format!("#/teach/write?draft={draft}"),
            Self::Teach(Teaching::Mark) => "#/teach/mark".to_owned(),
            Self::Help(place) => place.href(),
            Self::Embed(code) => format!("#/embed?project={code}"),
        }
    }

    /// Starts this screen afresh, even where it is the one shown already.
    pub fn visit(&self) {
        self.push_address();
        web_sys::Event::new("popstate").and_then(|event| window().dispatch_event(&event)).ok();
    }

    /// Makes the address say what is shown already, with a step for Back to take.
    pub fn push_address(&self) {
        let history = window().history();
        history.and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&self.href()))).ok();
    }

    /// The query is left out, because the number of workers suits one machine only.
    pub fn url(&self) -> String {
        let here = window().location().href().unwrap_or_default();
        here.split(['?', '#']).next().unwrap_or_default().to_owned() + &self.href()
    }
}

/// Each names a page, and the shelf that it keeps its projects on.
pub const WORKBENCH: &str = "workbench";
pub const SPECTRUM: &str = "spectrum";

impl Source {
    fn parse(page: &str, key: &str, value: String) -> Option<Self> {
        Some(match key {
            "new" => Self::New,
            "example" => Self::Example(value),
            "project" => Self::Link(value),
            "saved" => {
                let (name, writer) = value.split_once('-').unwrap_or((&value, ""));
                Self::Saved(Place {
                    shelf: page.to_owned(),
                    name: name.to_owned(),
                    writer: writer.to_owned(),
                })
            }
            _ => return None,
        })
    }

    /// In the workbench, but a saved project opens on the page that saved it.
    pub fn href(&self) -> String {
        self.href_on(WORKBENCH)
    }

    fn href_on(&self, page: &str) -> String {
        match self {
            Self::Latest => format!("#/{page}"),
            Self::New => format!("#/{page}?new"),
            Self::Example(name) => format!("#/{page}?example={name}"),
            Self::Link(code) => format!("#/{page}?project={code}"),
            Self::Saved(Place { shelf, name, writer }) => format!("#/{shelf}?saved={name}-{writer}"),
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
}

pub fn n_workers() -> usize {
    let query = window().location().search().and_then(|query| UrlSearchParams::new_with_str(&query));
    let asked = query.ok().and_then(|query| query.get("workers")?.parse().ok());
    asked.unwrap_or_else(|| window().navigator().hardware_concurrency() as usize)
}
