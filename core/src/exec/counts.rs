//! How an event's list of counts is sent from a worker to the page.
//!
//! A trace has thousands of such lists, and writing each count by itself took a twentieth of a short query. So a binary
//! format gets a list as its bytes. A format for people, such as JSON, gets the numbers.

use core::result::Result;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::prelude::Vec;

pub fn serialize<To: Serializer>(counts: &[u64], to: To) -> Result<To::Ok, To::Error> {
    if to.is_human_readable() { counts.serialize(to) } else { to.serialize_bytes(bytemuck::cast_slice(counts)) }
}

pub fn deserialize<'de, From: Deserializer<'de>>(from: From) -> Result<Vec<u64>, From::Error> {
    if from.is_human_readable() {
        Vec::deserialize(from)
    } else {
        <&[u8]>::deserialize(from).map(bytemuck::pod_collect_to_vec)
    }
}
