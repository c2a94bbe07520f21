"""Going down a ranking until the budget is spent."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from excerpta.document import Budget
from excerpta.text.length import count_words


class Room(NamedTuple):
    """A budget as a number of sentences and a total cost, either of which may be endless."""

    sentences: float
    total: float
    cost: Callable[[str], int]


def _characters_with_line_break(sentence: str) -> int:
    return len(sentence) + 1


def room_for(budget: Budget, sentences: Sequence[str], usual_sentences: float = 3) -> Room:
    if budget.chars is not None:
        # The last sentence needs no line break.
        return Room(inf, budget.chars + 1, _characters_with_line_break)
    if budget.words is not None:
        return Room(inf, budget.words, count_words)
    if budget.ratio is not None:
        return Room(inf, int(budget.ratio * sum(map(count_words, sentences)) + 1e-9), count_words)
    return Room(budget.sentences or usual_sentences, inf, count_words)


def identity(sentence: str) -> str:
    """Equal for sentences that a reader would call the same."""
    return " ".join(sentence.lower().split())


def top_up(
    picks: list[int],
    order: Iterable[int],
    sentences: Sequence[str],
    room: Room,
    allowed: Callable[[int], bool] | None = None,
) -> None:
    """Add to `picks`, in `order`, each new sentence that fits and is `allowed`."""
    seen = {identity(sentences[index]) for index in picks}
    spent = sum(room.cost(sentences[index]) for index in picks)
    for index in order:
        if len(picks) >= room.sentences or spent >= room.total:
            return
        cost = room.cost(sentences[index])
        if spent + cost > room.total or (key := identity(sentences[index])) in seen:
            continue
        if allowed is None or allowed(index):
            picks.append(index)
            seen.add(key)
            spent += cost


def fill(order: Iterable[int], sentences: Sequence[str], budget: Budget) -> list[int]:
    """The best sentences that fit, none twice; the best one alone if none does."""
    ranking = list(order)
    picks: list[int] = []
    top_up(picks, ranking, sentences, room_for(budget, sentences))
    return picks or ranking[:1]
