//! Values that may be written in more than one way.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// `[x, y, z]`, or `[x, z]` on the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Vec<f32>", untagged)]
pub enum Point {
    /// An x, a y and a z.
    At([f32; 3]),
    /// An x and a z, at the height of the terrain there.
    OnTerrain([f32; 2]),
}

impl TryFrom<Vec<f32>> for Point {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y, z] => Ok(Self::At([x, y, z])),
            [x, z] => Ok(Self::OnTerrain([x, z])),
            _ => Err("a point must be [x, y, z], or [x, z] on the terrain"),
        }
    }
}

/// The sides of a cell along x and z. It is written as one number if they are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellSize(pub f32, pub f32);

impl Serialize for CellSize {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0 == self.1 { self.0.serialize(out) } else { [self.0, self.1].serialize(out) }
    }
}

impl<'de> Deserialize<'de> for CellSize {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(CellSizeVisitor)
    }
}

struct CellSizeVisitor;

impl<'de> Visitor<'de> for CellSizeVisitor {
    type Value = CellSize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or [x, z]")
    }

    fn visit_f64<E: Error>(self, side: f64) -> Result<CellSize, E> {
        Ok(CellSize(side as f32, side as f32))
    }

    fn visit_i64<E: Error>(self, side: i64) -> Result<CellSize, E> {
        self.visit_f64(side as f64)
    }

    fn visit_u64<E: Error>(self, side: u64) -> Result<CellSize, E> {
        self.visit_f64(side as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, sides: A) -> Result<CellSize, A::Error> {
        let [x, z] = exactly(SeqAccessDeserializer::new(sides))?;
        Ok(CellSize(x, z))
    }
}

/// The metres in a unit of a mesh, along each of its own axes. A negative one mirrors it. It is
/// written as one number if all three are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub [f32; 3]);

impl From<f32> for Scale {
    fn from(scale: f32) -> Self {
        Self([scale; 3])
    }
}

impl Serialize for Scale {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if *self == self.0[0].into() { self.0[0].serialize(out) } else { self.0.serialize(out) }
    }
}

impl<'de> Deserialize<'de> for Scale {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number, or [x, y, z]")]
        enum Written {
            One(f32),
            Each(#[serde(deserialize_with = "exactly")] [f32; 3]),
        }
        Ok(match Written::deserialize(input)? {
            Written::One(scale) => scale.into(),
            Written::Each(scales) => Self(scales),
        })
    }
}

/// An array with no value to spare. Serde's own would drop the extra ones in silence.
pub(super) fn exactly<'de, D, T, const N: usize>(input: D) -> Result<[T; N], D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    let wrong =
        |all: Vec<T>| Error::custom(format_args!("expected {N} numbers, not {}", all.len()));
    Vec::deserialize(input)?.try_into().map_err(wrong)
}

/// As [`exactly`], for a key that may be left out.
pub(super) fn some_exactly<'de, D, T, const N: usize>(input: D) -> Result<Option<[T; N]>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    exactly(input).map(Some)
}

/// A list of names, or one name alone.
pub(super) fn names<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string, or an array of strings")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Names::deserialize(input)? {
        Names::One(name) => vec![name],
        Names::Many(names) => names,
    })
}
