"""Detecting and naming languages."""

import pytest
from documents import VOTE, saved
from hypothesis import given
from hypothesis import strategies as st

from excerpta import ExcerptaError, read, split
from excerpta.text.language import check_language, detect_language

SAMPLES = {
    "en": "The bridge will be closed for repairs until the end of the year.",
    "de": "Die Brücke bleibt wegen der Reparatur bis zum Ende des Jahres gesperrt.",
    "fr": "Le pont sera fermé pour des travaux jusqu'à la fin de l'année.",
    "es": "El puente estará cerrado por las obras hasta el final del año.",
    "pt": "A ponte não abre até ao fim do ano por causa das obras.",
    "it": "Il ponte è chiuso per i lavori fino alla fine della stagione.",
    "nl": "De brug is tot het einde van het jaar dicht voor een reparatie.",
    "sv": "Bron är stängd för reparation och öppnar inte förrän i december.",
    "pl": "Most jest zamknięty do końca roku i nie wiadomo, co się stanie.",
    "tr": "Köprü onarım için bu yılın sonuna kadar kapalı kalacak.",
    "ru": "Мост был закрыт на ремонт, и это надолго.",
    "uk": "Міст був закритий на ремонт, і це надовго.",
    "el": "Η γέφυρα θα μείνει κλειστή.",
    "ar": "سيغلق الجسر من اليوم إلى نهاية العام.",
    "fa": "این پل را تا پایان سال برای تعمیر می بندند.",
    "he": "הגשר ייסגר עד סוף השנה.",
    "hi": "पुल साल के अंत तक बंद है।",
    "zh": "这家医院上月引进了一台CT设备，报告名为 The State of the Art。病人的等候时间缩短了一半。",
    "ja": "橋は年末まで修理のため閉鎖されます。",
    "ko": "다리는 연말까지 폐쇄됩니다.",
}


@pytest.mark.parametrize("code", SAMPLES)
def test_one_sentence_is_enough(code):
    assert detect_language(SAMPLES[code]) == code


@pytest.mark.parametrize("text", ["", "12 345", "Rio de Janeiro wins again"])
def test_english_is_assumed_without_evidence(text):
    assert detect_language(text) == "en"


def test_a_long_text_in_no_known_language_is_undetermined():
    assert detect_language("Daraja litafungwa kwa matengenezo hadi mwisho mwaka huu. " * 6) == "und"


def test_a_foreign_abstract_does_not_decide():
    assert detect_language(f"{VOTE} " * 4 + f"{SAMPLES['de']} " * 40) == "de"


@given(st.text())
def test_what_is_detected_can_be_given(text):
    assert check_language(detect_language(text)) == detect_language(text)


@pytest.mark.parametrize("name", ["de", "DE", "de-AT", "de_CH", "deu", "German"])
def test_a_language_has_several_names(name):
    assert check_language(name) == "de"


@pytest.mark.parametrize("name", ["xx", "", "klingon"])
def test_an_unknown_language_is_refused(name):
    with pytest.raises(ExcerptaError, match="unknown language"):
        check_language(name)


def test_splitting_follows_the_detected_language(tmp_path):
    document = read(saved(tmp_path, "a.txt", "Die Brücke wird am 3. Oktober von uns eröffnet."))
    assert len(split(document)) == 1
    assert len(split(document, language="en")) == 2
