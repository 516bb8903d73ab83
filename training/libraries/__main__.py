"""Checks the quotes of the libraries that are named, or of all, and counts their questions."""

import sys
from collections import Counter

from training.libraries import FOLDER, faults_in, folders, questions_in

for folder in [FOLDER / name for name in sys.argv[1:]] or folders():
    print(folder.name, dict(Counter(question.kind for question in questions_in(folder))))
    for fault in faults_in(folder):
        print(f"  {fault}")
