"""The files that a run reads, as one stream of rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from excerpta.batch.chunks import Row
from excerpta.errors import OptionError
from excerpta.readers.corpora import Fields, read_rows
from excerpta.readers.corpora.records import format_suffix
from excerpta.readers.corpora.stories import find_stories

_SHARD_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet", ".csv", ".tsv")


@dataclass(frozen=True, slots=True)
class Corpus:
    paths: tuple[Path, ...]
    fields: Fields

    @classmethod
    def find(cls, names: Sequence[str], fields: Fields, output: str) -> "Corpus":
        """Open up folders, and fail now rather than hours later if a file is missing."""
        paths: list[Path] = []
        for path in map(Path, names):
            if str(path) == "-":
                paths.append(path)
                continue
            path.stat()
            if path.is_dir() and not find_stories(path):
                paths += [shard for shard in _shards(path) if not _same(shard, output)] or [path]
            elif path.is_file() and _same(path, output):
                raise OptionError(f"{output} is both the corpus and the output")
            else:
                paths.append(path)
        return cls(tuple(paths), fields)

    def rows(self) -> Iterator[Row]:
        for path in self.paths:
            yield from read_rows(path, **self.fields)

    def streams(self) -> list[Path]:
        """The paths that can be read only once, and only by this process."""
        return [p for p in self.paths if str(p) == "-" or not (p.is_file() or p.is_dir())]


def _same(path: Path, name: str) -> bool:
    return Path(name).exists() and path.samefile(name)


def _shards(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        # Spark and its kin keep their own records under such names.
        if path.name.startswith((".", "_")):
            continue
        if path.is_dir():
            yield from _shards(path)
        elif format_suffix(path) in _SHARD_SUFFIXES:
            yield path
