"""Sentences with offsets, words, stems and language."""
