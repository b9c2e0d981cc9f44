import { Stack, Tabs, Text } from "@mantine/core";
import { useState } from "react";
import type { InstanceDetail } from "../../api/generated";
import { getDownloadValueUrl } from "../../api/generated";
import { formatClock } from "../../ui/format";
import { JsonViewer } from "../../ui/json/JsonViewer";
import { Loading } from "../../ui/Loading";
import { Duration } from "../../ui/Time";
import { type Choose, InstanceLink } from "./InstanceLink";
import classes from "./inspector.module.css";
import { useMoreOf } from "./useInstance";

interface Props {
  runId: string;
  instance: InstanceDetail;
  onChoose: Choose;
}

const FIELDS = {
  returnData: "returnData",
  rawData: "rawData",
  playbookData: "Playbook data",
  settings: "Settings",
  log: "Output",
} as const;

type Field = keyof typeof FIELDS;

function FieldViewer({ runId, instance, field }: Omit<Props, "onChoose"> & { field: Field }) {
  const { fuller, isLoading } = useMoreOf(runId, instance, field);
  const isInEntry = field === "returnData" || field === "rawData";
  if (isLoading) return <Loading />;
  return (
    <JsonViewer
      value={fuller[field]}
      label={FIELDS[field]}
      root={isInEntry ? [instance.task, field] : []}
      downloadUrl={
        fuller.clipped?.includes(field) ? getDownloadValueUrl(runId, instance.id, { field }) : undefined
      }
    />
  );
}

export function DataTabs({ onChoose, ...props }: Props) {
  const { instance } = props;
  const [picked, setPicked] = useState<string | null>(null);
  const attempts = instance.attempts ?? [];
  const fields = (Object.keys(FIELDS) as Field[]).filter(
    (field) => instance[field] !== undefined && (instance[field] || field.endsWith("Data")),
  );
  const tabs = [...fields, ...(attempts.length ? ["attempts"] : []), "path"];
  // What a join gathered is a list in `rawData`, and says more than its `returnData`.
  const first = Array.isArray(instance.rawData) ? "rawData" : tabs[0];
  return (
    <Tabs
      value={picked && tabs.includes(picked) ? picked : first}
      onChange={setPicked}
      keepMounted={false}
      classNames={{ root: classes.tabs, panel: classes.panel, tab: classes.tab }}
    >
      <Tabs.List>
        {fields.map((field) => (
          <Tabs.Tab key={field} value={field}>
            {FIELDS[field]}
          </Tabs.Tab>
        ))}
        {attempts.length > 0 && <Tabs.Tab value="attempts">Attempts</Tabs.Tab>}
        <Tabs.Tab value="path">Path</Tabs.Tab>
      </Tabs.List>
      {fields.map((field) => (
        <Tabs.Panel key={field} value={field}>
          <FieldViewer key={instance.id} field={field} {...props} />
        </Tabs.Panel>
      ))}
      {attempts.length > 0 && (
        <Tabs.Panel value="attempts" tabIndex={0}>
          <Stack component="ol" gap={6} className={classes.steps}>
            {attempts.map(({ startedAt, finishedAt, error }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: an attempt is known by its number
              <li key={index} className={classes.message}>
                <Text span size="xs" c="dimmed">
                  {startedAt && formatClock(startedAt)} · <Duration from={startedAt} to={finishedAt} />
                </Text>
                <div>{error?.message ?? (finishedAt ? instance.status : "under way")}</div>
              </li>
            ))}
          </Stack>
        </Tabs.Panel>
      )}
      <Tabs.Panel value="path">
        <Stack component="ol" gap={6} className={classes.steps}>
          {instance.path.map(({ id, task, index }) => (
            <li key={id}>
              <InstanceLink onClick={() => onChoose(task, id)}>{task}</InstanceLink>
              {index != null && `, index ${index}`}
            </li>
          ))}
        </Stack>
      </Tabs.Panel>
    </Tabs>
  );
}
