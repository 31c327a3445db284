//! What the crates share to implement serde's traits.
//!
//! A type with nothing to check derives them. One with rules has a *form* in its crate's `serial`
//! module, so that nothing is read that a constructor or `validate` would refuse.

pub mod arrays;
pub mod limit;

/// Implements both traits through a form that is `#[serde(remote)]` for the type, and a check.
#[doc(hidden)]
#[macro_export]
macro_rules! serde_checked {
    ($type:ty: $form:ty, $check:expr) => {
        impl ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                <$form>::serialize(self, out)
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let check: fn(&Self) -> Result<(), $crate::InvalidValue> = $check;
                let it = <$form>::deserialize(input)?;
                check(&it).map(|()| it).map_err(::serde::de::Error::custom)
            }
        }
    };
}

/// Implements both traits through a conversion to another type, and one back that may fail.
#[doc(hidden)]
#[macro_export]
macro_rules! serde_as {
    ($type:ty: $form:ty, $to:expr, $from:expr) => {
        impl ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let to: fn(&Self) -> $form = $to;
                ::serde::Serialize::serialize(&to(self), out)
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let from: fn($form) -> Result<Self, $crate::InvalidValue> = $from;
                from(::serde::Deserialize::deserialize(input)?).map_err(::serde::de::Error::custom)
            }
        }
    };
}

/// Writes an error as its message.
#[doc(hidden)]
#[macro_export]
macro_rules! serialize_as_message {
    ($type:ty) => {
        impl ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }
    };
}

/// The default of a cost's multiplier, or of a weight.
pub fn one<T: From<u8>>() -> T {
    T::from(1)
}

/// The default of a switch that is on.
pub fn yes() -> bool {
    true
}
