//! The words that projects are made of.

/// Names are drawn without regard to what they name, so that no name gives the answer away.
pub const TOPICS: &[&str] = &[
    "accounts",
    "analytics",
    "archive",
    "audit",
    "auth",
    "backup",
    "billing",
    "catalog",
    "checkout",
    "deploy",
    "docs",
    "edge",
    "events",
    "export",
    "forum",
    "ingest",
    "inventory",
    "ledger",
    "mail",
    "media",
    "metrics",
    "orders",
    "partner",
    "payments",
    "pricing",
    "reports",
    "search",
    "shipping",
    "signup",
    "support",
    "sync",
    "wiki",
];

pub const NOUNS: &[&str] = &[
    "access", "admin", "agent", "backend", "bridge", "broker", "cache", "client", "cluster", "config", "console",
    "database", "gateway", "hook", "login", "node", "portal", "proxy", "queue", "reader", "relay", "runner", "service",
    "session", "settings", "store", "worker", "writer",
];

/// What people call the only resource of its type in a module.
pub const PLAIN_LABELS: &[&str] = &["this", "main", "default"];

pub const TENANTS: &[&[&str]] = &[
    &["acme", "globex", "initech", "umbrella", "hooli", "wonka", "stark", "tyrell"],
    &["alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi"],
    &["web", "api", "jobs", "cron", "mailer", "indexer", "scheduler", "uploader"],
    &["north-bank", "north-farm", "south-bank", "south-farm", "east-bank", "east-farm", "west-bank"],
];

pub const COLOURS: &[&[&str]] =
    &[&["blue", "green"], &["green", "blue"], &["api-blue", "api-green"], &["red", "black"]];

/// Each in order, from the oldest.
pub const VERSIONS: &[&[&str]] = &[
    &["v1", "v2", "v3", "v4"],
    &["2023", "2024", "2025", "2026"],
    &["gen8", "gen9", "gen10", "gen11"],
    &["2024-q3", "2024-q4", "2025-q1", "2025-q2"],
    &["2024-11", "2024-12", "2025-01", "2025-02"],
    &["20240115", "20240716", "20250114", "20250715"],
];

/// `north-bank` as part of a Terraform name.
pub fn snake(name: &str) -> String {
    name.replace('-', "_")
}

/// `search_worker` as part of a value.
pub fn kebab(name: &str) -> String {
    name.replace('_', "-")
}
