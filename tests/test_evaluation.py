import json
import math
import random
import subprocess
import sys

import pytest
from lxml import html

from excerpta import Example, ExcerptaError, ExcerptaWarning, Rouge, Summarizer, diagnose, evaluate

SENTENCES = [
    "Farmers harvested wheat early.",
    "Engineers repaired the old northern bridge.",
    "But doctors opened a clinic.",
    "Sailors raced across stormy water yesterday afternoon.",
    "Teachers planted several apple trees.",
]
TEXT = " ".join(SENTENCES)
ROWS = [
    {"id": "a", "text": TEXT, "summary": SENTENCES[0], "domain": "farm"},
    {"id": "b", "text": TEXT, "summary": SENTENCES[0], "domain": "Farm"},
    {"id": "c", "text": TEXT, "summary": SENTENCES[2], "domain": "town"},
    {"id": "d", "text": TEXT, "summary": SENTENCES[4], "domain": "town"},
]
PERFECT = {row["id"]: row["summary"] for row in ROWS}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def corpus(tmp_path):
    return write_rows(tmp_path / "corpus.jsonl", ROWS)


def test_a_comparison():
    result = evaluate(ROWS, ["lead", "oracle"], sentences=1, per_example=True)
    lead, oracle = result["systems"]
    assert (lead["rouge1"], lead["words"], lead["sentences"]) == (50, 4, 1)
    assert [row["rouge2"] for row in lead["per_example"]] == [100, 100, 0, 0]
    domains = {name: (part["examples"], part["rougeL"]) for name, part in lead["domains"].items()}
    assert domains == {"farm": (2, 100), "town": (2, 0)}
    assert lead["versus_first"] is None
    assert oracle["intervals"]["rouge1"] == [100, 100]
    assert oracle["versus_first"]["rouge1"]["difference"] == 50


def test_a_domain_may_be_typed_in_several_ways():
    rows = [
        {"summary": "x", "domain": d} for d in ("café", "Cafe\u0301", "ｃａｆé", "café.", "cafe")
    ]
    domains = evaluate(rows, summaries={"s": ["x"] * 5})["systems"][0]["domains"]
    assert {name: part["examples"] for name, part in domains.items()} == {"café": 4, "cafe": 1}


def test_the_oracle_keeps_to_a_budget():
    rows = [Example(1, (TEXT,), (TEXT,))]
    assert evaluate(rows, "oracle")["systems"][0]["rouge1"] == 100
    assert evaluate(rows, "oracle", sentences=2)["systems"][0]["sentences"] == 2
    assert 8 <= evaluate(rows, "oracle", words=12)["systems"][0]["words"] <= 12


def test_the_oracle_aims_at_the_part_of_a_reference_that_is_scored():
    rows = [{"text": TEXT, "summary": f"{SENTENCES[0]} {SENTENCES[3]}"}]
    result = evaluate(rows, "oracle", sentences=1, protocol=Rouge(word_limit=4))
    assert result["systems"][0]["rouge1"] == 100


def test_intervals_and_p_values_agree_with_the_normal_approximation():
    generator = random.Random(1)
    first, second = ([generator.random() < share for _ in range(400)] for share in (0.5, 0.55))
    summaries = {
        name: ["yes" if hit else "no" for hit in hits]
        for name, hits in {"first": first, "second": second, "same": first}.items()
    }
    rows = [{"summary": "yes"}] * 400
    result = evaluate(rows, summaries=summaries, resamples=2000)
    one, two, same = result["systems"]

    low, high = one["intervals"]["rouge1"]
    assert (high - low) / 2 == pytest.approx(1.96 * 50 / 20, rel=0.1)
    gaps = [b - a for a, b in zip(first, second, strict=True)]
    mean = sum(gaps) / 400
    z = abs(mean) / math.sqrt((sum(gap**2 for gap in gaps) / 400 - mean**2) / 400)
    assert two["versus_first"]["rouge1"]["p"] == pytest.approx(math.erfc(z / 2**0.5), abs=0.04)
    assert same["versus_first"]["rouge1"] == {"difference": 0, "interval": [0, 0], "p": 1}

    assert evaluate(rows, summaries=summaries, resamples=2000) == result
    assert (
        evaluate(rows, summaries=summaries, resamples=2000, seed=1)["systems"] != result["systems"]
    )


