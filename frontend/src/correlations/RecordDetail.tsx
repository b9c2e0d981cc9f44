import { Anchor, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { type Arrival, deleteCorrelation, getCorrelation } from "../api/generated";
import { reread } from "../api/queryClient";
import { useCan } from "../api/session";
import { shortId } from "../runs/labels";
import { confirm } from "../ui/confirm";
import { type Column, DataTable } from "../ui/DataTable";
import { formatClock } from "../ui/format";
import { JsonViewer } from "../ui/json/JsonViewer";
import { notifyError } from "../ui/notify";
import { Pending } from "../ui/Pending";
import { arrivedOf, MissingIds, RecordBadge } from "./parts";

const MOST_ROWS = 50;
const COLUMNS: Column<Arrival>[] = [
  { title: "Merge id", cell: (arrival) => arrival.mergeId },
  {
    title: "Run",
    cell: ({ run, instance }) => (
      <Anchor component={Link} to={`/runs/${run}?instance=${instance}`} size="sm" ff="monospace">
        {shortId(run)}
      </Anchor>
    ),
  },
];

export function RecordDetail({ recordKey, onDeleted }: { recordKey: string; onDeleted(): void }) {
  const mayDelete = useCan("operator");
  const query = useQuery({
    queryKey: ["correlations", recordKey],
    queryFn: () => getCorrelation(recordKey),
  });
  const record = query.data;
  const removal = useMutation({
    mutationFn: () => deleteCorrelation(recordKey),
    onSuccess: onDeleted,
    onError: notifyError,
    onSettled: () => reread("correlations", "list"),
  });
  if (!record || query.error) return <Pending query={query} />;
  const waiting = record.status === "open";
  const askToDelete = async () => {
    const message = waiting
      ? "The runs that wait on it stop waiting. The latest leaves by “incomplete”, or fails if that has no link."
      : "Its task id can then be used again.";
    if (await confirm({ title: "Delete this record?", message, action: "Delete", danger: true }))
      removal.mutate();
  };
  return (
    <Stack>
      <div>
        <Group justify="space-between" wrap="nowrap">
          <Title order={3} size="h2" style={{ overflowWrap: "anywhere" }}>
            {record.id}
          </Title>
          <RecordBadge record={record} />
        </Group>
        <Text size="sm" c="dimmed">
          {record.domain} · {arrivedOf(record)} here{waiting && ` · times out ${formatClock(record.timeout)}`}
        </Text>
      </div>
      {record.waitingMergeIds.length > 0 && (
        <Stack gap={6}>
          <Title order={4}>{waiting ? "Waiting for" : "Never came"}</Title>
          <MissingIds record={record} most={MOST_ROWS} />
        </Stack>
      )}
      <Stack gap={6}>
        <Title order={4}>
          {record.arrivals.length > MOST_ROWS ? `The latest ${MOST_ROWS} to arrive` : "Arrived"}
        </Title>
        <DataTable
          label="Arrivals"
          columns={COLUMNS}
          rows={record.arrivals.slice(-MOST_ROWS)}
          rowKey={(one) => one.mergeId}
        />
      </Stack>
      <Stack gap={6}>
        <Title order={4}>Data</Title>
        <Paper withBorder style={{ overflow: "hidden" }}>
          <JsonViewer
            label="Record"
            height={260}
            value={{ mergeElements: record.mergeElements, event: record.event }}
          />
        </Paper>
      </Stack>
      {mayDelete && (
        <Group>
          <Button
            variant="light"
            color="red"
            leftSection={<IconTrash size={14} />}
            loading={removal.isPending}
            onClick={askToDelete}
          >
            Delete record
          </Button>
        </Group>
      )}
    </Stack>
  );
}
