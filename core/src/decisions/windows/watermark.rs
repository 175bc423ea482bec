//! A scenario's `watermarks`: a script, or a bounded delay.

use core::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use crate::json::{number, optional_number};
use crate::prelude::*;

/// Flink's `pipeline.auto-watermark-interval`.
const DEFAULT_MS: i64 = 200;

/// Where a stream's watermarks come from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Watermarks {
    /// They are listed.
    Scripted(Vec<Scripted>),
    /// They trail the highest rowtime.
    Bounded(Bounded),
}

/// One listed watermark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scripted {
    /// It comes once so many rows have arrived.
    #[serde(deserialize_with = "number")]
    pub after_rows: u64,
    /// The rowtime that it promises is complete.
    #[serde(deserialize_with = "number")]
    pub watermark: i64,
}

/// The highest rowtime seen, less `delay`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Bounded {
    /// How far a watermark trails the highest rowtime.
    #[serde(deserialize_with = "number")]
    pub delay: i64,
    /// The rows between two watermarks.
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub every_rows: Option<i64>,
    /// The time between two on the virtual clock.
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub every_ms: Option<i64>,
}

impl Bounded {
    /// The interval on the clock, unless it is in rows.
    pub fn interval_ms(&self) -> Option<i64> {
        self.every_ms.or(self.every_rows.is_none().then_some(DEFAULT_MS))
    }
}

/// By hand, because an untagged enum would hide which field is wrong.
impl<'de> Deserialize<'de> for Watermarks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Watermarks;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of watermarks, or an object with a delay")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Watermarks, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Watermarks::Scripted)
            }

            fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Watermarks, A::Error> {
                match Bounded::deserialize(MapAccessDeserializer::new(object))? {
                    Bounded { every_rows: Some(_), every_ms: Some(_), .. } => {
                        Err(serde::de::Error::custom("give everyRows or everyMs, not both"))
                    }
                    bounded => Ok(Watermarks::Bounded(bounded)),
                }
            }
        }
        deserializer.deserialize_any(Either)
    }
}
