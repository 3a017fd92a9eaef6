//! What the program stores for itself is JSON inside an envelope with the format's version.

use std::io::{self, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;

/// A value as it stands in a file.
#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("it was written by a newer fsmtutor")]
    Newer,
    #[error(transparent)]
    Damaged(#[from] serde_json::Error),
}

pub fn encode(content: &impl Serialize, to: &mut impl Write) -> io::Result<()> {
    let version = FORMAT_VERSION;
    let mut bytes = serde_json::to_vec_pretty(&Versioned { version, content })?;
    bytes.push(b'\n');
    to.write_all(&bytes)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    /// All that a later format has to keep for this release to leave its files alone.
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    match serde_json::from_slice::<Versioned<T>>(bytes) {
        Ok(read) if read.version <= FORMAT_VERSION => Ok(read.content),
        Ok(_) => Err(DecodeError::Newer),
        Err(_) if serde_json::from_slice::<Header>(bytes)?.version > u64::from(FORMAT_VERSION) => {
            Err(DecodeError::Newer)
        }
        Err(why) => Err(why.into()),
    }
}