def test_one_example_proves_nothing():
    result = evaluate([{"summary": "yes"}], summaries={"one": ["no"], "two": ["yes"]})
    assert result["systems"][1]["versus_first"]["rouge1"]["p"] == 1


def test_duc_protocols_report_recall_and_set_the_budget():
    result = evaluate(ROWS, {"mine": Summarizer.load("lead")}, protocol="duc100")
    (system,) = result["systems"]
    assert (result["budget"], system["name"], system["rouge1"]) == ({"words": 100}, "mine", 100)
    assert system["precision"]["rouge1"] < 20
    assert "rougeSU4" in system
    assert "rougeL" not in system


def test_summaries_in_every_form(tmp_path):
    rows = [{"id": key, "summary": text} for key, text in reversed(PERFECT.items())]
    files = {
        "s.json": json.dumps(PERFECT),
        "list.json": json.dumps(list(PERFECT.values())),
        "s.txt": "\n".join(PERFECT.values()),
        "s.csv": "id,summary,prediction\n" + "".join(f"{k},gold,{v}\n" for k, v in PERFECT.items()),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    summaries = {
        **{name: tmp_path / name for name in files},
        "lines": write_rows(tmp_path / "s.jsonl", rows),
        "mapping": PERFECT,
        "rows": rows,
        "objects": (Summarizer.load("lead").summarize(text) for text in PERFECT.values()),
    }
    result = evaluate(ROWS, summaries=summaries, against="rows")
    assert [system["rouge2"] for system in result["systems"]] == [100] * 8
    assert result["systems"][0]["name"] == "rows"


def test_an_id_matches_as_text_or_as_a_number():
    result = evaluate([{"summary": "x"}, {"summary": "y"}], summaries={"s": {"2": "y", "1": "x"}})
    assert result["systems"][0]["rouge1"] == 100


@pytest.mark.parametrize(
    ("made", "message"),
    [
        ({"a": "", "b": "", "c": "", "z": ""}, "not in the corpus: 'z'; no summary for: 'd'"),
        ([{"id": key, "summary": ""} for key in "abcda"], "more than one summary for: 'a'"),
        (["one", "two"], "2 summaries without ids, but the corpus has 4 rows"),
        ([], "no summaries$"),
    ],
)
def test_summaries_that_do_not_match(made, message):
    with pytest.raises(ExcerptaError, match=f"theirs: .*{message}"):
        evaluate(ROWS, summaries={"theirs": made})


@pytest.mark.parametrize("row", [{"error": "broken"}, {"summary": " "}])
def test_a_failed_or_empty_summary_scores_zero_with_a_warning(row):
    made = [{"id": "a", **row}, *({"id": k, "summary": PERFECT[k]} for k in "bcd")]
    with pytest.warns(ExcerptaWarning, match="score zero: 'a'"):
        assert evaluate(ROWS, summaries={"batch": made})["systems"][0]["rouge1"] == 75


def test_a_row_without_a_reference_is_left_out():
    with pytest.warns(ExcerptaWarning, match="not scored: 'e'"):
        result = evaluate([{"id": "e", "text": TEXT, "summary": ""}, *ROWS], "lead", sentences=1)
    assert (result["examples"], result["systems"][0]["rouge1"]) == (4, 50)


def test_diagnostics_worked_by_hand():
    result = diagnose(ROWS, ["lead", "oracle"], sentences=1, parts=5)
    lead, oracle = result["systems"]
    assert result["positional_bias"]["shares"] == [0.5, 0, 0.25, 0, 0.25]
    assert result["positional_bias"]["entropy"] == pytest.approx(1.5 * math.log(2), abs=1e-4)
    assert lead["positional_bias"]["entropy"] == 0
    assert lead["positions"] == [0.5, 0.5, *[0] * 8]
    assert lead["pick_lengths"] == [{"words": 4, "summaries": 4}]
    assert (lead["dangling"], oracle["dangling"]) == (0, 0.25)


def test_pick_lengths_follow_the_order_picked():
    rows = [{"text": TEXT, "summary": f"{SENTENCES[0]} {SENTENCES[3]}"}]
    (oracle,) = diagnose(rows, "oracle")["systems"]
    assert [pick["words"] for pick in oracle["pick_lengths"]] == [7, 4]


def test_shuffling_hurts_only_what_rests_on_position():
    rows = [{"text": TEXT, "summary": SENTENCES[0]}] * 60
    lead, oracle = diagnose(rows, ["lead", "oracle"], sentences=1)["systems"]
    assert 60 < lead["shuffling"]["rouge1"]["loss"] < 95
    assert oracle["shuffling"]["rouge1"]["loss"] == 0


def test_diagnosing_anyones_summaries_without_references():
    made = {"theirs": ["teachers planted several apple trees .\nTrees grow, trees grow."]}
    result = diagnose([{"text": TEXT}], summaries=made)
    (system,) = result["systems"]
    assert system["repetition"] == {"rep1": 0.6667, "rep2": 0.875, "rep3": 1}
    assert (system["verbatim"], system["positions"][8:]) == (0.5, [0.5, 0.5])
    assert system["rouge1"] is system["shuffling"] is result["positional_bias"] is None


def test_the_command_tests_against_the_system_typed_first(cli, corpus, tmp_path):
    made = write_rows(tmp_path / "s.jsonl", [{"id": k, "summary": v} for k, v in PERFECT.items()])
    each = tmp_path / "each.jsonl"
    flags = ["-n", 1, "--no-stem", "--metrics", "1,su4,ROUGE-Lsent", "--per-example", each]
    run = cli(
        "evaluate", corpus, "--summaries", made, "--model", "lead", *flags, "--format", "json"
    )
    result = json.loads(run.stdout)
    assert "stem:no" in result["signature"]
    assert [(s["name"], s["rougeLsent"]) for s in result["systems"]] == [
        (str(made), 100),
        ("lead", 50),
    ]
    assert result["systems"][1]["versus_first"]["rougeSU4"]["difference"] == -50
    assert len(each.read_text().splitlines()) == 8


def test_the_table_shows_names_as_text(cli, tmp_path):
    corpus = write_rows(tmp_path / "c.jsonl", [*ROWS[:3], {**ROWS[3], "domain": "\x1b[2J"}])
    run = cli("evaluate", corpus, "--model", "lead", "--model", "oracle", "-n", 1)
    assert "100.00 [100.00, 100.00]" in run.stdout
    assert "\\x1b[2J" in run.stdout
    assert "excerpta-rouge|" in run.stdout


@pytest.mark.parametrize(("command", "plots"), [("evaluate", 6), ("diagnose", 6)])
def test_the_page_stands_alone(cli, corpus, tmp_path, command, plots):
    name = "a&amp;b'.json"
    (tmp_path / name).write_text(json.dumps(PERFECT))
    write_rows(corpus, [*ROWS[:3], {**ROWS[3], "domain": "<script>x</script>"}])
    run = cli(command, corpus, "--model", "lead", "--summaries", name, "-o", "r.html", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    page = html.fromstring((tmp_path / "r.html").read_bytes())
    assert len(page.xpath("//figure/svg")) == plots
    assert name in page.xpath("//th/text()")
    assert name in page.xpath("//figure//text()")
    assert not page.xpath("//script | //link | //*[@src] | //*[@href]")


def test_plots_tell_apart_files_of_one_name(cli, corpus, tmp_path):
    flags = []
    for folder in ("runs/bart", "runs/pegasus"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "test_predictions.json").write_text(json.dumps(PERFECT))
        flags += ["--summaries", f"{folder}/test_predictions.json"]
    page = html.fromstring(cli("evaluate", corpus, *flags, "--format", "html", cwd=tmp_path).stdout)
    first, second = page.xpath("(//figure)[1]//g/text/text()")
    assert "bart" in first
    assert "pegasus" in second


def test_neither_command_imports_torch(corpus):
    program = (
        "import sys, excerpta\n"
        "for judge in (excerpta.evaluate, excerpta.diagnose):\n"
        "    judge(sys.argv[1], ['default', 'lexrank', 'random', 'oracle'])\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, corpus], check=True)


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["--reference-field", "gold"], 1, "no field 'gold' (fields found: 'id', 'text'"),
        (["--summaries", "missing.jsonl"], 1, "missing.jsonl: No such file"),
        (["-o", "corpus.jsonl"], 2, "already an input"),
        (["--metrics", "bleu"], 2, "unknown metric"),
    ],
)
def test_a_failure_is_one_line(cli, corpus, args, status, message):
    before = corpus.read_bytes()
    run = cli("evaluate", corpus, "--model", "lead", *args, cwd=corpus.parent)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (status, "", 1)
    assert message in run.stderr
    assert corpus.read_bytes() == before
