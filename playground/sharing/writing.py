"""Writing a file so that a full disk or Ctrl-C never leaves half of one."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playground.texts import Problem


def write_file(path: str | Path, data: bytes) -> None:
    """Afterwards `path` holds either all of `data` or whatever it held before.

    A pipe, a device or our own redirected output cannot be replaced, so it is simply written to.
    """
    with _blaming(path):
        old = _status(path)
        if old and not stat.S_ISREG(old.st_mode):
            Path(path).write_bytes(data)
        elif old and (descriptor := _open_descriptor(path, old)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        else:
            target = Path(path).resolve()  # through a symbolic link, not over it
            if old and not os.access(target, os.W_OK):  # renaming would not ask
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            with _draft(target, data, old) as draft:
                draft.replace(target)


def check_writable(path: str | Path) -> None:
    """Raise now what `write_file` would raise after a long run. It leaves `path` as it is."""
    with _blaming(path):
        old = _status(path)
        if old and stat.S_ISDIR(old.st_mode):
            raise Problem("share.write.folder", path=path)
        if old and not os.access(path, os.W_OK):
            raise Problem("share.write.read_only", path=path)
        # Opening and closing a pipe would tell its reader that the data had ended.
        if old and (not stat.S_ISREG(old.st_mode) or _open_descriptor(path, old) is not None):
            return
        target = Path(path).resolve()
        try:
            with _draft(target, b"\n", None):
                pass
        except (FileNotFoundError, PermissionError):
            raise Problem("share.write.no_folder", path=path, folder=target.parent) from None


@contextmanager
def _blaming(path: str | Path) -> Iterator[None]:
    """An error names the file that was asked for, and not a draft of it."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _status(path: str | Path) -> os.stat_result | None:
    try:
        return Path(path).stat()
    except FileNotFoundError:
        return None


def _open_descriptor(path: str | Path, status: os.stat_result) -> int | None:
    """The descriptor on which the shell opened this file for us, as /dev/stdout is after `>>`."""
    named = Path(path).parent == Path("/dev/fd")
    for descriptor in [int(Path(path).name)] if named else [1, 2]:
        with suppress(OSError):  # it may be closed
            if os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def _draft(target: Path, data: bytes, old: os.stat_result | None) -> Iterator[Path]:
    """A hidden file beside `target` that holds `data`, with the old file's owner and mode."""
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if old and os.name == "posix":
                # Only root may give a file away, and some disks have no owners or modes at all.
                for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                    with suppress(OSError):
                        os.chown(draft, owner, group)
                with suppress(PermissionError):
                    draft.chmod(old.st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
