import { Anchor, Button, Group, Stack, Text, Title } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { type Approval, getApproval } from "../api/generated";
import { asText, isObject } from "../api/json";
import { type InputField, own } from "../graph/document";
import { JsonViewer } from "../ui/json/JsonViewer";
import { Pending } from "../ui/Pending";
import { Time } from "../ui/Time";
import { AnswerForm } from "./AnswerForm";
import { ApprovalBadge } from "./ApprovalBadge";
import classes from "./approvals.module.css";

export function ApprovalPanel({ id, onNext }: { id: string; onNext?(): void }) {
  const query = useQuery({
    queryKey: ["approvals", id],
    queryFn: () => getApproval(id),
    refetchInterval: ({ state }) => state.data?.status === "pending" && 3000,
  });
  const approval = query.data;
  if (!approval) return <Pending query={query} />;
  const pending = approval.status === "pending";
  const instance = new URLSearchParams({ task: approval.task, instance: String(approval.instance) });
  return (
    <section className={classes.frame} aria-label="The chosen approval">
      <Stack p="md" gap="sm">
        <div>
          <Group justify="space-between" wrap="nowrap" align="flex-start">
            <Title order={2} className={classes.words}>
              {approval.title}
            </Title>
            <ApprovalBadge approval={approval} />
          </Group>
          <Text size="xs" c="dimmed" mt={2}>
            Asked <Time value={approval.createdAt} /> by{" "}
            <Anchor component={Link} to={`/runs/${approval.run}?${instance}`} inherit underline="always">
              a run of {approval.playbookName}
            </Anchor>
            {pending && approval.deadline && (
              <>
                {". Times out "}
                <Time value={approval.deadline} />
              </>
            )}
          </Text>
        </div>
        {approval.message && (
          <Text size="sm" className={classes.words}>
            {approval.message}
          </Text>
        )}
        {approval.details != null && (
          <div className={classes.frame}>
            <JsonViewer value={approval.details} label="Data" height={220} />
          </div>
        )}
      </Stack>
      <div className={classes.answer} aria-live="polite">
        {pending && approval.mayAnswer ? (
          <AnswerForm approval={approval} />
        ) : (
          <Group justify="space-between" align="flex-start" wrap="nowrap">
            <Outcome approval={approval} />
            {onNext && (
              <Button
                variant="default"
                flex="none"
                rightSection={<IconArrowRight size={14} />}
                onClick={onNext}
              >
                Next approval
              </Button>
            )}
          </Group>
        )}
      </div>
    </section>
  );
}

function whyUnanswered({ status, approvers, role, excluded }: Approval): string {
  if (status === "timedOut") return "Nobody answered in time.";
  if (status === "withdrawn") return "The run stopped waiting before anyone answered.";
  const who = approvers.join(" or ") || `someone with the role ${role}`;
  return `Waiting for ${who}${excluded ? `, but not ${excluded}, who started the run` : ""}.`;
}

function inWords(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return asText(value);
}

function Outcome({ approval }: { approval: Approval }) {
  const { answer } = approval;
  if (!answer) return <Text size="sm">{whyUnanswered(approval)}</Text>;
  const values = isObject(answer.fields) ? answer.fields : {};
  const lines = [
    ...(approval.fields as InputField[]).map(({ name, label }) => ({
      name,
      label,
      value: own(values, name),
    })),
    { name: "", label: "Comment", value: answer.comment },
  ];
  return (
    <Stack gap={4}>
      <Text size="sm">
        {answer.answeredBy} answered <b>{answer.choice}</b> <Time value={answer.answeredAt} />.
      </Text>
      {lines
        .filter(({ value }) => value != null && value !== "")
        .map(({ name, label, value }) => (
          <Text key={name} size="sm" className={classes.words}>
            <Text span inherit c="dimmed">
              {label || name}:
            </Text>{" "}
            {inWords(value)}
          </Text>
        ))}
    </Stack>
  );
}
