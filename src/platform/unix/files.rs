use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Makes folders that only their owner can enter.
pub fn private_folders() -> DirBuilder {
    let mut folders = DirBuilder::new();
    folders.mode(0o700);
    folders
}

/// A new file that its owner and its group can read, whatever the user's mask.
pub fn create_for_group(path: &Path) -> io::Result<File> {
    let file = File::options()
        .mode(0o600)
        .write(true)
        .create_new(true)
        .open(path)?;
    file.set_permissions(Permissions::from_mode(0o640))?;
    Ok(file)
}

/// For a file in another user's folder: when it was last touched, which no user can set.
pub fn time_if_foreign(file: &Metadata, folder: &Metadata) -> Option<SystemTime> {
    let since_1970 = Duration::new(
        file.ctime().try_into().ok()?,
        file.ctime_nsec().try_into().ok()?,
    );
    SystemTime::UNIX_EPOCH
        .checked_add(since_1970)
        .filter(|_| file.uid() != folder.uid())
}
