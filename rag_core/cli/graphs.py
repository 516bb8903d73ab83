"""The `graph` and `acts` commands."""

import json
from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import remark, t
from rag_core.messages import say


@click.command(help=t("help.graph"))
@click.option("--references", metavar="DIR", type=click.Path(path_type=Path), help=t("help.graph_references"))
def graph(references: Path | None) -> None:

    if references is None:
        from rag_core.answering.workflow import mermaid

        click.echo(mermaid())
        return
    nodes, edges = rag_core.Library().export_references(references)
    click.echo(f"{references / 'nodes.csv'}: {nodes:,} nodes\n{references / 'edges.csv'}: {edges:,} edges")


@click.command(help=t("help.acts"))
@click.argument("document", required=False)
@click.option("--add-alias", metavar="NAME", multiple=True, help=t("help.acts_add_alias"))
@click.option("--remove-alias", metavar="NAME", multiple=True, help=t("help.acts_remove_alias"))
@click.option("--json", "as_json", is_flag=True, help=t("help.as_json"))
def acts(document: str | None, add_alias: tuple[str, ...], remove_alias: tuple[str, ...], as_json: bool) -> None:

    if (add_alias or remove_alias) and not document:
        raise click.UsageError(t("help.alias_needs_document"))
    library = rag_core.Library()
    shown_acts = [library.edit_aliases(document, add=add_alias, remove=remove_alias)] if document else library.acts()
    if as_json:
        click.echo(json.dumps([act.model_dump() for act in shown_acts], ensure_ascii=False))
        return
    for act in shown_acts:
        click.echo(f"{act.document_id}  {act.title}  ({len(act.provisions)} provisions)  {'; '.join(act.aliases)}")
    if not shown_acts:
        remark(say("commands.no_acts"))
