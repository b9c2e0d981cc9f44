"""What the `user` and `token` commands share."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
lazy from rich.console import Console
lazy from rich.table import Column, Table

from playbooks.management.base import DatabaseCommand
from playbooks.models.accounts import User


class AccountCommand(DatabaseCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        try:
            self.act(**options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None

    def act(self, action: str, **options: Any) -> None:
        raise NotImplementedError


def user_named(name: str) -> User:
    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        raise CommandError(
            f"There is no user {name}. Add one with: anabranch user add NAME --role ROLE"
        ) from None


def print_table(headings: list[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*(Column(heading, no_wrap=True) for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, width=1000).print(table)
