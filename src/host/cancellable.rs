//! Reading and writing that the interrupt flag can end, even while a pipe or a device keeps it waiting.

use std::io::{self, Read, Seek, SeekFrom, Write};

/// Only on Unix does it differ from what it wraps.
pub struct Cancellable<T>(pub T);

#[cfg(unix)]
mod unix {
    use std::os::fd::AsFd;
    use std::sync::atomic::Ordering;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use super::{Cancellable, Read, Write, io};
    use crate::host::CANCELLED;
    use crate::host::system::INTERRUPT;

    /// How often a wait looks at the flag.
    const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
    /// A pipe that is ready takes this much without waiting.
    const PIPE_BYTES: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

    fn wait(device: &impl AsFd, readiness: PollFlags) -> io::Result<()> {
        loop {
            match poll(&mut [PollFd::new(device, readiness)], Some(&PATIENCE)) {
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                // Any other failure shows again in the read or write.
                _ => return Ok(()),
            }
            if INTERRUPT.load(Ordering::Relaxed) {
                return Err(CANCELLED.into());
            }
        }
    }

    impl<T: AsFd> Read for Cancellable<T> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            wait(&self.0, PollFlags::IN)?;
            Ok(rustix::io::read(&self.0, buffer)?)
        }
    }

    impl<T: AsFd> Write for Cancellable<T> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            wait(&self.0, PollFlags::OUT)?;
            Ok(rustix::io::write(&self.0, &bytes[..bytes.len().min(PIPE_BYTES)])?)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
}

#[cfg(not(unix))]
impl<T: Read> Read for Cancellable<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

#[cfg(not(unix))]
impl<T: Write> Write for Cancellable<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<T: Seek> Seek for Cancellable<T> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
