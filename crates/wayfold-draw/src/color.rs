//! Colours.

/// A colour in sRGB, whose channels are not multiplied by its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// From 0, clear, to 255, opaque.
    pub a: u8,
}

impl Color {
    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { r, g, b, a: 255 }
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// A colour for each number, far in hue from those of the numbers next to it.
    pub fn distinct(number: u32) -> Self {
        // 2^32 over the golden ratio, which spreads any run of numbers evenly round the circle.
        Self::of_hue(number.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32)
    }

    /// `turn` goes once round the circle of hues from 0 to 1.
    pub(crate) fn of_hue(turn: f32) -> Self {
        let hue = 6.0 * turn;
        let channel = |peak: f32| {
            let away = ((hue - peak + 9.0) % 6.0 - 3.0).abs();
            (50.0 + 170.0 * (2.0 - away).clamp(0.0, 1.0)) as u8
        };
        Self { r: channel(0.0), g: channel(2.0), b: channel(4.0), a: 255 }
    }

    /// This colour, moved `share` of the way to `other`.
    pub(crate) fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        let mix = |a: u8, b: u8| (f32::from(a) * (1.0 - share) + f32::from(b) * share + 0.5) as u8;
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: self.a,
        }
    }
}
