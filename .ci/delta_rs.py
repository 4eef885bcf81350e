"""Tidelog and delta-rs read and write each other's tables. Run it with .ci/delta-rs."""

import json
import os
import subprocess
import tempfile
import unittest
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake

WITHOUT_TIMESTAMPS = ("--property", "delta.enableInCommitTimestamps=false")
NOON = datetime(2024, 1, 31, 12, 0, 0, 1)

# Each type with a value as Tidelog prints it, and as Python holds it.
TYPES = {
    "boolean": (True, True),
    "byte": (-128, -128),
    "short": (32767, 32767),
    "int": (-1, -1),
    "long": (2**63 - 1, 2**63 - 1),
    "float": (0.5, 0.5),
    "double": (0.1, 0.1),
    "decimal(5,2)": ("-12.50", Decimal("-12.50")),
    "decimal(38,1)": ("1" + "0" * 30 + ".5", Decimal("1" + "0" * 30 + ".5")),
    "string": ("Tromsø", "Tromsø"),
    "binary": ("AP8=", b"\x00\xff"),
    "date": ("0001-01-01", date(1, 1, 1)),
    "timestamp": ("2024-01-31T12:00:00.000001Z", NOON.replace(tzinfo=timezone.utc)),
    "timestamp_ntz": ("2024-01-31T12:00:00.000001", NOON),
    "array<int>": ([1, None], [1, None]),
    "map<string,long>": ({"k": 1}, [("k", 1)]),
    "struct<a: string>": ({"a": "x"}, {"a": "x"}),
}


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def by_id(rows):
    return sorted(rows, key=lambda row: row["id"])


