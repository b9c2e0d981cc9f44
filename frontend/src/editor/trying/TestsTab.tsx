import { Button, Group, Text, TextInput } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { runTests, saveTest } from "../../api/generated";
import { stringifyJson } from "../../api/json";
import type { PlaybookDocument } from "../../graph/document";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { IconButton } from "../../ui/IconButton";
import { StatusBadge } from "../../ui/StatusBadge";
import { changeOnServer, essence, saver } from "../draft/session";
import classes from "../editor.module.css";
import { freeName } from "../edits/tasks";
import { edit, editor, useEditor } from "../store";
import { useWatchedRun } from "./watching";

const remove = (name: string) =>
  edit((document) => ({ ...document, tests: document.tests?.filter((test) => test.name !== name) }));

export function TestsTab() {
  const document = useEditor((state) => state.document);
  const tests = document.tests ?? [];
  const editable = useEditor((state) => state.editable);
  const run = useWatchedRun();
  const ended = run && ["succeeded", "failed"].includes(run.status) ? run.id : undefined;
  const [name, setName] = useState("");
  // A test of the same name would be replaced.
  const unnamed = freeName(`Test ${tests.length + 1}`, new Set(tests.map((test) => test.name)));
  const save = useMutation({
    mutationFn: (id: string) =>
      changeOnServer((revision) =>
        saveTest(editor().id, { run: id, name: name.trim() || unnamed, revision }),
      ),
    onSuccess: () => setName(""),
  });
  const results = useMutation({
    mutationFn: async (_tested: PlaybookDocument) => {
      await saver().flush();
      return runTests(editor().id);
    },
  });
  const isCurrent =
    results.variables && stringifyJson(essence(results.variables)) === stringifyJson(essence(document));
  return (
    <div className={classes.scroll}>
      {editable && (
        <Group gap="xs" p={8}>
          <Button
            variant="default"
            disabled={!tests.length}
            loading={results.isPending}
            onClick={() => results.mutate(document)}
          >
            Run the tests
          </Button>
          {ended && (
            <>
              <TextInput
                size="xs"
                ml="auto"
                aria-label="Name of the test"
                placeholder="Name of the test"
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
              <Button variant="default" loading={save.isPending} onClick={() => save.mutate(ended)}>
                Save this run as a test
              </Button>
            </>
          )}
        </Group>
      )}
      <ErrorAlert error={save.error ?? results.error} m={8} />
      {!tests.length && (
        <p className={classes.note}>
          Run the draft, then save the run as a test. A test replays what outside tasks answered, calls
          nothing, and runs at each publish.
        </p>
      )}
      <ul className={classes.plainList} aria-label="Saved tests">
        {tests.map((test) => {
          const result = isCurrent ? results.data?.results.find((one) => one.name === test.name) : undefined;
          return (
            <li key={test.name} className={classes.problem}>
              <div style={{ flex: 1, padding: "4px 12px" }}>
                <b>{test.name}</b>
                <Text size="xs" c="red" style={{ whiteSpace: "pre-wrap" }}>
                  {result?.differences.join("\n")}
                </Text>
              </div>
              {result && (
                <StatusBadge status={result.passed ? "done" : "failed"}>
                  {result.passed ? "passed" : "failed"}
                </StatusBadge>
              )}
              {editable && (
                <IconButton
                  label={`Delete ${test.name}`}
                  icon={IconTrash}
                  size={24}
                  onClick={() => remove(test.name)}
                />
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
