import { Anchor, Badge, Button, Group, Text } from "@mantine/core";
import {
  IconBan,
  IconPencil,
  IconPlayerPause,
  IconPlayerPlay,
  IconRefresh,
  IconTestPipe,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import type { Run } from "../api/generated";
import { cancelRun, pauseRun, resumeRun } from "../api/generated";
import { reread } from "../api/queryClient";
import { refresh } from "../api/refresh";
import { useCan } from "../api/session";
import type { PlaybookDocument } from "../graph/document";
import { confirm } from "../ui/confirm";
import { notifyError } from "../ui/notify";
import { StatusBadge } from "../ui/StatusBadge";
import { Duration } from "../ui/Time";
import { ExportMenu } from "./ExportMenu";
import { versionName } from "./labels";
import { Reconnecting } from "./Reconnecting";
import { RerunDialog } from "./RerunDialog";
import classes from "./run.module.css";
import { SaveTestDialog } from "./SaveTestDialog";
import { isLive } from "./statuses";
import { liveKey, runKey } from "./useLiveRun";

interface Props {
  run: Run;
  document: PlaybookDocument;
  connected: boolean;
  /** The task that is open. */
  task: string | undefined;
}

function LiveControls({ run }: { run: Run }) {
  const control = useMutation({
    mutationFn: (call: (id: string) => Promise<unknown>) => call(run.id),
    onError: notifyError,
    onSettled() {
      void refresh(liveKey(run.id));
      return reread(...runKey(run.id));
    },
  });
  const cancel = async () => {
    const message = "Everything that is under way or waiting stops, child runs too. What is done is kept.";
    if (await confirm({ title: "Cancel this run?", message, action: "Cancel the run", danger: true }))
      control.mutate(cancelRun);
  };
  const isPaused = run.status === "paused";
  return (
    <>
      <Button
        variant={isPaused ? "filled" : "default"}
        leftSection={isPaused ? <IconPlayerPlay size={14} /> : <IconPlayerPause size={14} />}
        loading={control.isPending}
        onClick={() => control.mutate(isPaused ? resumeRun : pauseRun)}
      >
        {isPaused ? "Resume" : "Pause"}
      </Button>
      <Button variant="default" leftSection={<IconBan size={14} />} onClick={cancel}>
        Cancel
      </Button>
    </>
  );
}

export function RunHeader({ run, document, connected, task }: Props) {
  const [dialog, setDialog] = useState<"rerun" | "test">();
  const canOperate = useCan("operator");
  const canEdit = useCan("editor");
  const live = isLive(run.status);
  const close = () => setDialog(undefined);
  return (
    <div className={classes.header}>
      <Anchor component={Link} to={`/runs?playbook=${run.playbook}`} c="dimmed">
        Runs
      </Anchor>
      <Text c="dimmed" aria-hidden>
        /
      </Text>
      <Text component="h1" fw={600} truncate>
        {run.playbookName}
      </Text>
      <Badge color="gray" fz="xs" px={6} flex="none">
        {versionName(run)}
      </Badge>
      <span role="status" aria-label="Status of the run" style={{ display: "flex" }}>
        <StatusBadge status={run.status} />
      </span>
      <Text size="xs" c="dimmed">
        {(live || run.finishedAt) && <Duration from={run.createdAt} to={run.finishedAt} />}
      </Text>
      {!connected && <Reconnecting />}
      <Group gap={6} ml="auto" wrap="nowrap" flex="none">
        <Button
          component={Link}
          to={`/playbooks/${run.playbook}`}
          variant="default"
          leftSection={<IconPencil size={14} />}
        >
          Open playbook
        </Button>
        <ExportMenu runId={run.id} />
        {canEdit && (run.status === "succeeded" || run.status === "failed") && (
          <Button
            variant="default"
            leftSection={<IconTestPipe size={14} />}
            onClick={() => setDialog("test")}
          >
            Save as a test
          </Button>
        )}
        {canOperate && live && <LiveControls run={run} />}
        {canOperate && !live && (
          <Button
            variant={run.status === "succeeded" ? "default" : "filled"}
            leftSection={<IconRefresh size={14} />}
            onClick={() => setDialog("rerun")}
          >
            Rerun
          </Button>
        )}
      </Group>
      {dialog === "rerun" && <RerunDialog run={run} document={document} task={task} onClose={close} />}
      {dialog === "test" && <SaveTestDialog run={run} onClose={close} />}
    </div>
  );
}
