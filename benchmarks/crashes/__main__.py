"""python -m benchmarks.crashes [KILLS [SEED]]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.crashes.killing import run

if __name__ == "__main__":
    given = [int(argument) for argument in sys.argv[1:]]
    defaults = [1000, 0]
    kills, seed = given + defaults[len(given) :]
    with tempfile.TemporaryDirectory() as folder:
        print("No fault. Kills by operation:", dict(run(Path(folder), kills, seed)))
