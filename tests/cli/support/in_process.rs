//! Does what some commands do, through the libraries, for tests that would otherwise start
//! thousands of processes. No other test file should depend on the crates' internals.

use std::path::Path;

use anyhow::Result;
use memkit_core::{Entry, Env, Kind, ListKey, Selector, Status};
use memkit_kit::learning::tend::{self, TendDigest};
use memkit_kit::ops::close::{self, Closing};
use memkit_kit::ops::edit::{self, Revision};
use memkit_kit::ops::fact::Fact;
use memkit_kit::ops::tidy::{self, Expired};
use memkit_kit::ops::wait::{self, NewItem};
use memkit_kit::ops::{done, forget, log, note};
use memkit_kit::{Actor, Input, Kit};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Audience, Project};
use memkit_store::{Purpose, Scope, Search, SearchFilter, Store};

use crate::support::sandbox::Sandbox;

/// Works on the files of a [`Sandbox`], with the same folders and clock as its programs. Like them,
/// it keeps nothing in memory from one command to the next.
pub(crate) struct InProcess<'a> {
    root: &'a Path,
    env: Env,
}

/// An option of `memkit edit`, with its value.
pub(crate) enum Edit<'a> {
    Title(&'a str),
    Text(&'a str),
    Owner(&'a str),
    Cue(&'a str),
}

/// What `list` and `search` go by.
#[derive(Debug, PartialEq)]
pub(crate) struct Answers {
    listed: Vec<Entry>,
    found: Vec<(Entry, f32)>,
}

impl<'a> InProcess<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox) -> Self {
        let mut env = Env::isolated(&sandbox.own(""), sandbox.now.get().parse().unwrap());
        env.home = sandbox.home.clone();
        env.config = sandbox.own("");
        env.agent_file_names = memkit_agent::AGENT_FILE_NAMES;
        Self { root: &sandbox.root, env }
    }

    pub(crate) fn with_cache_in(mut self, folder: &Path) -> Self {
        self.env.cache = folder.to_owned();
        self
    }
}

/// Reading.
impl InProcess<'_> {
    pub(crate) fn list_and_search(&self, text: &str) -> Answers {
        let search = Search {
            purpose: Purpose::Search,
            text,
            limit: 10,
            filter: SearchFilter::All,
            closeness: None,
        };
        self.read(|store| {
            let found = store.search(&search).entries.into_iter();
            let found = found.map(|ranked| (ranked.entry, ranked.score)).collect();
            Answers { listed: store.entries(None), found }
        })
    }

    pub(crate) fn titles(&self) -> Vec<String> {
        self.read(|store| store.entries(None).into_iter().map(|entry| entry.title).collect())
    }

    /// The text of each, sorted.
    pub(crate) fn open_items(&self) -> Vec<String> {
        let items = self.read(|store| store.entries(Some(Kind::Waiting)));
        let open = items.into_iter().filter(|item| item.status == Status::Open);
        let mut texts: Vec<String> = open.map(|item| item.body).collect();
        texts.sort_unstable();
        texts
    }

    fn read<T>(&self, read: impl Fn(&Store) -> T) -> T {
        Store::with(&self.env, &Project::find(&self.env, self.root), Scope::Live, read)
    }
}

/// Writing. Each is named after its command.
impl InProcess<'_> {
    pub(crate) fn log(&self, text: &str) -> Result<()> {
        self.write(|kit, transaction| log::log(kit, transaction, text))
    }

    pub(crate) fn wait(&self, text: &str) -> Result<()> {
        let promise = NewItem { text: text.into(), ..NewItem::default() };
        self.write(|kit, transaction| wait::wait(kit, transaction, &promise))
    }

    pub(crate) fn done(&self, id: &str) -> Result<()> {
        self.write(|kit, transaction| done::done(kit, transaction, &Selector::new(id)))
    }

    pub(crate) fn note(&self, title: &str, why: &str, replaces: Option<&str>) -> Result<()> {
        let fact = Fact {
            entry: Entry { title: title.into(), ..Entry::default() },
            why: Some(why.into()),
            replaces: replaces.map(Selector::new),
            ..Fact::default()
        };
        self.write(|kit, transaction| note::note(kit, transaction, &fact))
    }

    pub(crate) fn edit(&self, id: &str, option: Edit) -> Result<()> {
        let mut revision = Revision::default();
        match option {
            Edit::Title(title) => revision.words.title = Some(title.into()),
            Edit::Text(text) => revision.words.text = Some(text.into()),
            Edit::Owner(owner) => revision.owner = Some(owner.into()),
            Edit::Cue(cue) => revision.added[ListKey::Cues].push(cue.into()),
        }
        self.write(|kit, transaction| edit::edit(kit, transaction, &Selector::new(id), &revision))
    }

    pub(crate) fn forget(&self, id: &str) -> Result<()> {
        let id = Selector::new(id);
        self.write(|kit, transaction| forget::forget(kit, transaction, &id))
    }

    pub(crate) fn tidy(&self, days: u32) -> Result<()> {
        self.write(|kit, transaction| tidy::tidy(kit, transaction, days, Expired::Listed))
    }

    pub(crate) fn close(&self, summary: &str, next: &str) -> Result<()> {
        let closing = Closing {
            summary: Some(summary.into()),
            next: Some(next.into()),
            ..Closing::default()
        };
        self.write(|kit, transaction| {
            close::close(kit, transaction, &closing, &close::Closer::default())
        })
    }

    /// Like a pass in the background, adds a private note, and a line to a list of its own.
    pub(crate) fn note_in_background(&self, title: &str) -> Result<()> {
        let entry = Entry { title: title.into(), ..Entry::default() };
        let fact = Fact { entry, why: Some("said so".into()), ..Fact::default() };
        self.write(|kit, transaction| {
            transaction.mark_background();
            let list = kit.project.pack_or_default().private().unwrap().home().join("list.txt");
            let lines = transaction.text(&list)?;
            transaction.write(&list, format!("{lines}{title}\n"))?;
            note::note(&kit.for_audience(Audience::Private), transaction, &fact)
        })
    }

    /// What a pass would ask a model to tend.
    pub(crate) fn tend_digest(&self, asked: &[u64], tokens: usize) -> TendDigest {
        self.with_kit(|kit| tend::digest(kit, &asked.iter().copied().collect(), tokens))
    }

    fn write<T>(&self, operation: impl Fn(&Kit, &mut Transaction) -> Result<T>) -> Result<()> {
        self.with_kit(|kit| kit.apply(operation).map(drop))
    }

    fn with_kit<T>(&self, run: impl FnOnce(&Kit) -> T) -> T {
        let kit = Kit {
            env: &self.env,
            project: &Project::find(&self.env, self.root),
            agent: memkit_agent::DEFAULT,
            actor: Actor::User,
            input: Input::Checked,
            audience: Audience::Shared,
            warn: &|_| {},
        };
        run(&kit)
    }
}
