"""The tables of docs/papers.md. Each function fills the place that bears its name."""

from plan import (
    ABLATIONS,
    BLENDS,
    CHOICES,
    DIAGNOSIS,
    DOMAINS,
    MV_CNN,
    MV_CNN_TESTS,
    PAIRS,
    THRESHOLDS,
)
from results import signed, table, verdict, with_margin

WITH_L = ("rouge1", "rouge2", "rougeL")
PUBLISHED = {
    "lead": "40.11 / 17.64 / 36.32",
    "lstm-seqlab": "40.72 / 18.27 / 36.98 †",
    "transformer-seqlab": "40.86 / 18.38 / 37.18 †",
}
POINTERS, LABELLERS = PAIRS[1::2], PAIRS[::2]


def in_domain(pair, domain):
    return (pair if domain == "cnn" else f"{domain} {pair}", domain)


def pairs(results):
    rows = [
        [
            f"`{name}`",
            results.rouge(name, "cnn"),
            "" if name == "lead" else signed(results.gap([(name, "cnn")], [("lead", "cnn")])),
            results.rouge(name, "cnndm", WITH_L),
            PUBLISHED.get(name, ""),
        ]
        for name in ("lead", *PAIRS)
    ]
    return table(["", "cnn/test", "Over lead", "cnndm/test", "Published, cnndm/test"], rows)


def knowledge(results):
    systems = [
        ("10,000", "random words", "random words", "cnn"),
        ("10,000", "word2vec", "lstm-pointer", "cnn"),
        ("10,000", "word2vec, reinforced", "reinforced", "cnn"),
        ("10,000", "the same, with its learned stop", "reinforced", "cnn-own-length"),
        ("", "lead, on the first 500 test articles, as are the rows below", "lead", "cnn-500"),
        ("1,000", "random words", "few random", "cnn-500"),
        ("1,000", "word2vec", "few word2vec", "cnn-500"),
        ("1,000", "MiniLM, each sentence alone", "bert sentence", "cnn-500"),
        ("1,000", "MiniLM, whole article", "bert article", "cnn-500"),
        ("1,000", "MiniLM, whole article, reinforced", "bert reinforced", "cnn-500"),
        ("1,000", "the same, with its learned stop", "bert reinforced", "cnn-500-own-length"),
    ]
    rows = [
        [label, size, results.rouge(*system), f"{results.system(*system)['sentences']:.1f}"]
        for size, label, *system in systems
    ]
    return table(["LSTM and pointer with", "Articles", "cnn/test", "Sentences"], rows)


def pretraining(results):
    names = {
        "lead": "lead",
        "cnn alone": "lstm-pointer",
        "scitldr alone": "scitldr lstm-pointer",
        "cnn, then scitldr": "pre-trained",
    }
    rows = [[label, results.rouge(name, "scitldr")] for label, name in names.items()]
    return table(["LSTM and pointer trained on", "scitldr/test"], rows)


def diagnostics(results):
    rows = []
    for name in ("lead", *PAIRS):
        found = results.system(name, f"{DIAGNOSIS} cnn")
        loss = found["shuffling"]["rouge1"]
        rows.append(
            [
                f"`{name}`",
                " / ".join(f"{share:.3f}" for share in found["repetition"].values()),
                " / ".join(f"{pick['words']:.1f}" for pick in found["pick_lengths"]),
                with_margin(loss["loss"], loss["interval"]),
            ]
        )
    return table(["", "REP 1 / 2 / 3", "Words in pick 1 / 2 / 3", "Loss on shuffled text"], rows)


def position(results):
    names = {
        "LSTM": "lstm-seqlab",
        "LSTM, trained on shuffled sentences": "shuffled lstm-seqlab",
        "Transformer, (α, β) = (1, 1)": "transformer-seqlab",
        "Transformer, trained on shuffled sentences": "shuffled transformer-seqlab",
        **{f"Transformer, {blend}": f"blend {blend}" for blend in BLENDS},
    }
    rows = [[label, results.rouge(name, "cnn")] for label, name in names.items()]
    return table(["With the labelling decoder", "cnn/test"], rows)


def positional_bias(results, domain):
    return results.whole("lead", f"{DIAGNOSIS} {domain}")["positional_bias"]["entropy"]


def pointer_gain(results, domain):
    ours, theirs = ([in_domain(pair, domain) for pair in kind] for kind in (POINTERS, LABELLERS))
    return results.gap(ours, theirs)


