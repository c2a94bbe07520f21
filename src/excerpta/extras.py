"""Optional dependencies."""

from importlib.util import find_spec

from excerpta.errors import MissingExtraError


def require_extra(extra: str, module: str, job: str) -> None:
    """Say how to install `extra` if `module`, which `job` needs, is missing."""
    if find_spec(module) is None:
        raise MissingExtraError(
            f"{job} needs {module}: run pip install '.[{extra}]' in excerpta's source folder"
        )
