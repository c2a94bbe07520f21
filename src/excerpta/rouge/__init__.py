"""ROUGE, as the Perl script ROUGE-1.5.5 computes it, for text in any script."""

from excerpta.rouge.metric import Rouge, Score

__all__ = ["Rouge", "Score"]
