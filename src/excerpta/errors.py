"""Errors and warnings. Each message is one line that names the cause."""


class ExcerptaError(Exception):
    """The base of every error that excerpta raises on purpose."""


class InputError(ExcerptaError):
    """A file, corpus or row cannot be read."""


class OptionError(ExcerptaError, ValueError):
    """A budget, language, recipe or other setting is wrong."""


class ModelError(ExcerptaError):
    """A model is unknown, damaged or too new."""


class MissingExtraError(ExcerptaError, ImportError):
    """The job needs an optional dependency that is not installed."""


class ExcerptaWarning(UserWarning):
    """The result is usable, but is not quite what was asked for."""
