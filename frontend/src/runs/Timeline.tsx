import { Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Run } from "../api/generated";
import { getTimeline } from "../api/generated";
import { DataTable } from "../ui/DataTable";
import { EmptyState } from "../ui/EmptyState";
import { formatCount, formatDuration, toMs } from "../ui/format";
import { Pending } from "../ui/Pending";
import { useNow } from "../ui/Time";
import { type Choose, InstanceLink } from "./inspector/InstanceLink";
import classes from "./run.module.css";
import { isLive } from "./statuses";
import { liveKey } from "./useLiveRun";

interface Span {
  task: string;
  /** Set for one of the slowest instances of the selected task. */
  instance?: number;
  label: string;
  start: number;
  end: number;
  count?: number;
}

export function Timeline({ run, selected, onChoose }: { run: Run; selected?: string; onChoose: Choose }) {
  const now = useNow(isLive(run.status) ? 1000 : null);
  const query = useQuery({
    queryKey: [...liveKey(run.id), "timeline"],
    queryFn: () => getTimeline(run.id),
  });
  const data = query.data;
  if (!data) return <Pending query={query} m="sm" />;

  const stop = toMs(run.finishedAt ?? now);
  const between = (times: { startedAt: string | null; finishedAt: string | null }) => ({
    start: toMs(times.startedAt ?? times.finishedAt ?? stop),
    end: toMs(times.finishedAt ?? stop),
  });
  const spans = data.results
    .filter(({ count }) => count)
    .toSorted((one, other) => between(one).start - between(other).start)
    .flatMap(({ task, count, slowest, ...times }): Span[] => [
      { task, label: task, count, ...between(times) },
      ...(task === selected && count > 1 ? slowest : []).map((one, rank) => ({
        task,
        instance: one.id,
        label: rank ? `Slowest no. ${rank + 1}` : "Slowest",
        ...between(one),
      })),
    ]);
  const origin = Math.min(toMs(run.createdAt), ...spans.map(({ start }) => start));
  const length = Math.max(stop, ...spans.map(({ end }) => end), origin + 1) - origin;
  const percent = (ms: number) => `${(100 * ms) / length}%`;

  return (
    <Stack p="sm" gap="xs">
      <DataTable
        label="Timeline"
        rows={spans}
        rowKey={({ task, instance }) => `${instance} ${task}`}
        onRowClick={({ task, instance }) => onChoose(task, instance ?? null)}
        empty={<EmptyState title="No task has started" />}
        columns={[
          {
            title: "Task",
            cell: ({ task, instance, label }) => (
              <Text
                size={instance == null ? "sm" : "xs"}
                pl={instance == null ? 0 : "sm"}
                fw={label === selected ? 600 : undefined}
              >
                <InstanceLink plain onClick={() => onChoose(task, instance ?? null)}>
                  {label}
                </InstanceLink>
              </Text>
            ),
          },
          { title: "Count", align: "right", cell: ({ count }) => count && formatCount(count) },
          {
            title: "When",
            width: "42%",
            header: (
              <Group justify="space-between">
                <span>0</span>
                <span>{formatDuration(length)}</span>
              </Group>
            ),
            cell: ({ start, end, instance }) => (
              <div
                className={classes.track}
                data-instance={instance}
                role="img"
                aria-label={`From ${formatDuration(start - origin)} to ${formatDuration(end - origin)}`}
              >
                <div style={{ left: percent(start - origin), width: percent(end - start) }} />
              </div>
            ),
          },
          {
            title: "Took",
            align: "right",
            cell: ({ start, end }) => (
              <Text size="sm" textWrap="nowrap">
                {formatDuration(end - start)}
              </Text>
            ),
          },
        ]}
      />
      <Text size="xs" c="dimmed">
        A bar goes from a task's first start to its last end. Choose a task to see its slowest instances.
      </Text>
    </Stack>
  );
}
