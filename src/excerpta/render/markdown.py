"""A summary as a Markdown list with citations."""

import re

from excerpta.document import Summary
from excerpta.render.citation import citation
from excerpta.render.text import visible

_INLINE_SYNTAX = re.compile(r"[\\`*\[\]<>~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_SYNTAX = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#=]))")


def as_markdown(summary: Summary) -> str:
    lines = []
    for sentence in summary.sentences:
        line = _BLOCK_SYNTAX.sub(r"\1\\", _escape(sentence.text))
        cited = _escape(citation(summary, sentence))
        line = f"- {line} ({cited})\n" if cited else f"- {line}\n"
        # Many viewers take what lies between two dollar signs for a formula.
        lines.append(line.replace("$", r"\$") if line.count("$") > 1 else line)
    return "".join(lines)


def _escape(text: str) -> str:
    return _INLINE_SYNTAX.sub(r"\\\g<0>", visible(text))
