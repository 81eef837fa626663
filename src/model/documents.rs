//! The arguments and outputs that are made of several instances of one list.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Model, New};

/// An attribute of a user, or with `None` a root output.
pub(crate) type Document<'m> = (Option<New>, &'m str);

/// A link of some user, by its position among the user's.
struct Reader {
    user: New,
    link: usize,
    reads_several: bool,
}

/// By the first instance of each run that a link refers to.
#[derive(Default)]
pub(super) struct Readers(OnceLock<FxHashMap<New, Vec<Reader>>>);

impl Model<'_> {
    /// Those that refer to more than one of the instances.
    pub(crate) fn documents_of(&self, news: impl Iterator<Item = New>) -> FxHashSet<Document<'_>> {
        let readers = self.readers.0.get_or_init(|| self.find_readers());
        let (mut first_read, mut documents) = (FxHashMap::default(), FxHashSet::default());
        for new in news {
            let users = readers.get(&new).into_iter().flatten().map(|Reader { user, link, reads_several }| {
                ((Some(*user), self[*user].links[*link].path.attribute()), *reads_several)
            });
            let outputs = self.new_outputs(new).iter().map(|path| ((None, path.attribute()), false));
            for (document, reads_several) in users.chain(outputs) {
                let is_shared = *first_read.entry(document).or_insert(new) != new || reads_several;
                documents.extend(is_shared.then_some(document));
            }
        }
        documents
    }

    /// The user's attributes that go through something which could not be read.
    pub(crate) fn unread_documents(&self, user: New) -> impl Iterator<Item = Document<'_>> {
        let unread = self[user].links.iter().filter(move |link| link.is_blind && !self.may_take_one_item(user));
        unread.map(move |link| (Some(user), link.path.attribute()))
    }

    /// Without the code, a counted user seems to read the whole list where it takes one item.
    fn may_take_one_item(&self, user: New) -> bool {
        self.is_in_a_list(user) && !self.has_files(&self[user])
    }

    fn find_readers(&self) -> FxHashMap<New, Vec<Reader>> {
        let mut readers: FxHashMap<New, Vec<Reader>> = FxHashMap::default();
        for user in self.ids().map(New).filter(|user| !self[*user].links.is_empty()) {
            if self.may_take_one_item(user) {
                continue;
            }
            for (link, own) in self[user].links.iter().enumerate().filter(|(_, own)| !own.is_blind) {
                for mut run in own.targets.iter().flat_map(|target| target.ranges.iter().cloned()) {
                    if let Some(first) = run.find(|node| self[*node].change.is_desired()) {
                        let reads_several = run.next().is_some_and(|next| self[next].family == self[first].family);
                        readers.entry(New(first)).or_default().push(Reader { user, link, reads_several });
                    }
                }
            }
        }
        readers
    }
}
