import { Button, Text, UnstyledButton } from "@mantine/core";
import { IconAlertTriangle, IconExclamationCircle } from "@tabler/icons-react";
import type { Problem } from "../api/generated";
import { RUN_MODES } from "../graph/describe";
import type { Task } from "../graph/document";
import { EmptyState } from "../ui/EmptyState";
import { goToTask } from "./actions";
import classes from "./editor.module.css";
import { updateTask } from "./edits/tasks";
import { edit, select, show, useEditor } from "./store";

const MOST_LISTED = 200;

function Severity({ severity }: Problem) {
  const [Glyph, color] =
    severity === "error" ? [IconExclamationCircle, "red"] : [IconAlertTriangle, "yellow"];
  return <Glyph size={16} color={`var(--mantine-color-${color}-text)`} role="img" aria-label={severity} />;
}

function FixButton({ task, patch }: Problem) {
  if (!task || !patch) return null;
  const { runMode }: Partial<Task> = patch;
  return (
    <Button
      variant="default"
      size="compact-xs"
      fz="xs"
      flex="none"
      onClick={() => edit((document) => updateTask(document, task, patch))}
    >
      {runMode ? `Use ${RUN_MODES[runMode].label}` : "Fix it"}
    </Button>
  );
}

export function ProblemNote({ problem }: { problem: Problem }) {
  return (
    <div className={classes.problemNote} data-severity={problem.severity}>
      <Severity {...problem} />
      <div>
        <p>
          {problem.message} {problem.fix}
        </p>
        <FixButton {...problem} />
      </div>
    </div>
  );
}

function goTo({ task, field }: Problem): void {
  if (task) goToTask(task);
  else select();
  show({ settings: true, dialog: undefined, focus: field ? { field } : undefined });
}

export function ProblemList({ problems }: { problems: Problem[] }) {
  return (
    <ul className={classes.plainList} aria-label="Problems">
      {problems.slice(0, MOST_LISTED).map((problem) => (
        <li key={`${problem.task} ${problem.field} ${problem.message}`} className={classes.problem}>
          <UnstyledButton onClick={() => goTo(problem)}>
            <Severity {...problem} />
            <span>
              <b>{problem.task ?? "Playbook"}</b>
              <Text span inherit c="dimmed">
                {problem.field?.startsWith("config.") ? ` ${problem.field.slice("config.".length)}: ` : ": "}
              </Text>
              {problem.message}{" "}
              <Text span inherit c="dimmed">
                {problem.fix}
              </Text>
            </span>
          </UnstyledButton>
          <FixButton {...problem} />
        </li>
      ))}
    </ul>
  );
}

export function Problems() {
  const problems = useEditor((state) => state.check?.problems);
  if (problems?.length) return <ProblemList problems={problems} />;
  return problems ? (
    <EmptyState title="No problems">The draft is ready to run or publish.</EmptyState>
  ) : (
    <EmptyState title="Checking…" />
  );
}
