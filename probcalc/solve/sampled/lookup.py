"""Arrays that grow, and fill themselves in as they are read."""

from collections.abc import Callable

import numpy as np

from probcalc.probability.arrays import Ints

UNKNOWN = -1
_MOST_CELLS = 1 << 22  # in one `Lookup`


def grown(array: Ints, size: int, fill: int = UNKNOWN) -> Ints:
    """The array, with room for at least `size` along its last axis."""
    if array.shape[-1] >= size:
        return array
    larger = np.full((*array.shape[:-1], 2 * size), fill, array.dtype)
    larger[..., : array.shape[-1]] = array
    return larger


class Lookup:
    """A function of a row and a column, for many of each at once. It is called once for each pair that is met."""

    def __init__(self, function: Callable[[int, int], int]) -> None:
        self.function = function
        self.table = np.full((0, 1), UNKNOWN, np.int32)

    def __call__(self, rows: Ints, columns: Ints, height: int, width: int) -> Ints:
        """All rows are below `height`, and all columns below `width`."""
        if height > self.table.shape[0] or width >= self.table.shape[1]:
            self._grow(height, width)
        last = self.table.shape[1] - 1
        # The last column is never filled. It stands for all those that there is no room for.
        cells = rows * (last + 1)
        cells += columns if width <= last else np.minimum(columns, last)
        found: Ints = self.table.take(cells, mode="clip")
        if found.min() == UNKNOWN:
            missing = np.flatnonzero(found == UNKNOWN)
            pairs, places = np.unique(
                rows.take(missing).astype(np.int64) * width + columns.take(missing), return_inverse=True
            )
            rows, columns = np.divmod(pairs, width)
            values = np.array(list(map(self.function, rows.tolist(), columns.tolist())))
            kept = columns < last
            self.table[rows[kept], columns[kept]] = values[kept]
            found[missing] = values.take(places)
        return found

    def _grow(self, height: int, width: int) -> None:
        old = self.table
        height = old.shape[0] if height <= old.shape[0] else height * 3 // 2
        width = old.shape[1] if width < old.shape[1] else width * 3 // 2 + 1
        # Values are numbered as they are met, so the columns that are left out are the rarest.
        shape = height, max(2, min(width, _MOST_CELLS // height))
        if shape != old.shape:
            self.table = np.full(shape, UNKNOWN, np.int32)
            kept = min(old.shape[1], shape[1]) - 1
            self.table[: len(old), :kept] = old[:, :kept]
