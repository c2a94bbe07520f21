"""The flags that say where things are in a corpus."""

import functools
from collections.abc import Callable
from typing import Any

import click

_FLAGS = {
    "text_field": ("NAME", "The field that holds the text, if it has no usual name."),
    "reference_field": ("NAME", "The field that holds the human summary."),
    "id_field": ("NAME", "The field that holds the row's id."),
    "query_field": ("NAME", "The field that holds the row's query."),
    "language_field": ("NAME", "The field that holds the row's language."),
    "domain_field": ("NAME", "The field that holds the row's domain."),
    "duc_references": ("DIR", "DUC's human summaries, if they are outside the corpus folder."),
    "duc_topics": ("FILE", "DUC's topics file, if it is outside the corpus folder."),
}


def corpus_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags, and hand the command `fields`: keywords for `read_corpus`."""

    @functools.wraps(command)
    def with_fields(**options: Any) -> Any:
        given = {name: options.pop(name) for name in _FLAGS}
        fields = {name: value for name, value in given.items() if value is not None}
        return command(fields=fields, **options)

    decorated: Callable[..., Any] = with_fields
    for name, (metavar, purpose) in reversed(_FLAGS.items()):
        flag = "--" + name.replace("_", "-")
        decorated = click.option(flag, metavar=metavar, help=purpose)(decorated)
    return decorated
