"""The reference graph as two CSV files, in the form that `neo4j-admin database import` reads."""

import csv
from collections import Counter
from io import StringIO
from pathlib import Path

from rag_core.errors import InputError, cause_of
from rag_core.library.reference_graph import Graph
from rag_core.messages import say
from rag_core.reading.references.numbers import label
from rag_core.storage.store import Store
from rag_core.text.normalising import inert_in_spreadsheet
from rag_core.whole_files import write_export

_NODES = ("id:ID", "name", "number", "title", "source", ":LABEL")
_EDGES = (":START_ID", ":END_ID", "mentions:int", ":TYPE")


def export(store: Store, folder: Path) -> tuple[int, int]:
    graph = Graph(store)
    nodes: dict[str, tuple[str, ...]] = {}
    edges: Counter[tuple[str, str, str]] = Counter()
    for act in graph.acts.all:
        nodes[f"d{act.document}"] = (act.title, "", act.title, act.source, "Act")
        for number, provision in graph.provisions(act).items():
            nodes[f"d{act.document}-{number}"] = (
                label(act.unit, number),
                number,
                provision.title,
                act.source,
                "Provision",
            )
            edges[f"d{act.document}-{number}", f"d{act.document}", "IN"] = 0
    for revision in store.catalog.live_revisions():
        document = f"d{revision.document}"
        for mention in store.graph.mentions_by(revision.id):
            for target in graph.targets(mention):
                if not isinstance(target.act, str) and (cited := graph.provision(target.act, target.number)):
                    kind = "Case" if revision.kind == "case" else "Document"
                    nodes.setdefault(document, (revision.title or revision.source, "", "", revision.source, kind))
                    start = f"{document}-{mention.within}" if mention.within else document
                    edges[start, f"d{target.act.document}-{cited.number}", "CITES"] += 1
    _write(folder / "nodes.csv", [_NODES, *((name, *facts) for name, facts in nodes.items())])
    _write(folder / "edges.csv", [_EDGES, *((a, b, str(count or ""), kind) for (a, b, kind), count in edges.items())])
    return len(nodes), len(edges)


def _write(path: Path, rows: list[tuple[str, ...]]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        csv.writer(text := StringIO()).writerows(map(inert_in_spreadsheet, row) for row in rows)
        write_export(path, text.getvalue().encode())
    except OSError as error:
        raise InputError(say("library.cannot_write", path=path, cause=cause_of(error))) from error
