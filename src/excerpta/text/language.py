"""Which language a text is in: by its script, then by its commonest words."""

import re
from collections import Counter
from functools import cache

from excerpta.errors import OptionError

UNKNOWN = "und"

_ISO_639_1 = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da
    de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy
    hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg
    li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nd ne ng nl no nr nv ny oc oj om or os pa
    pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg
    th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu"""

# Other tools and corpora name languages in English or with three letters.
_OTHER_NAMES = """
    ar:ara:arabic cs:ces:cze:czech da:dan:danish de:deu:ger:german el:ell:gre:greek
    en:eng:english es:spa:spanish fa:fas:per:persian fi:fin:finnish fr:fra:fre:french
    he:heb:iw:hebrew hi:hin:hindi hu:hun:hungarian id:ind:indonesian it:ita:italian
    ja:jpn:japanese ko:kor:korean nl:nld:dut:dutch no:nor:nb:nn:norwegian pl:pol:polish
    pt:por:portuguese ro:ron:rum:romanian ru:rus:russian sv:swe:swedish th:tha:thai
    tr:tur:turkish uk:ukr:ukrainian vi:vie:vietnamese zh:zho:chi:cmn:yue:chinese"""

_CODES = {code: code for code in (*_ISO_639_1.split(), UNKNOWN)} | {
    name: row[:2] for row in _OTHER_NAMES.split() for name in row.split(":")
}

_ONLY_ENGLISH = """the and that with this you they have has had which were would been from not but
    his she their what there it will are be can our who said about when than its it's i'm yeah"""

# Within a script, the first language wins a tie and is the answer when no word is known.
_COMMON_WORDS = {
    "latin": {
        "en": _ONLY_ENGLISH
        + """ of to in is a for was on as at by an or we he i so do no me my if up all one also
        her us am over come just like okay um uh very good after more""",
        "de": """der die das und ist nicht ein eine einer einem einen den dem des zu mit von auf
        für im in sich auch es an als nach bei aus wird wurde werden sind war hat dass er sie wir
        ich um am vom zum zur über noch aber oder wie so was will also man du da bis haben""",
        "fr": """le la les de des du un une et est en que qui dans pour pas sur au aux par ce
        cette il elle ils nous vous je ne se sont a à été avec plus son sa ses mais ou on ont""",
        "es": """el la los las de del y en que un una es por con para se no su sus al lo como
        más pero fue ha han a o este esta está son muy también entre sobre ya le me""",
        "pt": """o a os as de do da dos das e em que um uma é para com não no na nos nas por se
        mais foi ao como mas seu sua são também pelo pela ou está ser""",
        "it": """il lo la i gli le di del della dei delle e è che un una per con non in a da al
        alla nel nella si sono ha hanno più anche come ma questo stato su""",
        "nl": """de het een en van is dat in op te niet met voor zijn er aan ook als bij door
        maar om naar wordt werd heeft hij ze ik we dit die uit nog was of over""",
        "sv": """och att det som en ett är av för på med till den inte har de om var jag i vi
        han hon men från ska kan sig också efter vid""",
        "da": """og at det som en et er af for på med til den ikke har de om var jeg i vi han
        hun men fra skal kan sig også efter blev ved meget nogle være""",
        "no": """og at det som en et er av for på med til den ikke har de om var jeg i vi han
        hun men fra skal kan seg også etter ble ved å mye noen være""",
        "fi": """ja on ei että oli se hän mutta myös kun ovat joka tai sen mukaan kuin niin ole
        jo vain sekä tämä ollut jälkeen vuonna olla nyt""",
        "et": "ja on ei et oli see ta aga ka kui mis või ning oma kes seda veel siis pole",
        "pl": """i w z na się nie do to że jest o a jak po co od za przez dla ale są był była
        oraz tym czy już który które""",
        "cs": """a v se na je že s z o do to i k ve pro by ale jako po od za jsou byl byla které
        který také jsem podle nebo už""",
        "sk": """a v sa na je že s z o do to aj k vo pre by ale ako po od za sú bol bola ktoré
        ktorý som podľa alebo už""",
        "hr": "i u je se na da za su od s sa a o iz koji koja koje će ne bi kao ali što ili nije",
        "hu": """a az és hogy nem is egy van volt meg de el csak már még mint vagy ez azt
        szerint után között lesz""",
        "ro": """și şi de la în a cu pe că nu un o este din care se mai pentru au fost sunt al
        lui să ca dar după""",
        "tr": """ve bir bu da de için ile çok daha olarak gibi ama en sonra kadar olan var ne
        değil göre ise her olduğunu""",
        "id": """yang dan di dengan untuk tidak ini itu dari dalam akan pada juga ke karena
        adalah oleh ada saya mereka sudah telah""",
        "vi": "và của là có không được trong các những một cho người với đã này để khi sẽ",
        "ca": """el la els les de del i en que un una és per amb no al als dels més però va ha
        han a aquest aquesta també es""",
        "lt": "ir kad yra į su iš bet tai buvo kaip ar apie nuo po jis dėl taip tik",
    },
    "cyrillic": {
        "ru": "и в не на что с по это как он к из за от но для был была было его также года",
        "uk": "і в не на що з по це як він до із за від але для був була було його та у є року",
        "bg": "и в не на че с по това как той към от за но да се е са ще като беше",
        "sr": "и у не на да са по то као он из за од али је се су ће који која био",
    },
    "arabic": {
        "ar": "في من على إلى أن عن التي الذي مع هذا هذه كان قد لا ما و",
        "fa": "در به از که این را با است برای آن یک شد می و های",
        "ur": "کے میں کی ہے اور سے کو کا نے پر ہیں یہ کہ تھا",
    },
    "devanagari": {
        "hi": "के है में की और से का को ने पर हैं कि यह था",
        "mr": "आहे आणि या व आहेत हे होते की मध्ये त्या नाही",
        "ne": "र छ पनि भएको छन् हो गरेको लागि थियो गर्न यो",
    },
}

# A script that one language dominates goes by that language's code.
_SCRIPTS = (
    (0x0041, 0x024F, "latin"),
    (0x0370, 0x03FF, "el"),
    (0x0400, 0x052F, "cyrillic"),
    (0x0530, 0x058F, "hy"),
    (0x0590, 0x05FF, "he"),
    (0x0600, 0x077F, "arabic"),
    (0x0900, 0x097F, "devanagari"),
    (0x0980, 0x09FF, "bn"),
    (0x0A00, 0x0A7F, "pa"),
    (0x0A80, 0x0AFF, "gu"),
    (0x0B80, 0x0BFF, "ta"),
    (0x0C00, 0x0C7F, "te"),
    (0x0C80, 0x0CFF, "kn"),
    (0x0D00, 0x0D7F, "ml"),
    (0x0D80, 0x0DFF, "si"),
    (0x0E00, 0x0E7F, "th"),
    (0x0E80, 0x0EFF, "lo"),
    (0x1000, 0x109F, "my"),
    (0x10A0, 0x10FF, "ka"),
    (0x1200, 0x137F, "am"),
    (0x1780, 0x17FF, "km"),
    (0x1E00, 0x1EFF, "latin"),
    (0x3040, 0x30FF, "ja"),
    (0x3400, 0x9FFF, "zh"),
    (0xAC00, 0xD7AF, "ko"),
    (0xFB50, 0xFEFC, "arabic"),
)

_SURELY_ENGLISH = frozenset(_ONLY_ENGLISH.split())
_WINDOW = 250
_ENOUGH_WORDS_TO_DOUBT = 30


def check_language(code: str) -> str:
    """The ISO 639-1 code that `code` stands for: "de" for "de-AT", "DE" or "German"."""
    name = re.split(r"[-_]", code.strip().lower())[0] if isinstance(code, str) else ""
    if name not in _CODES:
        raise OptionError(f"unknown language {code!r}: give an ISO 639-1 code such as en or de")
    return _CODES[name]


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or "und" for a longer text in no language known here."""
    sample = _sample(text).lower()
    words = sample.split()
    english = sum(map(_SURELY_ENGLISH.__contains__, words))
    # An English phrase must not decide for a text in another script.
    mostly_ascii = sample.isascii() or len(sample.encode("ascii", "ignore")) > 0.9 * len(sample)
    if english >= 2 and english * 60 >= len(sample) and mostly_ascii:
        return "en"
    script = "latin" if sample.isascii() else _main_script(sample)
    return _by_common_words(words, script) if script in _COMMON_WORDS else script


