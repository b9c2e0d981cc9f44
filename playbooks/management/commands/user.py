"""`anabranch user`"""

import getpass
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from playbooks.accounts import users
from playbooks.accounts.roles import Role
from playbooks.management.accounts import AccountCommand, print_table, user_named
from playbooks.models.accounts import User
lazy from playbooks.accounts import second_factor


class Command(AccountCommand):
    help = "Add and manage users."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="list the users")

        def action(name: str, summary: str) -> ArgumentParser:
            added = actions.add_parser(name, help=summary)
            added.add_argument("name", metavar="NAME")
            return added

        add = action("add", "add a user")
        add.add_argument("--role", required=True, choices=Role.values)
        source = add.add_mutually_exclusive_group()
        source.add_argument(
            "--no-password", action="store_true", help="for a user who acts only through tokens"
        )
        for each in (source, action("password", "set a user's password")):
            each.add_argument("--password-stdin", action="store_true", help="read it from standard input")
        action("role", "change a user's role").add_argument("role", choices=Role.values)
        action("disable", "end a user's access")
        action("enable", "give it back")
        action("remove-totp", "remove a lost second factor")

    def act(self, action: str, name: str = "", **options: Any) -> None:
        match action:
            case "list":
                rows = User.objects.order_by("username")
                print_table(
                    ["Username", "Role", "State"],
                    [
                        (one.username, one.role or "none", "active" if one.is_active else "disabled")
                        for one in rows
                    ],
                )
            case "add":
                password = None if options["no_password"] else _read_password(options["password_stdin"])
                users.add(None, name, options["role"], password)
                self.stdout.write(f"Added {name} as {options['role']}.")
            case "password":
                users.change_password(None, user_named(name), _read_password(options["password_stdin"]))
            case "role":
                users.change_access(None, user_named(name), role=options["role"])
            case "disable" | "enable":
                users.change_access(None, user_named(name), is_active=action == "enable")
            case "remove-totp":
                second_factor.turn_off(None, user_named(name))


def _read_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        raise CommandError("There is no terminal to ask for the password in. Pass --password-stdin.")
    password = getpass.getpass("Password: ")
    if getpass.getpass("Again: ") != password:
        raise CommandError("The two passwords differ.")
    return password
