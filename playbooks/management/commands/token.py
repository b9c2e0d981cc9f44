"""`anabranch token`"""

import uuid
from argparse import ArgumentParser, ArgumentTypeError
from datetime import timedelta
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from playbooks.accounts import tokens
from playbooks.management.accounts import AccountCommand, print_table, user_named
from playbooks.models.accounts import Token

MOST_DAYS = 36_500


def days(text: str) -> timedelta:
    if not 0 < float(text) <= MOST_DAYS:
        raise ArgumentTypeError(f"must be above 0 and at most {MOST_DAYS}")
    return timedelta(days=float(text))


class Command(AccountCommand):
    help = "Create, list and revoke API tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new token for a user")
        create.add_argument("name", metavar="NAME", help="the user it acts as")
        create.add_argument("--label", default="", help="what it is for")
        create.add_argument("--days", type=days, help="how long until it expires (default: never)")
        create.add_argument(
            "--playbook", type=uuid.UUID, metavar="ID", help="let it only start this playbook"
        )
        actions.add_parser("list", help="list every user's tokens")
        actions.add_parser("revoke", help="end a token").add_argument("id", metavar="ID", type=uuid.UUID)

    def act(self, action: str, **options: Any) -> None:
        match action:
            case "create":
                expires_at = options["days"] and timezone.now() + options["days"]
                user = user_named(options["name"])
                _, secret = tokens.issue(user, options["label"], expires_at, options["playbook"])
                self.stdout.write(secret)
            case "list":
                rows = Token.objects.order_by("id").values_list(
                    "id", "user__username", "name", "hint", "expires_at"
                )
                print_table(
                    ["Id", "User", "Label", "Starts", "Expires"],
                    [(*row[:-1], f"{row[-1]:%Y-%m-%d}" if row[-1] else "never") for row in rows],
                )
            case "revoke":
                token = Token.objects.filter(id=options["id"]).first()
                if token is None:
                    raise CommandError(f"There is no token {options['id']}.")
                tokens.revoke(None, token)
