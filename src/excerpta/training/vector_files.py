"""Word vectors from word2vec files (binary or text) and GloVe files, gzipped or not."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

import numpy as np

from excerpta.errors import InputError
from excerpta.text.tokens import Floats

_CHUNK = 1 << 20


def read_vectors(path: Path, words: Sequence[str]) -> dict[str, Floats]:
    """The vectors of these lower-case words. The file is streamed; nothing else is kept.

    A word that the file has only with capitals gets the first, so commonest, such entry.
    """
    wanted = set(words)
    found: dict[str, Floats] = {}
    with path.open("rb") as raw:
        zipped = raw.peek(2)[:2] == b"\x1f\x8b"
        try:
            for spelling, values in _entries(gzip.GzipFile(fileobj=raw) if zipped else raw):
                word = spelling.decode("utf-8", "replace")
                lower = word.lower()
                if lower in wanted and (word == lower or lower not in found):
                    is_text = isinstance(values, list)
                    vector = np.array(values, np.float32) if is_text else _from_binary(values)
                    if not np.isfinite(vector).all():
                        raise ValueError(f"the vector of {word!r} is not finite")
                    found[lower] = vector
        except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: not a whole word2vec or GloVe file: {error}") from None
    if not found:
        raise InputError(f"{path}: has a vector for none of the corpus's words")
    return found


def _from_binary(values: bytes | list[bytes]) -> Floats:
    assert isinstance(values, bytes)
    return np.frombuffer(values, "<f4").astype(np.float32)


def _entries(file: BufferedIOBase) -> Iterator[tuple[bytes, bytes | list[bytes]]]:
    first = file.readline(_CHUNK).removeprefix(b"\xef\xbb\xbf")
    header = first.split()
    if not (len(header) == 2 and all(map(bytes.isdigit, header))):
        if len(header) < 2:
            raise ValueError("its first line is neither a header nor a vector")
        yield from _text_entries(chain([first], file), len(header) - 1)
        return
    count, size = map(int, header)
    second = file.readline(_CHUNK)
    entries: Iterator[tuple[bytes, bytes | list[bytes]]]
    if _is_text_entry(second, size):
        entries = _text_entries(chain([second], file), size)
    else:
        entries = _binary_entries(second, file, size)
    for entry in entries:
        count -= 1
        yield entry
    if count > 0:
        raise ValueError(f"it ends {count} words early")


def _is_text_entry(line: bytes, size: int) -> bool:
    try:
        return len([float(value) for value in line.split()[1:]]) == size
    except ValueError:
        return False


def _text_entries(lines: Iterator[bytes], size: int) -> Iterator[tuple[bytes, list[bytes]]]:
    for line in lines:
        if fields := line.split():
            if len(fields) <= size:
                raise ValueError(f"a line has {len(fields) - 1} numbers, not {size}")
            # GloVe's largest set has words with spaces in them.
            yield b" ".join(fields[:-size]), fields[-size:]


def _binary_entries(
    buffer: bytes, file: BufferedIOBase, size: int
) -> Iterator[tuple[bytes, bytes]]:
    start = 0
    while True:
        space = buffer.find(b" ", start)
        end = space + 1 + 4 * size
        if space >= 0 and end <= len(buffer):
            yield buffer[start:space].lstrip(b"\n"), buffer[space + 1 : end]
            start = end
        elif len(buffer) - start < _CHUNK and (more := file.read(_CHUNK)):
            buffer, start = buffer[start:] + more, 0
        else:
            return
