//! Saving off the thread that draws.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::{Document, Documents, Trouble};

type Save = Box<dyn Fn(&Documents, &str, &mut Vec<Trouble>) -> Result<(), Trouble> + Send>;

enum Order {
    Save(String, Save),
    Flush(Sender<Result<(), String>>),
}

/// What the saving thread has to tell.
#[derive(Debug)]
pub enum News {
    Trouble(Trouble),
    /// Saving failed before, and now everything is saved.
    Recovered,
}

/// A handle to the saving thread. A change is written at once; those that come while the disk
/// is busy are written together. One that fails is tried again with the next.
#[derive(Clone, Debug)]
pub struct Saver(Sender<Order>);

impl Saver {
    pub fn start(documents: Documents, tell: impl Fn(News) + Send + 'static) -> Self {
        let (orders, inbox) = mpsc::channel();
        thread::spawn(move || serve(&documents, &inbox, tell));
        Self(orders)
    }

    /// `document` replaces any unwritten one of that name, so it must hold all that one held.
    pub fn save<T: Document>(&self, name: impl Into<String>, document: T) {
        let save: Save = Box::new(move |documents, name, troubles| {
            documents.save(name, document.clone(), troubles)
        });
        // The thread lives as long as any handle.
        let _ = self.0.send(Order::Save(name.into(), save));
    }

    /// Has other work on the disk done in its turn. It replaces any of that name that still waits.
    pub fn also(&self, name: &str, work: impl Fn() + Send + 'static) {
        let save: Save = Box::new(move |_, _, _| {
            work();
            Ok(())
        });
        let _ = self.0.send(Order::Save(name.to_owned(), save));
    }

    /// Waits until everything is on disk, or says why it is not.
    pub fn flush(&self) -> Result<(), String> {
        let (reply, replied) = mpsc::channel();
        let _ = self.0.send(Order::Flush(reply));
        replied.recv().map_err(|gone| gone.to_string())?
    }
}

fn serve(documents: &Documents, inbox: &Receiver<Order>, tell: impl Fn(News)) {
    let mut pending = BTreeMap::new();
    let mut failing = false;
    while let Ok(first) = inbox.recv() {
        let mut waiting = Vec::new();
        for order in [first].into_iter().chain(inbox.try_iter()) {
            match order {
                Order::Save(name, save) => drop(pending.insert(name, save)),
                Order::Flush(reply) => waiting.push(reply),
            }
        }
        let (mut troubles, mut failure) = (Vec::new(), None);
        pending.retain(|name, save| {
            let failed = save(documents, name, &mut troubles).err();
            failed.map(|trouble| failure = Some(trouble)).is_some()
        });
        let result = failure.as_ref().map_or(Ok(()), |f| Err(f.to_string()));
        if std::mem::replace(&mut failing, failure.is_some()) && !failing {
            tell(News::Recovered);
        }
        for trouble in troubles.into_iter().chain(failure) {
            tell(News::Trouble(trouble));
        }
        for reply in waiting {
            let _ = reply.send(result.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn what_could_not_be_saved_is_saved_once_the_disk_allows() {
        let folder = tempfile::tempdir().unwrap();
        let blocked = folder.path().join("data");
        std::fs::write(&blocked, "a file where the folder should be").unwrap();
        let documents = Documents::new(blocked.clone());
        let (tell, news) = mpsc::channel();
        let saver = Saver::start(documents.clone(), move |item| tell.send(item).unwrap());

        saver.save("n", BTreeSet::from([7]));
        assert!(saver.flush().unwrap_err().contains("not being saved"));
        std::fs::remove_file(blocked).unwrap();
        saver.flush().unwrap();

        assert_eq!(
            documents.load("n", &mut Vec::new()),
            Some(BTreeSet::from([7u32]))
        );
        assert!(matches!(news.try_iter().last(), Some(News::Recovered)));
    }
}
