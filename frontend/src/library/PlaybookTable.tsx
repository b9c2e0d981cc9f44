import { ActionIcon, Anchor, Badge, Group, Text, Tooltip } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Link, useNavigate } from "react-router";
import type { PlaybookSummary } from "../api/generated";
import { useCan } from "../api/session";
import type { PagedList } from "../api/usePaged";
import { triggerName } from "../runs/labels";
import { PagedTable } from "../ui/DataTable";
import { formatClock } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { StatusIcon, statusLook } from "../ui/StatusBadge";
import { Time } from "../ui/Time";
import { PlaybookMenu } from "./PlaybookMenu";

// It brings the code editor with it.
const StartDialog = lazy(async () => ({ default: (await import("./StartDialog")).StartDialog }));

export const LIBRARY_KEY = ["playbooks", "library"];

interface Props {
  list: PagedList<PlaybookSummary>;
  empty: ReactNode;
  onTag(tag: string): void;
}

const dimmed = (text: string) => (
  <Text size="xs" c="dimmed">
    {text}
  </Text>
);

function Name({ playbook, onTag }: { playbook: PlaybookSummary } & Pick<Props, "onTag">) {
  return (
    <div style={{ overflowWrap: "anywhere" }}>
      <Group gap={6}>
        <Anchor
          component={Link}
          to={`/playbooks/${playbook.id}`}
          size="sm"
          fw={500}
          c="var(--mantine-color-text)"
          mr={2}
        >
          {playbook.name}
        </Anchor>
        {playbook.tags.map((tag) => (
          <Badge
            key={tag}
            component="button"
            color="gray"
            size="sm"
            fz={11}
            px={6}
            style={{ cursor: "pointer" }}
            onClick={() => onTag(tag)}
          >
            {tag}
          </Badge>
        ))}
      </Group>
      <Text size="xs" c="dimmed" lineClamp={1}>
        {playbook.description}
      </Text>
    </div>
  );
}

function LatestRuns({ runs }: { runs: PlaybookSummary["latestRuns"] }) {
  if (!runs.length) return dimmed("None");
  return (
    <Group gap={2} wrap="nowrap">
      {runs.map(({ id, status, createdAt }) => (
        <Tooltip key={id} label={`${status}, ${formatClock(createdAt)}`}>
          <ActionIcon
            component={Link}
            to={`/runs/${id}`}
            size={22}
            variant="light"
            color={statusLook(status).color}
          >
            <StatusIcon status={status} />
          </ActionIcon>
        </Tooltip>
      ))}
    </Group>
  );
}

function RunButton({ playbook: { id, name, archived, publishedVersion } }: { playbook: PlaybookSummary }) {
  const [open, setOpen] = useState(false);
  if (!useCan("operator") || archived || publishedVersion == null) return null;
  return (
    <>
      <IconButton label={`Run ${name}`} tooltip="Run" icon={IconPlayerPlay} onClick={() => setOpen(true)} />
      <Suspense>
        {open && (
          <StartDialog playbook={id} name={name} version={publishedVersion} onClose={() => setOpen(false)} />
        )}
      </Suspense>
    </>
  );
}

export function PlaybookTable({ list, empty, onTag }: Props) {
  const navigate = useNavigate();
  return (
    <PagedTable
      label="Playbooks"
      list={list}
      empty={empty}
      rowKey={({ id }) => id}
      onRowClick={({ id }) => navigate(`/playbooks/${id}`)}
      columns={[
        { title: "Name", cell: (playbook) => <Name playbook={playbook} onTag={onTag} /> },
        {
          title: "Published",
          width: 120,
          cell: ({ publishedVersion, hasChanges }) =>
            publishedVersion == null ? (
              dimmed("Draft only")
            ) : (
              <Group gap={6}>
                v{publishedVersion}
                {hasChanges && dimmed("edited since")}
              </Group>
            ),
        },
        {
          title: "Triggers",
          width: 120,
          cell: ({ triggers }) => [...new Set(triggers)].map(triggerName).join(", ") || dimmed("None"),
        },
        { title: "Latest runs", width: 142, cell: ({ latestRuns }) => <LatestRuns runs={latestRuns} /> },
        { title: "Edited", width: 100, align: "right", cell: ({ updatedAt }) => <Time value={updatedAt} /> },
        {
          title: "Actions",
          header: null,
          width: 80,
          align: "right",
          cell: (playbook) => (
            <Group gap={2} justify="flex-end" wrap="nowrap">
              <RunButton playbook={playbook} />
              <PlaybookMenu playbook={playbook} />
            </Group>
          ),
        },
      ]}
    />
  );
}
