import { Alert, Anchor, DataList, Group, Stack, Tabs, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Run } from "../api/generated";
import { getGetRunInputUrl, listRuns, previewRunInput } from "../api/generated";
import { own, type PlaybookDocument } from "../graph/document";
import { CopyIcon } from "../ui/CopyIcon";
import { DataTable } from "../ui/DataTable";
import { EmptyState } from "../ui/EmptyState";
import { formatCount, formatTime, plural } from "../ui/format";
import { JsonViewer } from "../ui/json/JsonViewer";
import { Pending } from "../ui/Pending";
import { StatusBadge } from "../ui/StatusBadge";
import { type Choose, InstanceLink } from "./inspector/InstanceLink";
import { SHOWN_BYTES } from "./inspector/useInstance";
import { triggerName } from "./labels";
import { RunLink } from "./RunLink";
import classes from "./run.module.css";
import { INSTANCE_STATUSES, total } from "./statuses";
import { liveKey } from "./useLiveRun";

interface Props {
  run: Run;
  document: PlaybookDocument;
  onChoose: Choose;
}

const RELATED_RUNS = 8;

export function RunSummary(props: Props) {
  return (
    <Tabs
      defaultValue="summary"
      keepMounted={false}
      classNames={{ root: classes.column, panel: classes.fill, list: classes.bar }}
    >
      <Tabs.List>
        <Tabs.Tab value="summary">Summary</Tabs.Tab>
        <Tabs.Tab value="input">Input</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="summary">
        <Summary {...props} />
      </Tabs.Panel>
      <Tabs.Panel value="input">
        <Input runId={props.run.id} />
      </Tabs.Panel>
    </Tabs>
  );
}

function Input({ runId }: { runId: string }) {
  const query = useQuery({
    queryKey: ["run input", runId],
    queryFn: () => previewRunInput(runId, { clip: SHOWN_BYTES }),
    staleTime: "static",
  });
  const data = query.data;
  if (!data) return <Pending query={query} m="sm" />;
  return (
    <JsonViewer
      value={data.input}
      label="Input"
      root={["DataSource"]}
      downloadUrl={data.clipped ? getGetRunInputUrl(runId) : undefined}
    />
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <DataList.Item>
      <DataList.ItemLabel>{label}</DataList.ItemLabel>
      <DataList.ItemValue>{children}</DataList.ItemValue>
    </DataList.Item>
  );
}

function RelatedRuns({ label, by, runId }: { label: string; by: "rerunOf" | "parent"; runId: string }) {
  const { data } = useQuery({
    queryKey: [...liveKey(runId), by],
    queryFn: () => listRuns({ [by]: runId, limit: RELATED_RUNS }),
  });
  if (!data?.results.length) return null;
  return (
    <Fact label={label}>
      <Group gap="2px 12px">
        {data.results.map(({ id, status }) => (
          <RunLink key={id} id={id} status={status} />
        ))}
        {data.next && (
          <Anchor component={Link} to={`/runs?${by}=${runId}`} size="sm">
            All of them
          </Anchor>
        )}
      </Group>
    </Fact>
  );
}

function Summary({ run, document, onChoose }: Props) {
  const countsOf = (task: string) => own(run.counts, task) ?? {};
  const tasks = document.tasks.map(({ name }) => name).filter((name) => total(countsOf(name)));
  return (
    <Stack p="md" gap="sm">
      {run.error && (
        <Alert color="red" p="xs" role="group" title="Why it failed" style={{ overflowWrap: "anywhere" }}>
          {run.error}
        </Alert>
      )}
      {run.warnings.length > 0 && (
        <Alert color="yellow" p="xs" role="group" title={plural(run.warnings.length, "warning")}>
          {[...new Set(run.warnings)].map((warning) => (
            <Text key={warning} size="sm">
              {warning}
            </Text>
          ))}
        </Alert>
      )}
      <DataList gap={6} labelWidth={84}>
        <Fact label="Started">{formatTime(run.createdAt)}</Fact>
        <Fact label="Ended">{run.finishedAt && formatTime(run.finishedAt)}</Fact>
        <Fact label="Trigger">{[triggerName(run.trigger), run.startedBy].filter(Boolean).join(" · ")}</Fact>
        <Fact label="Rerun of">{run.rerunOf && <RunLink id={run.rerunOf} />}</Fact>
        <Fact label="Called by">{run.parent && <RunLink id={run.parent} />}</Fact>
        <RelatedRuns label="Reruns" by="rerunOf" runId={run.id} />
        {document.tasks.some(({ type }) => type === "playbook") && (
          <RelatedRuns label="Child runs" by="parent" runId={run.id} />
        )}
        <Fact label="Id">
          <Group gap={4} ff="monospace" fz="xs" my={-2}>
            {run.id}
            <CopyIcon label="Copy the id" text={run.id} />
          </Group>
        </Fact>
      </DataList>
      <DataTable
        label="Instances by task"
        rows={tasks}
        rowKey={(task) => task}
        onRowClick={(task) => onChoose(task, null)}
        empty={
          <EmptyState title="No task has started">
            {run.status === "queued" &&
              "This playbook limits its runs at once. This one starts when another ends."}
          </EmptyState>
        }
        columns={[
          {
            title: "Task",
            width: "40%",
            cell: (task) => (
              <InstanceLink plain onClick={() => onChoose(task, null)}>
                {task}
              </InstanceLink>
            ),
          },
          {
            title: "Instances",
            cell: (task) => (
              <Group gap={4}>
                {INSTANCE_STATUSES.filter((status) => countsOf(task)[status]).map((status) => (
                  <StatusBadge key={status} status={status}>
                    {formatCount(countsOf(task)[status] ?? 0)} {status}
                  </StatusBadge>
                ))}
              </Group>
            ),
          },
        ]}
      />
    </Stack>
  );
}
