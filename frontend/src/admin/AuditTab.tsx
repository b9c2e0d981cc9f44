import { Anchor, Button, Code, Group, Menu, NativeSelect, Text, TextInput } from "@mantine/core";
import { IconDownload, IconListSearch } from "@tabler/icons-react";
import { Link } from "react-router";
import type { AuditEntry } from "../api/generated";
import { asText, isObject } from "../api/json";
import { withParams } from "../api/request";
import { usePaged } from "../api/usePaged";
import { shortId } from "../runs/labels";
import { type Column, PagedTable } from "../ui/DataTable";
import { EmptyState } from "../ui/EmptyState";
import { formatClock, formatTime } from "../ui/format";
import { SearchInput } from "../ui/SearchInput";
import { useUrlState } from "../ui/useUrlState";
import { Section } from "./Section";

const TOPICS = Object.entries({
  "": "All actions",
  session: "Sign-ins",
  "session.refuse": "Refused sign-ins",
  playbook: "Playbooks",
  "playbook.publish": "Publishing",
  run: "Runs",
  approval: "Approvals",
  trigger: "Triggers",
  connection: "Connections",
  user: "Users",
  invitation: "Invitations",
  token: "Tokens",
  backup: "Backups",
}).map(([value, label]) => ({ value, label }));

const PAGES_OF_TARGETS = new Map([
  ["playbook", "/playbooks"],
  ["run", "/runs"],
]);

function Target({ entry: { targetKind, targetId, targetName } }: { entry: AuditEntry }) {
  const label = targetName || (targetId && `${targetKind} ${shortId(targetId)}`);
  const page = PAGES_OF_TARGETS.get(targetKind);
  if (!page) return label;
  return (
    <Anchor component={Link} to={`${page}/${targetId}`} inherit>
      {label}
    </Anchor>
  );
}

function detailsInWords(details: unknown): string {
  return Object.entries(isObject(details) ? details : {})
    .filter(([, value]) => value !== null && value !== "")
    .map(([name, value]) => `${name}: ${asText(value)}`)
    .join(", ");
}

const dimmed = (text: string) => (
  <Text inherit c="dimmed" lineClamp={2} title={text}>
    {text}
  </Text>
);

const COLUMNS: Column<AuditEntry>[] = [
  {
    title: "When",
    cell: ({ at }) => (
      <time dateTime={at} title={formatTime(at)} style={{ whiteSpace: "nowrap" }}>
        {formatClock(at)}
      </time>
    ),
  },
  { title: "Who", cell: ({ actor }) => actor || "–" },
  { title: "Action", cell: ({ action }) => <Code style={{ whiteSpace: "nowrap" }}>{action}</Code> },
  { title: "On", width: 180, cell: (entry) => <Target entry={entry} /> },
  { title: "Details", cell: ({ details }) => dimmed(detailsInWords(details)) },
  {
    title: "From",
    width: 230,
    cell: ({ via, address }) => dimmed([via, address].filter(Boolean).join(", ")),
  },
];

/** The start of a day in the user's own time zone. */
function midnight(day: string | undefined, daysLater = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toJSON() ?? undefined;
}

export function AuditTab() {
  const [{ actor = "", action = "", target = "", from = "", to = "" }, change] = useUrlState();
  const filters = { actor, action, target, since: midnight(from), until: midnight(to, 1) };
  const list = usePaged<AuditEntry>(["audit"], withParams("/api/audit/", { ...filters, limit: 50 }));
  const dayField = (name: string, label: string, value: string) => (
    <TextInput
      type="date"
      size="xs"
      aria-label={`${label} day`}
      leftSection={
        <Text size="xs" c="dimmed">
          {label}
        </Text>
      }
      leftSectionWidth={44}
      value={value}
      onChange={({ currentTarget }) => change({ [name]: currentTarget.value })}
    />
  );
  return (
    <Section
      title="Audit trail"
      description="Who signed in, changed, published, ran, cancelled or answered."
      actions={
        <Menu position="bottom-end">
          <Menu.Target>
            <Button variant="default" leftSection={<IconDownload size={14} />}>
              Export
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {["csv", "json"].map((format) => (
              <Menu.Item
                key={format}
                component="a"
                href={withParams("/api/audit/export/", { ...filters, format })}
              >
                Matching entries as {format.toUpperCase()}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      }
    >
      <Group gap="xs">
        <SearchInput label="Username" value={actor} onChange={(actor) => change({ actor })} />
        <NativeSelect
          size="xs"
          aria-label="Action"
          data={TOPICS}
          value={action}
          onChange={({ currentTarget }) => change({ action: currentTarget.value })}
        />
        <SearchInput label="Name or id acted on" value={target} onChange={(target) => change({ target })} />
        {dayField("from", "From", from)}
        {dayField("to", "To", to)}
      </Group>
      <PagedTable
        label="Audit trail"
        list={list}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={IconListSearch} title="No entries match">
            Clear a filter, or choose more days.
          </EmptyState>
        }
      />
    </Section>
  );
}
