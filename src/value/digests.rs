//! The engines' hash functions.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

type HashFunction = fn(&str) -> String;

/// Each with its name in the language.
pub(crate) const HASH_FUNCTIONS: [(&str, HashFunction); 6] = [
    ("md5", |text| hex::encode(Md5::digest(text))),
    ("sha1", |text| hex::encode(Sha1::digest(text))),
    ("sha256", |text| hex::encode(Sha256::digest(text))),
    ("sha512", |text| hex::encode(Sha512::digest(text))),
    ("base64sha256", |text| STANDARD.encode(Sha256::digest(text))),
    ("base64sha512", |text| STANDARD.encode(Sha512::digest(text))),
];
