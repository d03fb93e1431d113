"""Scenes, and the command as the measure of what Python gives."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

FIXTURES = Path(__file__).parents[3] / "fixtures"
COMMAND = [sys.executable, "-m", "camswarm"]
TABLES = ["poses", "targets", "handoffs", "audience", "heatmap", "boxes", "metrics"]

# Two kinds of view that switch often, on recorded targets and generated ones.
BUSY = """
run = { duration = 1.5, rate = 20, seed = 1 }
tracks = { file = "walk.csv", target_size = [0.5, 0.5, 1.8] }
crowd = { count = 4, size = [10, 10], target_size = [0.5, 0.5, 1.8] }
heatmap = { cell = 2 }
camera = [
    { name = "wide", body = { type = "orbit", radius = 8 } },
    { name = "free", body = { type = "dynamic_orbit" } },
]
blend = [{ duration = 0.2, inherit_state = true }]
view = [
    { name = "fans", count = 17, switch_every = [0.1, 0.5] },
    { name = "coaches", count = 6, switch_every = [0.2, 0.4] },
]
"""

# It would take days.
ENDLESS = {
    "run": {"duration": 1e7},
    "crowd": {"count": 2},
    "camera": [{"name": "wide", "body": {"type": "orbit"}}],
    "view": [{"count": 4}],
}


def write_busy(folder):
    rows = [f"{step / 2},{who},{who + step / 3},{who * step / 5}" for step in range(4) for who in range(3)]
    (folder / "walk.csv").write_text("\n".join(["time,id,x,y", *rows]))
    (folder / "busy.toml").write_text(BUSY)
    return folder / "busy.toml"


def command(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, check=False)


def by_command(folder, *arguments, tables=TABLES):
    """Its summary and its tables."""
    flags = [part for name in tables for part in (f"--{name}", folder / f"{name}.parquet")]
    done = command("run", *arguments, *flags, "--json")
    assert done.returncode == 0, done.stderr
    return exact(json.loads(done.stdout)), {name: bits(pq.read_table(folder / f"{name}.parquet")) for name in tables}


def exact(summary):
    return {key: value for key, value in summary.items() if key not in ("step_ms_median", "step_ms_p99", "threads")}


def bits(table):
    """Each column's name, type and values, with floats as their bits."""
    table, columns = pa.table(table), []
    for name in table.column_names:
        column = table[name].combine_chunks()
        column = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
        values = column.view(f"int{column.type.bit_width}") if pa.types.is_floating(column.type) else column
        columns.append((name, str(column.type), values.to_pylist()))
    return columns


def everything(result):
    """In the form that `by_command` has."""
    tables = {name: bits(table) for name, table in result.tables.items()}
    for name, paths in result.parts.items():
        joined = pa.concat_tables(map(pq.read_table, paths))
        tables[name] = bits(joined.sort_by("tick") if "tick" in joined.column_names else joined)
    return exact(result.summary), tables


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def wait_until(condition):
    """The limit only keeps a failure from hanging."""
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")
