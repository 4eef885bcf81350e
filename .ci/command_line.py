"""Holds one build's command line against a released one's. .ci/compatibility runs this.

Every released command and flag must still be there. Both programs then run one scenario that covers
every released command, and each step must keep its exit status, its error code, and every JSON key
with its type. Additions are free.

usage: command_line.py JAVA RELEASED_BUILD NEW_BUILD
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

INPUT = {
    "old.csv": "id,day,city\n1,2020-01-01,Oslo\n2,2020-01-01,Bergen\n",
    "new.csv": "id,day,city\n3,2999-01-01,Lima\n4,,Pune\n",
}

# Each step is an exit status and the arguments. It runs with --json, so that lists are not empty
# where their members have keys. A step that is a function changes the files.
SCENARIO = [
    (0, "create t --schema 'id long, day date, city string' --partition-by day"
        " --property delta.enableChangeDataFeed=true"),
    (0, "describe t"),
    (3, "describe nowhere"),
    (2, "read t --no-such-flag"),
    (0, "append t old.csv new.csv --app-id loader --app-version 1"),
    (0, "append t old.csv --app-id loader --app-version 1"),
    (0, "append t new.csv"),
    (0, "append fresh old.csv --property delta.enableInCommitTimestamps=false"),
    (0, "overwrite fresh new.csv"),
    (0, "adopt fresh"),
    (0, "delete t --where 'id = 1'"),
    (0, "compact t"),
    (0, "set t owner=ops"),
    (0, "unset t owner"),
    (0, "restore t --version 2"),
    (0, "checkpoint t"),
    (0, "read t --version 1"),
    (0, "read t --output rows.jsonl"),
    (0, "files t"),
    (0, "history t"),
    (0, "resolve t --at now --or-latest"),
    (3, "resolve t --at 2001-01-01"),
    (0, "changes t --from 1"),
    (0, "pin t audit --version 1"),
    (0, "unpin t audit"),
    (0, "freshness t --max-age 1d"),
    (1, "freshness t --max-age 1s --now 2998-01-01"),
    (0, "sql 'ALTER TABLE delta.`t` SET POLICY (RETENTION=30D)'"),
    (0, "retain t --dry-run"),
    (0, "maintain t"),
    (3, "maintain t nowhere"),
    (0, "describe t"),
    (0, "vacuum t --dry-run --now 2998-01-01"),
    (0, "cleanup t --dry-run --now 2998-01-01"),
    (0, "copy t replica"),
    (0, "describe replica"),
    (0, "verify t replica --deep --max-lag 1d"),
    lambda folder: [file.unlink() for file in folder.glob("replica/day=2999-01-01/*.parquet")],
    (1, "verify t replica"),
    (1, "check replica --deep"),
    (0, "repair replica --from t"),
    (3, "append replica new.csv"),
    (0, "promote replica"),
    (0, "demo tour"),
]

# Keys whose values a script branches on, and which must therefore stay as they are.
STABLE_VALUES = {"code", "ok", "outcome", "committed", "fresh", "timestampSource"}


def program(java, build):
    classpath = ":".join(f"{build}/{folder}/*" for folder in ("cli", "api", "lib"))
    return [java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classpath, "dev.tidelog.cli.Main"]


def run(command, arguments, folder=None):
    return subprocess.run(
        [*command, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
    )


def commands_and_flags(command):
    """Returns each command's flags, from the completion script, which is made from the parsers."""
    found = {}
    pattern = r'^function _picocli_tidelog_(\S+)\(\).*?flag_opts="(.*?)".*?arg_opts="(.*?)"'
    for name, switches, valued in re.findall(pattern, run(command, ["completion"]).stdout, re.M | re.S):
        found[name] = shlex.split(switches) + [f"{flag}=VALUE" for flag in shlex.split(valued)]
    return found


def shape(value, path=""):
    """Yields a line for each key of a JSON value, and for each type that it has. Null has no type."""
    yield f"the key {path or '.'}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from shape(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from shape(item, f"{path}[]")
    elif path.rpartition(".")[2] in STABLE_VALUES:
        yield f"the value {path} = {json.dumps(value)}"
    if value is not None:
        yield f"the type {path or '.'}: {type(value).__name__}"


def observe(command, scenario):
    """Returns what a script can rely on in a program, as a set of lines."""
    facts = set()
    for name, flags in commands_and_flags(command).items():
        facts |= {f"the command {name}", *(f"{name}: the flag {flag}" for flag in flags)}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in INPUT.items():
            Path(folder, name).write_text(text)
        for number, step in enumerate(scenario):
            if callable(step):
                step(Path(folder))
                continue
            status, line = step
            done = run(command, [*shlex.split(line), "--json"], folder)
            if done.returncode != status:
                sys.exit(f"'{line}' gave status {done.returncode}, not {status}:\n{command}\n{done.stdout}{done.stderr}")
            facts |= {f"step {number} ({line}): {fact}" for fact in shape(json.loads(done.stdout))}
    return facts


def require_every_command_covered(released):
    commands = {fact.removeprefix("the command ") for fact in released if fact.startswith("the command ")}
    uncovered = commands - {step[1].split()[0] for step in SCENARIO if not callable(step)}
    if uncovered or not commands:
        sys.exit(f"The scenario must run each of the release's {len(commands)} commands, and lacks {sorted(uncovered)}.")


def require_that_a_break_is_noticed(released, command):
    """Puts a filter behind the new program that renames one flag and one key."""
    renaming = ["sh", "-c", '"$@" | sed "s/--prune/--trim/g; s/numFiles/fileCount/"', "sh", *command]
    lost = released - observe(renaming, SCENARIO[:2])
    for planted in "copy: the flag --prune", "step 1 (describe t): the key .numFiles":
        if planted not in lost:
            sys.exit(f"The comparison did not notice the loss of: {planted}")
    if "step 1 (describe t): the key .version" in lost:
        sys.exit("The comparison reports the loss of a key that is still there.")


def main(java, released_build, new_build):
    commands = [program(java, released_build), program(java, new_build)]
    with ThreadPoolExecutor() as threads:
        released, new = threads.map(lambda command: observe(command, SCENARIO), commands)
    require_every_command_covered(released)
    if released - new:
        sys.exit("The release has these, and this checkout does not:\n  " + "\n  ".join(sorted(released - new)))
    require_that_a_break_is_noticed(released, commands[1])
    print(f"{len(released)} commands, flags, keys, types and codes are as released.")


if __name__ == "__main__":
    main(*sys.argv[1:])
