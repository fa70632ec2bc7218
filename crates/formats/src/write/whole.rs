use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Problem};

/// Has `write` fill a file beside `path`, and renames it into place only if all went well.
pub fn write_whole<E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), E>,
) -> Result<(), E> {
    let failed = |error: io::Error| Problem::Io(error).in_file(path);
    let folder = path.parent().unwrap_or(Path::new(""));
    // Made with `File::create_new`, it gets the permissions of an ordinary file.
    let draft =
        tempfile::Builder::new().make_in(folder, |at| File::create_new(at)).map_err(failed)?;
    let mut writer = BufWriter::with_capacity(1 << 18, draft.as_file());
    write(&mut writer)?;
    writer.flush().and_then(|()| draft.as_file().sync_all()).map_err(failed)?;
    drop(writer);
    draft.persist(path).map_err(|refusal| failed(refusal.error))?;
    Ok(())
}

/// [`write_whole`] for a writer that fails only in its output.
pub(crate) fn write_encoded(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Error> {
    write_whole(path, |file| write(file).map_err(|error| Problem::Io(error).in_file(path)))
}

/// Names `path` in an error from an encoder.
pub(crate) fn write_failed(path: &Path, cause: impl ToString) -> Error {
    Problem::Io(io::Error::other(cause.to_string())).in_file(path)
}
