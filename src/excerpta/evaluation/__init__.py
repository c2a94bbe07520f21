"""Comparing summarizers, and finding out why they score as they do."""

from excerpta.evaluation.comparison import evaluate
from excerpta.evaluation.diagnostics import diagnose

__all__ = ["diagnose", "evaluate"]
