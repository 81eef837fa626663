//! What the name of an attribute or variable says about whether its value is a secret.

/// Plans before Terraform 0.15 have no marks, and providers forget some.
const SECRET_NAMES: [&str; 8] =
    ["password", "passwd", "passphrase", "secret", "token", "private_key", "credentials", "connection_string"];

/// The last words of names for settings and pointers.
pub(super) const SETTING_WORDS: &[&str] = &[
    "arn",
    "arns",
    "cidrs",
    "count",
    "days",
    "duration",
    "enabled",
    "expiration",
    "expiry",
    "format",
    "length",
    "method",
    "mode",
    "mount",
    "name",
    "names",
    "path",
    "period",
    "policies",
    "policy",
    "seconds",
    "tokens",
    "ttl",
    "type",
    "units",
    "uses",
    "validity",
    "version",
];
/// The last words of what is stored beside a password.
const COMPANION_WORDS: &[&str] =
    &["database", "dbname", "engine", "env", "environment", "host", "region", "role", "scheme", "user", "username"];
const LONGEST_PLAIN_WORD: usize = 16;

pub(super) fn names_a_secret(key: &str) -> bool {
    let lower = key.to_ascii_lowercase();
    SECRET_NAMES.iter().any(|name| lower.contains(name))
        && !ends_with_any(key, SETTING_WORDS)
        && !lower.ends_with("_id")
}

/// Whether the last word of the key is among them: `type` in `token_type`, or `Name` in `secretName`.
pub(super) fn ends_with_any(key: &str, words: &[&str]) -> bool {
    let is_in_capitals = !key.contains(|c: char| c.is_ascii_lowercase());
    let start = key.rfind(|c: char| !c.is_ascii_alphanumeric() || !is_in_capitals && c.is_ascii_uppercase());
    let last = key[start.unwrap_or(0)..].trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    words.iter().any(|word| last.eq_ignore_ascii_case(word))
}

/// A plain word such as the user's name, stored beside a password, turns up in many paths and names.
pub(super) fn is_commonplace(key: &str, text: &str) -> bool {
    let is_region = ends_with_any(key, &["region"]);
    let is_plain = |c: char| c.is_ascii_lowercase() || "_-".contains(c) || is_region && c.is_ascii_digit();
    let is_companion = ends_with_any(key, SETTING_WORDS) || ends_with_any(key, COMPANION_WORDS);
    text.len() <= LONGEST_PLAIN_WORD && text.chars().all(is_plain) && is_companion && !names_a_secret(key)
}
