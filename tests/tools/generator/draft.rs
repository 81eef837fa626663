//! Makes up an old part that suits a recipe, so that each replacement will leave a trace.

use super::dice::Dice;
use super::model::{
    Encoding, Keepers, Layout, List, Member, Module, Mount, Object, Part, Reading, Repetition, Server, Source,
    SourceKind, Spread, Use, User, UserKind,
};
use super::names::{COLOURS, PLAIN_LABELS, TENANTS, VERSIONS, kebab};
use super::recipe::{Recipe, Refactoring, Replacement};

pub struct Draft {
    pub part: Part,
    /// Names for the members that may join.
    pub newcomers: Vec<&'static str>,
}

/// The least that each source's users must show.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trace {
    /// It may even be unused.
    None,
    /// One user shows whose source it is, in a value that the plan knows.
    MemberName,
    /// One user is a file. A plain value that differs could be an edit, but a path cannot.
    Path,
}

/// `server` is where the part keeps its Vault objects, if it is to have any.
pub fn draft(dice: &mut Dice, recipe: Recipe, server: Option<Server>) -> Draft {
    let repetition = repetition(dice, recipe);
    let (members, newcomers) = members(dice, recipe, repetition);
    let (wrapper, modules) = modules(dice, recipe);
    let part = Part {
        topic: dice.name(),
        list: dice.pick(&[List::Local, List::Variable]),
        members,
        repetition,
        wrapper,
        modules,
        sources: Vec::new(),
        users: Vec::new(),
        server: server.unwrap_or(Server::Default),
        mount: None,
    };
    let mut drafter = Drafter { dice, recipe, part, in_vault: server.is_some() };
    drafter.add_sources();
    drafter.add_users();
    drafter.choose_plain_labels();
    Draft { part: drafter.part, newcomers }
}

pub fn module(dice: &mut Dice) -> Module {
    Module { label: dice.name(), folder: kebab(&dice.name()) }
}

pub fn member(dice: &mut Dice, name: &str, rotation: usize) -> Member {
    Member { identity: dice.identity(), name: name.to_owned(), rotation }
}

fn repetition(dice: &mut Dice, recipe: Recipe) -> Repetition {
    use Repetition::*;
    match (recipe.refactoring, recipe.replacement) {
        (Some(Refactoring::CountToForEach | Refactoring::Shift), _) => Count,
        // Under `count`, a newcomer at the index of a renamed leaver would look like a rename with an edit.
        (_, Some(Replacement::Tenant | Replacement::BlueGreen | Replacement::RotationByKey)) => {
            dice.pick(&[Copies, ForEach])
        }
        (_, Some(Replacement::LookAlike)) => Single,
        _ => dice.weighted(&[(5, Single), (1, Copies), (1, Count), (3, ForEach)]),
    }
}

fn members(dice: &mut Dice, recipe: Recipe, repetition: Repetition) -> (Vec<Member>, Vec<&'static str>) {
    let (mut names, count) = match recipe.replacement {
        Some(Replacement::BlueGreen) => (dice.pick(COLOURS).to_vec(), 1),
        Some(Replacement::RotationByKey) => (dice.pick(VERSIONS).to_vec(), dice.between(1..=2)),
        replacement => {
            let count = match repetition {
                Repetition::Single => 1,
                Repetition::Count => dice.between(2..=4),
                _ if replacement == Some(Replacement::Tenant) => dice.between(1..=3),
                _ => dice.between(2..=3),
            };
            let tenants = dice.pick(TENANTS);
            (dice.shuffled(tenants), count)
        }
    };
    let newcomers = names.split_off(count);
    // With 1, 2, 3, a bump gives each member its neighbour's old keepers.
    let step = dice.between(0..=1);
    (names.iter().enumerate().map(|(index, name)| member(dice, name, 1 + index * step)).collect(), newcomers)
}

fn modules(dice: &mut Dice, recipe: Recipe) -> (Option<Module>, Vec<Module>) {
    let (wrapped, depth) = match (recipe.refactoring, recipe.replacement) {
        (Some(Refactoring::Unwrap), _) => dice.weighted(&[(2, (true, 0)), (3, (false, 1)), (1, (false, 2))]),
        (Some(Refactoring::Wrap), _) => dice.weighted(&[(4, (false, 0)), (1, (false, 1))]),
        (_, Some(Replacement::RotationByModule)) => (false, 1),
        _ => dice.weighted(&[(6, (false, 0)), (1, (true, 0)), (3, (false, 1)), (1, (false, 2))]),
    };
    (wrapped.then(|| module(dice)), (0..depth).map(|_| module(dice)).collect())
}

