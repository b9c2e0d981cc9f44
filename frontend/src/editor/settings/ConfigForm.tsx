import { Button, Text } from "@mantine/core";
import { useMemo } from "react";
import type { Config, Task } from "../../graph/document";
import type { Schema } from "../../graph/taskTypes";
import { isCurl, settingsOfCurl } from "../clipboard";
import { renamePort } from "../edits/links";
import { Refused, updateTask } from "../edits/tasks";
import { Fields } from "../forms/Field";
import { portNames, simplify } from "../forms/schema";
import { edit, show, useEditor } from "../store";
import { InputsForm } from "./InputsForm";
import { LanesForm } from "./LanesForm";
import { MergeForm } from "./MergeForm";

/** A port that is renamed keeps its links, and one that is removed loses them. */
function setConfig(task: Task, schema: Schema, config: Config): void {
  const [before, after] = [portNames(task.config ?? {}, schema), portNames(config, schema)];
  const gone = before.filter((port) => !after.includes(port));
  const [added] = after.filter((port) => !before.includes(port));
  const changed = Object.keys({ ...task.config, ...config }).filter(
    (key) => config[key] !== task.config?.[key],
  );
  const isTyping = document.activeElement?.matches(
    ".cm-content, input:not([type=checkbox], [type=radio], [readonly])",
  );
  edit(
    (document) => {
      if (gone.length && new Set(after).size < after.length) throw new Refused("Another port has that name.");
      const linked = gone.reduce((result, port) => renamePort(result, task.name, port, added), document);
      return updateTask(linked, task.name, { config });
    },
    { burst: isTyping ? `${task.name} ${changed}` : undefined },
  );
}

/** The settings that belong to a task's type. */
export function ConfigForm({ task }: { task: Task }) {
  const type = useEditor((state) => state.types.get(task.type));
  const schema = useMemo(() => simplify(type?.schema ?? {}), [type]);
  const onChange = (config: unknown) => setConfig(task, schema, config as Config);
  const onPaste = (text: string) => {
    if (!isCurl(text)) return false;
    const connection = task.config?.connection;
    void settingsOfCurl(text).then(
      (config) => config && onChange({ ...(connection ? { connection } : {}), ...config }),
    );
    return true;
  };

  if (!type) {
    return (
      <>
        <Text size="xs">
          This server has no type called “{task.type}”. The task is kept as it is, but the playbook cannot run
          until the type is installed or the task is deleted.
        </Text>
        <Fields schema={{}} value={task.config} onChange={onChange} path="config" />
      </>
    );
  }
  if (task.type === "merge") return <MergeForm {...{ task, schema, onChange }} />;
  if (task.type === "split") return <LanesForm task={task} />;
  if (task.type === "start") {
    return (
      <>
        <InputsForm />
        <Button variant="default" onClick={() => show({ dialog: "triggers" })}>
          Webhooks and schedules…
        </Button>
      </>
    );
  }
  // What joins have in common comes first in their schemas, but matters least.
  const keys = Object.keys(schema.properties ?? {});
  const only = keys[0] === "onMissing" ? [...keys.slice(1), "onMissing"] : undefined;
  return <Fields {...{ schema, onChange, onPaste, only }} value={task.config} path="config" />;
}
