//! The readers of rosters, hand-ins, keys, suites, logs and protocols.
#![no_main]

use fsmtutor::engine::model::{InputId, Names};
use fsmtutor::format::{self, words};
use fsmtutor::runner::{Log, Protocol};
use fsmtutor::tutor::lab::keys::PublicKey;
use fsmtutor::tutor::lab::{Columns, HandIn, read_roster};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = format::Encoding::UTF_8.decode(bytes) else {
        return;
    };
    let alphabet: Names<InputId> = ["a", "b", "ab", "f(1,2)", "é x"].into_iter().collect();
    let errors = [
        read_roster(&text, &Columns::default()).err(),
        HandIn::read(&text).err(),
        PublicKey::read_all(&text).err(),
        Log::read(&text).err(),
        Protocol::read(&text).err(),
        words::read_words(&text, &alphabet).err(),
        words::read_set(&text, &alphabet).err(),
    ];
    for error in errors.into_iter().flatten() {
        error.render("file", &text);
    }
});
