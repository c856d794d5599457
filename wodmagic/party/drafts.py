"""The temporary files that a save writes first. Each is named for its writer, so a crash's can be told from others."""

from __future__ import annotations

import os
import platform
import re
import secrets
import time
import zlib
from contextlib import suppress
from pathlib import Path

_ABANDONED = 24 * 3600  # seconds, after which no writer can still be at work
_OURS = re.compile(r"\..*\.(?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-[0-9a-f]{8}\.wodmagic\.tmp", re.DOTALL)


def _machine() -> str:
    """What tells apart the computers and containers that share a folder. Each numbers its own processes."""
    name = platform.node()
    with suppress(OSError):
        name += os.readlink("/proc/self/ns/pid")
    return f"{zlib.crc32(os.fsencode(name)):08x}"


def new_draft(target: Path) -> Path:
    return target.with_name(f".{target.name[:40]}.{_machine()}-{os.getpid()}-{secrets.token_hex(4)}.wodmagic.tmp")


def _has_ended(process: int) -> bool:
    if os.name != "posix":  # on Windows, the same call would signal the process
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _is_left_over(draft: Path, target: Path) -> bool:
    ours = _OURS.fullmatch(draft.name)
    of_an_earlier_release = re.fullmatch(rf"\.{re.escape(target.name[:100])}\.[0-9a-f]{{8}}\.tmp", draft.name)
    if not (ours or of_an_earlier_release) or draft.is_symlink():
        return False
    if ours and ours["machine"] == _machine() and _has_ended(int(ours["process"])):
        return True
    return time.time() - draft.stat().st_mtime > _ABANDONED


def clear_left_over(target: Path) -> None:
    """Remove the drafts beside this file that nobody is writing any more."""
    with suppress(OSError):
        for draft in [target.parent / name for name in os.listdir(target.parent) if name.endswith(".tmp")]:
            with suppress(OSError):
                if _is_left_over(draft, target):
                    draft.unlink()
