"""Layers in NumPy. Each gives a row the same result, to the bit, whatever rows are beside it."""

from collections.abc import Mapping

import numpy as np

from excerpta.text.batch import owners_of
from excerpta.text.tokens import Floats, Ints

# BLAS sums the rows left over from its blocks in another order, so none may be left over.
ROW_BLOCK = 24


def whole_blocks(rows: int) -> int:
    return -(-rows // ROW_BLOCK) * ROW_BLOCK


def product(rows: Floats, matrix: Floats) -> Floats:
    count = len(rows)
    if count % ROW_BLOCK == 0:
        return rows @ matrix
    padded = np.zeros((whole_blocks(count), rows.shape[1]), np.float32)
    padded[:count] = rows
    return (padded @ matrix)[:count]


def relu(values: Floats) -> Floats:
    """In place."""
    return np.maximum(values, np.float32(0), out=values)


def sigmoid(values: Floats) -> Floats:
    return np.tanh(values * np.float32(0.5)) * np.float32(0.5) + np.float32(0.5)


class Linear:
    def __init__(self, weights: Mapping[str, Floats], name: str) -> None:
        self.matrix = np.ascontiguousarray(weights[f"{name}.weight"].T)
        self.bias = weights[f"{name}.bias"]

    def __call__(self, rows: Floats) -> Floats:
        if self.matrix.shape[1] == 1:
            # BLAS has other code for one column, which blocks rows differently.
            return (rows * self.matrix[:, 0]).sum(1, keepdims=True) + self.bias
        result = product(rows, self.matrix)
        result += self.bias
        return result


class Convolution:
    """Over a row of words. Its weights are a linear layer on a window's words side by side."""

    def __init__(self, weights: Mapping[str, Floats], name: str, window: int) -> None:
        self._linear, self._window = Linear(weights, name), window

    def __call__(self, words: Floats, count: int) -> Floats:
        """`words` has `count` rows and then `margin(window)` rows of zeros; so has the result.

        Windows a whole window apart do not overlap, so each such series is a matrix already and
        nothing is copied. The first rows are left zero: they belong to the leading gap.
        """
        window, matrix = self._window, self._linear.matrix
        series = whole_blocks(-(-count // window))
        result = np.zeros((len(words), matrix.shape[1]), np.float32)
        for phase in range(window):
            windows = words[phase : phase + series * window].reshape(series, -1)
            centre = phase + (window - 1) // 2
            np.matmul(windows, matrix, out=result[centre : centre + series * window : window])
        result += self._linear.bias
        return relu(result)

    @staticmethod
    def margin(window: int) -> int:
        return (ROW_BLOCK + 2) * window


class BiLstm:
    """One layer over runs of rows, both directions and all runs in step."""

    def __init__(self, weights: Mapping[str, Floats], name: str) -> None:
        def both(part: str) -> Floats:
            stacked = np.stack([weights[f"{name}.{way}.{part}_l0"] for way in ("ahead", "back")])
            # From the order i, f, g, o to i, f, o, g. σ(x) = (1 + tanh(x / 2)) / 2: one tanh serves.
            enter, forget, cell, leave = np.split(stacked, 4, 1)
            return np.concatenate([enter / 2, forget / 2, leave / 2, cell], 1)

        self._input = np.ascontiguousarray(both("weight_ih").transpose(0, 2, 1))
        self._hidden = np.ascontiguousarray(both("weight_hh").transpose(0, 2, 1))
        self._bias = (both("bias_ih") + both("bias_hh"))[:, None]

    def __call__(self, rows: Floats, bounds: Ints) -> Floats:
        size = self._hidden.shape[1]
        lengths, run = np.diff(bounds), owners_of(bounds)
        # Longest first, so that the runs still going are always the first ones.
        lane = np.argsort(np.argsort(-lengths, kind="stable"))[run]
        ahead = np.arange(len(rows)) - bounds[run]
        running = np.bincount(ahead)
        step_starts = np.cumsum(running) - running
        places = step_starts[ahead] + lane, step_starts[lengths[run] - 1 - ahead] + lane

        inputs = np.zeros((2, whole_blocks(len(rows)), rows.shape[1]), np.float32)
        inputs[0, places[0]] = inputs[1, places[1]] = rows
        entering = inputs @ self._input
        entering += self._bias
        states = np.empty((2, len(rows), size), np.float32)
        hidden, cell = np.zeros((2, 2, whole_blocks(len(lengths)), size), np.float32)
        for start, count in zip(step_starts.tolist(), running.tolist(), strict=True):
            recurrent = hidden[:, : whole_blocks(count)] @ self._hidden
            gates = np.tanh(recurrent[:, :count] + entering[:, start : start + count])
            opened = gates * np.float32(0.5) + np.float32(0.5)
            cell = opened[..., size : 2 * size] * cell[:, :count]
            cell += opened[..., :size] * gates[..., 3 * size :]
            hidden[:, :count] = opened[..., 2 * size : 3 * size] * np.tanh(cell)
            states[:, start : start + count] = hidden[:, :count]
        return np.concatenate([states[0, places[0]], states[1, places[1]]], 1)
