//! Living inside someone else's process: its signals, its C streams, its exit and its forks.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::{io, mem, ptr, thread};

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Starts a detached thread that takes no signal but its own faults, so the program's threads get all others.
pub fn spawn_background(name: &str, stack: usize, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    // SAFETY: both sets are initialised before use. The new thread inherits the mask, and ours is put back.
    unsafe {
        let (mut blocked, mut before) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut blocked);
        for fault in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGPROF] {
            libc::sigdelset(&mut blocked, fault);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &blocked, &mut before);
        let started = thread::Builder::new().name(name.to_owned()).stack_size(stack).spawn(work);
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        started.map(drop)
    }
}

/// Writes through C's `stdout`, so that the bytes keep their place among what the program prints.
pub fn write_stdout(bytes: &[u8]) {
    // SAFETY: the C library keeps `stdout` valid and locks it for the call.
    unsafe {
        libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), stdout);
        libc::fflush(stdout);
    }
}

/// Writes out what C's `stdout` holds.
pub fn flush_stdout() {
    write_stdout(&[]);
}

/// Writes to standard error with no lock or buffer, so that a signal handler may call it.
pub fn write_stderr(bytes: &[u8]) {
    // SAFETY: the pointer and length are a slice's.
    unsafe { libc::write(libc::STDERR_FILENO, bytes.as_ptr().cast(), bytes.len()) };
}

/// Has `handler` run when the process exits, after those that are registered later.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a function of this library, and the C library runs it before unloading us.
    unsafe { libc::atexit(handler) };
}

/// Ends the process without its exit handlers, which might wait for work that will never end.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

/// Runs a program as a shell does: Ctrl-C ends only the program. If this process is killed, so is the program.
pub fn run_in_foreground(program: &mut Command) -> io::Result<ExitStatus> {
    // SAFETY: ignoring a signal needs no handler, and the child makes only calls that are safe after `fork`.
    unsafe {
        let before = libc::signal(libc::SIGINT, libc::SIG_IGN);
        program.pre_exec(move || {
            libc::signal(libc::SIGINT, before);
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
        let status = program.status();
        libc::signal(libc::SIGINT, before);
        status
    }
}

/// A program inherits an ignored `SIGCHLD`, and then cannot learn how its own children ended. This spares it that.
pub fn let_wait_for_children(program: &mut Command) {
    // SAFETY: all zeroes is a valid `sigaction`, and the child makes only a call that is safe after `fork`.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGCHLD, ptr::null(), &mut action);
        // A hook makes starting a program slower, so there is none without need.
        if action.sa_sigaction == libc::SIG_IGN {
            program.pre_exec(|| {
                libc::signal(libc::SIGCHLD, libc::SIG_DFL);
                Ok(())
            });
        }
    }
}

/// Has `handler` run in the child after each `fork`.
pub fn at_fork_in_child(handler: extern "C" fn()) {
    // SAFETY: the handler is a function of this library, and the C library forgets it on unloading us.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}
