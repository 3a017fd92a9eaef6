//! The answers to an assignment that the tutor has saved, whether or not they are handed in.

use std::fs::File;
use std::path::Path;

use crate::store::files::{
    PathError, cannot, create_private_folder, refuse_if_filled, write_files,
};
use crate::store::student::drafts_name;
use crate::store::{Attempt, Documents, Draft, Stamp, Student, Trouble};
use crate::tutor::lab::{HandIn, Lab, PosedAssignment, Response, Set};

/// A draft from before the exercise was changed is no answer to it.
fn response(set: &Set, draft: Option<&Draft>) -> Response {
    let attempt = draft.map(|draft| &draft.attempt);
    let attempt = attempt.filter(|attempt| attempt.instance.asks_the_same_as(&set.instance));
    attempt.map_or_else(Response::default, |attempt| Response {
        answer: attempt.answer.clone(),
        saw_solution: attempt.revealed,
    })
}

/// By exercise.
pub fn saved_responses(sets: &[Set], student: &mut Student) -> Vec<Response> {
    sets.iter()
        .map(|set| response(set, student.draft(&set.id)))
        .collect()
}

/// Puts answers that came in a file in the tutor, so that it shows them and does not hand in older
/// ones. Undo brings back what they replace.
pub fn save_responses(lab: &PosedAssignment, responses: &[Response], student: &mut Student) {
    for ((set, posed), given) in lab.exercises().zip(responses) {
        let saved = response(set, student.draft(&set.id)).answer;
        let mut attempt = Attempt::new(0, set.instance.clone());
        attempt.answer = given.updating(posed, &saved);
        if attempt.answer != saved {
            student.recall_help(&set.id, &mut attempt);
            student.set_aside(&set.id);
            student.save_attempt(&set.id, &attempt);
        }
    }
}

/// Writes each student's saved answers to `KEY.saved.txt` in a new folder, from the data folders
/// and all profiles in them. Returns the keys of those who had any.
pub fn collect(
    lab: &Lab,
    data_folders: &[impl AsRef<Path>],
    out: &Path,
    troubles: &mut Vec<Trouble>,
) -> Result<Vec<String>, PathError> {
    refuse_if_filled(out)?;
    let mut folders = Vec::new();
    for data in data_folders.iter().map(AsRef::as_ref) {
        std::fs::read_dir(data).map_err(cannot("read", data))?;
        let whole = Documents::new(data.to_owned());
        let profiles = whole.names_in("profiles").map_err(cannot("read", data))?;
        folders.extend(
            profiles
                .iter()
                .map(|name| Documents::new(data.join("profiles").join(name))),
        );
        folders.push(whole);
    }
    create_private_folder(out).map_err(cannot("write", out))?;
    let mut collected = Vec::new();
    for assignment in &lab.assignments {
        let drafts = drafts_name(&assignment.course_id());
        let with_work: Vec<_> = folders
            .iter()
            .filter(|documents| documents.folder().join(&drafts).is_dir())
            .collect();
        let mut last_saved = Stamp::default();
        let saved = assignment.exercises.iter().map(|set| {
            let name = format!("{drafts}/{}", set.id);
            let found = with_work
                .iter()
                .filter_map(|documents| documents.load::<Draft>(&name, troubles));
            let draft = found.reduce(crate::store::Document::merge);
            last_saved = last_saved.max(draft.as_ref().map(Draft::saved).unwrap_or_default());
            response(set, draft.as_ref())
        });
        let saved: Vec<_> = saved.collect();
        if saved.iter().any(|response| !response.answer.is_blank()) {
            let posed = PosedAssignment::new(assignment.clone());
            let posed = posed.map_err(|why| cannot("write", out)(std::io::Error::other(why.0)))?;
            let (key, text) = (
                &assignment.student.key,
                HandIn::as_collected(&posed.write(&saved)),
            );
            let path = out.join(format!("{key}.saved.txt"));
            write_files(out, [(format!("{key}.saved.txt"), text)])?;
            // Whether it is late depends on when it was saved, and not on when it is collected.
            let dated = File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_modified(last_saved.into()));
            dated.map_err(cannot("write", &path))?;
            collected.push(key.clone());
        }
    }
    Ok(collected)
}
