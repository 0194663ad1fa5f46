"""Writes the arrow-CODEC.orc fixtures with ORC's C++ writer, which shares no code with the Java reader.

Run it in this directory, with pyarrow installed. OrcInputTest has the expected values.
"""

from datetime import date, datetime, timezone
from decimal import Decimal

import pyarrow as pa
from pyarrow import orc

ROW_COUNT = 9000
COLUMNS = {
    "flag": (pa.bool_(), [True, False]),
    "int8": (pa.int8(), [-128, 127]),
    "int16": (pa.int16(), [-32768, 32767]),
    "int32": (pa.int32(), [-(2**31), 2**31 - 1]),
    "int64": (pa.int64(), [-(2**63), 2**63 - 1]),
    "f32": (pa.float32(), [0.1, float("nan")]),
    "f64": (pa.float64(), [0.1 + 0.2, -1e21]),
    "price": (pa.decimal128(9, 2), [Decimal("-0.50"), Decimal("1234567.89")]),
    "wide": (pa.decimal128(38, 5), [Decimal("-123456789012345678901234567.5"), Decimal(0)]),
    "day": (pa.date32(), [date(1500, 3, 1), date(2024, 2, 29)]),
    "time": (pa.timestamp("ns"), [datetime(1969, 12, 31, 23, 59, 58, 250000), datetime(2024, 2, 29, 1, 2, 3, 4)]),
    "instant": (pa.timestamp("ns", "UTC"), [datetime(year, 1, 1, tzinfo=timezone.utc) for year in (1960, 2020)]),
    "label": (pa.string(), ["东", "b"]),
    "blob": (pa.binary(), [b"\xff\x00", b"ab"]),
    "s": (pa.struct({"a": pa.int32(), "b": pa.list_(pa.string())}), [{"a": 1, "b": ["x", None]}, {"b": []}]),
    "m": (pa.map_(pa.string(), pa.int32()), [[("k", 1)], []]),
}

arrays = {name: pa.array([*values, None] * (ROW_COUNT // 3), type) for name, (type, values) in COLUMNS.items()}
table = pa.table({"id": range(ROW_COUNT), **arrays})
for codec in ("uncompressed", "zlib", "snappy", "lz4", "zstd"):
    # These two fixtures would otherwise be large.
    rows = table.slice(0, 300) if codec in ("uncompressed", "lz4") else table
    orc.write_table(
        rows, f"arrow-{codec}.orc", compression=codec, batch_size=3000, stripe_size=1, dictionary_key_size_threshold=0.5
    )