struct Drafter<'a> {
    dice: &'a mut Dice,
    recipe: Recipe,
    part: Part,
    in_vault: bool,
}

impl Drafter<'_> {
    fn add_sources(&mut self) {
        use SourceKind::*;
        let replacement = self.recipe.replacement;
        for index in 0..self.dice.weighted(&[(3, 1), (2, 2)]) {
            // Few lengths, so that unrelated parts often have equal settings.
            let password = Password { length: self.dice.pick(&[16, 24, 24, 32]) };
            let id = Id { length: self.dice.pick(&[4, 8]) };
            let pet = Pet { prefixed: self.dice.percent(30) };
            let kinds = [(10, password), (3, Key), (1, Bytes), (1, Text), (3, id), (3, pet), (1, Uuid), (1, Time)];
            let is_rotated = match replacement {
                Some(Replacement::RotationByModule | Replacement::RotationByKey) => true,
                Some(Replacement::RotationByName | Replacement::RotationByKeepers) => index == 0,
                _ => false,
            };
            let has_rotating_keepers = is_rotated && replacement == Some(Replacement::RotationByKeepers);
            let fits = |kind: SourceKind| match has_rotating_keepers {
                true => kind != Key,
                // Only a credential's name raises doubt by its version alone.
                false => !is_rotated || kind.is_credential(),
            };
            let kind = self.dice.weighted(&kinds.into_iter().filter(|(_, kind)| fits(*kind)).collect::<Vec<_>>());
            let keepers = match kind {
                _ if has_rotating_keepers => Keepers::Rotation,
                Key => Keepers::None,
                _ => self.dice.weighted(&[(8, Keepers::None), (1, Keepers::MemberName), (1, Keepers::Rotation)]),
            };
            // The first lies deepest, so that no module is empty.
            let depth = if index == 0 || is_rotated { self.part.modules.len() } else { self.any_depth() };
            let object = self.object(Spread::PerMember, depth);
            self.part.sources.push(Source { object, kind, keepers, port: self.dice.name(), edited: false });
        }
    }

    fn add_users(&mut self) {
        let trace = self.trace();
        for source in 0..self.part.sources.len() {
            let needs_vault_user = self.in_vault && source == 0;
            if trace == Trace::None && !needs_vault_user && self.dice.percent(10) {
                continue;
            }
            if source > 0 && self.dice.percent(35) && self.share_first_user(source) {
                continue;
            }
            let (kind, spread) = match trace {
                _ if needs_vault_user => (self.vault_secret(), Spread::PerMember),
                Trace::None => self.any_user(source),
                Trace::MemberName => (self.naming_user(source), Spread::PerMember),
                Trace::Path => (self.dice.pick(&[UserKind::File, UserKind::SensitiveFile]), Spread::PerMember),
            };
            self.add_user(kind, spread, Some(source));
            if self.dice.percent(35) {
                let (kind, spread) = self.any_user(source);
                self.add_user(kind, spread, Some(source));
            }
        }
        if self.in_vault && self.dice.percent(60) {
            self.add_user(UserKind::VaultPolicy, Spread::PerMember, None);
        } else if self.dice.percent(25) {
            let kind = self.dice.pick(&[UserKind::File, UserKind::Record, UserKind::Null]);
            self.add_user(kind, Spread::PerMember, None);
        }
    }

    fn trace(&self) -> Trace {
        match (self.recipe.refactoring, self.recipe.replacement) {
            (_, Some(Replacement::LookAlike)) => Trace::Path,
            (Some(Refactoring::CountToForEach | Refactoring::Shift), _) => Trace::MemberName,
            // The version in the name is the trace.
            (_, None | Some(Replacement::RotationByName | Replacement::RotationByModule)) => Trace::None,
            (_, Some(_)) => Trace::MemberName,
        }
    }

    fn vault_secret(&mut self) -> UserKind {
        self.dice.pick(&[UserKind::VaultSecret, UserKind::VaultSecretV2])
    }

    fn naming_user(&mut self, source: usize) -> UserKind {
        use UserKind::*;
        let mut kinds = vec![(3, File), (4, SensitiveFile), (3, Record), (1, Trigger), (1, Null)];
        if self.part.sources[source].kind == SourceKind::Key {
            kinds.push((4, Certificate));
        }
        if self.part.repetition == Repetition::Copies {
            kinds.push((4, Output));
        }
        if self.in_vault {
            kinds.push((8, self.vault_secret()));
        }
        self.dice.weighted(&kinds)
    }

    fn any_user(&mut self, source: usize) -> (UserKind, Spread) {
        use UserKind::*;
        let mut users = vec![
            (10, (self.naming_user(source), Spread::PerMember)),
            (2, (Opaque, Spread::PerMember)),
            (3, (Output, Spread::Shared)),
            (1, (SensitiveFile, Spread::Shared)),
            (1, (Record, Spread::Shared)),
        ];
        if matches!(self.part.sources[source].kind, SourceKind::Id { .. } | SourceKind::Pet { .. }) {
            users.push((5, (SuffixedFile, Spread::PerMember)));
        }
        self.dice.weighted(&users)
    }

    /// Lets one user hold two sources, as a file holds a user name and a password.
    fn share_first_user(&mut self, source: usize) -> bool {
        let Some(User { kind, layout, object, .. }) = self.part.users.first() else { return false };
        let has_room = *layout != Layout::Bare && !matches!(kind, UserKind::Certificate | UserKind::SuffixedFile);
        if has_room && object.spread == Spread::PerMember {
            let used = self.use_of(source, *kind);
            self.part.users[0].uses.push(used);
            return true;
        }
        false
    }

    fn add_user(&mut self, kind: UserKind, spread: Spread, source: Option<usize>) {
        use Layout::*;
        // What a rotated module holds is rotated with it, so the users stay outside.
        let is_outside = spread == Spread::Shared
            || kind == UserKind::Output
            || self.recipe.replacement == Some(Replacement::RotationByModule);
        let depth = if is_outside { 0 } else { self.any_depth() };
        let layout = match source {
            Some(_) => self.dice.weighted(&[(3, Bare), (3, Lines), (2, Url), (3, Json), (1, Base64Json)]),
            None => self.dice.pick(&[Lines, Json]),
        };
        let uses = source.map(|source| self.use_of(source, kind)).into_iter().collect();
        let object = self.object(spread, depth);
        self.part.users.push(User { object, kind, role: kebab(&self.dice.name()), layout, uses, edited: false });
        if kind == UserKind::VaultSecret && self.part.mount.is_none() {
            self.part.mount = Some(Mount { object: self.object(Spread::Shared, 0), role: kebab(&self.dice.name()) });
        }
    }

    fn use_of(&mut self, source: usize, user: UserKind) -> Use {
        use Encoding::*;
        let attribute = match user {
            UserKind::Certificate => "private_key_pem",
            _ => self.dice.pick(self.part.sources[source].kind.attributes()),
        };
        let encoding = match user {
            UserKind::Certificate | UserKind::SuffixedFile => Plain,
            _ => self.dice.weighted(&[(7, Plain), (1, Base64), (1, Url), (1, Sha256)]),
        };
        Use { reading: Reading { source, attribute }, encoding, through_local: self.dice.percent(20) }
    }

    fn object(&mut self, spread: Spread, depth: usize) -> Object {
        Object { identity: self.dice.identity(), label: self.dice.name(), plain_label: None, depth, spread }
    }

    fn any_depth(&mut self) -> usize {
        let deepest = self.part.modules.len();
        if self.dice.percent(50) { deepest } else { self.dice.between(0..=deepest) }
    }

    /// Only the first object of each type gets one, or two addresses would collide.
    fn choose_plain_labels(&mut self) {
        if self.dice.percent(40) {
            return;
        }
        let label = self.dice.pick(PLAIN_LABELS);
        let sources =
            self.part.sources.iter_mut().map(|source| (Some(source.kind.resource_type()), &mut source.object));
        let users = self.part.users.iter_mut().map(|user| (user.kind.resource_type(), &mut user.object));
        let mut seen = std::collections::BTreeSet::new();
        for (resource_type, object) in sources.chain(users) {
            object.plain_label = seen.insert(resource_type).then_some(label);
        }
    }
}
