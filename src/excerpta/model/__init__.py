"""Recipes, model folders, features and the NumPy forward pass."""
