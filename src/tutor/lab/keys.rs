//! Lines of OpenSSH's `authorized_keys`, each of which locks one key to one student's tutor.

use itertools::Itertools;

use crate::format::ReadError;

/// Ends each line that we write, before the student's key in the roster.
const MARK: &str = "fsmtutor:";
const KINDS: [&str; 7] = [
    "ssh-ed25519",
    "ssh-rsa",
    "ecdsa-sha2-nistp256",
    "ecdsa-sha2-nistp384",
    "ecdsa-sha2-nistp521",
    "sk-ssh-ed25519@openssh.com",
    "sk-ecdsa-sha2-nistp256@openssh.com",
];

/// A known kind and Base64, and so nothing that sshd could take for an option.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PublicKey {
    kind: &'static str,
    data: String,
}

impl PublicKey {
    /// The keys of a file, without their comments.
    pub fn read_all(text: &str) -> Result<Vec<Self>, ReadError> {
        const SHORTEST: usize = 68;
        let (mut keys, mut start) = (Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            let place = start..start + line.trim_end().len();
            start += line.len();
            let mut words = line.split_whitespace();
            let Some(first) = words.next().filter(|word| !word.starts_with('#')) else {
                continue;
            };
            let is_base_64 = |data: &&str| {
                data.len() >= SHORTEST
                    && data.len().is_multiple_of(4)
                    && data
                        .bytes()
                        .all(|c| c.is_ascii_alphanumeric() || b"+/=".contains(&c))
            };
            let cause = match (
                KINDS.into_iter().find(|&kind| kind == first),
                words.next().filter(is_base_64),
            ) {
                (Some(kind), Some(data)) => {
                    keys.push(Self {
                        kind,
                        data: data.to_owned(),
                    });
                    continue;
                }
                (Some(_), None) => "this key is cut off or damaged",
                _ if text.contains("PRIVATE KEY") || first.starts_with("PuTTY") => {
                    return Err(ReadError::at(
                        0..0,
                        "this is a private key; the student should make a new pair, and send the .pub file",
                    ));
                }
                _ if first == "----" => {
                    "this key is in the SSH2 format; `ssh-keygen -i -f FILE` converts it"
                }
                _ => {
                    "a line starts with the kind of its key, such as ssh-ed25519, and has no options"
                }
            };
            return Err(ReadError::at(place, cause));
        }
        Some(keys)
            .filter(|keys| !keys.is_empty())
            .ok_or_else(|| ReadError::at(0..0, "there is no key in it"))
    }

    /// Lets this key run the command of these words, and nothing else.
    pub fn line(&self, student: &str, command: &[String]) -> Result<String, String> {
        // The words pass through sshd's quotes and then the shell's, and these signs could end either.
        let is_safe =
            |word: &&String| !word.contains(|c: char| c.is_control() || "'\"\\!".contains(c));
        if let Some(word) = command.iter().find(|word| !is_safe(word)) {
            return Err(format!(
                "`{word}` has a quote, a backslash, a `!` or a control character; move it to a plainer path"
            ));
        }
        let is_plain = |word: &str| {
            word.chars()
                .all(|c| c.is_ascii_alphanumeric() || "/-_.=".contains(c))
        };
        let mut words = command.iter().map(|word| {
            if is_plain(word) {
                word.clone()
            } else {
                format!("'{word}'")
            }
        });
        Ok(format!(
            "restrict,pty,command=\"{}\" {} {} {MARK}{}",
            words.join(" "),
            self.kind,
            self.data,
            super::slug(student)
        ))
    }
}

/// The file with `lines` in place of those that we wrote before for the same students. Of two lines
/// for one key sshd takes the first, so last week's must go. The error names a key that the file
/// lets in by a line of someone else's.
pub fn merged(file: &str, lines: &[String]) -> Result<String, String> {
    let ends = |line: &str| {
        line.rsplit(' ')
            .next_tuple()
            .map(|(mark, data)| (mark.to_owned(), data.to_owned()))
    };
    let new = lines.iter().filter_map(|line| ends(line)).collect_vec();
    let mut kept = Vec::new();
    for (number, line) in (1..).zip(file.lines()) {
        let has_key = new
            .iter()
            .find(|(_, data)| line.contains(data.as_str()) && !line.trim_start().starts_with('#'));
        match (
            ends(line).filter(|(mark, _)| mark.starts_with(MARK)),
            has_key,
        ) {
            (Some((mark, _)), _)
                if has_key.is_some() || new.iter().any(|(known, _)| *known == mark) => {}
            (None, Some((mark, _))) => {
                return Err(format!(
                    "line {number} has the key of {} already, and would win; remove that line",
                    &mark[MARK.len()..]
                ));
            }
            _ => kept.push(line),
        }
    }
    Ok(kept
        .into_iter()
        .chain(lines.iter().map(String::as_str))
        .map(|line| format!("{line}\n"))
        .collect())
}
