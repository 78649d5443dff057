//! A file's bytes as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Reads UTF-8, or UTF-16 with a byte-order mark. The caller puts the path before an error.
pub fn read(path: &Path, max_bytes: u64) -> Result<String, String> {
    let unreadable = |error| format!("cannot read the file: {error}");
    let too_large = || format!("the file is over the limit of {} MiB; split it", max_bytes >> 20);

    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > max_bytes {
        return Err(too_large());
    }
    // A pipe has no size until it has been read.
    let mut source = file.take(max_bytes.saturating_add(1));
    let mut bytes = Vec::with_capacity(size as usize);
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(&mut source)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if source.limit() == 0 {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        format!(
            "line {} is not UTF-8 text: the file is in a legacy code page such as Windows-1252, \
             or is not text at all; save it as UTF-8 (in Excel, as \"CSV UTF-8\")",
            valid.split(|&byte| byte == b'\n').count()
        )
    })
}
