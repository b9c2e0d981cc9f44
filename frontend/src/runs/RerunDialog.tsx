import { Group, NativeSelect, Radio, Stack, Text } from "@mantine/core";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import type { Run } from "../api/generated";
import { getPlaybook, listVersions, previewRerun, type RerunPreview, rerunRun } from "../api/generated";
import { versionQuery } from "../api/playbooks";
import { useCan } from "../api/session";
import { own, type PlaybookDocument } from "../graph/document";
import { DataTable } from "../ui/DataTable";
import { ErrorAlert } from "../ui/ErrorAlert";
import { FormDialog } from "../ui/FormDialog";
import { formatCount } from "../ui/format";
import { Loading } from "../ui/Loading";
import { hasFailures } from "./statuses";

interface Props {
  run: Run;
  document: PlaybookDocument;
  task: string | undefined;
  onClose(): void;
}

function Preview({ reused, again, after }: RerunPreview) {
  const tasks = [...new Set([...Object.keys(again), ...Object.keys(reused), ...after])];
  const count = (counts: Record<string, number>, task: string) =>
    own(counts, task) && formatCount(own(counts, task) ?? 0);
  return (
    <Stack mah={300} style={{ overflow: "auto" }} tabIndex={0} display="block">
      <DataTable
        label="What will run again"
        rows={tasks}
        empty={
          <Text size="sm" p="sm">
            Nothing failed, and no call is made again.
          </Text>
        }
        rowKey={(task) => task}
        columns={[
          { title: "Task", cell: (task) => task },
          { title: "Calls reused", align: "right", cell: (task) => count(reused, task) },
          {
            title: "Runs again",
            align: "right",
            cell: (task) =>
              own(again, task) ? (
                <b>{count(again, task)}</b>
              ) : (
                after.includes(task) && (
                  <Text size="sm" c="dimmed">
                    if reached
                  </Text>
                )
              ),
          },
        ]}
      />
    </Stack>
  );
}

/** The tasks to start from are those of the version that will run. */
function useDocumentOf(playbook: string, version: string): PlaybookDocument | undefined {
  const published = useQuery(versionQuery(playbook, Number(version) || null)).data;
  const draft = useQuery({
    queryKey: ["playbooks", playbook, "draft"],
    queryFn: version === "draft" ? async () => (await getPlaybook(playbook)).document : skipToken,
  }).data;
  return version === "draft" && Array.isArray(draft?.tasks) ? (draft as PlaybookDocument) : published;
}

export function RerunDialog({ run, document, task: openTask, onClose }: Props) {
  const navigate = useNavigate();
  const canEdit = useCan("editor");
  const [from, setFrom] = useState<"failed" | "task">(
    run.status === "succeeded" && !hasFailures(run) ? "task" : "failed",
  );
  const [pickedTask, setTask] = useState(openTask);
  const [version, setVersion] = useState("");
  const tasks = (useDocumentOf(run.playbook, version) ?? document).tasks;
  const task = (tasks.find(({ name }) => name === pickedTask) ?? tasks.find(({ type }) => type === "start"))
    ?.name;
  const versions = useQuery({
    queryKey: ["playbooks", run.playbook, "rerun versions"],
    queryFn: () => listVersions(run.playbook),
  });
  const others = versions.data?.results.filter(({ number }) => number !== run.version) ?? [];
  const latest = versions.data?.results[0]?.number ?? 0;

  const wanted = {
    from,
    task: from === "task" ? task : undefined,
    version: version === "draft" ? ("draft" as const) : Number(version) || undefined,
  };
  const preview = useQuery({
    queryKey: ["rerun preview", run.id, wanted],
    queryFn: () => previewRerun(run.id, wanted),
  });
  const rerun = useMutation({
    mutationFn: () => rerunRun(run.id, wanted),
    onSuccess: (next) => navigate(`/runs/${next.id}`),
  });

  return (
    <FormDialog
      title="Rerun"
      size="lg"
      action="Start the rerun"
      disabled={preview.isError}
      mutation={rerun}
      onClose={onClose}
    >
      <Text size="sm" c="dimmed">
        A new run with the same input. What was done is reused, and not called again.
      </Text>
      <Radio.Group aria-label="Where to start" value={from} onChange={setFrom}>
        <Group>
          <Radio
            value="failed"
            label={run.status === "cancelled" ? "From where it stopped" : "From what failed"}
          />
          <Radio value="task" label="From a task" />
        </Group>
      </Radio.Group>
      <Group grow align="flex-start">
        {from === "task" && (
          <NativeSelect
            label="Task"
            data={tasks.map(({ name }) => name)}
            value={task}
            onChange={(event) => setTask(event.currentTarget.value)}
          />
        )}
        <NativeSelect
          label="Version"
          inputWrapperOrder={["label", "input", "description"]}
          description={
            version
              ? "Whatever the change affects runs afresh."
              : run.version != null &&
                latest > run.version &&
                `Version ${latest} is newer. Choose it to use a fix.`
          }
          value={version}
          onChange={(event) => setVersion(event.currentTarget.value)}
          data={[
            {
              value: "",
              label: `${run.version == null ? "The draft" : `Version ${run.version}`}, as it ran`,
            },
            ...others.map(({ number, note }) => ({
              value: String(number),
              label: `Version ${number}${note && `: ${note}`}`,
            })),
            ...(canEdit ? [{ value: "draft", label: "The draft as it is now" }] : []),
          ]}
        />
      </Group>
      {preview.isPending && <Loading />}
      {preview.data && <Preview {...preview.data} />}
      <ErrorAlert error={preview.error} />
    </FormDialog>
  );
}
