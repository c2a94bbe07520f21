"""Which models the study trains, at what size, and where each is tested."""

from dataclasses import dataclass
from math import sqrt

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 64

# A test's corpus, and the arguments of `evaluate`.
TESTS = {
    "cnn": ("cnn/test", {"sentences": 2}),
    "cnn-own-length": ("cnn/test", {}),
    "cnn-500": ("cnn/test[0:500]", {"sentences": 2}),
    "cnn-500-own-length": ("cnn/test[0:500]", {}),
    "cnndm": ("cnndm/test", {"sentences": 3}),
    "xsum": ("xsum/test", {"sentences": 1}),
    "scitldr": ("scitldr/test", {"sentences": 1}),
    "papers": ("papers/test", {"words": 130}),
    "qmsum": ("qmsum/test", {"words": 120}),
    "multinews": ("multinews/validation", {"words": 250}),
    "multiling": ("multiling/en", {"protocol": "duc250"}),
    "cnn-validation": ("cnn/validation", {"sentences": 2}),
}
DIAGNOSIS = "diagnosis"
PAIRS = ("lstm-seqlab", "lstm-pointer", "transformer-seqlab", "transformer-pointer")
BLENDS = {
    "(1, 0)": (1, 0),
    "(√d, 1)": (sqrt(WIDTH), 1),
    "(1, √d)": (1, sqrt(WIDTH)),
    "(0, 1)": (0, 1),
}

_SMALL = (
    f"embedding.size={WIDTH} embedding.words=20000 sentence.filters=32 document.size={WIDTH} "
    f"decoder.size={WIDTH} training.epochs=2 training.checks=2 training.rate=0.002 "
    "data.valid_rows=300"
)
_SMALL_TRANSFORMER = "document.layers=2 document.heads=4 training.rate=0.001"
# Training word2vec takes longer than a run, so the runs on cnn share the first one's vectors.
SAME_WORDS = "embedding.source=SAME_WORDS"
_FEW = "training.epochs=5 training.checks=1 training.batch=16 training.patience=2"
_FOR_BERT = f"{_FEW} data.rows=1000 data.valid_rows=100 data.max_sentences=0 data.max_words=0"
_LONG = "training.epochs=4 training.batch=4 data.max_sentences=200 document.window=200"
# Training corpus, validation corpus and settings. `[a:b]` is a range of rows.
DOMAINS = {
    "xsum": ("xsum/train[0:850]", "xsum/train[850:999]", _FEW),
    "scitldr": ("scitldr/train", "scitldr/validation", _FEW),
    "papers": ("papers/train[0:300]", "papers/validation[0:40]", f"{_FEW} {_LONG}"),
    "qmsum": ("qmsum/train", "qmsum/validation", f"{_FEW} {_LONG}"),
}
MV_CNN = "MV-CNN (both, with consensus)"
MV_CNN_TESTS = ("cnn", "multinews", "multiling")
ABLATIONS = {
    "one CNN": ("cnn", "sentence.filters=96"),
    "intermediate level alone": ("mv-cnn", "decoder.final=false decoder.consensus=0"),
    "final level alone": ("mv-cnn", "decoder.intermediate=false decoder.consensus=0"),
    "both levels": ("mv-cnn", "decoder.consensus=0"),
    MV_CNN: ("mv-cnn", ""),
    "MV-CNN, no position": ("mv-cnn", "position.kind=none"),
    "MV-CNN, random words": ("mv-cnn", "embedding.table=random"),
    "the same, another seed": ("mv-cnn", "embedding.table=random training.seed=1"),
}
# What MV-CNN's paper leaves open, one change at a time from the first.
_FIRST_CHOICE = "labels.alpha=0.5 labels.measure=f1 decoder.consensus=0.1"
CHOICES = {
    "α 0.5, F1, λ 0.1": "",
    "α 0.2": "labels.alpha=0.2",
    "α 0.8": "labels.alpha=0.8",
    "recall": "labels.measure=recall",
    "λ 1": "decoder.consensus=1",
}
THRESHOLDS = (0.8, 0.9, 0.95, 0.98, 1)


