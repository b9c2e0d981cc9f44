import { Badge, Group, ScrollArea } from "@mantine/core";
import { useUncontrolled } from "@mantine/hooks";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { Instance, InstanceDetail, Run } from "../api/generated";
import { withParams } from "../api/request";
import { usePaged } from "../api/usePaged";
import { own } from "../graph/document";
import { Pager } from "../ui/DataTable";
import { EmptyState } from "../ui/EmptyState";
import { ErrorAlert } from "../ui/ErrorAlert";
import { formatCount } from "../ui/format";
import { Loading } from "../ui/Loading";
import { StatusBadge } from "../ui/StatusBadge";
import { Inspector } from "./inspector/Inspector";
import type { Choose } from "./inspector/InstanceLink";
import { InstanceList } from "./inspector/InstanceList";
import classes from "./inspector/inspector.module.css";
import { useInstance } from "./inspector/useInstance";
import { INSTANCE_STATUSES, isLive, total } from "./statuses";
import { liveKey } from "./useLiveRun";

const ALL = "all";
const HINT_BYTES = 600;

interface Props {
  /** From `useLiveRun`. */
  run: Run;
  task: string;
  /** With none, the first in the list is shown. */
  instance?: number | null;
  /** May name another task, as when a link in "waiting for" is followed. */
  onChoose: Choose;
  /** The status filter, for a caller that keeps it. */
  status?: string | null;
  onStatus?(status: string | null): void;
  onShown?(instance: InstanceDetail | undefined): void;

  actions?(instance: InstanceDetail): ReactNode;
}

/** Opens on what the user most likely came for. Of a join's instances, the one that is done has the data. */
function likelyStatus(counts: Record<string, number>, chosen: string | undefined): string {
  const likely =
    ["failed", "waiting"].find((status) => counts[status]) ?? (counts.merged && counts.done ? "done" : ALL);
  return likely === ALL ? ALL : (chosen ?? likely);
}

/** A task's instances beside the inspector of one of them. It fills its parent. */
export function TaskInstances(props: Props) {
  return <Instances key={`${props.run.id} ${props.task}`} {...props} />;
}

function Instances({ run, task, instance, onChoose, status, onStatus, onShown, actions }: Props) {
  const counts = own(run.counts, task) ?? {};
  const [picked, setPicked] = useUncontrolled({ value: status, finalValue: null, onChange: onStatus });
  const chosen = useInstance(run.id, instance ?? undefined).data;
  const filter = picked && (picked === ALL || counts[picked]) ? picked : likelyStatus(counts, chosen?.status);
  const list = usePaged<Instance>(
    liveKey(run.id),
    withParams(`/api/runs/${run.id}/instances/`, {
      task,
      status: filter === ALL ? null : filter,
      limit: 50,
      // A hint of each one's data tells them apart. It is not worth reading again and again while they change.
      ...(!isLive(run.status) && (counts[filter] ?? total(counts)) > 1 && { data: true, clip: HINT_BYTES }),
    }),
  );
  const shownId = instance ?? list.rows[0]?.id;
  const { data: shown, error } = useInstance(run.id, shownId);

  const report = useEffectEvent((detail?: InstanceDetail) => onShown?.(detail));
  useEffect(() => {
    report(shown);
    return () => report();
  }, [shown]);

  if (!total(counts)) {
    return isLive(run.status) ? (
      <EmptyState title="No path has reached this task yet">Its instances will show here.</EmptyState>
    ) : (
      <EmptyState title="No path reached this task">
        Choose a task before it to see where the paths went.
      </EmptyState>
    );
  }
  const statuses = INSTANCE_STATUSES.filter((name) => counts[name]);
  const filterButton = (name: string) => ({
    component: "button",
    className: classes.filter,
    "aria-pressed": filter === name || statuses.length === 1,
    onClick() {
      setPicked(name);
      onChoose(task, null);
    },
  });
  return (
    <div className={classes.instances}>
      <div className={classes.list} hidden={total(counts) === 1}>
        <Group gap={4} p={8} role="group" aria-label="Filter by status">
          {statuses.length > 1 && (
            <Badge color="gray" px={6} fz="xs" {...(filterButton(ALL) as object)}>
              all {formatCount(total(counts))}
            </Badge>
          )}
          {statuses.map((name) => (
            <StatusBadge key={name} status={name} {...filterButton(name)}>
              {formatCount(counts[name] ?? 0)} {name}
            </StatusBadge>
          ))}
        </Group>
        <ScrollArea flex={1} scrollbars="y" scrollbarSize={6}>
          <ErrorAlert error={list.query.error} m={8} />
          <InstanceList task={task} rows={list.rows} shown={shownId} onChoose={onChoose} />
        </ScrollArea>
        <Pager list={list} />
      </div>
      <div className={classes.detail}>
        <ErrorAlert error={error} m={8} />
        {shown ? (
          <Inspector runId={run.id} instance={shown} onChoose={onChoose} actions={actions?.(shown)} />
        ) : (
          !error && <Loading />
        )}
      </div>
    </div>
  );
}
