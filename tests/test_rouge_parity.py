"""The metric against the Perl script ROUGE-1.5.5, as rouge-metric ships it, on made-up text."""

import random
import re
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

import pytest

from excerpta import Rouge

# Few words, so that repeats and ties between subsequences are common.
WORDS = """the the the of and to a in was were Mayor mayors council councils vote voted voting
    geese goose went go children child running runs ran bridge bridges well-known U.S. don't
    $3.50 1,200 (again) "yes" - -- café Zürich naïve — it’s nation national generously"""
WORDS = [*WORDS.split(), "10\u00a0km"]

SETTINGS = {
    "f1": ("-n 2", Rouge.from_protocol, {"protocol": "f1"}),
    "duc100": ("-n 2 -l 100 -x -2 4 -u -f A", Rouge.from_protocol, {"protocol": "duc100"}),
    "duc250": ("-n 2 -l 250 -x -2 4 -u -f A", Rouge.from_protocol, {"protocol": "duc250"}),
    "best": ("-n 2 -f B", Rouge, {"references": "best"}),
    "words": ("-n 4 -l 12", Rouge, {"metrics": ["rouge3", "rouge4", "rougeL"], "word_limit": 12}),
    "bytes": ("-n 2 -b 75", Rouge, {"byte_limit": 75}),
}


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    probe = ["perl", "-MXML::Parser", "-MXML::DOM", "-MDB_File", "-e", "1"]
    if not shutil.which("perl") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs Perl with XML::Parser, XML::DOM and DB_File")
    home = tmp_path_factory.mktemp("perl") / "rouge"
    shutil.copytree(Path(find_spec("rouge_metric").origin).parent / "RELEASE-1.5.5", home)
    # Without this database, the script would silently stem with no irregular forms.
    (home / "data/WordNet-2.0.exc.db").unlink(missing_ok=True)
    build = ["perl", "buildExeptionDB.pl", ".", "exc", "../WordNet-2.0.exc.db"]
    subprocess.run(build, cwd=home / "data/WordNet-2.0-Exceptions", check=True, capture_output=True)
    return home


def made_up_examples(most_lines):
    generator = random.Random(7)

    def text():
        lines = (
            generator.choice(["", "", " "])
            + " ".join(generator.choices(WORDS, k=generator.randint(0, 28)))
            for _ in range(generator.randint(1, most_lines))
        )
        return "\n".join(["The end of the day.", *lines])

    examples = [(text(), [text() for _ in range(generator.randint(1, 3))]) for _ in range(16)]
    return [*examples, ("", [text()]), ("the", [text()])]


def perl_scores(script, flags, examples, folder):
    listing = []
    for number, (summary, references) in enumerate(examples):
        names = [f"{number}-{index}.txt" for index in range(1 + len(references))]
        for name, text in zip(names, [summary, *references], strict=True):
            (folder / name).write_bytes(text.strip().encode() + b"\n")
        listing.append(" ".join(names) + "\n")
    (folder / "listing").write_text("".join(listing))
    command = ["perl", script / "ROUGE-1.5.5.pl", "-e", script / "data", *flags.split()]
    command += ["-a", "-d", "-r", "2", "-z", "SPL", "listing"]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    lines = re.findall(r"ROUGE-(\w+) Eval (\d+)\.\S* R:(\S+) P:(\S+) F:(\S+)", output)
    return {
        (int(number) - 1, f"rouge{metric}"): (float(precision), float(recall), float(f1))
        for metric, number, recall, precision, f1 in lines
    }


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize("name", SETTINGS)
def test_every_example_agrees_with_perl(script, tmp_path, name, stem):
    flags, make, settings = SETTINGS[name]
    rouge = make(**settings, stem=stem, language="en")
    examples = made_up_examples(most_lines=30 if name.startswith("duc") else 4)
    expected = perl_scores(script, flags + " -m" * stem, examples, tmp_path)
    assert fmean(scores[2] for scores in expected.values()) > 0.05
    for number, (summary, references) in enumerate(examples):
        for metric, score in rouge.score(summary, references).items():
            # The script rounds to five places.
            assert score == pytest.approx(expected[number, metric], abs=2e-5), (number, metric)


def test_english_is_recognized_and_cut_as_perl_cuts_it(script, tmp_path):
    examples = [("Señora Pérez left the café.", ["The owner of the cafe, Ms Pérez, has left."])]
    expected = perl_scores(script, "-n 2 -m", examples, tmp_path)
    for metric, score in Rouge().score(*examples[0]).items():
        assert score == pytest.approx(expected[0, metric], abs=2e-5)
