"""`token` and `user`."""

import re
import sys
from typing import TYPE_CHECKING, Literal

import click

import rag_core
from rag_core.cli.reporting import remark
from rag_core.text.normalising import clean, one_line

if TYPE_CHECKING:
    from rag_core.access.accounts import Accounts

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@click.command()
@click.option(
    "--scope", type=click.Choice(["read", "write"]), default="read", show_default=True, help="Write includes read."
)
@click.option("--expires", metavar="TIME", default="30d", show_default=True, help="How long it lasts, in s, m, h or d.")
@click.option("--collection", "collections", metavar="NAME", multiple=True, help="Only this collection; repeatable.")
@click.option("--rotate", is_flag=True, help="First change the secret, which ends every token and sign-in.")
def token(scope: Literal["read", "write"], expires: str, collections: tuple[str, ...], rotate: bool) -> None:
    """Print a token for the API."""
    from rag_core.access.tokens import Tokens

    if not (span := re.fullmatch(r"([1-9]\d{0,5})([smhd])", expires.lower())):
        raise click.BadParameter("give a number and a unit, such as 90m, 12h or 30d", param_hint="--expires")
    tokens = Tokens(rag_core.Library())
    if rotate:
        tokens.rotate()
        remark("The secret was changed. Earlier tokens and sign-ins no longer work.")
    click.echo(tokens.issue(scope, int(span[1]) * _SECONDS[span[2]], [one_line(clean(name)) for name in collections]))


@click.group()
def user() -> None:
    """Manage the accounts that sign in to the app."""


@user.command("add")
@click.argument("name")
@click.option("--admin/--no-admin", default=None, help="May change settings and folders. The first account may.")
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
    """Erase an account, with its conversations and test cases."""
    _accounts().remove(name)
    click.echo(f"removed {name}")


def _accounts() -> "Accounts":
    from rag_core.access.accounts import Accounts

    return Accounts(rag_core.Library())
