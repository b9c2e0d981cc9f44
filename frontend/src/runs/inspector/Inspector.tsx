import { Alert, Badge, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { InstanceDetail, LaneError } from "../../api/generated";
import { isObject } from "../../api/json";
import { plural } from "../../ui/format";
import { StatusBadge } from "../../ui/StatusBadge";
import { Duration, Time } from "../../ui/Time";
import { DataTabs } from "./DataTabs";
import { Failures } from "./Failures";
import { type Choose, instanceName } from "./InstanceLink";
import classes from "./inspector.module.css";
import { Waiting } from "./Waiting";

interface Props {
  runId: string;
  instance: InstanceDetail;
  onChoose: Choose;

  actions?: ReactNode;
}

/** A join has both `rawData` and a list of errors in `returnData`. */
function gatheredFailures({ rawData, returnData }: InstanceDetail): LaneError[] {
  const errors = Array.isArray(rawData) && isObject(returnData) && returnData.errors;
  return Array.isArray(errors)
    ? errors.filter((error) => isObject(error) && typeof error.message === "string")
    : [];
}

export function Inspector({ runId, instance, onChoose, actions }: Props) {
  const { status, startedAt, finishedAt, port, error, reason, waitingFor } = instance;
  const failures = gatheredFailures(instance);
  return (
    <section className={classes.inspector} aria-label="Instance">
      <Stack className={classes.summary} gap={8} p={10} tabIndex={0}>
        <div>
          <Group gap={8} wrap="nowrap">
            <Text size="sm" fw={600} truncate>
              {instanceName(instance)}
            </Text>
            <StatusBadge status={status} />
            {instance.reused && (
              <Badge
                color="gray"
                fz="xs"
                px={6}
                flex="none"
                title="Taken from the earlier run or a pin, with no call"
              >
                reused
              </Badge>
            )}
          </Group>
          <Text size="xs" c="dimmed" mt={2}>
            {startedAt ? (
              <>
                Started <Time value={startedAt} /> · <Duration from={startedAt} to={finishedAt} />
              </>
            ) : (
              "Not started"
            )}
            {port && port !== "next" && ` · left by ${port}`}
          </Text>
        </div>
        {error && (
          <Alert
            color="red"
            p="xs"
            role="group"
            title={error.kind === "error" ? "Could not be carried out" : "Failed"}
          >
            <Text size="sm" className={classes.message}>
              {error.message}
            </Text>
          </Alert>
        )}
        {reason && (
          <Alert color="gray" p="xs" role="note">
            {reason}
          </Alert>
        )}
        {waitingFor && <Waiting waiting={waitingFor} onChoose={onChoose} />}
        {failures.length > 0 && (
          <Alert color="gray" p="xs" role="group" title={`Took in ${plural(failures.length, "failure")}`}>
            <Failures failures={failures} onChoose={onChoose} />
          </Alert>
        )}
        {actions && <Group gap={6}>{actions}</Group>}
      </Stack>
      <DataTabs {...{ runId, instance, onChoose }} />
    </section>
  );
}
