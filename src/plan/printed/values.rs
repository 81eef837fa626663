//! From a diff to the value on one of its sides, with a record of what the text does not show.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::diff::{Body, Diff, Form, Mark, Member, Side};
use crate::value::{AttributePath, Step, Text, Value};

/// Past this many, the keys at one place are data, and filling them all into each object would take quadratic time.
const MAX_NAMES: usize = 512;

/// The members that the entries of one type show at one place. They are all that is known of its schema.
#[derive(Default)]
pub(super) struct Shape {
    members: BTreeMap<Text, Shape>,
    /// Some object has several blocks of this name.
    repeats: bool,
}

impl Shape {
    pub(super) fn learn(&mut self, body: &Body) {
        let mut counts: FxHashMap<(&Text, bool), usize> = FxHashMap::default();
        for member in &body.members {
            if self.members.len() >= MAX_NAMES && !self.members.contains_key(&member.name) {
                continue;
            }
            let shape = self.members.entry(member.name.clone()).or_default();
            for side in [Side::Before, Side::After].into_iter().filter(|side| member.mark.shows(*side)) {
                let count = counts.entry((&member.name, side == Side::After)).or_default();
                *count += 1;
                shape.repeats |= *count > 1;
            }
            shape.learn_from(&member.value);
        }
    }

    fn learn_from(&mut self, diff: &Diff) {
        match diff {
            Diff::Map(body) => self.learn(body),
            Diff::List(items) => items.iter().for_each(|(_, item)| self.learn_from(item)),
            Diff::Arrow(sides) => sides.iter().for_each(|side| self.learn_from(side)),
            _ => {}
        }
    }
}

/// Reads one side of one entry.
pub(super) struct Reading {
    side: Side,
    steps: Vec<Step>,
    /// The part being read is on this side only. What the engine hides there is empty, and not unchanged.
    is_one_sided: bool,
    pub(super) withheld: Vec<AttributePath>,
    pub(super) sensitive: Vec<AttributePath>,
    pub(super) reformatted: Vec<AttributePath>,
    pub(super) replace_paths: BTreeSet<AttributePath>,
    pub(super) hides_unchanged: bool,
}

impl Reading {
    pub(super) fn new(side: Side, is_one_sided: bool) -> Self {
        let (steps, withheld, sensitive, reformatted, replace_paths) = Default::default();
        Self { side, steps, is_one_sided, withheld, sensitive, reformatted, replace_paths, hides_unchanged: false }
    }

    /// As in plan JSON, a resource has every attribute of its type, if only as null.
    pub(super) fn object(&mut self, body: &Body, shape: &Shape) -> Value {
        let object = self.map(body, shape);
        let nulls = shape.members.keys().map(|name| (name.clone(), Value::Null));
        Value::map(nulls.chain(object.entries().iter().cloned()).collect())
    }

    pub(super) fn output(&mut self, output: &Member) -> Value {
        if output.mark.shows(self.side) {
            self.part(output.mark, &output.value, &Shape::default())
        } else {
            Value::Null
        }
    }

    fn path(&self) -> AttributePath {
        self.steps.as_slice().into()
    }

    fn withhold(&mut self) -> Value {
        self.withheld.push(self.path());
        Value::Unknown
    }

    fn at<T>(&mut self, step: Step, read: impl FnOnce(&mut Self) -> T) -> T {
        self.steps.push(step);
        let value = read(self);
        self.steps.pop();
        value
    }

    fn part(&mut self, mark: Mark, diff: &Diff, shape: &Shape) -> Value {
        let outer = self.is_one_sided;
        self.is_one_sided |= matches!(mark, Mark::Only(_));
        let value = self.value(diff, shape);
        self.is_one_sided = outer;
        value
    }

