"""Programs that speed.py measures.

corpus PEER IN.jsonl OUT.jsonl       what `excerpta batch -n 3` does, by a peer
call PEER|MODEL TEXTS.json BUDGET    prints one summary's seconds, and the megabytes before it
"""

import json
import resource
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from peers import PEERS

from excerpta import Budget

# sumy needs none of these, but NLTK imports them if they are installed, which takes seconds.
NOT_FOR_SUMY = ("scipy", "sklearn", "pandas")
_WARM_UP = "The ferry left at noon. It came back before dark. Nobody was hurt. The port is open."


def corpus(peer: str, source: str, output: str) -> None:
    if peer.startswith("sumy"):
        sys.modules.update(dict.fromkeys(NOT_FOR_SUMY))
    with Path(source).open("rb") as lines, Path(output).open("w") as file:
        for row in map(json.loads, lines):
            summary = PEERS[peer](row["documents"], "en", Budget(sentences=3))
            print(json.dumps({"id": row["id"], "summary": summary}), file=file)


def call(system: str, source: str, budget: str) -> None:
    limits = json.loads(budget)
    if system not in PEERS:
        from excerpta import Summarizer

        model = Summarizer.load(system)

    def summarize(texts: Sequence[str]) -> str:
        if system in PEERS:
            return PEERS[system](texts, "en", Budget(**limits))
        return str(model.summarize(texts, **limits))

    summarize([_WARM_UP])
    unit = 1 if sys.platform == "darwin" else 1024
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    texts = json.loads(Path(source).read_bytes())
    start = time.perf_counter()
    if not summarize(texts):
        sys.exit(f"{system} gave an empty summary")
    print(json.dumps([time.perf_counter() - start, megabytes]))


if __name__ == "__main__":
    {"corpus": corpus, "call": call}[sys.argv[1]](*sys.argv[2:])
