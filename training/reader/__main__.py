"""Trains the reader, in about 90 minutes on two cores. Run it again with the same WORK to go on after a stop.

    python -m training.reader WORK [--also FOLDER] [--encyclopedias FILE...]

`--also` adds public questions, from each file of JSON lines in a folder. `--encyclopedias` names those of the
files whose titles are articles on distinct subjects; the first is also asked the Korean quiz questions.
"""

import argparse
import random
from pathlib import Path

import torch

from rag_core import Settings
from rag_core.models.backends.runtime import READER_CHANGES
from rag_core.models.model_files import model_folder
from training.libraries import folders, questions_in
from training.reader.examples import of_library
from training.reader.learning import train
from training.reader.network import Network
from training.reader.public_sets import of_encyclopedia, of_public_set

HELD_OUT = ("en-hospital-hr", "en-fitness-privacy", "en-router-manual", "ko-game-terms", "ko-vehicle-registration-act")
"""These libraries are for choosing among variants, and are never trained on."""
_FROM_A_PUBLIC_SET = 400
_SEEN_AGAIN = 5500
"""The second pass has this many of the first one's examples, so that they are not forgotten."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--also", type=Path)
    parser.add_argument("--encyclopedias", type=Path, nargs="+", default=[])
    parser.add_argument("--out", type=Path, default=READER_CHANGES)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    quizzes = [folder for folder in folders() if "-quiz-" in folder.name]
    libraries = [folder for folder in folders() if folder.name not in HELD_OUT and folder not in quizzes]
    first = [example for folder in libraries for example in of_library(folder, options.work)]
    for path in sorted(options.also.glob("*.jsonl")) if options.also else []:
        first += of_public_set(path, _FROM_A_PUBLIC_SET)

    # After the first pass, the reader takes a like event for an answer, whoever it is about. The second mends that.
    second = random.Random(0).sample(first, _SEEN_AGAIN)
    second += [example for folder in quizzes for example in of_library(folder, options.work)]
    strangers = [question.text for folder in quizzes for question in questions_in(folder)]
    for n, path in enumerate(options.encyclopedias):
        second += of_encyclopedia(path, [] if n else strangers, options.work)

    torch.manual_seed(0)
    network = Network(model_folder(Settings.model_fields["reranker"].default))
    train(network, first, options.work / "state.pt")
    train(network, second, options.work / "second.pt", is_second=True)
    network.save_changes(options.out)


if __name__ == "__main__":
    main()
