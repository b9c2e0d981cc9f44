import { Button, Text } from "@mantine/core";
import { IconPin, IconPinnedOff, IconPlayerPlay } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { own, type Task } from "../../graph/document";
import { IconButton } from "../../ui/IconButton";
import { JsonTree } from "../../ui/json/JsonTree";
import { jsonPath, type Path } from "../../ui/json/paths";
import { Loading } from "../../ui/Loading";
import { notify, notifyError } from "../../ui/notify";
import { SearchInput } from "../../ui/SearchInput";
import classes from "../editor.module.css";
import { insertPicked } from "../forms/insertion";
import { TextControl } from "../forms/TextControl";
import { onlySelected, select, show, useEditor } from "../store";
import { pin } from "./pins";
import { useTaskData, worthShowing } from "./taskData";
import { runsAlone, startAndWatch } from "./watching";

function pick(path: Path): void {
  if (!insertPicked(jsonPath(path)))
    notify("Click into one of a task's settings first, or drag the field there.");
}

function Half({
  title,
  note,
  tools,
  children,
}: {
  title: string;
  note?: string;
  tools?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className={classes.half} aria-label={title}>
      <header>
        <b>{title}</b>
        <Text span size="xs" c="dimmed" truncate flex={1} title={note}>
          {note}
        </Text>
        {tools}
      </header>
      {children}
    </section>
  );
}

function Output({ task }: { task: Task }) {
  const entry = useTaskData((data) => data.output);
  const clipped = useTaskData((data) => data.clipped);
  const output = useMemo(() => entry && worthShowing({ entry }).entry, [entry]);
  const pinned = useEditor((state) => own(state.document.pins, task.name));
  const type = useEditor((state) => state.types.get(task.type));
  const editable = useEditor((state) => state.editable);
  const runAlone = useMutation({
    mutationFn: () => startAndWatch({ task: task.name }),
    onError: notifyError,
  });

  const firstPin = { returnData: {}, port: type?.ports[0] };
  const tools = editable && runsAlone(type) && (
    <>
      {pinned ? (
        <IconButton label="Unpin the output" icon={IconPinnedOff} size={24} onClick={() => pin(task.name)} />
      ) : (
        type?.isOutside && (
          <IconButton
            label="Pin the output"
            icon={IconPin}
            size={24}
            onClick={() => pin(task.name, { ...firstPin, ...(clipped ? {} : entry) })}
          />
        )
      )}
      <Button
        variant="default"
        size="compact-xs"
        fz="xs"
        leftSection={<IconPlayerPlay size={12} />}
        loading={runAlone.isPending}
        onClick={() => runAlone.mutate()}
      >
        Run this task
      </Button>
    </>
  );
  return (
    <Half title="Output" note={pinned ? "pinned" : entry && "last run"} tools={tools}>
      {pinned ? (
        <div className={classes.pinned}>
          <TextControl
            schema={{ "x-widget": "literal" }}
            value={pinned.returnData}
            onChange={(returnData) => pin(task.name, { ...pinned, returnData })}
            path="pin"
            label="Pinned returnData"
          />
          <Text size="xs" c="dimmed">
            Draft runs use this as returnData, and call nothing. Published runs ignore it.
          </Text>
        </div>
      ) : output ? (
        <JsonTree key={task.name} value={output} label="Output" needle="" root={[task.name]} />
      ) : (
        <p className={classes.note}>
          {entry ? "It passes each path on, and adds no data." : "It has not run yet."}
        </p>
      )}
    </Half>
  );
}

export function DataTab() {
  const task = useEditor(onlySelected);
  const { input, source, uncalled, loading } = useTaskData();
  const [needle, setNeedle] = useState("");
  const shown = useMemo(() => worthShowing(input), [input]);
  const addSample = () => {
    select();
    show({ settings: true, focus: { field: "sampleInput" } });
  };
  return (
    <div className={classes.halves}>
      <Half
        title="Input"
        note={input && `${source === "run" ? "last run" : "sample"}${task ? ": click or drag a field" : ""}`}
        tools={
          input && (
            <SearchInput
              label="Search"
              value={needle}
              onChange={setNeedle}
              w={96}
              styles={{ input: { height: 22, minHeight: 22 } }}
            />
          )
        }
      >
        {uncalled && (
          <p className={classes.note}>Run the draft to see the fields that “{uncalled}” returns.</p>
        )}
        {input ? (
          <JsonTree
            key={`${task?.name} ${needle}`}
            value={shown}
            label="Playbook data"
            needle={needle.toLowerCase()}
            root={[]}
            onPick={task && pick}
          />
        ) : loading ? (
          <Loading />
        ) : (
          <div className={classes.note}>
            <p>With a sample input, its fields show here, ready to click into any task.</p>
            <Button variant="default" onClick={addSample}>
              Add a sample input
            </Button>
          </div>
        )}
      </Half>
      {task && task.type !== "start" && <Output task={task} />}
    </div>
  );
}
