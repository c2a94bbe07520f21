import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from excerpta import ExcerptaError, Rouge, evaluate
from excerpta.rouge.tokens import tokenize
from excerpta.selection.oracle import greedy_oracle

EVERY_METRIC = ["rouge1", "rouge2", "rouge12", "rougeL", "rougeLsent", "rougeSU4"]
WORDS = st.lists(st.sampled_from(["ant", "bee", "cat", "dog", "eel"]), min_size=1, max_size=9)
TEXTS = st.lists(WORDS.map(" ".join), min_size=1, max_size=4).map("\n".join)


@pytest.mark.parametrize(
    ("metric", "precision", "recall"),
    [
        ("rouge1", 4 / 5, 4 / 6),
        ("rouge2", 2 / 4, 2 / 5),
        ("rouge3", 0, 0),
        ("rougeL", 4 / 5, 4 / 6),
        # Three single words and six pairs match, of 4 + 10 and 5 + 15 units.
        ("rougeSU4", 9 / 14, 9 / 20),
    ],
)
def test_scores_worked_by_hand(metric, precision, recall):
    score = Rouge(metric).score("The cat likes the mat.", "The cat sat on the mat.")[metric]
    f1 = precision and 2 * precision * recall / (precision + recall)
    assert score == pytest.approx((precision, recall, f1))


def test_only_sentence_level_rouge_l_minds_the_order_of_sentences():
    rouge = Rouge(["rougeL", "rougeLsum", "rougeLsent"])
    scores = rouge.score(
        "Prices rose again.\nWages stood still.", "Wages stood still.\nPrices rose again."
    )
    assert [score.f1 for score in scores.values()] == [1, 1, 0.5]


def test_stemming_knows_irregular_forms():
    texts = "The children went running", "the child go runs"
    assert Rouge().score(*texts)["rouge2"].f1 == 1
    assert Rouge(stem=False).score(*texts)["rouge1"].f1 == 0.25


def test_an_irregular_form_with_a_base_of_two_words_stays_one_token():
    assert Rouge().score("comics", "comics and cats")["rouge1"].recall == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("summary", "reference", "f1"),
    [
        ("今天下雨", "今天下雪", 3 / 4),
        ("きょうは雨", "きょうは雪", 4 / 5),
        ("река вышла", "РЕКА замерзла", 1 / 2),
        ("नदी में बाढ़", "नदी में नाव", 2 / 3),
        ("فاض النهر", "تجمد النهر", 1 / 2),
        ("강물이 넘쳤다", "강물이 얼었다", 1 / 2),
        ("ฝนตก", "ฝนซา", 1 / 2),
        ("ni o peque o", "niño pequeño", 0),
        ("nin\u0303o", "niño", 1),
        ("Stra\u00adße", "STRASSE", 1),
    ],
)
def test_text_in_any_script(summary, reference, f1):
    assert Rouge().score(summary, reference)["rouge1"].f1 == pytest.approx(f1)


def test_other_languages_have_their_own_stems():
    assert Rouge(language="de").score("alte Häuser", "altes Haus")["rouge1"].f1 == 1


def test_a_word_limit_counts_characters_in_chinese():
    assert Rouge(word_limit=3).score("今天下雨了", "今天下雪吗")["rouge1"].f1 == 1


def test_several_references():
    references = ["red fox", "red hen lays eggs"]
    assert Rouge().score("red fox", references)["rouge1"][:2] == (3 / 4, 3 / 6)
    assert Rouge(references="best").score("red fox", references)["rouge1"] == (1, 1, 1)


@pytest.mark.parametrize(("summary", "reference"), [("", "a b"), ("a b", ""), ("…", "!")])
def test_nothing_scores_zero(summary, reference):
    assert set(Rouge(EVERY_METRIC).score(summary, reference).values()) == {(0, 0, 0)}


@given(TEXTS, TEXTS)
def test_a_repeated_reference_changes_nothing(summary, reference):
    rouge = Rouge()
    once, twice = rouge.score(summary, reference), rouge.score(summary, [reference] * 2)
    assert all(once[name] == pytest.approx(twice[name]) for name in once)


@given(TEXTS, TEXTS)
def test_the_script_makes_no_difference(summary, reference):
    greek = str.maketrans("abcdeglnot", "αβγδεζηθικ")
    rouge = Rouge(EVERY_METRIC)
    latin = rouge.score(summary, reference)
    assert rouge.score(summary.translate(greek), reference.translate(greek)) == latin


def test_every_setting_shows_in_the_signature():
    changes = [
        {},
        {"stem": False},
        {"references": "best"},
        {"word_limit": 75},
        {"byte_limit": 75},
        {"language": "de"},
        {"measure": "recall"},
        {"metrics": ["rouge3"]},
    ]
    assert len({Rouge(**change).signature for change in changes}) == len(changes)


def test_a_used_rouge_pickles():
    rouge = Rouge.from_protocol("duc100")
    scores = rouge.score("a b c", "a b d")
    assert pickle.loads(pickle.dumps(rouge)).score("a b c", "a b d") == scores


@pytest.mark.parametrize(
    "settings",
    [
        {"metrics": ["rouge0"]},
        {"metrics": []},
        {"word_limit": 0},
        {"word_limit": 5, "byte_limit": 5},
        {"references": "all"},
        {"measure": "f2"},
        {"language": "klingon"},
    ],
)
def test_wrong_settings(settings):
    with pytest.raises(ExcerptaError):
        Rouge(**settings)


def test_reported_cases(shared):
    cases = map(json.loads, (shared / "cases.jsonl").read_text("utf-8").splitlines())
    cases = [case for case in cases if case["kind"].startswith("rouge")]
    assert cases
    # The cases use rouge-score's names.
    names = {"rouge1_f": "rouge1", "rougeLsum_f": "rougeL", "rougeL_f": "rougeLsent"}
    for case in cases:
        texts = case["input"]
        rows = [{"reference": text} for text in texts.get("references") or [texts["reference"]]]
        summaries = {"case": texts.get("candidates") or [texts["candidate"]]}
        (found,) = evaluate(rows, summaries=summaries, protocol=Rouge(names.values()))["systems"]
        for key in names.keys() & case["expected"].keys():
            assert found[names[key]] == pytest.approx(100 * case["expected"][key])


def test_the_oracle_picks_the_best_first_and_stops():
    texts = ["Nothing to see.", "Roads closed.", "A storm hit the coast.", "A storm hit the coast."]
    sentences = list(map(tokenize, texts))
    references = [tokenize("A storm hit the coast and roads closed.")]
    assert greedy_oracle(sentences, references) == [2, 1]
    assert greedy_oracle(sentences, references, 1) == [2]
    assert greedy_oracle(sentences, references, 3, min_sentences=3) == [2, 1, 0]
    assert greedy_oracle(sentences, references, costs=[3, 2, 5, 5], max_cost=4) == [1]


@given(st.lists(WORDS, min_size=1, max_size=6), st.lists(WORDS, min_size=1, max_size=3))
def test_the_oracles_first_pick_is_the_best_by_the_metric(sentences, references):
    def merit(tokens):
        scores = Rouge().score(" ".join(tokens), list(map(" ".join, references)))
        return scores["rouge1"].f1 + scores["rouge2"].f1

    (first,) = greedy_oracle(sentences, references, 1, min_sentences=1)
    assert merit(sentences[first]) == pytest.approx(max(map(merit, sentences)))
