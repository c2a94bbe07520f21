"""The Ray Data pipeline: one reader beside the driver, and a pool of actors that hold the model.

Rows come from the reader that a local run uses, so bad rows and ids come out the same, and only
the driver's machine needs the corpus and the model.
"""

import pickle
import warnings
from collections.abc import Generator, Iterator
from contextlib import chdir
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import ray
from ray.data import ActorPoolStrategy, DataContext, Datasource, ReadTask, read_datasource
from ray.data.block import BlockMetadata

from excerpta.batch.chunks import Result, in_chunks
from excerpta.batch.corpus import Corpus
from excerpta.batch.job import Worker
from excerpta.batch.ray_session import buffer_bytes
from excerpta.errors import ExcerptaError

# A Ray task costs milliseconds to schedule, so it gets more rows than a local worker does.
_CHUNK_ROWS = 256
# Ray's own default is to try for ever, which hangs on a row that kills its worker.
_TRIES = 5


def _pack(item: object) -> pyarrow.Table:
    data = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)
    return pyarrow.table({"item": pyarrow.array([data], pyarrow.large_binary())})


def _unpack(table: pyarrow.Table) -> Iterator[Any]:
    return map(pickle.loads, table["item"].to_pylist())


class _Chunks(Datasource):
    def __init__(self, corpus: Corpus, done: int) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._corpus = corpus
        self._done = done

    @property
    def supports_distributed_reads(self) -> bool:
        return False

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, *_: Any, **__: Any) -> list[ReadTask]:
        corpus, done, folder = self._corpus, self._done, Path.cwd()

        def read() -> Iterator[pyarrow.Table]:
            # Not absolute paths: error rows name a file as the user did.
            with chdir(folder):
                yield from map(_pack, in_chunks(islice(corpus.rows(), done, None), _CHUNK_ROWS))

        unknown = BlockMetadata(num_rows=None, size_bytes=None, input_files=None, exec_stats=None)
        return [ReadTask(read, unknown)]


class Summarize:
    def __init__(self, worker: "ray.ObjectRef[Worker]") -> None:
        self._worker = ray.get(worker)

    def __call__(self, table: pyarrow.Table) -> Iterator[pyarrow.Table]:
        for chunk in _unpack(table):
            yield _pack(self._worker(chunk))


def on_ray(
    worker: Worker, corpus: Corpus, done: int, workers: int | None
) -> Generator[Result, None, None]:
    """Yield the results of the rows after the first `done`, in order. Ray must be running."""
    cores = max(1, int(ray.cluster_resources().get("CPU", 0)))
    most = workers or cores
    context = DataContext.get_current()
    context.print_on_execution_start = False
    # A block is one chunk: Ray would otherwise gather 128 MB before any worker saw a row.
    context.target_max_block_size = context.target_min_block_size = 1
    context.max_consecutive_actor_init_deaths = _TRIES
    options = context.execution_options
    options.preserve_order = True
    options.resource_limits = options.resource_limits.copy(object_store_memory=buffer_bytes(most))
    # Held here to the end, as a restarted actor fetches it again.
    model = ray.put(worker)
    try:
        chunks = read_datasource(_Chunks(corpus, done), num_cpus=0, override_num_blocks=1)
        # Ray 2.64 drops `max_task_retries`, which has no successor yet; the extra stays below it.
        warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
        results = chunks.map_batches(
            Summarize,
            fn_constructor_args=[model],
            batch_size=None,
            batch_format="pyarrow",
            compute=ActorPoolStrategy(min_size=1, initial_size=min(most, cores), max_size=most),
            num_cpus=1,
            max_task_retries=_TRIES,
        )
        for table in results.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from _unpack(table)
    except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError) as error:
        raise ExcerptaError(
            "Ray's workers keep dying; if a row kills them, --resume --workers 2 without --ray "
            "makes it an error row"
        ) from error
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None) or error
        last_line = str(cause).strip().rpartition("\n")[2]
        raise ExcerptaError(
            f"Ray failed ({type(cause).__name__}: {last_line}); --resume finishes the run"
        ) from error
