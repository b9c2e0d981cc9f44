import { Alert, Code, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconServerOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getStatus, type ServerStatus, type Worker } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { EmptyState } from "../ui/EmptyState";
import { ErrorAlert } from "../ui/ErrorAlert";
import { formatCount, formatDuration, plural } from "../ui/format";
import { Pending } from "../ui/Pending";
import { StatusBadge } from "../ui/StatusBadge";
import { Duration, Time } from "../ui/Time";
import { Section } from "./Section";

const LATE_SECONDS = 10;

const COLUMNS: Column<Worker>[] = [
  { title: "Host", cell: ({ host }) => host },
  { title: "Process", cell: ({ pid }) => pid },
  {
    title: "State",
    cell: ({ alive }) => (
      <StatusBadge status={alive ? "done" : "exception"}>{alive ? "alive" : "silent"}</StatusBadge>
    ),
  },
  { title: "Up for", cell: ({ startedAt, seenAt }) => <Duration from={startedAt} to={seenAt} /> },
  { title: "Last heard", cell: ({ seenAt }) => <Time value={seenAt} /> },
  { title: "Runs", align: "right", cell: ({ runs }) => formatCount(runs) },
  { title: "Calls", align: "right", cell: ({ calls }) => formatCount(calls) },
];

function Figures({ figures, size = "xl" }: { figures: Record<string, string | number>; size?: string }) {
  return (
    <SimpleGrid component="dl" cols={{ base: 2, md: 4 }} spacing="sm" m={0}>
      {Object.entries(figures).map(([label, value]) => (
        <Paper key={label} withBorder px="md" py="xs">
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" size={size} fw={500}>
            {typeof value === "number" ? formatCount(value) : value}
          </Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

function trouble({ redisAnswers, workers, queues }: ServerStatus): string | undefined {
  if (redisAnswers === false) return "Redis does not answer. Work is delayed, and none is lost.";
  if (!workers.some(({ alive }) => alive)) return "No worker is alive. Runs are stored, and wait for one.";
  if (queues.overdueSeconds > LATE_SECONDS) return "The workers are behind: due work is waiting for them.";
}

const kept = (days: number | null) => (days ? plural(days, "day") : "For ever");

export function StatusTab() {
  const query = useQuery({
    queryKey: ["status"],
    queryFn: () => getStatus(),
    refetchInterval: 2000,
  });
  const data = query.data;
  if (!data) return <Pending query={query} />;
  const { runs, queues } = data;
  const warning = trouble(data);
  return (
    <Stack gap="xl">
      <ErrorAlert error={query.error} />
      {warning && (
        <Alert color="yellow" p="xs" icon={<IconAlertTriangle size={18} />}>
          {warning}
        </Alert>
      )}
      <Section title="Queues">
        <Figures
          figures={{
            "Runs running": runs.running,
            "Runs waiting": runs.waiting,
            "Runs queued": runs.queued,
            "Runs paused": runs.paused,
            "Calls under way": queues.callsRunning,
            "Calls to be made": queues.callsWaiting,
            "Outcomes to take in": queues.outcomes,
            "Oldest overdue work":
              queues.overdueSeconds < 1 ? "None" : formatDuration(queues.overdueSeconds * 1000),
          }}
        />
      </Section>
      <Section title="Workers">
        <DataTable
          label="Workers"
          rows={data.workers}
          columns={COLUMNS}
          rowKey={({ id }) => id}
          empty={
            <EmptyState icon={IconServerOff} title="No workers">
              Start one with <Code>anabranch worker</Code>.
            </EmptyState>
          }
        />
      </Section>
      <Section title="Server">
        <Figures
          size="md"
          figures={{
            Version: `${data.version}, ${data.cluster ? "cluster" : "embedded"}`,
            Database: `${data.database}, ${formatCount(Math.ceil(data.databaseBytes / 1e6))} MB`,
            "Ended runs are kept": kept(data.keepRunsDays),
            "Audit entries are kept": kept(data.keepAuditDays),
          }}
        />
      </Section>
    </Stack>
  );
}
