"""The database, applications and logging."""

from typing import Any

from playbooks.limits import LIMITS
from playbooks.settings.environment import DATA_DIR, DATABASE_URL, env
from playbooks.settings.security import ACCOUNT_APPS

SQLITE: dict[str, Any] = {
    "ENGINE": "playbooks.runtime.sqlite",
    "NAME": str(DATA_DIR / "anabranch.sqlite3"),
    "OPTIONS": {
        # A transaction that reads and then writes would otherwise fail as locked, whatever the timeout.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # Without `temp_store`, the savepoints of each shared commit would make and delete a file.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        " PRAGMA journal_size_limit=67108864; PRAGMA temp_store=MEMORY",
    },
}
DATABASES: dict[str, dict[str, Any]] = {
    "default": (env.db_url_config(DATABASE_URL) if DATABASE_URL else SQLITE)
    | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": bool(DATABASE_URL)}
}

INSTALLED_APPS = ["playbooks", "drf_spectacular", *ACCOUNT_APPS]
ROOT_URLCONF = "playbooks.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = LIMITS.body_bytes
STATIC_URL = "/static/"
TIME_ZONE = "UTC"
USE_I18N = False

TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": ["django.template.context_processors.request"]},
    }
]
