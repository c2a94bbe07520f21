"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from excerpta.document import Budget


def budget_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the four budget flags, and hand the command one checked `budget`."""

    @click.option("-n", "--sentences", type=int, metavar="N", help="Exactly N sentences.")
    @click.option("--words", type=int, metavar="N", help="At most N words.")
    @click.option("--chars", type=int, metavar="N", help="At most N characters.")
    @click.option("--ratio", type=float, metavar="R", help="At most this share of the words.")
    @functools.wraps(command)
    def with_budget(**options: Any) -> Any:
        limits = {name: options.pop(name) for name in ("sentences", "words", "chars", "ratio")}
        return command(budget=Budget(**limits), **options)

    return with_budget


redundancy_option = click.option(
    "--redundancy",
    type=click.Choice(["auto", "none", "trigram", "cosine"]),
    default="auto",
    help="Skip sentences that repeat a pick by this rule; auto is the model's own.",
)
