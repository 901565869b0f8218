"""Replacing the text of a user's file: whole or not at all, in its own encoding, and with a backup."""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from refkeeper_nb.conversation.encoding import Decoded, decode
from refkeeper_nb.errors import InputError
from refkeeper_nb.library.folder import make_private_folder, write_durably


@dataclass(frozen=True)
class TextFile:
    path: Path
    raw: bytes
    decoded: Decoded

    @classmethod
    def open(cls, path: Path) -> "TextFile":
        raw = path.read_bytes()
        return cls(path, raw, decode(raw, path.name))

    @property
    def text(self) -> str:
        return self.decoded.text

    def check_unchanged(self) -> None:
        if not self.path.is_file() or self.path.read_bytes() != self.raw:
            raise InputError(f"{self.path.name} has changed since it was read, so it was left as it is: try again")

    def check(self) -> None:
        """Raises InputError unless the file is as it was read, and can be written back just so."""
        name = self.path.name
        self.check_unchanged()
        if not os.access(self.path, os.W_OK):
            raise InputError(f"{name} is read-only, so it was left as it is: allow writing, then try again")
        with suppress(UnicodeEncodeError):
            if self.decoded.encode(self.text) == self.raw:
                return
        raise InputError(
            f"{name} would not keep its bytes as {self.decoded.encoding}: save it as UTF-8, then try again"
        )

    def replace(self, text: str, backups: Path) -> Path:
        """Gives the copy, in the folder `backups`, of what the file held. A link stays a link."""
        real = self.path.resolve()
        draft = real.with_name(f".refkeeper-{os.urandom(4).hex()}.tmp")
        try:
            self.check()
            make_private_folder(backups)
            names = (f"{real.name}.{time.strftime('%Y%m%d-%H%M%S')}{f'-{n}' if n else ''}.bak" for n in count())
            backup = next(backups / name for name in names if not os.path.lexists(backups / name))
            for path, data in (backup, self.raw), (draft, self.decoded.encode(text)):
                write_durably(path, data)
                shutil.copymode(real, path)
            self.check_unchanged()
            draft.replace(real)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(
                f"{real.name} is in {self.decoded.encoding}, which has no {letter!r}: save it as UTF-8"
            ) from None
        except OSError as error:
            raise InputError(f"{real.name} was left as it is ({error.strerror}: {error.filename})") from None
        finally:
            draft.unlink(missing_ok=True)
        return backup
