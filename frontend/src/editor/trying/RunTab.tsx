import { Anchor, Button, Group, Text } from "@mantine/core";
import { IconPin, IconPlayerPlay } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";
import { cancelRun, type InstanceDetail, type Run } from "../../api/generated";
import { isLive } from "../../runs/statuses";
import { TaskInstances } from "../../runs/TaskInstances";

import { EmptyState } from "../../ui/EmptyState";
import { IconButton } from "../../ui/IconButton";
import { notifyError } from "../../ui/notify";
import { StatusBadge } from "../../ui/StatusBadge";
import { goToTask } from "../actions";
import { findTask } from "../edits/tasks";
import { editor, onlySelected, show, useEditor } from "../store";
import { pin } from "./pins";
import { runsAlone, startAndWatch, useWatchedRun } from "./watching";

/** Beside the tabs, whichever is open. */
export function RunStatus() {
  const run = useWatchedRun();
  if (!run) return null;
  return (
    <Group gap={8} wrap="nowrap" role="status" aria-label="Status of the run">
      <StatusBadge status={run.status} />
      {isLive(run.status) && (
        <Button
          variant="default"
          size="compact-xs"
          fz="xs"
          onClick={() => cancelRun(run.id).catch(notifyError)}
        >
          Cancel
        </Button>
      )}
      <Anchor component={Link} to={`/runs/${run.id}`} size="xs" style={{ whiteSpace: "nowrap" }}>
        Open the run
      </Anchor>
    </Group>
  );
}

function InstanceActions({ run, instance }: { run: Run; instance: InstanceDetail }) {
  const type = useEditor(({ document, types }) => types.get(findTask(document, instance.task)?.type ?? ""));
  if (!editor().editable || !runsAlone(type)) return null;
  const again = () =>
    startAndWatch({ task: instance.task, fromRun: run.id, fromInstance: instance.id }).catch(notifyError);
  const pinnable = type?.isOutside && instance.status === "done" && !instance.clipped?.length;
  return (
    <>
      {pinnable && (
        <IconButton
          label="Pin this output"
          icon={IconPin}
          size={24}
          onClick={() => pin(instance.task, { ...instance, port: instance.port ?? undefined })}
        />
      )}
      <IconButton label="Run the task again with this data" icon={IconPlayerPlay} size={24} onClick={again} />
    </>
  );
}

/** With no task selected: the first that failed, or else the last that ran. */
function tellingTask(run: Run): string | undefined {
  const ran = Object.entries(run.counts);
  const failed = run.status === "failed" ? ran.find(([, counts]) => counts.failed) : undefined;
  return (failed ?? ran.at(-1))?.[0];
}

export function RunTab() {
  const run = useWatchedRun();
  const selected = useEditor((state) => onlySelected(state)?.name);
  const [chosen, setChosen] = useState<{ run: string; task: string; id: number | null }>();
  if (!run) {
    return (
      <EmptyState
        title="Nothing has run from here yet"
        action={
          <Button variant="default" onClick={() => show({ dialog: "run" })}>
            Run the draft
          </Button>
        }
      >
        Counts show on the canvas as it runs, and each task's results here.
      </EmptyState>
    );
  }
  const task = selected ?? tellingTask(run);
  if (!task) return <EmptyState title="The run is starting…" />;
  return (
    <>
      {run.warnings.length > 0 && (
        <Text size="xs" c="yellow" px="sm" py={4} lineClamp={2} flex="none">
          {run.warnings.join(" ")}
        </Text>
      )}
      <TaskInstances
        run={run}
        task={task}
        instance={chosen?.run === run.id && chosen.task === task ? chosen.id : null}
        onChoose={(name, id) => {
          setChosen({ run: run.id, task: name, id });
          if (name !== task) goToTask(name);
        }}
        actions={(instance) => <InstanceActions run={run} instance={instance} />}
      />
    </>
  );
}
