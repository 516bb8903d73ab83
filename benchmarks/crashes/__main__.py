"""python -m benchmarks.crashes [KILLS [SEED]]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.crashes.killing import run

if __name__ == "__main__":
    kills, seed = (*map(int, sys.argv[1:]), *(1000, 0)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as folder:
        print("No fault. Kills by operation:", dict(run(Path(folder), kills, seed)))
