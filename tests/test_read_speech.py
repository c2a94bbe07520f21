"""Subtitles and transcripts."""

import pytest
from documents import CREWS, START, VOTE, saved
from hypothesis import given
from hypothesis import strategies as st

from excerpta import read, split, summarize


def spoken(path):
    return [(sentence.time, sentence.speaker, str(sentence)) for sentence in split(read(path))]


def srt(cues):
    stamps = [f"00:{second // 60:02}:{second % 60:02},000" for second in range(len(cues) + 1)]
    return "".join(f"{n + 1}\n{stamps[n]} --> {stamps[n + 1]}\n{c}\n\n" for n, c in enumerate(cues))


def test_cues_are_joined_into_sentences_with_their_speaker(tmp_path):
    cues = ["Ana: The board", "<i>has voted.</i> Work\nstarts", "in May.", "BEN: [coughs] Good."]
    assert spoken(saved(tmp_path, "a.srt", srt(cues))) == [
        (0, "Ana", "Ana: The board has voted."),
        (1, "Ana", "Work starts in May."),
        (3, "BEN", "BEN: Good."),
    ]


def test_webvtt_loses_its_notes_styles_and_sounds(tmp_path):
    text = (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nfirst\n01:00:01.500 --> 01:00:02.000 line:0\n"
        "<v Ana Diaz>Tom &amp; I voted.</v>\n\nNOTE Check this.\n\n"
        "01:00:05.000 --> 01:00:06.000\n[MUSIC]\n\n"
        "01:00:06.000 --> 01:00:08.000\n- Who won?\n- The plan is this: wait.\n"
    )
    assert spoken(saved(tmp_path, "a.vtt", text)) == [
        (3601.5, "Ana Diaz", "Ana Diaz: Tom & I voted."),
        (3606, None, "Who won?"),
        (3606, None, "The plan is this: wait."),
    ]


def test_rolling_captions_are_not_doubled(tmp_path):
    cues = ["The board", "The board\nhas voted", "has voted\nat last."]
    assert spoken(saved(tmp_path, "a.srt", srt(cues))) == [
        (0, None, "The board has voted at last.")
    ]


@given(
    sentences=st.lists(st.sampled_from([VOTE, START, "The count was 42 in all."]), unique=True),
    width=st.integers(1, 12),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_where_cues_break_changes_only_the_times(tmp_path_factory, sentences, width, ending):
    sentences = [CREWS, *sentences]
    words = " ".join(sentences).split()
    cues = [" ".join(words[start : start + width]) for start in range(0, len(words), width)]
    path = saved(tmp_path_factory.getbasetemp(), "cues.srt", srt(cues).replace("\n", ending))
    times = [len(" ".join(sentences[:n]).split()) // width for n in range(len(sentences))]
    assert spoken(path) == [(time, None, text) for time, text in zip(times, sentences, strict=True)]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_transcript_gives_each_sentence_its_speaker(tmp_path, name):
    text = f"Ana: {VOTE} {START}\nBen: {CREWS}\nAna: Then we\nagree.\nBen: We do.\n"
    speakers = [speaker for _, speaker, _ in spoken(saved(tmp_path, name, text))]
    assert speakers == ["Ana", "Ana", "Ben", "Ana", "Ben"]


@pytest.mark.parametrize("form", ["[{1}] {0}: {2}\n", "{0} ({1}): {2}\n", "{0}  {1}\n{2}\n\n"])
def test_time_stamps_become_times(tmp_path, form):
    turns = [("Ana", "00:01", VOTE), ("Ben", "00:09", START), ("Ana", "1:01:09", CREWS)]
    found = spoken(saved(tmp_path, "a.txt", "".join(form.format(*turn) for turn in turns)))
    assert [(time, who, text.removeprefix(f"{who}: ")) for time, who, text in found] == [
        (1, "Ana", VOTE),
        (9, "Ben", START),
        (3669, "Ana", CREWS),
    ]


def test_a_timetable_keeps_its_times_as_text(tmp_path):
    lines = [f"9:00 {VOTE}", f"10:00 {START}", f"11:30 {CREWS}"]
    assert spoken(saved(tmp_path, "a.txt", "\n".join(lines))) == [(None, None, s) for s in lines]


def test_a_meeting_is_summarized_without_filler(shared):
    document = read(shared / "files/meeting.srt")
    decision = "Ana: Then we have decided to move the launch to the nineteenth of March."
    assert [(s.time, s.speaker) for s in split(document) if s.text == decision] == [(24, "Ana")]
    summary = str(summarize(document, sentences=3))
    assert not any(noise in summary for noise in ("-->", "00:", "Yeah", "hear", "mute", "thanks"))
    assert decision in summary
