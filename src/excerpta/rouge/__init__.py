"""ROUGE, as the Perl script ROUGE-1.5.5 computes it, for text in any script."""
