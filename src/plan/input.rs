//! Unwraps a plan file: size limit, gzip, text encoding. The content decides, never the file's name.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;

use super::error::MAX_INPUT_BYTES;
use super::{Plan, PlanError, saved};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

pub(crate) enum Input {
    /// Text that should hold plan JSON, for `Plan::from_encoded`.
    Text(Vec<u8>),
    /// A saved plan, which only the engine can turn into JSON.
    Saved(Vec<u8>),
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self, PlanError> {
        let file = File::open(path)?;
        match file.metadata()?.len() {
            size if size > MAX_INPUT_BYTES => Err(PlanError::TooLarge),
            size => Self::from_bytes(read_within_limit(file, size)?),
        }
    }

    pub(crate) fn read(reader: impl Read) -> Result<Self, PlanError> {
        Self::from_bytes(read_within_limit(reader, 0)?)
    }

    fn from_bytes(mut bytes: Vec<u8>) -> Result<Self, PlanError> {
        if bytes.starts_with(GZIP_MAGIC) {
            bytes = read_within_limit(MultiGzDecoder::new(bytes.as_slice()), 0).map_err(|error| match error {
                PlanError::Unreadable(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => PlanError::CutOff,
                PlanError::Unreadable(_) => PlanError::DamagedGzip,
                other => other,
            })?;
        }
        if bytes.starts_with(ZIP_MAGIC) {
            saved::check(&bytes)?;
            return Ok(Self::Saved(bytes));
        }
        Ok(Self::Text(bytes))
    }
}

impl Plan {
    /// Reads the output of `show -json` as it was saved. Valid UTF-8 is not copied.
    pub(crate) fn from_encoded(bytes: Vec<u8>) -> Result<Self, PlanError> {
        Self::decoded(bytes, Self::from_json)
    }

    pub(crate) fn from_encoded_or_printed(bytes: Vec<u8>) -> Result<Self, PlanError> {
        Self::decoded(bytes, Self::from_text)
    }

    pub(crate) fn from_encoded_or_state(bytes: Vec<u8>) -> Result<Self, PlanError> {
        Self::decoded(bytes, Self::from_text_or_state)
    }

    fn decoded(bytes: Vec<u8>, read: fn(&str) -> Result<Self, PlanError>) -> Result<Self, PlanError> {
        // RFC 4627, section 3: without a byte order mark, the zero bytes give the byte order.
        let unmarked = match bytes[..] {
            [1..=127, 0, _, 0, ..] => UTF_16LE,
            [0, 1..=127, 0, _, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let text = match unmarked.decode(&bytes) {
            (Cow::Borrowed(text), ..) => return read(text),
            (Cow::Owned(text), _, false) => text,
            // As U+FFFD, two different names would read as one. JSON refuses a NUL, and a log line may keep it.
            // At the very end it is half a character, which leaves the plan cut off rather than damaged.
            (Cow::Owned(text), _, true) => text.trim_end_matches('\u{fffd}').replace('\u{fffd}', "\0"),
        };
        drop(bytes);
        read(&text)
    }
}

fn read_within_limit(reader: impl Read, expected_size: u64) -> Result<Vec<u8>, PlanError> {
    let mut bytes = Vec::with_capacity(usize::try_from(expected_size).unwrap_or(0));
    let size = reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    if size as u64 > MAX_INPUT_BYTES { Err(PlanError::TooLarge) } else { Ok(bytes) }
}
