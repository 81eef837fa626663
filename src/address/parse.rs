//! Reading addresses from plans, configuration and the command line.

use std::borrow::Cow;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::{
    Endpoint, InstanceAddress, InstanceKey, Mode, ModuleInstance, ModuleStep, Name, Resource, ResourceAddress,
    ResourceType,
};
use crate::text::printable;

/// How string keys are quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    Hcl,
    /// Plans before Terraform 1.3 leave `${` undoubled.
    Go,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("`{text}` is not an address: expected {expected}")]
pub(crate) struct AddressError {
    text: String,
    expected: &'static str,
}

impl AddressError {
    fn new(text: &str, expected: &'static str) -> Self {
        Self { text: printable(text).into_owned(), expected }
    }
}

type Parsed<T> = Result<T, &'static str>;

const KEY: &str = "a key such as [0] or [\"name\"] (quote the whole address, or the shell drops the inner quotes)";

impl Endpoint {
    pub(crate) fn parse(text: &str, quoting: Quoting) -> Result<Self, AddressError> {
        Cursor { rest: text.trim(), quoting }.endpoint().map_err(|expected| AddressError::new(text, expected))
    }
}

impl InstanceAddress {
    pub(crate) fn parse(text: &str, quoting: Quoting) -> Result<Self, AddressError> {
        match Endpoint::parse(text, quoting)? {
            Endpoint::Resource(address) => Ok(address),
            Endpoint::Module(_) => Err(AddressError::new(text, "a resource, not a module")),
        }
    }
}

/// Reads many addresses, and each resource's only once, so that its instances share its names.
pub(crate) struct AddressReader {
    quoting: Quoting,
    families: FxHashMap<Box<str>, ResourceAddress>,
}

impl AddressReader {
    pub(crate) fn new(quoting: Quoting) -> Self {
        Self { quoting, families: FxHashMap::default() }
    }

    pub(crate) fn read(&mut self, text: &str) -> Result<InstanceAddress, AddressError> {
        self.keyed(text).map_or_else(|| InstanceAddress::parse(text, self.quoting), Ok)
    }

    /// `None` where the last bracket does not open the instance's key, as when the key holds one.
    fn keyed(&mut self, text: &str) -> Option<InstanceAddress> {
        let (family, rest) = text.split_at(text.strip_suffix(']')?.rfind('[')?);
        let mut cursor = Cursor { rest, quoting: self.quoting };
        let key = cursor.key().ok().filter(|_| cursor.rest.is_empty())?;
        if let Some(known) = self.families.get(family) {
            return Some(known.instance(key));
        }
        let whole = InstanceAddress::parse(text, self.quoting).ok()?;
        self.families.insert(family.into(), whole.family());
        Some(whole)
    }
}

impl FromStr for Endpoint {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        Self::parse(text, Quoting::Hcl)
    }
}

impl TryFrom<String> for Endpoint {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, AddressError> {
        text.parse()
    }
}

impl FromStr for InstanceAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        Self::parse(text, Quoting::Hcl)
    }
}

/// The string that `text` starts with, and what follows it. The engines print values with Go's quoting.
pub(crate) fn unquote(text: &str) -> Option<(String, &str)> {
    let mut cursor = Cursor { rest: text.strip_prefix('"')?, quoting: Quoting::Go };
    Some((cursor.quoted().ok()?.into_owned(), cursor.rest))
}

struct Cursor<'a> {
    rest: &'a str,
    quoting: Quoting,
}

impl<'a> Cursor<'a> {
    fn endpoint(&mut self) -> Parsed<Endpoint> {
        let mut steps = Vec::new();
        while self.eat("module.") {
            steps.push(ModuleStep { name: Name::new(self.identifier()?), key: self.key()? });
            if self.rest.is_empty() {
                return Ok(Endpoint::Module(steps.into_iter().collect()));
            }
            self.expect(".", "a dot after the module")?;
        }
        let module: ModuleInstance = steps.into_iter().collect();
        let resource = self.resource()?;
        let key = self.key()?;
        if !self.rest.is_empty() {
            return Err("nothing after the resource's name and key");
        }
        Ok(Endpoint::Resource(InstanceAddress { module, resource, key }))
    }

    fn resource(&mut self) -> Parsed<Resource> {
        let first = self.identifier()?;
        self.expect(".", "TYPE.NAME or module.NAME")?;
        let second = self.identifier()?;
        let prefixed = match first {
            "resource" => Some(Mode::Managed),
            "data" => Some(Mode::Data),
            "ephemeral" => Some(Mode::Ephemeral),
            _ => None,
        };
        let (mode, resource_type, name) = match prefixed {
            Some(mode) if self.eat(".") => (mode, second, self.identifier()?),
            _ => (Mode::Managed, first, second),
        };
        if resource_type == "module" {
            // It would print as a module's address.
            return Err("a resource type other than `module`");
        }
        Ok(Resource { mode, resource_type: ResourceType::new(resource_type), name: Name::new(name) })
    }

    fn identifier(&mut self) -> Parsed<&'a str> {
        let belongs = |c: char| {
            if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' || c == '-' } else { crate::text::is_printable(c) }
        };
        let (identifier, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        if identifier.is_empty() { Err("a name") } else { Ok(identifier) }
    }

    fn key(&mut self) -> Parsed<InstanceKey> {
        if !self.eat("[") {
            return Ok(InstanceKey::None);
        }
        let key = if self.eat("\"") {
            InstanceKey::text(&self.quoted()?)
        } else {
            let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
            self.rest = rest;
            InstanceKey::Index(digits.parse().map_err(|_| KEY)?)
        };
        self.expect("]", KEY)?;
        Ok(key)
    }

    fn quoted(&mut self) -> Parsed<Cow<'a, str>> {
        if let Some((plain, rest)) = self.rest.split_once('"').filter(|(plain, _)| !plain.contains(['\\', '{'])) {
            self.rest = rest;
            return Ok(plain.into());
        }
        let mut text = String::new();
        loop {
            match self.next().ok_or("a closing quote")? {
                '"' => return Ok(text.into()),
                '\\' => text.push(self.escape().ok_or("a valid escape sequence")?),
                '$' if self.quoting == Quoting::Hcl && self.eat("${") => text.push_str("${"),
                '%' if self.quoting == Quoting::Hcl && self.eat("%{") => text.push_str("%{"),
                character => text.push(character),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        match self.next()? {
            literal @ ('"' | '\\') => Some(literal),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'a' => Some('\x07'),
            'b' => Some('\x08'),
            'f' => Some('\x0c'),
            'v' => Some('\x0b'),
            'x' => self.code_point(2),
            'u' => self.code_point(4),
            'U' => self.code_point(8),
            _ => None,
        }
    }

    fn code_point(&mut self, length: usize) -> Option<char> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str, expected: &'static str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(expected) }
    }
}
