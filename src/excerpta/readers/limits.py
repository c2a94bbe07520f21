"""How large and how deeply nested a file may be. Environment variables raise the limits."""

import math
import os
from typing import NamedTuple

from excerpta.errors import InputError, OptionError


class Limit(NamedTuple):
    variable: str
    default: int
    unit: int
    complaint: str

    @property
    def value(self) -> int:
        setting = os.environ.get(self.variable) or str(self.default)
        try:
            number = float(setting)
        except ValueError:
            number = math.nan
        if not 0 < number < 1e12:
            raise OptionError(f"{self.variable} must be a number above 0, not {setting!r}")
        return int(number * self.unit)

    def exceeded(self) -> InputError:
        complaint = self.complaint.format(f"{self.value / self.unit:g}")
        return InputError(f"{complaint}; set {self.variable} to raise the limit")


FILE_SIZE = Limit("EXCERPTA_MAX_FILE_MB", 200, 10**6, "larger than {} MB")
UNPACKED_SIZE = Limit("EXCERPTA_MAX_UNPACKED_MB", 200, 10**6, "unpacks to more than {} MB")
DEPTH = Limit("EXCERPTA_MAX_DEPTH", 300, 1, "nested more than {} levels deep")


class Allowance:
    """What one file may still unpack to."""

    # A parsed tag takes far more memory than its few bytes of markup.
    _BYTES_A_TAG = 50

    def __init__(self) -> None:
        self._left = UNPACKED_SIZE.value

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise UNPACKED_SIZE.exceeded()

    def spend_on_tags(self, count: int) -> None:
        self.spend(count * self._BYTES_A_TAG)
