import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# Before any test imports torch: tiny models gain nothing from threads, which fight for the cores.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EXCERPTA_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and files, which is not part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run the command in a process of its own, as a user would."""

    def run(*args, stdin="", **options):
        command = [sys.executable, "-m", "excerpta", *map(str, args)]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", timeout=240, **options
        )

    return run


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """A training and a validation corpus of the toy task."""
    import toy

    folder = tmp_path_factory.mktemp("toy")
    return toy.write_corpus(folder / "a.jsonl", 160, 1), toy.write_corpus(folder / "b.jsonl", 24, 2)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    import toy

    return toy.write_encoder(tmp_path_factory.mktemp("encoder"))
