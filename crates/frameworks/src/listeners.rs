//! From a message to what runs for it, and back.

use base_db::{Db, File};
use hir_lite::sketch::files;
use hir_lite::{Def, EdgeKind};
use rustc_hash::FxHashMap;

use crate::clue::Clue;
use crate::findings::{Channel, Listener, Message};
use crate::rule::{self, Phase};
use crate::{lineage, scan};

/// By path.
pub(crate) fn of(db: &dyn Db, channel: Channel, message: &Message) -> Vec<Def> {
    let Message::Type(ty) = message else {
        return by_message(db).get(&(channel, message.clone())).cloned().unwrap_or_default();
    };
    // What listens for a supertype gets its subtypes too.
    let types = lineage::of(db, *ty);
    let naming = base_db::by_path(db, types.iter().flat_map(|&it| files::naming(db, it)));
    let is_its = |it: &&Listener| matches!(it.message, Message::Type(ty) if types.contains(&ty));
    let all = naming.into_iter().flat_map(|file| in_file(db, file));
    all.filter(|it| it.channel == channel).filter(is_its).map(|it| it.def).collect()
}

pub(crate) fn of_kind(db: &dyn Db, kind: EdgeKind) -> Vec<Def> {
    all(db).filter(|it| it.channel.kind == kind).map(|it| it.def).collect()
}

/// To the senders of what a definition listens for.
pub(crate) fn clues(db: &dyn Db, def: Def, channel: Channel) -> Vec<Clue> {
    let mut clues = Vec::new();
    for listener in in_file(db, def.file).iter().filter(|it| it.def == def && it.channel == channel)
    {
        match &listener.message {
            Message::Type(ty) => clues.extend(lineage::heirs(db, *ty).into_iter().map(Clue::Def)),
            Message::Text(text) => clues.extend([Clue::text(text), Clue::Name(text.clone())]),
        }
    }
    clues
}

#[base_db::query]
fn by_message(db: &dyn Db) -> FxHashMap<(Channel, Message), Vec<Def>> {
    let mut by_message = FxHashMap::<_, Vec<_>>::default();
    for Listener { channel, message, def } in all(db) {
        by_message.entry((*channel, message.clone())).or_default().push(*def);
    }
    by_message
}

fn all(db: &dyn Db) -> impl Iterator<Item = &Listener> {
    rule::files(db, Phase::Listeners, ()).iter().flat_map(move |&file| in_file(db, file))
}

fn in_file(db: &dyn Db, file: File) -> &[Listener] {
    &scan::declared(db, file, Phase::Listeners).listeners
}
