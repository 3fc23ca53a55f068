//! The main lines of teaching sources and of natural background.

mod belief;
pub(super) mod blend;
pub(super) mod explanation;
pub(super) mod field;
mod library;
mod naming;

pub use library::{BACKGROUND, SOURCES};
pub use naming::{Identity, absent, identify};

#[derive(Debug, PartialEq)]
pub struct Source {
    /// As in "Ba-133". A decay chain goes by the name of its parent.
    pub name: &'static str,
    /// In rising order of energy.
    pub lines: &'static [Line],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    /// In keV.
    pub energy: f64,
    /// Photons for every 100 decays of the source, with a chain in equilibrium.
    pub intensity: f64,
    /// What emits it, as in "Ba-133", "Bi-214" or "Cs X-ray".
    pub emitter: &'static str,
}

impl Source {
    /// With annihilation, and without X-rays.
    pub fn gamma_rays(&self) -> impl Iterator<Item = &'static Line> + use<> {
        self.lines.iter().filter(|line| !line.is_x_ray())
    }

    /// Of a gamma ray, or of an X-ray if there are only those.
    fn greatest_intensity(&self) -> f64 {
        let greatest = self.gamma_rays().map(|line| line.intensity).reduce(f64::max);
        greatest.unwrap_or_else(|| self.lines.iter().map(|line| line.intensity).fold(0.0, f64::max))
    }

    /// Takes "Ba-133", "ba133" and "133Ba" alike.
    pub fn named(name: &str) -> Option<&'static Self> {
        let parts = |name: &str| {
            let kept = |keep: fn(&char) -> bool| name.chars().filter(keep).collect::<String>();
            (kept(char::is_ascii_alphabetic).to_ascii_lowercase(), kept(char::is_ascii_digit))
        };
        SOURCES.iter().find(|source| parts(source.name) == parts(name))
    }
}

impl Line {
    pub fn is_x_ray(&self) -> bool {
        self.emitter.ends_with("X-ray")
    }
}
