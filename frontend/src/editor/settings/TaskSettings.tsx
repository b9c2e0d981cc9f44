import { Divider, Switch, Text, Textarea } from "@mantine/core";
import { useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { RUN_MODES } from "../../graph/describe";
import { type Config, own, type RunMode, type Task } from "../../graph/document";
import { TaskIcon } from "../../graph/TaskIcon";
import { ActionMenu } from "../../ui/ActionMenu";
import { rename } from "../actions";
import { CommandItems } from "../CommandControls";
import { SELECTION_COMMANDS } from "../commands";
import classes from "../editor.module.css";
import { updateTask } from "../edits/tasks";
import { OneOf } from "../forms/Choices";
import { CommitInput } from "../forms/CommitInput";
import { Field } from "../forms/Field";
import { Frame } from "../forms/Frame";
import { MoreButton } from "../forms/TextButtons";
import { ProblemNote } from "../Problems";
import { edit, useEditor } from "../store";
import { ConfigForm } from "./ConfigForm";
import { useDocumentSchema } from "./documentSchema";
import { LaneChoice } from "./LaneChoice";

const MODE_OPTIONS = Object.entries(RUN_MODES).map(([mode, { label }]): [string, string] => [mode, label]);
const NAMES_LISTED = 6;

function WaitsFor({ name }: { name: string }) {
  const names = useEditor((state) => own(state.check?.tasks, name)?.waitsFor) ?? [];
  if (!names.length) return null;
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : "";
  return (
    <p className={classes.waitsFor}>
      Waits for the tinted tasks: {names.slice(-NAMES_LISTED).join(", ")}
      {more}.
    </p>
  );
}

/** The settings that tasks have whatever their type. */
function CommonForm({ task }: { task: Task }) {
  const type = useEditor((state) => state.types.get(task.type));
  const schema = useDocumentSchema()?.properties?.tasks?.items?.properties;
  const set = (patch: Partial<Task>, burst?: string) =>
    edit((document) => updateTask(document, task.name, patch), { burst: burst && `${task.name} ${burst}` });
  const isStep = task.type !== "start" && !type?.isJoin;
  const mode = task.runMode ?? "always";
  // They matter most where a task waits on something outside.
  const [showsLimits, setShowsLimits] = useState(!!type?.isOutside);
  if (!showsLimits && (task.retry || task.deadline)) setShowsLimits(true);
  return (
    <>
      {(isStep || task.runMode) && (
        <Frame path="runMode" label="Run mode" help={own(RUN_MODES, mode)?.help}>
          <OneOf
            label="Run mode"
            options={MODE_OPTIONS}
            value={mode}
            onChange={(next) => set({ runMode: next === "always" ? undefined : (next as RunMode) })}
          />
        </Frame>
      )}
      {!showsLimits && task.type !== "start" && (
        <MoreButton
          names={isStep ? ["Retry", "Deadline"] : ["Deadline"]}
          onClick={() => setShowsLimits(true)}
        />
      )}
      {showsLimits && schema?.retry && (isStep || task.retry) && (
        <Field
          schema={schema.retry}
          value={task.retry}
          onChange={(retry) => set({ retry: retry as Config }, "retry")}
          path="retry"
          label="Retry if it fails"
          help="Only the item that failed is tried again."
        />
      )}
      {showsLimits && schema?.deadline && (
        <Field
          schema={schema.deadline}
          value={task.deadline}
          onChange={(deadline) => set({ deadline }, "deadline")}
          path="deadline"
          label="Deadline"
        />
      )}
      <LaneChoice />
      <Frame path="notes" label="Notes">
        <Textarea
          size="xs"
          autosize
          aria-label="Notes"
          value={task.notes ?? ""}
          onChange={(event) => set({ notes: event.target.value || undefined }, "notes")}
        />
      </Frame>
      {(task.type !== "start" || task.disabled) && (
        <Frame
          path="disabled"
          label="Turned off"
          bare
          help="A task that is off passes each path on, and does nothing."
        >
          <Switch
            size="xs"
            label="Turned off"
            checked={!!task.disabled}
            onChange={() => set({ disabled: !task.disabled || undefined })}
          />
        </Frame>
      )}
    </>
  );
}

export function TaskSettings({ task }: { task: Task }) {
  const type = useEditor((state) => state.types.get(task.type));
  const editable = useEditor((state) => state.editable);
  // Those at a setting are shown there, unless they come with a fix.
  const problems = useEditor(
    useShallow((state) =>
      state.check?.problems.filter(
        (one) => one.task === task.name && (one.patch || !one.field?.includes(".")),
      ),
    ),
  );
  return (
    <fieldset disabled={!editable} className={classes.fieldset}>
      <header className={classes.settingsHead} data-field="name">
        <TaskIcon type={type} />
        <CommitInput
          flex={1}
          aria-label="Task name"
          classNames={{ input: classes.title }}
          maxLength={200}
          value={task.name}
          onCommit={(name) => rename(task.name, name)}
        />
        <ActionMenu label="Actions for this task">
          <CommandItems commands={SELECTION_COMMANDS} />
        </ActionMenu>
      </header>
      <div className={classes.form}>
        <Text size="xs" c="dimmed">
          {type?.summary}
        </Text>
        {problems?.map((problem) => (
          <ProblemNote key={problem.message} problem={problem} />
        ))}
        <div className={classes.config} data-field="config">
          <ConfigForm task={task} />
        </div>
        <WaitsFor name={task.name} />
        <Divider />
        <CommonForm task={task} />
      </div>
    </fieldset>
  );
}
