"""Trains the reader, which takes about an hour on two cores. Run it again with the same WORK to go on after a stop.

    python -m training.reader WORK [--also FOLDER]

`--also` adds public questions, from each file of JSON lines in a folder.
"""

import argparse
from pathlib import Path

import torch

from rag_core import Settings
from rag_core.models.backends.runtime import READER_CHANGES
from rag_core.models.model_files import model_folder
from training.libraries import folders
from training.reader.examples import of_library, of_public_set
from training.reader.learning import train
from training.reader.network import Network

HELD_OUT = ("en-hospital-hr", "en-fitness-privacy", "en-router-manual", "ko-game-terms", "ko-vehicle-registration-act")
"""These libraries are for choosing among variants, and are never trained on."""
_FROM_A_PUBLIC_SET = 400


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--also", type=Path)
    parser.add_argument("--out", type=Path, default=READER_CHANGES)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    libraries = [folder for folder in folders() if folder.name not in HELD_OUT]
    examples = [example for folder in libraries for example in of_library(folder, options.work)]
    for path in sorted(options.also.glob("*.jsonl")) if options.also else []:
        examples += of_public_set(path, _FROM_A_PUBLIC_SET)
    torch.manual_seed(0)
    network = Network(model_folder(Settings.model_fields["reranker"].default))
    train(network, examples, options.work / "state.pt")
    network.save_changes(options.out)


if __name__ == "__main__":
    main()
