"""The database, applications and logging."""

from typing import Any

from playbooks.limits import LIMITS
from playbooks.settings.environment import DATA_DIR, DATABASE_URL, env
from playbooks.settings.security import ACCOUNT_APPS

_PRAGMAS = {
    "journal_mode": "WAL",
    "synchronous": "FULL",
    "journal_size_limit": 64 << 20,
    # The savepoints of each shared commit would otherwise make and delete a file.
    "temp_store": "MEMORY",
    # Some builds blank every freed page, which would put all that retention deletes in that memory.
    "secure_delete": "FAST",
}
SQLITE: dict[str, Any] = {
    "ENGINE": "playbooks.runtime.sqlite",
    "NAME": str(DATA_DIR / "anabranch.sqlite3"),
    "OPTIONS": {
        # A transaction that reads and then writes would otherwise fail as locked, whatever the timeout.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": ";".join(f"PRAGMA {name}={value}" for name, value in _PRAGMAS.items()),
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
