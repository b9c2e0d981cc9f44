import { SegmentedControl, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { stringifyJson } from "../../api/json";
import { versionQuery } from "../../api/playbooks";
import { saver } from "../draft/session";
import { ProblemList } from "../Problems";
import { edit, editor, useEditor } from "../store";
import { RunDialog } from "./RunDialog";
import { startAndWatch } from "./watching";

const LARGEST_SAMPLE = 50_000;

/** The input is kept as the sample, so that it is there next time. A large one would weigh down every save. */
function keepAsSample(sampleInput: unknown): void {
  const text = stringifyJson(sampleInput);
  if (text.length > LARGEST_SAMPLE || text === stringifyJson(editor().document.sampleInput ?? {})) return;
  edit((document) => ({ ...document, sampleInput }));
}

export function DraftRunDialog({ onClose }: { onClose(): void }) {
  const { id, document, editable, check } = useEditor();
  const version = saver().useState((state) => state.playbook.publishedVersion);
  const [which, setWhich] = useState(editable ? "draft" : "published");
  const draft = which === "draft";
  const published = useQuery(versionQuery(id, version)).data;
  const { inputs } = draft ? document : (published ?? document);
  const errors = draft ? (check?.problems.filter((problem) => problem.severity === "error") ?? []) : [];
  const pinned = Object.keys(document.pins ?? {});
  const onRun = (input: unknown) => {
    if (draft) keepAsSample(input);
    return startAndWatch({ input, draft });
  };
  return (
    <RunDialog
      {...{ inputs, onRun, onClose }}
      sampleInput={document.sampleInput}
      title={draft ? "Run the draft" : "Run the published version"}
    >
      {editable && version && (
        <SegmentedControl
          size="xs"
          aria-label="What to run"
          data={[
            { value: "draft", label: "Draft" },
            { value: "published", label: `Published version ${version}` },
          ]}
          value={which}
          onChange={setWhich}
        />
      )}
      {errors.length > 0 && <ProblemList problems={errors} />}
      {draft && pinned.length > 0 && (
        <Text size="xs" c="dimmed">
          Pinned, and so not called: {pinned.join(", ")}.
        </Text>
      )}
    </RunDialog>
  );
}