@dataclass(frozen=True)
class Run:
    name: str
    recipe: str | None  # None for a baseline
    settings: str = ""
    # A test's name, with `@threshold` after it to change the model's cosine threshold.
    tests: tuple[str, ...] = ("cnn",)
    corpus: str = "cnn/train-0"
    validation: str = "cnn/validation"
    start: str | None = None

    def all_settings(self):
        transformer = _SMALL_TRANSFORMER if "transformer" in self.recipe else ""
        return f"{_SMALL} {transformer} {self.settings}".split()


def _choices():
    tests = ("cnn-validation", "multinews")
    for number, (name, change) in enumerate(CHOICES.items()):
        settings = f"{_FIRST_CHOICE} selection.threshold=1 data.rows=3000 {change}"
        swept = [f"{test}@{limit}" for test in tests for limit in THRESHOLDS[:-1] if not number]
        yield Run(f"choice {name}", "mv-cnn", settings, (*tests, *swept))


def _pairs():
    yield Run("lead", None, tests=(*TESTS, *(f"{DIAGNOSIS} {d}" for d in ("cnn", *DOMAINS))))
    for pair in PAIRS:
        elsewhere = tuple(DOMAINS) if pair == "lstm-pointer" else ()
        yield Run(pair, pair, tests=("cnn", "cnndm", f"{DIAGNOSIS} cnn", *elsewhere))


def _learning():
    yield Run("random words", "lstm-pointer", "embedding.table=random")
    yield Run(
        "reinforced",
        "lstm-pointer",
        "training.epochs=0 reinforcement.epochs=1 reinforcement.rate=0.0003 training.checks=4",
        ("cnn", "cnn-own-length"),
        start="lstm-pointer",
    )
    corpus, validation, settings = DOMAINS["scitldr"]
    yield Run(
        "pre-trained", "lstm-pointer", settings, ("scitldr",), corpus, validation, "lstm-pointer"
    )


def _position():
    for pair in ("lstm-seqlab", "transformer-seqlab"):
        yield Run(f"shuffled {pair}", pair, f"data.shuffle_sentences=true {SAME_WORDS}")
    for name, (alpha, beta) in BLENDS.items():
        yield Run(f"blend {name}", PAIRS[2], f"position.alpha={alpha} position.beta={beta}")


def _domains():
    for domain, (corpus, validation, settings) in DOMAINS.items():
        for pair in PAIRS:
            yield Run(f"{domain} {pair}", pair, settings, (domain,), corpus, validation)


def _mv_cnn():
    for name, (recipe, settings) in ABLATIONS.items():
        settings += f" {SAME_WORDS} training.epochs=1 training.batch=16"
        # The threshold that suits one model's vectors can refuse nearly all of another's.
        tests = [f"{test}@1" for test in MV_CNN_TESTS] + [*MV_CNN_TESTS] * (name == MV_CNN)
        yield Run(name, recipe, settings, tuple(tests))


def _bert():
    tests = ("cnn-500",)
    yield Run("few random", "lstm-pointer", f"{_FOR_BERT} embedding.table=random", tests)
    yield Run("few word2vec", "lstm-pointer", f"{_FOR_BERT} {SAME_WORDS}", tests)
    bert = f"{_FOR_BERT} embedding.encoder={ENCODER}"
    for way in ("article", "sentence"):
        settings = f"{bert} embedding.encoder_input={way}"
        yield Run(f"bert {way}", "lstm-pointer-bert", settings, tests)
    yield Run(
        "bert reinforced",
        "lstm-pointer-bert-rl",
        f"{bert} training.epochs=0 reinforcement.rate=0.0003",
        (*tests, "cnn-500-own-length"),
        start="bert article",
    )


PARTS = {
    "choices": _choices,
    "pairs": _pairs,
    "learning": _learning,
    "position": _position,
    "domains": _domains,
    "mv-cnn": _mv_cnn,
    "bert": _bert,
}
