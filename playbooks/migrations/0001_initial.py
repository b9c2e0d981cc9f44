import django.contrib.auth.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import playbooks.accounts.encryption
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="CacheEntry",
            fields=[
                ("cache_key", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("value", models.TextField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("description", models.TextField(blank=True)),
                ("base_url", models.TextField()),
                ("auth", models.JSONField()),
                ("secret", playbooks.accounts.encryption.SealedField(blank=True)),
                ("ca_certificate", models.TextField(blank=True)),
                ("client_certificate", models.TextField(blank=True)),
                ("client_key", playbooks.accounts.encryption.SealedField(blank=True)),
                ("rate_limit", models.JSONField(null=True)),
                ("playbooks", models.JSONField(null=True)),
                ("test_path", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("playbook_name", models.TextField()),
                ("version_number", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "queued"),
                            ("running", "running"),
                            ("waiting", "waiting"),
                            ("paused", "paused"),
                            ("succeeded", "succeeded"),
                            ("failed", "failed"),
                            ("cancelled", "cancelled"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("api", "api"),
                            ("manual", "manual"),
                            ("webhook", "webhook"),
                            ("schedule", "schedule"),
                            ("failure", "failure"),
                            ("playbook", "playbook"),
                            ("draft", "draft"),
                            ("rerun", "rerun"),
                        ],
                        default="api",
                        max_length=10,
                    ),
                ),
                ("started_by", models.TextField(blank=True, default="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("idempotency_key", models.CharField(blank=True, max_length=64, null=True)),
                ("parent_id", models.UUIDField(blank=True, null=True)),
                ("parent_instance", models.BigIntegerField(blank=True, null=True)),
                ("parent_attempt", models.IntegerField(blank=True, null=True)),
                ("depth", models.IntegerField(default=0)),
                ("rerun_of_id", models.UUIDField(blank=True, null=True)),
                ("rerun_from", models.TextField(blank=True, null=True)),
                ("limited", models.BooleanField(default=False)),
                ("cancelling", models.BooleanField(default=False)),
                ("worker", models.CharField(blank=True, max_length=32, null=True)),
                ("fence", models.BigIntegerField(default=0)),
                ("due_at", models.BigIntegerField(blank=True, null=True)),
                ("summary", models.TextField(default="{}")),
            ],
        ),
        migrations.CreateModel(
            name="Playbook",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("document", models.TextField()),
                ("revision", models.PositiveIntegerField(default=1)),
                ("name", models.TextField()),
                ("description", models.TextField(blank=True, default="")),
                ("tags", models.TextField(default="[]")),
                ("archived", models.BooleanField(default=False)),
                ("published_names", models.TextField(default="[]")),
                ("has_changes", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="SavedTask",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=200)),
                ("comments", models.TextField(blank=True, default="")),
                ("task", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("host", models.TextField()),
                ("pid", models.IntegerField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("viewer", "Viewer"),
                            ("operator", "Operator"),
                            ("editor", "Editor"),
                            ("admin", "Admin"),
                        ],
                        max_length=10,
                    ),
                ),
                ("identity", models.TextField(blank=True, null=True, unique=True)),
                ("role_from_groups", models.BooleanField(default=False)),
                ("is_active", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("username"),
                        name="username_unique_in_any_case",
                        violation_error_message="That username is taken.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField(db_index=True)),
                ("actor", models.TextField()),
                ("via", models.TextField()),
                ("address", models.TextField()),
                ("action", models.TextField()),
                ("target_kind", models.TextField()),
                ("target_id", models.TextField()),
                ("target_name", models.TextField()),
                ("details", models.TextField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["action", "id"], name="audit_by_action"),
                    models.Index(fields=["target_id"], name="audit_by_target"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="playbooks.run",
                    ),
                ),
                ("body", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Correlation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("domain", models.TextField()),
                ("task_id", models.TextField()),
                ("required", models.TextField()),
                ("present", models.TextField()),
                ("timeout", models.BigIntegerField()),
                ("on_complete", models.CharField(max_length=6)),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "open"), ("complete", "complete"), ("timedOut", "timedOut")],
                        max_length=8,
                    ),
                ),
                ("settled", models.TextField(blank=True, null=True)),
                ("elements", models.TextField(blank=True, null=True)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="playbooks.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Approval",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("instance", models.BigIntegerField()),
                ("attempt", models.IntegerField()),
                ("request", models.TextField()),
                ("role", models.CharField(max_length=10)),
                ("approver_ids", models.TextField(blank=True)),
                ("excluded", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "pending"),
                            ("answered", "answered"),
                            ("timedOut", "timedOut"),
                            ("withdrawn", "withdrawn"),
                        ],
                        max_length=9,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.BigIntegerField(blank=True, null=True)),
                ("answer", models.TextField(default="null")),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="approvals",
                        to="playbooks.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="InputWords",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("words", models.TextField(blank=True, null=True)),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="playbooks.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("firstAdmin", "First Admin"),
                            ("newUser", "New User"),
                            ("password", "Password"),
                        ],
                        max_length=10,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(blank=True, help_text="Who it is for.", max_length=150)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("viewer", "Viewer"),
                            ("operator", "Operator"),
                            ("editor", "Editor"),
                            ("admin", "Admin"),
                        ],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("instance", models.BigIntegerField()),
                ("attempt", models.IntegerField()),
                ("playbook_id", models.UUIDField()),
                ("type", models.TextField()),
                ("deadline", models.BigIntegerField(blank=True, null=True)),
                ("worker", models.CharField(blank=True, max_length=32, null=True)),
                ("due_at", models.BigIntegerField(blank=True, null=True)),
                ("payload", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="playbooks.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("body", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="playbooks.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "run_id",
                        "task",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("task", models.IntegerField()),
                ("number", models.IntegerField()),
                ("statuses", models.IntegerField()),
                ("body", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="playbooks.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Permit",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("number", models.IntegerField()),
                ("free_at", models.BigIntegerField(default=0)),
                ("booked_until", models.BigIntegerField(default=0)),
                ("booked_by", models.UUIDField(null=True)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="playbooks.connection"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="playbook",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="playbooks.playbook",
            ),
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "hint",
                    models.CharField(help_text="The first characters, to tell tokens apart.", max_length=12),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                ("last_used_at", models.DateTimeField(blank=True, null=True)),
                (
                    "playbook",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="playbooks.playbook",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trigger",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("webhook", "webhook"), ("schedule", "schedule"), ("failure", "failure")],
                        default="webhook",
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(blank=True, default="", max_length=200)),
                ("enabled", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_fired_at", models.BigIntegerField(blank=True, null=True)),
                ("last_run_id", models.UUIDField(blank=True, null=True)),
                ("problem", models.TextField(blank=True, default="")),
                ("token", playbooks.accounts.encryption.SealedField(blank=True, default="")),
                ("token_digest", models.CharField(blank=True, max_length=64, null=True, unique=True)),
                ("secret", playbooks.accounts.encryption.SealedField(blank=True, default="")),
                ("signature_header", models.CharField(default="X-Hub-Signature-256", max_length=100)),
                (
                    "signature_algorithm",
                    models.CharField(
                        choices=[("sha256", "sha256"), ("sha512", "sha512"), ("sha1", "sha1")],
                        default="sha256",
                        max_length=10,
                    ),
                ),
                ("wait", models.IntegerField(default=0)),
                ("per_minute", models.IntegerField(blank=True, null=True)),
                ("paid_until", models.FloatField(default=0)),
                ("cron", models.CharField(blank=True, max_length=200, null=True)),
                ("time_zone", models.CharField(default="UTC", max_length=100)),
                ("every", models.IntegerField(blank=True, null=True)),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "missed",
                    models.CharField(
                        choices=[("once", "once"), ("skip", "skip"), ("all", "all")],
                        default="once",
                        max_length=10,
                    ),
                ),
                (
                    "overlap",
                    models.CharField(
                        choices=[("skip", "skip"), ("allow", "allow")], default="skip", max_length=10
                    ),
                ),
                ("input", models.TextField(default="null")),
                ("due_at", models.BigIntegerField(blank=True, db_index=True, null=True)),
                ("watches", models.JSONField(blank=True, default=list)),
                (
                    "playbook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="triggers",
                        to="playbooks.playbook",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Value",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "run_id", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("body", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="large_values",
                        to="playbooks.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                ("number", models.PositiveIntegerField(blank=True, null=True)),
                ("document", models.TextField()),
                ("note", models.TextField(blank=True, default="")),
                ("published_by", models.TextField(blank=True, default="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "playbook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="playbooks.playbook",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="playbooks.version"
            ),
        ),
        migrations.AddField(
            model_name="playbook",
            name="published",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="playbooks.version",
            ),
        ),
        migrations.CreateModel(
            name="Arrivals",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("run_id", models.UUIDField()),
                ("block", models.BigIntegerField()),
                ("facts", models.TextField()),
                ("elements", models.TextField()),
                (
                    "record",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="playbooks.correlation",
                        to_field="key",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["record"], name="arrivals_by_record"),
                    models.Index(fields=["run_id", "block"], name="arrivals_by_block"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Input",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="stored_input",
                        serialize=False,
                        to="playbooks.run",
                    ),
                ),
                ("indexed", models.BooleanField(default=False)),
                ("given", models.TextField(blank=True, null=True)),
                ("body", models.TextField()),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("indexed", False)), fields=["run"], name="input_not_indexed"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Inbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.BigIntegerField(blank=True, null=True)),
                ("body", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="inbox", to="playbooks.run"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="inbox_due"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="correlation",
            index=models.Index(
                condition=models.Q(("status", "open")), fields=["timeout"], name="correlation_due"
            ),
        ),
        migrations.AddIndex(
            model_name="approval",
            index=models.Index(fields=["run", "instance"], name="approval_by_instance"),
        ),
        migrations.AddIndex(
            model_name="approval",
            index=models.Index(fields=["status", "id"], name="approval_by_status"),
        ),
        migrations.AddIndex(
            model_name="approval",
            index=models.Index(fields=["status", "due_at"], name="approval_due"),
        ),
        migrations.AddIndex(
            model_name="inputwords",
            index=models.Index(
                condition=models.Q(("words__isnull", True)), fields=["run"], name="input_too_wordy"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["run", "instance"], name="job_by_instance"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="job_due"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("worker__isnull", False)), fields=["worker"], name="job_claimed"
            ),
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["connection", "booked_until"], name="permit_soonest"),
        ),
        migrations.AddConstraint(
            model_name="permit",
            constraint=models.UniqueConstraint(fields=("connection", "number"), name="permit_number"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("playbook", "number"), name="version_number"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["playbook", "id"], name="run_by_playbook"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["status", "id"], name="run_by_status"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["trigger", "id"], name="run_by_trigger"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("limited", True)), fields=["playbook", "status", "id"], name="run_limited"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="run_due"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("parent_id__isnull", False)), fields=["parent_id"], name="run_by_parent"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("rerun_of_id__isnull", False)),
                fields=["rerun_of_id"],
                name="run_by_original",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key__isnull", False)),
                fields=("playbook", "idempotency_key"),
                name="run_started_once",
            ),
        ),
    ]
