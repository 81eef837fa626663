//! The wording of moved blocks that do harm.

use serde_json::{Value, json};

use super::Report;
use super::outline::{Entry, Section, Tone};
use crate::analysis::{BlockFault, Consumer, FaultyBlock};
use crate::stack::ChangeId;
use crate::text::{counted, printable};

impl Report<'_> {
    pub(super) fn faulty_block_section(&self) -> Section {
        let blocks = &self.analysis.faulty_blocks;
        let entries = self.entries(blocks, |own| own.objects[0].stack, |report, own| report.faulty_block_entry(own));
        Section { title: counted(blocks.len(), "faulty moved block"), tone: Tone::Danger, entries }
    }

    pub(super) fn faulty_block_entry(&self, faulty: &FaultyBlock) -> Entry {
        let (from, to) = self.block_ends(faulty);
        let place =
            faulty.location.as_ref().map(|own| format!("{}:{}: ", printable(&own.path.to_string_lossy()), own.line));
        let block = self.in_stack(faulty.objects[0].stack, &format_args!("{from} → {to}"));
        Entry { headline: format!("{}{block}", place.unwrap_or_default()), details: self.harm(faulty).into() }
    }

    pub(super) fn faulty_block_json(&self, faulty: &FaultyBlock) -> Value {
        let ((from, to), [explanation, remedy]) = (self.block_ends(faulty), self.harm(faulty));
        let kind = match faulty.fault {
            BlockFault::Crossed { .. } => "crossed",
            BlockFault::Undeclared { .. } => "undeclared",
            BlockFault::Skipped => "skipped",
        };
        json!({
            "kind": kind,
            "from": from,
            "to": to,
            "source": faulty.objects[0].stack,
            "location": faulty.location,
            "objects": faulty.objects.iter().map(|id| self.stored(*id)).collect::<Value>(),
            "explanation": explanation,
            "remedy": remedy,
        })
    }

    fn block_ends(&self, faulty: &FaultyBlock) -> (String, String) {
        let first = faulty.objects[0];
        let written = faulty.block.as_ref().map(|block| (block.from.to_string(), block.to.to_string()));
        written.unwrap_or_else(|| (self.stored(first), self.address(first)))
    }

    fn stored(&self, id: ChangeId) -> String {
        id.of(self.stacks).stored_address().to_string()
    }

    /// What the block does, and the remedy.
    fn harm(&self, faulty: &FaultyBlock) -> [String; 2] {
        let (first, others) = (faulty.objects[0], faulty.objects.len() - 1);
        let objects = match others {
            0 => format!("{} is", self.stored(first)),
            _ => format!("{} and {others} more are", self.stored(first)),
        };
        let (harm, remedy) = match &faulty.fault {
            BlockFault::Undeclared { lacks_link } => (
                format!("the code does not declare where it leads, so {objects} destroyed"),
                match lacks_link {
                    true => "keep it, and let `tfmoved blocks --write` add the next link; or correct its `to`",
                    false => "correct its `to`",
                }
                .to_owned(),
            ),
            BlockFault::Skipped => (
                format!("the engine skips it, as the state has an object there already, so {objects} destroyed"),
                "move the instances one by one, or take the other object out of the way".to_owned(),
            ),
            BlockFault::Crossed { rightful, wanted_at, user } => {
                let user = user.as_ref().map(|user| match user {
                    Consumer::Resource(id) => format!(", whose value {} holds", self.address(*id)),
                    Consumer::Output(name) => format!(", whose value the output {name} shows"),
                });
                let owner = rightful
                    .map(|id| format!("{} is {}{}", self.address(first), self.stored(id), user.unwrap_or_default()));
                let place = wanted_at.map(|id| format!("{} is {}", self.stored(first), self.name(id)));
                let facts: Vec<String> = owner.into_iter().chain(place).collect();
                (
                    format!(
                        "it crosses {} objects: {}",
                        if others > 1 { (others + 1).to_string() } else { "two".to_owned() },
                        facts.join("; ")
                    ),
                    "delete it, and run tfmoved again".to_owned(),
                )
            }
        };
        [harm, format!("remedy: {remedy}")]
    }
}
