//! Writes to a pipe, a device or a descriptor from a thread, so that a reader who is stuck cannot hold up a signal.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use crate::signals;
use crate::terminal::printable;

/// Once the run is interrupted, a reader who takes nothing for this long is given up.
const PATIENCE: Duration = Duration::from_secs(2);
/// The most that is handed over at once, so that a slow reader is not taken for a stuck one.
const CHUNK_BYTES: usize = 1 << 16;

pub struct Stream {
    chunks: Sender<Vec<u8>>,
    /// The thread answers its opening and each chunk with the emptied buffer, or with why it failed.
    answers: Receiver<io::Result<Vec<u8>>>,
    /// `None` while an answer is awaited.
    buffer: Option<Vec<u8>>,
}

/// What is written to, and whether it is a terminal.
type Opened = (Box<dyn Write>, bool);

impl Stream {
    pub fn of_standard_output() -> io::Result<Self> {
        Self::start(|| Ok(opened(io::stdout())))
    }

    pub fn of_descriptor(number: i32) -> io::Result<Self> {
        let file = duplicate(number)?;
        Self::start(move || Ok(opened(file)))
    }

    pub fn of_path(path: PathBuf) -> io::Result<Self> {
        Self::start(move || OpenOptions::new().append(true).open(path).map(opened))
    }

    /// Opening is the thread's work too, since a named pipe waits for its reader.
    fn start(open: impl FnOnce() -> io::Result<Opened> + Send + 'static) -> io::Result<Self> {
        let ((chunks, to_write), (answer, answers)) = (channel::<Vec<u8>>(), channel());
        thread::Builder::new().spawn(move || match open() {
            Err(error) => drop(answer.send(Err(error))),
            Ok((mut out, is_terminal)) => {
                let _ = answer.send(Ok(Vec::new()));
                for mut chunk in to_write {
                    let written = write_chunk(&mut out, is_terminal, &chunk);
                    chunk.clear();
                    let _ = answer.send(written.map(|()| chunk));
                }
            }
        })?;
        let mut stream = Self { chunks, answers, buffer: None };
        stream.flush()?;
        Ok(stream)
    }

    /// Waits until all that was handed over is written.
    fn take_buffer(&mut self) -> io::Result<Vec<u8>> {
        if let Some(buffer) = self.buffer.take() {
            return Ok(buffer);
        }
        loop {
            match self.answers.recv_timeout(PATIENCE) {
                Ok(answer) => return answer.inspect_err(|_| self.close()),
                Err(RecvTimeoutError::Timeout) if !signals::interrupted() => {}
                Err(_) => {
                    self.close();
                    return Err(ErrorKind::BrokenPipe.into());
                }
            }
        }
    }

    /// Makes every later write fail at once.
    fn close(&mut self) {
        self.answers = channel().1;
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut buffer = self.take_buffer()?;
        // A chunk ends where a character does, so that a terminal is shown whole ones.
        let mut ends = (CHUNK_BYTES - 3..=CHUNK_BYTES).rev();
        let end = ends.find(|end| bytes.get(*end).is_none_or(|next| next & 0xc0 != 0x80));
        let length = end.unwrap_or(CHUNK_BYTES).min(bytes.len());
        buffer.extend_from_slice(&bytes[..length]);
        self.chunks.send(buffer).map_err(|_| ErrorKind::BrokenPipe)?;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer = Some(self.take_buffer()?);
        Ok(())
    }
}

fn opened(out: impl Write + IsTerminal + 'static) -> Opened {
    let is_terminal = out.is_terminal();
    (Box::new(out), is_terminal)
}

fn write_chunk(out: &mut dyn Write, is_terminal: bool, chunk: &[u8]) -> io::Result<()> {
    let mut write = |bytes: &[u8]| out.write_all(bytes).and_then(|()| out.flush());
    if is_terminal {
        // A terminal that has hung up is a reader who has gone.
        write(printable(&String::from_utf8_lossy(chunk)).as_bytes()).map_err(|_| ErrorKind::BrokenPipe.into())
    } else {
        write(chunk)
    }
}

/// Opening its path instead would start at a position of its own, and fail for a socket.
#[cfg(unix)]
fn duplicate(number: i32) -> io::Result<File> {
    filedescriptor::FileDescriptor::dup(&number).and_then(|copy| copy.as_file()).map_err(io::Error::other)
}

#[cfg(not(unix))]
fn duplicate(_number: i32) -> io::Result<File> {
    Err(ErrorKind::Unsupported.into())
}
