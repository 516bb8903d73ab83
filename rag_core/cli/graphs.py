"""`graph` and `acts`."""

import json
from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import remark


@click.command()
@click.option("--references", metavar="DIR", type=click.Path(path_type=Path), help="Export the reference graph here.")
def graph(references: Path | None) -> None:
    """Print the workflow as Mermaid, or export the reference graph as CSV for Neo4j."""
    if references is None:
        from rag_core.answering.diagram import mermaid

        click.echo(mermaid())
        return
    nodes, edges = rag_core.Library().export_references(references)
    click.echo(f"{references / 'nodes.csv'}: {nodes:,} nodes\n{references / 'edges.csv'}: {edges:,} edges")


@click.command()
@click.argument("document", required=False)
@click.option("--add-alias", metavar="NAME", multiple=True, help="Another name for DOCUMENT; repeatable.")
@click.option("--remove-alias", metavar="NAME", multiple=True, help="A name that does not mean it; repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects.")
def acts(document: str | None, add_alias: tuple[str, ...], remove_alias: tuple[str, ...], as_json: bool) -> None:
    """List the documents with numbered provisions, or edit one's aliases."""
    if (add_alias or remove_alias) and not document:
        raise click.UsageError("Name the DOCUMENT whose aliases to edit.")
    library = rag_core.Library()
    found = [library.edit_aliases(document, add=add_alias, remove=remove_alias)] if document else library.acts()
    if as_json:
        click.echo(json.dumps([act.model_dump() for act in found], ensure_ascii=False))
        return
    for act in found:
        click.echo(f"{act.document_id}  {act.title}  ({len(act.provisions)} provisions)  {'; '.join(act.aliases)}")
    if not found:
        remark("No document has numbered provisions.")
