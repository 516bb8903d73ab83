"""Each kind of change: how it is set up, what it does, and which states it may leave if it is cut off."""

import random
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.crashes.checking import Held, State, binned_in, content, state_of, versions_on_disk
from rag_core import Library, Settings
from rag_core.server.access.accounts import Accounts

KINDS = ("add", "replace", "remove", "move", "sync", "backup", "restore", "migration", "vectors")
UPLOADED = ("ash", "birch", "cedar")
SYNCED = ("elm", "fir")
_RELEASED = Path(__file__).parents[2] / "tests" / "releases" / "0006-folder.zip"

Work = Callable[[Library], object]


@dataclass
class World:
    """A library, a synced folder and a backup, with what each should hold."""

    root: Path
    chance: random.Random
    state: State = field(default_factory=dict)
    binned: State = field(default_factory=dict)
    backed_up: State | None = None
    files: dict[str, int] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    """The document's name for every version that was ever written."""

    def __post_init__(self) -> None:
        self.data = self.root / "data"
        self.folder = self.root / "folder"
        self.backup = self.root / "saved" / "all.zip"
        for folder in (self.folder, self.backup.parent):
            folder.mkdir(parents=True)

    def prepare(self, kind: str) -> tuple[Work, State] | None:
        """Returns the work and the state that it should leave, or None if there is nothing of that kind to do."""
        state = self.state
        present = [name for name in UPLOADED if name in state]
        absent = sorted(set(UPLOADED) - set(present))
        movable = sorted(state.keys() - {SYNCED[1]})
        if (kind == "add" and absent) or (kind == "replace" and present):
            name = self.chance.choice(absent if kind == "add" else present)
            held = Held(self._version(name), state[name].collection if name in state else "default")
            return partial(_upload, name, held), state | {name: held}
        if kind == "vectors" and state:
            return _fill_vectors, state
        if kind == "remove" and present:
            name = self.chance.choice(present)
            return partial(_remove, name), {other: state[other] for other in state if other != name}
        if kind == "move" and movable:
            name = self.chance.choice(movable)
            held = state[name]._replace(collection="hr" if state[name].collection == "default" else "default")
            return partial(_move, name, held.collection), state | {name: held}
        if kind == "sync":
            return partial(_sync, self.folder), self._change_folder()
        if kind == "backup" and state:
            return partial(_back_up, self.backup), state
        if kind == "restore" and self.backed_up is not None:
            return partial(_restore, self.backup), self.backed_up
        if kind == "migration":
            shutil.unpack_archive(_RELEASED, self.root / "released")
            return partial(_open, self.root / "released"), state
        return None

    def check(self, kind: str, wanted: State, *, is_done: bool) -> None:
        before, now = self.state, state_of(self.data)
        if kind == "sync" and not is_done:
            # A sync changes each document separately. One whose file has returned leaves the bin, and is then replaced.
            for name in {*before, *wanted, *now}:
                steps = (before.get(name), self.binned.get(name, wanted.get(name)), wanted.get(name))
                assert now.get(name) in steps, (kind, before, wanted, now)
        else:
            assert now == wanted or (now == before and not is_done), (kind, before, wanted, now)
        self.state, self.binned = now, binned_in(self.data)
        for aside in self.data.glob("before-restore-*"):
            assert state_of(aside) == before, "the library that was set aside is not whole"
            shutil.rmtree(aside)
        if kind == "backup":
            self._check_backup(is_done=is_done)
        if kind == "migration":
            _check_released(self.root / "released")
        on_disk = {self.names[version] for version in versions_on_disk(self.data)}
        assert on_disk <= {*now, *self.binned}, ("erased text is left", kind, on_disk, now)
        assert not any(self.data.glob(".restoring-*")) and {*self.backup.parent.iterdir()} <= {self.backup}

    def _version(self, name: str) -> int:
        version = self.chance.randrange(10**8, 10**9)
        self.names[version] = name
        return version

    def _change_folder(self) -> State:
        """Changes the synced folder, and returns the state that a sync should leave.

        The first file always changes, and its document may have been moved to another collection. The second file also
        comes and goes.
        """
        first, second = SYNCED
        self.files[first] = self._version(first)
        if second in self.files and self.chance.random() < 0.5:
            del self.files[second]
        else:
            self.files[second] = self._version(second)
        for name in SYNCED:
            (self.folder / f"{name}.md").unlink(missing_ok=True)
        for name, version in self.files.items():
            (self.folder / f"{name}.md").write_bytes(content(name, version))
        wanted = {name: held for name, held in self.state.items() if name not in SYNCED}
        for name, version in self.files.items():
            collection = self.state[name].collection if name in self.state else "default"
            wanted[name] = Held(version, collection)
        return wanted

    def _check_backup(self, *, is_done: bool) -> None:
        held = None
        if self.backup.exists():
            unpacked = self.root / "unpacked"
            with zipfile.ZipFile(self.backup) as archive:
                archive.extractall(unpacked)
            held = state_of(unpacked)
            shutil.rmtree(unpacked)
        assert held == self.state or (held == self.backed_up and not is_done)
        self.backed_up = held


def _check_released(data: Path) -> None:
    library = Library(Settings(data=data))
    assert [document.passages > 0 for document in library.documents()] == [True] * 4
    assert Accounts(library).people() == [("ann", True)] and len(library.conversations("ann").find()) == 1
    library.store.database.engine.dispose()
    shutil.rmtree(data)


def _upload(name: str, held: Held, library: Library) -> None:
    library.add_uploads([(f"{name}.md", content(name, held.version))], collection=held.collection, quick=True)


def _fill_vectors(library: Library) -> None:
    library.fill_vectors()


def _remove(name: str, library: Library) -> None:
    library.remove(f"{name}.md")


def _move(name: str, collection: str, library: Library) -> None:
    library.describe(f"{name}.md", collection=collection)


def _sync(folder: Path, library: Library) -> None:
    library.sync(folder, collection="default", quick=True)


def _back_up(file: Path, library: Library) -> None:
    library.backup(file)


def _restore(file: Path, library: Library) -> None:
    library.store.database.engine.dispose()
    Library.restore(file, library.settings, replace=True)


def _open(data: Path, _: Library) -> None:
    Library(Settings(data=data))
