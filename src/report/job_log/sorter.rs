//! Lines put in id order, in bounded memory however late one comes.
//!
//! Lines are sorted in batches, which go to a nameless file and are merged at the end.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use tempfile::SpooledTempFile;

const BATCH_BYTES: usize = 2 << 20;
/// Each line is stored after its id and its length.
const PREFIX_BYTES: usize = 8;

pub(super) struct Sorter {
    text: Vec<u8>,
    /// The id of each line of `text`, where it starts, and its length.
    lines: Vec<[u32; 3]>,
    sorted: Vec<u8>,
    spool: SpooledTempFile,
    batches: Vec<Range<u64>>,
}

impl Sorter {
    pub fn new(scratch_folder: &Path) -> Self {
        let spool = tempfile::spooled_tempfile_in(BATCH_BYTES, scratch_folder);
        Self { text: vec![], lines: vec![], sorted: vec![], spool, batches: vec![] }
    }

    /// Adds the line that `write` appends.
    pub fn add(&mut self, id: u32, write: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        let start = self.text.len();
        write(&mut self.text);
        self.lines.push([id, start as u32, (self.text.len() - start) as u32]);
        if self.text.len() < BATCH_BYTES { Ok(()) } else { self.end_batch() }
    }

    fn end_batch(&mut self) -> io::Result<()> {
        self.lines.sort_unstable_by_key(|&[id, ..]| id);
        self.sorted.clear();
        for [id, start, length] in self.lines.drain(..) {
            self.sorted.extend_from_slice(&(u64::from(id) << 32 | u64::from(length)).to_le_bytes());
            self.sorted.extend_from_slice(&self.text[start as usize..][..length as usize]);
        }
        self.text.clear();
        let start = self.batches.last().map_or(0, |batch| batch.end);
        self.batches.push(start..start + self.sorted.len() as u64);
        self.spool.write_all(&self.sorted)
    }

    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.end_batch()?;
        let spool = RefCell::new(self.spool);
        let batches = self.batches.into_iter().map(|rest| Batch { spool: &spool, rest });
        let mut batches: Vec<_> = batches.map(BufReader::new).collect();
        let mut heads = BinaryHeap::new();
        for (position, batch) in batches.iter_mut().enumerate() {
            heads.extend(next_prefix(batch)?.map(|prefix| Reverse((prefix, position))));
        }
        let mut line = self.text;
        while let Some(mut head) = heads.peek_mut() {
            let Reverse((prefix, position)) = *head;
            line.resize(prefix as u32 as usize, 0);
            batches[position].read_exact(&mut line)?;
            out.write_all(&line)?;
            match next_prefix(&mut batches[position])? {
                Some(prefix) => *head = Reverse((prefix, position)),
                None => _ = PeekMut::pop(head),
            }
        }
        Ok(())
    }
}

/// The part of one batch that has not been read.
struct Batch<'s> {
    spool: &'s RefCell<SpooledTempFile>,
    rest: Range<u64>,
}

impl Read for Batch<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut spool = self.spool.borrow_mut();
        spool.seek(SeekFrom::Start(self.rest.start))?;
        let count = Read::take(&mut *spool, self.rest.end - self.rest.start).read(buffer)?;
        self.rest.start += count as u64;
        Ok(count)
    }
}

fn next_prefix(batch: &mut BufReader<Batch>) -> io::Result<Option<u64>> {
    if batch.buffer().is_empty() && batch.get_ref().rest.is_empty() {
        return Ok(None);
    }
    let mut prefix = [0; PREFIX_BYTES];
    batch.read_exact(&mut prefix).map(|()| Some(u64::from_le_bytes(prefix)))
}
