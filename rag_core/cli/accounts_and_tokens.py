"""The `token`, `user` and `access` commands."""

import re
import sys
from typing import TYPE_CHECKING, Literal

import click

import rag_core
from rag_core.cli.reporting import remark, t
from rag_core.messages import say

if TYPE_CHECKING:
    from rag_core.server.access.accounts import Accounts
    from rag_core.server.access.permissions import Permissions


_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def _seconds(duration: str) -> float:
    given = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhd])", duration.strip().lower())
    if given and float(given[1]):
        return float(given[1]) * _SECONDS_IN[given[2]]
    raise click.BadParameter(t("help.duration_not_valid"))


@click.command(help=t("help.token"))
@click.option(
    "--scope", type=click.Choice(["read", "write"]), default="read", show_default=True, help=t("help.token_scope")
)
@click.option(
    "--expires", type=_seconds, metavar="TIME", default="30d", show_default=True, help=t("help.token_expires")
)
@click.option("--collection", "collections", metavar="NAME", multiple=True, help=t("help.only_collection"))
@click.option("--rotate", is_flag=True, help=t("help.token_rotate"))
@click.option("--name", default="", help=t("help.token_name"))
@click.option("--user", "account", metavar="NAME", help=t("help.token_user"))
@click.option("--all", "reaches_all", is_flag=True, help=t("help.token_all"))
@click.option("--list", "is_listing", is_flag=True, help=t("help.token_list"))
@click.option("--withdraw", metavar="TOKEN", help=t("help.token_withdraw"))
def token(
    scope: Literal["read", "write"],
    expires: float,
    collections: tuple[str, ...],
    rotate: bool,
    name: str,
    account: str | None,
    reaches_all: bool,
    is_listing: bool,
    withdraw: str | None,
) -> None:

    from rag_core.server.access.tokens import Tokens, local_time

    if reaches_all and collections:
        raise click.UsageError(t("help.all_or_collection"))
    tokens = Tokens(rag_core.Library())
    is_issuing = withdraw is None and not is_listing
    if is_issuing and not (account or collections or reaches_all) and _accounts().people():
        if not rotate:
            raise click.UsageError(t("help.token_needs_reach"))
        is_issuing = False
    if rotate:
        tokens.rotate()
        remark(say("commands.secret_changed"))
    if withdraw is not None:
        click.echo(f"withdrew {tokens.withdraw(withdraw).id}")
    if is_issuing:
        click.echo(tokens.issue(scope, expires, collections, name=name, account=account))
    if is_listing:
        for record in tokens.listed():
            reach = f"{record.scope} {', '.join(record.collections or ['all'])}"
            if record.account:
                reach += f" as {record.account}"
            times = f"expires {local_time(record.expires)}\tlast used {local_time(record.last_used) or 'never'}"
            click.echo(f"{record.id}\t{record.name or '(no name)'}\t{reach}\t{times}")


@click.group(help=t("help.user"))
def user() -> None:
    pass


@user.command("add", help=t("help.add_user"))
@click.argument("name")
@click.option("--admin/--no-admin", default=None, help=t("help.user_admin"))
def add_user(name: str, admin: bool | None) -> None:

    if sys.stdin.isatty():
        password = click.prompt(t("sign_in_page.password"), hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    person = _accounts().set(name, password, is_admin=admin)
    role = " (administrator)" if person.is_admin else ""
    click.echo(f"saved {person.name}{role}")


@user.command("list", help=t("help.list_users"))
def list_users() -> None:

    for person in _accounts().people():
        role = " (administrator)" if person.is_admin else ""
        click.echo(f"{person.name}{role}")


@user.command("remove", help=t("help.remove_user"))
@click.argument("name")
@click.option("--force", is_flag=True, help=t("help.user_force"))
def remove_user(name: str, force: bool) -> None:
    _accounts().remove(name, force=force)
    click.echo(f"removed {name}")


@user.command("groups", help=t("help.change_groups"))
@click.argument("name")
@click.option("--join", metavar="GROUP", multiple=True, help=t("help.user_join"))
@click.option("--leave", metavar="GROUP", multiple=True, help=t("help.user_leave"))
def change_groups(name: str, join: tuple[str, ...], leave: tuple[str, ...]) -> None:

    click.echo(", ".join(_permissions().change_groups(name, join=join, leave=leave)) or "no group")


@click.group(help=t("help.access"))
def access() -> None:
    pass


_user_option = click.option("--user", "users", metavar="NAME", multiple=True, help=t("help.access_user"))
_group_option = click.option("--group", "groups", metavar="NAME", multiple=True, help=t("help.access_group"))


@access.command(help=t("help.grant"))
@click.argument("collection")
@_user_option
@_group_option
@click.option("--write", is_flag=True, help=t("help.access_write"))
def grant(collection: str, users: tuple[str, ...], groups: tuple[str, ...], write: bool) -> None:

    people = _people(users, groups)
    _show_access(_permissions().grant(collection, people, "write" if write else "read"))


@access.command(help=t("help.revoke"))
@click.argument("collection")
@_user_option
@_group_option
def revoke(collection: str, users: tuple[str, ...], groups: tuple[str, ...]) -> None:

    people = _people(users, groups)
    _show_access(_permissions().revoke(collection, people))


@access.command("list", help=t("help.list_access"))
def list_access() -> None:

    _show_access()


def _people(users: tuple[str, ...], groups: tuple[str, ...]) -> list[str]:
    from rag_core.server.access.permissions import GROUP

    if not users and not groups:
        raise click.UsageError(t("help.user_or_group"))
    return [*users, *(GROUP + name for name in groups)]


def _show_access(only: str | None = None) -> None:
    for collection, levels in _permissions().listing().items():
        if only in (None, collection):
            people = ", ".join(f"{who} ({level})" for who, level in levels.items())
            click.echo(f"{collection}: {people or 'administrators only'}")
    if only and only not in rag_core.Library().collections():
        remark(say("commands.collection_empty", name=only))
    if not _accounts().people():
        remark(say("commands.no_accounts"))


def _permissions() -> "Permissions":
    from rag_core.server.access.permissions import Permissions

    return Permissions(rag_core.Library())


def _accounts() -> "Accounts":
    from rag_core.server.access.accounts import Accounts

    return Accounts(rag_core.Library())
