/** Asks for a run's input. It knows nothing of the editor, so any page can use it. */

import { Button, FileButton, Group, Pill, SegmentedControl, Text } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { IconUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { readInput, readInputFile } from "../../api/generated";
import { isObject, type JsonObject, parseJson, stringifyJson } from "../../api/json";
import type { PlaybookDocument } from "../../graph/document";
import { DeclaredFields, initialValues } from "../../ui/DeclaredFields";
import { FormDialog } from "../../ui/FormDialog";
import { formatCount } from "../../ui/format";
import { CodeBox } from "../forms/CodeBox";

const readFile = async (file: File) => (await readInputFile(file, { name: file.name })).input;

function objectIn(text: string): JsonObject | undefined {
  try {
    const value = parseJson(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined; // It is CSV, or unfinished.
  }
}

function Upload({ onFile }: { onFile(file: File): void }) {
  return (
    <FileButton accept=".json,.csv,.tsv,.txt" onChange={(file) => file && onFile(file)}>
      {(props) => (
        <Button variant="default" leftSection={<IconUpload size={14} />} {...props}>
          Upload JSON or CSV
        </Button>
      )}
    </FileButton>
  );
}

interface Props extends Pick<PlaybookDocument, "inputs" | "sampleInput"> {
  title: string;
  /** Its error is shown in the dialog. The dialog closes when it has succeeded. */
  onRun(input: unknown): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

export function RunDialog({ inputs = [], sampleInput, title, onRun, onClose, children }: Props) {
  const [chosenView, setView] = useState("Form");
  const view = inputs.length ? chosenView : "JSON or CSV";
  const [typed, setTyped] = useState<JsonObject>();
  const fields = { ...initialValues(inputs), ...(isObject(sampleInput) && sampleInput), ...typed };
  const [text, setText] = useState(stringifyJson(sampleInput ?? {}, 2));
  const [file, setFile] = useState<File>();
  const table = inputs.find((field) => field.type === "table" || field.type === "array");
  const read = async () => {
    if (view === "Form") return file && table ? { ...fields, [table.name]: await readFile(file) } : fields;
    if (file) return readFile(file);
    return text.trim() ? (await readInput({ text })).input : {};
  };
  // What was typed in one view is what the other shows, as far as it can.
  const changeView = (next: string) => {
    if (next !== "Form" && typed && objectIn(text)) setText(stringifyJson(fields, 2));
    if (next === "Form") setTyped(objectIn(text) ?? typed);
    setView(next);
  };
  const mutation = useMutation({ mutationFn: async () => onRun(await read()), onSuccess: onClose });
  return (
    <FormDialog
      {...{ title, mutation, onClose }}
      action="Run"
      size="lg"
      onKeyDown={getHotkeyHandler([["mod+Enter", () => mutation.isPending || mutation.mutate()]])}
    >
      {children}
      {inputs.length > 0 && (
        <SegmentedControl
          size="xs"
          w="fit-content"
          aria-label="Give the input as"
          data={["Form", "JSON or CSV"]}
          value={view}
          onChange={changeView}
        />
      )}
      {view === "Form" && (
        <DeclaredFields
          fields={file ? inputs.filter((field) => field !== table) : inputs}
          values={fields}
          onChange={setTyped}
        />
      )}
      {(view !== "Form" || table) && (
        <Group justify="space-between">
          {file ? (
            <Pill
              size="md"
              withRemoveButton
              removeButtonProps={{ "aria-label": "Remove the file", "aria-hidden": false, tabIndex: 0 }}
              onRemove={() => setFile(undefined)}
            >
              {file.name} ({formatCount(Math.ceil(file.size / 1000))} kB)
            </Pill>
          ) : (
            <Text size="sm">
              {view === "Form"
                ? `“${table?.label || table?.name}” can come from a file.`
                : "Type or paste the input, as JSON or CSV."}
            </Text>
          )}
          <Upload onFile={setFile} />
        </Group>
      )}
      {view !== "Form" && !file && (
        <CodeBox mode="json" label="Input" lines={10} value={text} onChange={setText} />
      )}
    </FormDialog>
  );
}
