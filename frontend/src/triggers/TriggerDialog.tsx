import { MultiSelect, Select, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import {
  createTrigger,
  type PatchedTriggerRequest,
  type Trigger,
  type TriggerKind,
  updateTrigger,
} from "../api/generated";
import { parseJson, stringifyJson } from "../api/json";
import { usePlaybookOptions } from "../api/playbooks";
import { FormDialog } from "../ui/FormDialog";
import { KINDS, refreshTriggers } from "./kinds";
import { ScheduleFields } from "./ScheduleFields";
import { WebhookFields } from "./WebhookFields";

export type Settings = PatchedTriggerRequest;

export interface FieldsProps {
  settings: Settings;
  change(changes: Settings): void;
}

interface Props {
  kind: TriggerKind;
  playbookId?: string;
  /** Absent for a new one. */
  trigger?: Trigger;
  onClose(): void;
}

const NEW: Record<TriggerKind, Settings> = {
  webhook: {},
  schedule: { cron: "0 9 * * 1-5", timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone },
  failure: {},
};

function readInput(text: string): unknown {
  try {
    return parseJson(text.trim() || "null");
  } catch (error) {
    throw new Error(`The input is not JSON. ${(error as Error).message}`);
  }
}

export function TriggerDialog({ kind, playbookId, trigger, onClose }: Props) {
  const playbooks = usePlaybookOptions();
  const [playbook, setPlaybook] = useState(playbookId ?? null);
  // Only what was touched is sent, so that someone else's change to another setting stands.
  const [changes, setChanges] = useState(trigger ? {} : NEW[kind]);
  const [input, setInput] = useState(trigger?.input == null ? "" : stringifyJson(trigger.input, 2));
  const settings: Settings = { ...trigger, ...changes };
  const change = (more: Settings) => setChanges((earlier) => ({ ...earlier, ...more }));
  const save = useMutation({
    mutationFn: async () => {
      const body = kind === "schedule" ? { ...changes, input: readInput(input) } : changes;
      await (trigger ? updateTrigger(trigger.id, body) : createTrigger(playbook ?? "", { ...body, kind }));
      await refreshTriggers();
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={`${trigger ? "Edit" : "Add"} trigger: ${KINDS[kind].title}`}
      action={trigger ? "Save" : "Add"}
      size={520}
      disabled={!playbook}
      mutation={save}
      onClose={onClose}
    >
      {!playbookId && (
        <Select
          label="Playbook to start"
          searchable
          nothingFoundMessage="No such playbook"
          data={playbooks}
          value={playbook}
          onChange={setPlaybook}
        />
      )}
      <TextInput
        label="Name"
        placeholder="Optional"
        value={settings.name ?? ""}
        onChange={(event) => change({ name: event.currentTarget.value })}
      />
      {kind === "webhook" && (
        <WebhookFields settings={settings} change={change} hasSecret={!!trigger?.signed} />
      )}
      {kind === "schedule" && (
        <ScheduleFields settings={settings} change={change} input={input} onInput={setInput} />
      )}
      {kind === "failure" && (
        <MultiSelect
          label="Playbooks to watch"
          description="The failed run and its first error become the input. Drafts do not count, nor do runs that a failure started."
          placeholder={settings.watches?.length ? undefined : "All the others"}
          searchable
          data={playbooks.filter(({ value }) => value !== playbook)}
          value={settings.watches ?? []}
          onChange={(watches) => change({ watches })}
        />
      )}
    </FormDialog>
  );
}