    fn value(&mut self, diff: &Diff, shape: &Shape) -> Value {
        let side = self.side;
        match diff {
            // An existing object has nothing that is yet to be known.
            Diff::Plain(Value::Unknown) if side == Side::Before => self.withhold(),
            Diff::Plain(value) => value.clone(),
            Diff::Hidden => self.withhold(),
            Diff::Sensitive => {
                self.sensitive.push(self.path());
                self.withhold()
            }
            Diff::Arrow(sides) => self.value(&sides[usize::from(side == Side::After)], shape),
            Diff::Map(body) => self.map(body, shape),
            Diff::List(items) => {
                let shown = items.iter().filter(|(mark, _)| mark.shows(side)).enumerate();
                let read = shown.map(|(at, (mark, item))| self.at(Step::Index(at), |own| own.part(*mark, item, shape)));
                Value::List(read.collect())
            }
            Diff::Heredoc(lines) => {
                self.reformatted.push(self.path());
                let shown = lines.iter().filter(|(mark, _)| mark.shows(side));
                Value::text(&shown.flat_map(|(_, line)| [line, "\n"]).collect::<String>())
            }
            Diff::Document(inner) => {
                let mut reading = Self::new(side, self.is_one_sided);
                let document = reading.value(inner, &Shape::default());
                match json(&document).filter(|_| !reading.hides_unchanged) {
                    Some(json) => {
                        self.reformatted.push(self.path());
                        Value::text(&json.to_string())
                    }
                    None => self.withhold(),
                }
            }
        }
    }

    fn map(&mut self, body: &Body, shape: &Shape) -> Value {
        let (unseen, side) = (Shape::default(), self.side);
        let mut named: BTreeMap<&Text, Vec<&Member>> = BTreeMap::new();
        body.members.iter().for_each(|member| named.entry(&member.name).or_default().push(member));
        let mut entries = Vec::new();
        for (name, members) in &named {
            let shape = shape.members.get(*name).unwrap_or(&unseen);
            let value = self.at(Step::Key((*name).clone()), |own| {
                if members.iter().any(|member| member.forces_replacement) {
                    own.replace_paths.insert(own.path());
                }
                match members[0] {
                    Member { form: Form::Attribute, mark, value, .. } => {
                        mark.shows(side).then(|| own.part(*mark, value, shape))
                    }
                    _ => Some(own.blocks(members, body.hides_blocks, shape)),
                }
            });
            entries.extend(value.map(|value| ((*name).clone(), value)));
        }
        if (body.hides_members || body.hides_blocks) && !self.is_one_sided {
            self.hides_unchanged = true;
            for name in shape.members.keys().filter(|name| !named.contains_key(name)) {
                entries.push((name.clone(), self.at(Step::Key(name.clone()), Self::withhold)));
            }
        }
        Value::map(entries)
    }

    /// All the blocks of one name.
    fn blocks(&mut self, members: &[&Member], hides_blocks: bool, shape: &Shape) -> Value {
        let is_unknown = |member: &Member| matches!(member.value, Diff::Plain(Value::Unknown));
        let side = self.side;
        if side == Side::After && members.iter().any(|member| is_unknown(member)) {
            return Value::Unknown;
        }
        // The engine does not say of which name the hidden ones are.
        let is_the_only_one = matches!(members, [only] if only.mark == Mark::Changed) && !shape.repeats;
        if hides_blocks && !self.is_one_sided && !is_the_only_one {
            return self.withhold();
        }
        let (mut items, mut labelled) = (Vec::new(), Vec::new());
        for member in members.iter().filter(|member| member.mark.shows(side) && !is_unknown(member)) {
            let read = |own: &mut Self| own.part(member.mark, &member.value, shape);
            match &member.form {
                Form::LabelledBlock(label) => labelled.push((label.clone(), self.at(Step::Key(label.clone()), read))),
                _ => items.push(self.at(Step::Index(items.len()), read)),
            }
        }
        if labelled.is_empty() { Value::List(items.into()) } else { Value::map(labelled) }
    }
}

/// `None` if a part is not shown.
fn json(value: &Value) -> Option<serde_json::Value> {
    Some(match value {
        Value::Unknown => return None,
        Value::Null => serde_json::Value::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(digits) => serde_json::Value::Number(digits.parse().ok()?),
        Value::Text(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(json).collect::<Option<Vec<_>>>()?.into(),
        Value::Map(entries) => {
            let members = entries.iter().map(|(key, member)| Some((key.to_string(), json(member)?)));
            members.collect::<Option<serde_json::Map<_, _>>>()?.into()
        }
    })
}