def domains(results):
    columns = ("cnn", *DOMAINS)
    rows = [["`lead`", *(results.rouge("lead", domain) for domain in columns)]]
    rows += [[f"`{p}`", *(results.rouge(*in_domain(p, d)) for d in columns)] for p in PAIRS]
    rows += [
        ["`lstm-pointer` from cnn", *(results.rouge("lstm-pointer", d) for d in columns)],
        ["Positional bias", *(f"{positional_bias(results, d):.2f}" for d in columns)],
        ["Pointer over labelling", *(signed(pointer_gain(results, d)) for d in columns)],
    ]
    return table(["", *columns], rows)


def _claims(results, claims):
    gaps = {claim: results.gap(*sides) for claim, sides in claims.items()}
    rows = [[claim, signed(gap), verdict(gap)] for claim, gap in gaps.items()]
    return table(["Claim", "ROUGE-1 gained", "Verdict"], rows)


def _on(test, *sides):
    return [
        [(name, test) for name in ([side] if isinstance(side, str) else side)] for side in sides
    ]


def zhong_claims(results):
    own_length = "cnn-own-length"
    claims = {
        "The pointer beats labelling (cnndm)": _on("cnndm", POINTERS, LABELLERS),
        "The Transformer beats the LSTM (cnndm)": _on("cnndm", PAIRS[2:], PAIRS[:2]),
        "word2vec beats random words": _on("cnn", "lstm-pointer", "random words"),
        "BERT beats word2vec": _on("cnn-500", "bert article", "few word2vec"),
        "BERT does better on the whole article": _on("cnn-500", "bert article", "bert sentence"),
        "Pre-training on another corpus helps": _on(
            "scitldr", "pre-trained", "scitldr lstm-pointer"
        ),
        "Reinforcement helps (word2vec)": [[("reinforced", own_length)], [("lstm-pointer", "cnn")]],
        "Reinforcement helps (BERT)": [
            [("bert reinforced", "cnn-500-own-length")],
            [("bert article", "cnn-500")],
        ],
        "The LSTM leans on sentence order": _on("cnn", PAIRS[0], f"shuffled {PAIRS[0]}"),
        "The Transformer leans on sentence order": _on("cnn", PAIRS[2], f"shuffled {PAIRS[2]}"),
        "Position adds to content: (1, 1) over (1, 0)": _on("cnn", PAIRS[2], "blend (1, 0)"),
        "Content adds to position: (1, 1) over (0, 1)": _on("cnn", PAIRS[2], "blend (0, 1)"),
    }
    return _claims(results, claims)


def unfiltered(name, test):
    """Without cosine removal."""
    return name, test if name == "lead" else f"{test}@1"


def ablations(results):
    rows = [
        [name, *(results.rouge(*unfiltered(name, test)) for test in MV_CNN_TESTS)]
        for name in ("lead", *ABLATIONS)
    ]
    rows += [["MV-CNN, with cosine removal", *(results.rouge(MV_CNN, t) for t in MV_CNN_TESTS)]]
    return table(["", "cnn/test", "multinews/validation", "multiling/en"], rows)


def mv_cnn_claims(results):
    claims = {
        "MV-CNN beats lead": (MV_CNN, "lead"),
        "MV-CNN beats one CNN": (MV_CNN, "one CNN"),
        "Both levels beat the intermediate": ("both levels", "intermediate level alone"),
        "Both levels beat the final": ("both levels", "final level alone"),
        "Consensus helps": (MV_CNN, "both levels"),
        "Position helps": (MV_CNN, "MV-CNN, no position"),
        "Pre-trained words help": (MV_CNN, "MV-CNN, random words"),
    }
    rows = []
    for claim, sides in claims.items():
        gaps = [results.gap(*([unfiltered(name, test)] for name in sides)) for test in MV_CNN_TESTS]
        rows.append([claim, *(f"{signed(gap)}, {verdict(gap)}" for gap in gaps)])
    return table(["Claim: ROUGE-1 gained", *MV_CNN_TESTS], rows)


def choices(results):
    tests, first = ("cnn-validation", "multinews"), f"choice {next(iter(CHOICES))}"
    rows = [[name, *(results.means(f"choice {name}", t) for t in tests)] for name in CHOICES]
    rows += [
        [f"threshold {limit}", *(results.means(first, f"{test}@{limit}") for test in tests)]
        for limit in THRESHOLDS[:-1]
    ]
    return table(["", "cnn/validation", "multinews/validation"], rows)


TABLES = (
    pairs,
    knowledge,
    pretraining,
    diagnostics,
    position,
    domains,
    zhong_claims,
    ablations,
    mv_cnn_claims,
    choices,
)
