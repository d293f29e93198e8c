"""NumPy arrays to and from PostgreSQL's binary formats, many values at a time."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_OIDS = {">i2": 21, ">i4": 23, ">i8": 20, ">f4": 700}
_BYTEA = 17


def offsets(lengths: Array) -> Array:
    """Where each of consecutive runs of these lengths starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def arrays(values: Array, bounds: Array, dtype: str = ">i4") -> Iterator[bytes]:
    """One SQL array for each values[bounds[i]:bounds[i + 1]]. A void dtype gives bytea[]."""
    cells = np.empty(len(values), [("size", ">i4"), ("value", dtype)])
    cells["size"], cells["value"] = np.dtype(dtype).itemsize, values
    data, width, oid = cells.tobytes(), cells.itemsize, _OIDS.get(dtype, _BYTEA)
    header = struct.Struct(">5i").pack
    for start, end in pairwise(bounds.tolist()):
        yield header(1, 0, oid, end - start, 1) + data[start * width : end * width]


def vectors(matrix: Array, dtype: str = ">f4") -> Iterator[bytes]:
    """Each row as a pgvector `vector`, or with dtype >f2 as a `halfvec`."""
    header = struct.pack(">HH", matrix.shape[1], 0)
    return (header + row.tobytes() for row in matrix.astype(dtype))


def strongest(matrix: Any, entries: int = 16_000) -> Any:
    """A SciPy matrix with only the largest entries of each row; by default as many as a sparsevec holds."""
    matrix = matrix.tocsr(copy=True)
    for row in np.split(matrix.data, matrix.indptr[1:-1]):
        if len(row) > entries:
            row[np.argsort(np.abs(row), kind="stable")[:-entries]] = 0
    matrix.eliminate_zeros()
    return matrix


def sparse_vectors(matrix: Any) -> Iterator[bytes]:
    """Each row of a SciPy matrix as a pgvector `sparsevec`."""
    matrix = matrix.tocsr().astype(np.float32)
    matrix.eliminate_zeros()
    matrix.sort_indices()
    indices, data = matrix.indices.astype(">i4").tobytes(), matrix.data.astype(">f4").tobytes()
    header, dimensions = struct.Struct(">3i").pack, matrix.shape[1]
    for start, end in pairwise((4 * matrix.indptr.astype(np.int64)).tolist()):
        yield header(dimensions, (end - start) // 4, 0) + indices[start:end] + data[start:end]


def packed(column: str, order: str) -> str:
    """The SQL aggregate that joins a column of non-empty int[] into one value for `unpack`."""
    return f"string_agg(int4send(0) || array_send({column}), ''::bytea ORDER BY {order})"


def unpack(data: bytes | None) -> tuple[Array, Array]:
    """The values and the lengths of the arrays that `packed` joined."""
    cells = np.frombuffer(data or b"", ">i4").reshape(-1, 2)
    # A padded header is three cells, (0, 1), (0, oid), (length, 1); every element is (4, value).
    starts = np.flatnonzero(cells[:, 0] == 0)[::2]
    keep = np.ones(len(cells), bool)
    keep[starts] = keep[starts + 1] = keep[starts + 2] = False
    return cells[:, 1][keep].astype(np.int32), cells[starts + 2, 0].astype(np.int32)


def sparse_literal(row: Any) -> str:
    """One row of a SciPy matrix as the text of a `sparsevec`."""
    entries = zip(row.indices.tolist(), row.data.astype(np.float32).tolist(), strict=True)
    return (
        "{"
        + ",".join(f"{index + 1}:{value:.7g}" for index, value in entries if abs(value) > 1e-30)
        + f"}}/{row.shape[1]}"
    )
