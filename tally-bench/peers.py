"""Runs one job with pyarrow or openpyxl, and prints its seconds on standard error."""

import sys
import time

import pyarrow
import pyarrow.csv
import pyarrow.dataset
import pyarrow.orc
import pyarrow.parquet
from openpyxl import load_workbook
from pyarrow import acero


def convert_parquet_to_orc(path):
    pyarrow.orc.write_table(pyarrow.parquet.read_table(path), path, compression="zstd")


def scan_columns(path, names):
    """Returns a plan that reads the columns `names` of an ORC file or of a workbook's first sheet."""
    if path.endswith(".orc"):
        dataset = pyarrow.dataset.dataset(path, format="orc")
        return acero.Declaration("scan", acero.ScanNodeOptions(dataset, columns=names))
    sheet = load_workbook(path, read_only=True).worksheets[0]
    # A streamed workbook does not state its size.
    sheet.reset_dimensions()
    header, *rows = sheet.values
    indexes = {name: header.index(name) for name in names}
    table = pyarrow.table({name: [row[index] for row in rows] for name, index in indexes.items()})
    return acero.Declaration("table_source", acero.TableSourceNodeOptions(table))


def run_job(path, code, output_path, thread_count):
    def sum_by(key, value):
        aggregate = acero.AggregateNodeOptions([(value, "hash_sum", None, "sum")], keys=[key])
        plan = acero.Declaration("aggregate", aggregate, inputs=[scan_columns(path, [key, value])])
        return plan.to_table().sort_by(key)

    pyarrow.set_cpu_count(int(thread_count))
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    start = time.perf_counter()
    pyarrow.csv.write_csv(eval(code, {"sum_by": sum_by}), output_path, options)
    print(time.perf_counter() - start, file=sys.stderr)


{"convert": convert_parquet_to_orc, "run": run_job}[sys.argv[1]](*sys.argv[2:])
