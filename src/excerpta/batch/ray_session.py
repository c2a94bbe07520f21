"""Starting or joining Ray without letting it reach beyond the machine or cluster."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

from excerpta.batch.job import ONE_THREAD
from excerpta.errors import ExcerptaError, OptionError
from excerpta.extras import require_extra

# Ray reads these as it is imported, and the processes that it starts inherit them.
_ENVIRONMENT = {
    **ONE_THREAD,
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    # Despite its name this holds on Linux too. Without it Ray finds its address by routing to
    # 8.8.8.8, and listens there even when it is given 127.0.0.1.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Under `uv run`, Ray would upload the working directory and install it again for each worker.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
}


def buffer_bytes(workers: int) -> int:
    """Room for rows on their way. Left alone, Ray reads ahead into a third of all memory."""
    return (128 + 32 * workers) << 20


@contextmanager
def ray_session(address: str, workers: int | None) -> Iterator[None]:
    """Join the cluster at `address`, or for "local" run one for the length of the block."""
    require_extra("ray", "ray", "--ray")
    require_extra("ray", "pyarrow", "--ray")
    if address not in ("local", "auto"):
        _check_reachable(address)
    debugging = bool(os.environ.get("EXCERPTA_DEBUG"))
    level = logging.INFO if debugging else logging.CRITICAL
    with (
        patch.dict(os.environ, _ENVIRONMENT),
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        # Ray prints the death of a worker on standard output, where the rows may be going.
        redirect_stdout(sys.stderr if debugging else nowhere),
    ):
        if not debugging:
            os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
            # Or a plain SIGTERM prints a native stack trace.
            os.environ.setdefault("RAY_DISABLE_FAILURE_SIGNAL_HANDLER", "1")
        if address == "local":
            # For this run alone. Ray would otherwise leave one in the home folder.
            os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
        import ray
        import ray.data

        for name in ("ray", "ray.data"):
            logging.getLogger(name).setLevel(level)
        try:
            try:
                with nullcontext() if debugging else _stderr_to(nowhere.fileno()):
                    if address == "local":
                        _start(workers, log_to_driver=debugging, logging_level=level)
                    else:
                        ray.init(address, log_to_driver=debugging, logging_level=level)
            except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
                raise ExcerptaError(f"--ray {address}: {error}") from error
            yield
        finally:
            ray.shutdown()


@contextmanager
def _stderr_to(descriptor: int) -> Iterator[None]:
    """Ray's native code announces its log level there, whatever that level is."""
    saved = os.dup(2)
    try:
        os.dup2(descriptor, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for many minutes."""
    if "://" in address:
        raise OptionError(
            f"--ray {address}: Ray Data cannot run through a URL; run the command on one of the "
            "cluster's nodes, or with `ray job submit`, and give --ray auto"
        )
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise OptionError(f"--ray takes local, auto or HOST:PORT, not {address!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=20).close()
    except OSError as error:
        raise ExcerptaError(f"--ray {address}: {error.strerror or error}") from error


def _start(workers: int | None, **options: Any) -> None:
    import ray
    from ray._private import node, ray_constants

    if getattr(ray_constants, "ENABLE_RAY_CLUSTER", True) or not hasattr(
        node.Node, "start_api_server"
    ):
        raise RuntimeError(
            f"cannot keep Ray {ray.__version__} on this machine; start it yourself and give "
            "its address"
        )
    # With the dashboard and usage statistics both off, Ray still starts its API server, whose
    # first act is to ask three clouds' metadata services where it is. No setting stops that.
    with patch.object(node.Node, "start_api_server"):
        ray.init(
            "local",
            num_cpus=workers,
            # Counts that are given are not detected, and TPU detection asks a metadata service.
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=2 * buffer_bytes(workers or os.cpu_count() or 1),
            include_dashboard=False,
            **options,
        )
