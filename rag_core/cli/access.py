"""`token`, `user` and `access`."""

import re
import sys
from typing import TYPE_CHECKING, Literal

import click

import rag_core
from rag_core.cli.reporting import remark
from rag_core.text.normalising import clean, one_line

if TYPE_CHECKING:
    from rag_core.access.accounts import Accounts
    from rag_core.access.permissions import Permissions

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@click.command()
@click.option(
    "--scope", type=click.Choice(["read", "write"]), default="read", show_default=True, help="Write includes read."
)
@click.option("--expires", metavar="TIME", default="30d", show_default=True, help="How long it lasts, in s, m, h or d.")
@click.option("--collection", "collections", metavar="NAME", multiple=True, help="Only this collection; repeatable.")
@click.option("--rotate", is_flag=True, help="First change the secret, which ends every token and sign-in.")
@click.option("--name", default="", help="What it is for, to know it in the list.")
@click.option("--user", "account", metavar="NAME", help="Only what this account may do, with its private collection.")
@click.option("--list", "is_listing", is_flag=True, help="List the tokens that work, and print no new one.")
@click.option("--withdraw", metavar="TOKEN", help="End the token of this id or name, and print no new one.")
def token(
    scope: Literal["read", "write"],
    expires: str,
    collections: tuple[str, ...],
    rotate: bool,
    name: str,
    account: str | None,
    is_listing: bool,
    withdraw: str | None,
) -> None:
    """Print a token for the API, list them, or withdraw one."""
    from rag_core.access.tokens import Tokens, local_time

    if not (span := re.fullmatch(r"([1-9]\d{0,5})([smhd])", expires.lower())):
        raise click.BadParameter("give a number and a unit, such as 90m, 12h or 30d", param_hint="--expires")
    tokens = Tokens(rag_core.Library())
    if rotate:
        tokens.rotate()
        remark("The secret was changed. Earlier tokens and sign-ins no longer work.")
    if withdraw is not None:
        click.echo(f"withdrew {tokens.withdraw(withdraw).id}")
    elif not is_listing:
        only = [one_line(clean(each)) for each in collections]
        click.echo(tokens.issue(scope, int(span[1]) * _SECONDS[span[2]], only, name=name, account=account))
    for each in tokens.listed() if is_listing else ():
        reach = f"{each.scope} {', '.join(each.collections or ['all'])}" + f" as {each.account}" * bool(each.account)
        times = f"expires {local_time(each.expires)}\tlast used {local_time(each.last_used) or 'never'}"
        click.echo(f"{each.id}\t{each.name or '(no name)'}\t{reach}\t{times}")


@click.group()
def user() -> None:
    """Manage the accounts that sign in to the app."""


@user.command("add")
@click.argument("name")
@click.option("--admin/--no-admin", default=None, help="May change settings and access. The first account may.")
def add_user(name: str, admin: bool | None) -> None:
    """Make an account, or change its password. Without a terminal, the password is the first line of input."""
    if sys.stdin.isatty():
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    person = _accounts().set(name, password, is_admin=admin)
    click.echo(f"saved {person.name}{' (administrator)' * person.is_admin}")


@user.command("list")
def list_users() -> None:
    """List the accounts."""
    for person in _accounts().people():
        click.echo(f"{person.name}{' (administrator)' * person.is_admin}")


@user.command("remove")
@click.argument("name")
def remove_user(name: str) -> None:
    """Erase an account, with its conversations, test cases, tokens and private documents."""
    _accounts().remove(name)
    click.echo(f"removed {name}")


@user.command("groups")
@click.argument("name")
@click.option("--join", metavar="GROUP", multiple=True, help="Put it in this group; repeatable.")
@click.option("--leave", metavar="GROUP", multiple=True, help="Take it out of this group; repeatable.")
def change_groups(name: str, join: tuple[str, ...], leave: tuple[str, ...]) -> None:
    """Show or change an account's groups."""
    click.echo(", ".join(_permissions().change_groups(name, join=join, leave=leave)) or "no group")


@click.group()
def access() -> None:
    """Say who may read or write each collection."""


_users = click.option("--user", "users", metavar="NAME", multiple=True, help="An account; repeatable.")
_groups = click.option("--group", "groups", metavar="NAME", multiple=True, help="A group, or everyone; repeatable.")


@access.command()
@click.argument("collection")
@_users
@_groups
@click.option("--write", is_flag=True, help="They may also add, change and remove its documents.")
def grant(collection: str, users: tuple[str, ...], groups: tuple[str, ...], write: bool) -> None:
    """Let people read a collection. The first grant closes it to everyone else."""
    people = _people(users, groups)
    _show_access(_permissions().grant(collection, people, "write" if write else "read"))


@access.command()
@click.argument("collection")
@_users
@_groups
def revoke(collection: str, users: tuple[str, ...], groups: tuple[str, ...]) -> None:
    """Take a grant back."""
    people = _people(users, groups)
    _show_access(_permissions().revoke(collection, people))


@access.command("list")
def list_access() -> None:
    """List the shared collections, and who besides the administrators may use each."""
    _show_access()


def _people(users: tuple[str, ...], groups: tuple[str, ...]) -> list[str]:
    from rag_core.access.permissions import GROUP

    if not users and not groups:
        raise click.UsageError("Give --user or --group.")
    return [*users, *(GROUP + name for name in groups)]


def _show_access(only: str | None = None) -> None:
    for collection, given in _permissions().listing().items():
        if only in (None, collection):
            people = ", ".join(f"{who} ({level})" for who, level in given.items())
            click.echo(f"{collection}: {people or 'administrators only'}")
    if only and only not in rag_core.Library().collections():
        remark(f"No document is in a collection named {only!r} yet.")
    if not _accounts().people():
        remark("There is no account yet, so nobody signs in and this has no effect. See `footnote user add`.")


def _permissions() -> "Permissions":
    from rag_core.access.permissions import Permissions

    return Permissions(rag_core.Library())


def _accounts() -> "Accounts":
    from rag_core.access.accounts import Accounts

    return Accounts(rag_core.Library())
