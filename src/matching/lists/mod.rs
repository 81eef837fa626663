//! Whose each value of a counted list is. An index does not say, as the list's items may have changed places.

mod names;
mod owners;
mod users;

pub(super) use users::replay_users;
