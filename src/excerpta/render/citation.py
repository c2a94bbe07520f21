"""Where a sentence came from, in words."""

from excerpta.document import Sentence, Summary


def source_name(summary: Summary, document: int) -> str:
    source = summary.documents[document].source
    return source or (f"document {document + 1}" if len(summary.documents) > 1 else "")


def citation(summary: Summary, sentence: Sentence, named: bool = True) -> str:
    """For example "report.pdf, p. 12" or "call.vtt, 1:02:03, Ana". Empty if nothing is known."""
    parts = [source_name(summary, sentence.document)] if named else []
    if sentence.page is not None:
        parts.append(f"p. {sentence.page}")
    if sentence.time is not None:
        minutes, seconds = divmod(int(sentence.time), 60)
        hours, minutes = divmod(minutes, 60)
        parts.append(f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}")
    if sentence.speaker and not sentence.text.startswith(sentence.speaker):
        parts.append(sentence.speaker)
    return ", ".join(filter(None, parts))
