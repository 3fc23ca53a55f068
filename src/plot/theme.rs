//! Colours. The palettes follow Okabe and Ito's, which colour-blind readers can tell apart.

use plotters::style::{RGBAColor, RGBColor};

/// The palette index of the text's own colour, for data and reference lines.
pub const NEUTRAL: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    pub(super) fn surface(self) -> RGBAColor {
        self.pick(0xffffff, 0x1b1f27)
    }

    pub(super) fn text(self) -> RGBAColor {
        self.pick(0x252a33, 0xe2e6ec)
    }

    pub(super) fn muted(self) -> RGBAColor {
        self.pick(0x565e6b, 0xa6aebb)
    }

    pub(super) fn frame(self) -> RGBAColor {
        self.pick(0xa9b0ba, 0x59616f)
    }

    pub(super) fn grid(self) -> RGBAColor {
        self.pick(0xeef0f3, 0x272c36)
    }

    pub(super) fn colour(self, idx: usize, opacity: f64) -> RGBAColor {
        const LIGHT: [u32; 6] = [0x0072b2, 0xd55e00, 0x009e73, 0xb8609a, 0xc98a00, 0x3fa3dc];
        const DARK: [u32; 6] = [0x56b4e9, 0xf08a3c, 0x2fc49a, 0xdd93bd, 0xe8d54a, 0x9aa5f5];
        let solid = if idx == NEUTRAL {
            self.text()
        } else {
            self.pick(LIGHT[idx % LIGHT.len()], DARK[idx % DARK.len()])
        };
        RGBAColor(solid.0, solid.1, solid.2, opacity)
    }

    fn pick(self, light: u32, dark: u32) -> RGBAColor {
        let [_, red, green, blue] = if self == Self::Light { light } else { dark }.to_be_bytes();
        RGBColor(red, green, blue).into()
    }
}