def _sample(text: str) -> str:
    """Four windows, so that a foreign abstract or quotation does not decide."""
    if len(text) <= 4 * _WINDOW:
        return text
    step = len(text) // 4
    return " ".join([text[start : start + _WINDOW] for start in range(0, 4 * step, step)])


@cache
def _script_of(char: str) -> str | None:
    if not char.isalpha():
        return None
    return next((name for low, high, name in _SCRIPTS if low <= ord(char) <= high), UNKNOWN)


def _main_script(sample: str) -> str:
    letters: Counter[str] = Counter()
    for char, count in Counter(sample).items():
        if script := _script_of(char):
            # One such character holds about as much as three letters.
            letters[script] += count * 3 if script in ("zh", "ja", "ko") else count
    if letters["ja"] * 10 > letters["zh"]:
        letters["ja"] += letters.pop("zh", 0)
    return letters.most_common(1)[0][0] if letters.total() else "latin"


@cache
def _languages_by_word(script: str) -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language, words in _COMMON_WORDS[script].items():
        for word in words.split():
            languages.setdefault(word, []).append(language)
    return languages


def _by_common_words(words: list[str], script: str) -> str:
    known = _languages_by_word(script)
    hits = dict.fromkeys(_COMMON_WORDS[script], 0.0)
    for word, count in Counter(word.strip(".,;:!?\"'()«»„“”¿¡") for word in words).items():
        for language in known.get(word, ()):
            # Different words say more than one word repeated.
            hits[language] += count**0.5
    fallback = next(iter(hits))
    best = max(hits, key=hits.__getitem__)
    if script != "latin":
        return best
    spelled = [word for word in words if word[0].isalpha()]
    if len(spelled) >= _ENOUGH_WORDS_TO_DOUBT:
        needed = 0.02 if best == fallback else 0.07
        return best if hits[best] >= needed * len(spelled) else UNKNOWN
    # One stray "de" or "la" in a short text is most likely part of a name.
    accented = not all(char.isascii() for word in spelled for char in word if char.isalpha())
    return best if hits[best] >= (1 if accented else 2) else fallback
