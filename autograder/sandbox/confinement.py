"""Linux only: Landlock decides which files a worker sees, and seccomp which system calls it has."""

import ctypes
import errno
import os
import site
import socket
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from autograder.sandbox.prctl import PR_SET_NO_NEW_PRIVS, PR_SET_SECCOMP, prctl

SECCOMP_MODE_FILTER = 2
CLONE_THREAD = 0x10000
FIONBIO, FIOCLEX = 0x5421, 0x5451
F_SETFL, F_SETLK, F_SETLKW = 4, 6, 7
RLIMIT_STACK = 3

# Nothing here reaches a network, starts a process, sends a signal, or changes a mode or owner.
ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mbind
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm pause
    futex set_robust_list rseq sched_yield sched_getaffinity restart_syscall exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 getrandom uname sysinfo
    pipe pipe2 eventfd2 epoll_create1 epoll_ctl epoll_wait epoll_pwait sendto recvfrom getsockname
    fdatasync msync statfs fstatfs umask sendfile getgroups getpgrp
    getpid getppid gettid getuid geteuid getgid getegid
""".split()  # noqa: SIM905

#: Libraries read these to find each other, to count the cores, and to tell the time.
MACHINE_FACTS = (
    *("/etc/ld.so.cache", "/proc/cpuinfo", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
    *("/etc/localtime", "/usr/share/zoneinfo", "/etc/mime.types", "/dev/urandom"),
)


class FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class SystemCallFilter:
    """Compiled once in the parent, so that each worker only has to install it."""

    def __init__(self) -> None:
        import pyseccomp as seccomp

        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
        allow, arg = partial(rules.add_rule, seccomp.ALLOW), seccomp.Arg
        for name in ALLOWED_CALLS:
            allow(name)
        for name, flags in (("open", 1), ("openat", 2)):
            # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
            for mask, value in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
                allow(name, arg(flags, seccomp.MASKED_EQ, mask, value))
        allow("clone", arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
        # The filter cannot see clone3's flags; this answer makes the C library use clone.
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
        allow("fcntl", arg(1, seccomp.LE, F_SETFL))
        allow("fcntl", arg(1, seccomp.EQ, 1030))  # F_DUPFD_CLOEXEC
        for request in (FIOCLEX, FIONBIO):
            allow("ioctl", arg(1, seccomp.EQ, request))
        # asyncio talks to itself over such a pair, which can reach nothing else.
        stream = arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
        allow("socketpair", arg(0, seccomp.EQ, socket.AF_UNIX), stream)
        # These seem to succeed. A real lock could be seen from another worker.
        pretend = seccomp.ERRNO(0)
        for name in ("flock", "fchown"):
            rules.add_rule(pretend, name)
        for command in (F_SETLK, F_SETLKW):
            rules.add_rule(pretend, "fcntl", arg(1, seccomp.EQ, command))
        own_stack = arg(0, seccomp.EQ, 0), arg(1, seccomp.EQ, RLIMIT_STACK)
        allow("prlimit64", *own_stack)
        allow("prlimit64", arg(2, seccomp.EQ, 0))
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            instructions = file.read()
        self.program = FilterProgram(len(instructions) // 8, instructions)

    def apply(self) -> None:
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self.program))


class FileRules:
    """Read the interpreter and the libraries that are loaded now; write one scratch folder."""

    def __init__(self, scratch: Path, private: list[Path]) -> None:
        readable = _readable(private)
        from landlockpy import AccessFS, Ruleset, Scope

        if not has_landlock():
            raise OSError("this machine has no Landlock")
        self.rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
        self.reading = AccessFS.READ_FILE
        for path in readable:
            listing = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
            self.rules.allow_path(path, AccessFS.READ_FILE | listing)
        # Imports list this folder. That shows the names under site-packages, but no content.
        self.rules.allow_path(sysconfig.get_path("stdlib"), AccessFS.READ_DIR)
        change = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        self.rules.allow_path(os.devnull, change)
        make = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
        self.rules.allow_path(scratch, change | make | AccessFS.READ_DIR | AccessFS.REFER)

    def apply(self) -> None:
        if "threadpoolctl" in sys.modules:
            # Where a lab allows scikit-learn, this is how it finds its thread libraries.
            self.rules.allow_path("/proc/self/maps", self.reading)
        self.rules.restrict()
        self.rules.close()


def has_landlock() -> bool:
    """A new kernel may have it switched off, and a container may block it."""
    from landlockpy import supported

    try:
        return supported()
    except OSError:
        return False


def _readable(private: list[Path]) -> list[Path]:
    """Never derived from sys.path: an installed course keeps its solutions in site-packages."""
    package = Path(__file__).resolve().parents[1]
    stdlib = Path(sysconfig.get_path("stdlib")).resolve()
    sites = [
        Path(folder).resolve() for folder in (*site.getsitepackages(), f"{stdlib}/site-packages")
    ]
    hidden = [package, *(path.resolve() for path in private)]

    libraries = {
        Path(folder).resolve()
        for name, module in list(sys.modules.items())
        if "." not in name and name not in sys.stdlib_module_names and name != package.name
        for folder in getattr(module, "__path__", ())
    }
    mapped = Path("/proc/self/maps").read_bytes().splitlines()
    shared_objects = {os.fsdecode(line.split(maxsplit=5)[-1]) for line in mapped if b".so" in line}
    system = {stdlib, *map(Path, MACHINE_FACTS), *(Path(file).parent for file in shared_objects)}
    return [
        *(path for folder in libraries for path in _all_but(folder, hidden)),
        *(path for folder in system for path in _all_but(folder, hidden + sites)),
    ]


def _all_but(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """The fewest paths that cover `path` without covering any hidden one."""
    inside = [other for other in hidden if other.is_relative_to(path)]
    if not inside:
        if path.exists():
            yield path
    elif path not in inside:
        for child in path.iterdir():
            # A rule would follow a link, perhaps into something hidden.
            if not child.is_symlink():
                yield from _all_but(child, inside)
