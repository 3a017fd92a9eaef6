//! Every reader of machines: no text panics it, and what it reads can be stored and read again.
#![no_main]

use fsmtutor::format::{self, Format};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = format::Encoding::UTF_8.decode(bytes) else {
        return;
    };
    let forced = Format::READ[bytes.len() % Format::READ.len()];
    for format in [None, Some(forced)] {
        match format::read(&text, format) {
            Err(error) => drop(error.render("file", &text)),
            Ok(loaded) => {
                if let Ok(stored) = format::to_text(&loaded.machine, Format::Toml) {
                    let again = format::read(&stored, Some(Format::Toml));
                    assert!(again.is_ok(), "{stored}\n{again:?}");
                }
            }
        }
    }
});