class Exchange(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.table = str(self.folder / "table")

    def tidelog(self, command, *arguments, rows=(), status=0):
        done = subprocess.run(
            [os.environ["TIDELOG"], command, self.table, *map(str, arguments)],
            input=lines(rows), capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def ours(self, *arguments):
        printed = self.tidelog("read", "--format", "jsonl", *arguments).stdout
        return by_id(map(json.loads, printed.splitlines()))

    def theirs(self, where="true", version=None):
        query = QueryBuilder().register("t", DeltaTable(self.table, version=version))
        return by_id(pa.table(query.execute(f"select * from t where {where}").read_all()).to_pylist())

    def their_append(self, rows):
        schema = pa.schema(DeltaTable(self.table).schema().to_arrow())
        write_deltalake(self.table, pa.Table.from_pylist(rows, schema), mode="append")

    def drop_commits_before(self, version):
        """Leaves only a checkpoint to give the earlier state."""
        for commit in Path(self.table, "_delta_log").glob("*.json"):
            if int(commit.name[:20]) < version:
                commit.unlink()

    def test_every_type_goes_both_ways(self):
        names = {f"c{i}": type_ for i, type_ in enumerate(TYPES)}
        schema = ", ".join(["id long", *(f"{name} {type_}" for name, type_ in names.items())])
        printed = {name: TYPES[type_][0] for name, type_ in names.items()}
        held = {name: TYPES[type_][1] for name, type_ in names.items()}
        nulls = {"id": 2, **dict.fromkeys(names)}
        self.tidelog("append", "-", "--schema", schema, *WITHOUT_TIMESTAMPS, rows=[{"id": 1, **printed}, nulls])
        self.assertEqual(self.theirs(), [{"id": 1, **held}, nulls])
        self.their_append([{"id": 3, **held}])
        self.assertEqual(self.ours(), [{"id": 1, **printed}, nulls, {"id": 3, **printed}])

    def test_they_read_partitions_rewrites_and_checkpoints(self):
        cities = ["a b/c%20+=", "Tromsø", None]
        rows = [{"id": i, "day": date(2024, 1, 1 + i % 2), "city": cities[i % 3]} for i in range(24)]
        printed = [{**row, "day": str(row["day"])} for row in rows]
        self.tidelog("append", "-", "--partition-by", "day,city", rows=printed[:12])
        self.tidelog("append", "-", rows=printed[12:])
        self.tidelog("delete", "--where", "id = 7")
        kept = rows[:7] + rows[8:]
        self.assertEqual(self.theirs(), kept)
        self.assertEqual(self.theirs(version=0), rows[:12])
        self.tidelog("compact")
        self.tidelog("checkpoint")
        self.drop_commits_before(3)
        self.assertEqual(len(DeltaTable(self.table).file_uris()), 6)
        self.assertEqual(self.theirs(), kept)
        self.assertEqual(self.theirs("id = 23 and day = '2024-01-02'"), rows[23:])

    def test_they_write_a_table_that_was_created_for_them(self):
        self.tidelog("create", "--schema", "id long, city string", "--partition-by", "city", *WITHOUT_TIMESTAMPS)
        rows = [{"id": i, "city": "a b/c" if i % 2 else None} for i in range(6)]
        self.their_append(rows[:3])
        self.tidelog("append", "-", rows=rows[3:])
        DeltaTable(self.table).delete("id = 5")
        DeltaTable(self.table).optimize.compact()
        DeltaTable(self.table).create_checkpoint()
        self.tidelog("check", "--deep")
        self.drop_commits_before(4)
        # Their checkpoint is not valid Parquet where a tombstone has a null partition value.
        self.tidelog("delete", "--where", "id = 4")
        self.tidelog("checkpoint")
        self.assertEqual(self.ours(), rows[:4])
        self.assertEqual(self.theirs(), rows[:4])

    def test_they_write_again_once_an_adoption_is_undone(self):
        write_deltalake(self.table, pa.table({"id": [1]}))
        self.tidelog("adopt")
        with self.assertRaisesRegex(Exception, "(?i)InCommitTimestamp"):
            self.their_append([{"id": 9}])
        self.tidelog("append", "-", rows=[{"id": 2}])
        self.tidelog("adopt", "--undo")
        self.their_append([{"id": 3}])
        self.assertEqual(self.ours(), [{"id": 1}, {"id": 2}, {"id": 3}])
        self.assertEqual(self.theirs(), self.ours())

    def test_they_read_a_converted_folder(self):
        rows = [{"id": i, "n": None if i < 4 else i, "city": "a b/c" if i % 2 else None} for i in range(8)]
        pq.write_to_dataset(pa.Table.from_pylist(rows), self.table, partition_cols=["city"], row_group_size=2)
        self.tidelog("convert", "--partition-by", "city string")
        self.assertEqual(self.theirs(), rows)
        self.assertEqual(self.theirs("n = 7"), rows[7:])
        self.assertEqual(self.ours("--where", "n is null or n = 7"), rows[:4] + rows[7:])

    def test_arrow_durations_keep_their_length(self):
        files = []
        for id_, unit in enumerate(["s", "ms", "us", "ns"]):
            five, type_ = timedelta(seconds=5), pa.duration(unit)
            columns = {"id": [id_], "v": pa.array([five], type_), "m": pa.array([[("k", [five])]], pa.map_(pa.string(), pa.list_(type_)))}
            files.append(self.folder / f"{unit}.parquet")
            pq.write_table(pa.table(columns), files[-1])
        self.tidelog("append", *files)
        self.assertEqual(self.ours(), [{"id": i, "v": "PT5S", "m": {"k": ["PT5S"]}} for i in range(4)])

    def test_their_constraints_bind_us(self):
        write_deltalake(self.table, pa.table({"id": [1], "userName": ["a"], "unitPrice": [1]}))
        DeltaTable(self.table).alter.add_constraint({"named": "\"userName\" <> ''", "priced": '"unitPrice" > 0'})
        self.tidelog("append", "-", rows=[{"id": 2, "userName": "b", "unitPrice": 2}])
        refusal = self.tidelog("append", "-", rows=[{"id": 3, "userName": "", "unitPrice": 2}], status=3)
        self.assertIn("named", refusal.stderr)
        self.assertEqual([row["id"] for row in self.theirs()], [1, 2])

    def test_their_statistics_hide_no_large_decimal(self):
        for id_, value in enumerate([10**19, -(10**19), 1]):
            rows = pa.table({"id": [id_], "d": pa.array([Decimal(value)], pa.decimal128(38, 0))})
            write_deltalake(self.table, rows, mode="append")
        self.assertEqual(self.ours("--where", f"d = {10**19}"), [{"id": 0, "d": str(10**19)}])
        self.tidelog("delete", "--where", f"d <= {-(10**19)}")
        self.assertEqual([row["id"] for row in self.ours()], [0, 2])


if __name__ == "__main__":
    unittest.main()
