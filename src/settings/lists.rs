//! The lists that flags and settings files add to. Plans and code differ only in how an entry names an address.

use super::acceptance::Acceptance;
use super::given_pair::GivenPair;
use super::ignore::IgnoreRule;
use super::scoped::Scoped;
use crate::address::Endpoint;
use crate::catalog::Rule;

pub(crate) type Settings = Lists<GivenPair, Scoped<Endpoint>, Scoped<Acceptance>>;

#[derive(Clone, Debug)]
pub(crate) struct Lists<Pair, Address, Accepted> {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) keep_apart: Vec<Address>,
    pub(crate) ignore: Vec<IgnoreRule>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) accepted: Vec<Accepted>,
}

// Deriving it would ask the entries for a default too.
impl<Pair, Address, Accepted> Default for Lists<Pair, Address, Accepted> {
    fn default() -> Self {
        let (pairs, keep_apart, ignore, rules, accepted) = Default::default();
        Self { pairs, keep_apart, ignore, rules, accepted }
    }
}

impl<Pair, Address, Accepted> Lists<Pair, Address, Accepted> {
    pub(crate) fn extend(&mut self, other: Self) {
        self.pairs.extend(other.pairs);
        self.keep_apart.extend(other.keep_apart);
        self.ignore.extend(other.ignore);
        self.rules.extend(other.rules);
        self.accepted.extend(other.accepted);
    }
}
