import { Badge, Tabs } from "@mantine/core";
import { IconChevronDown, IconChevronUp } from "@tabler/icons-react";
import { type PointerEvent, useState } from "react";
import { useLiveRun } from "../runs/useLiveRun";
import { IconButton } from "../ui/IconButton";
import { COMMANDS } from "./commands";
import classes from "./editor.module.css";
import { Problems } from "./Problems";
import { show, type Tab, useEditor } from "./store";
import { DataTab } from "./trying/DataTab";
import { RunStatus, RunTab } from "./trying/RunTab";
import { TestsTab } from "./trying/TestsTab";
import { useTaskDataLoader } from "./trying/taskData";

const CONTENTS = { data: DataTab, run: RunTab, problems: Problems, tests: TestsTab };
const LEAST_HEIGHT = 120;

/** Reads the run and the data for the whole editor. They change with each edit, so it stands apart. */
function Loaders() {
  useLiveRun(useEditor((state) => state.run?.id));
  useTaskDataLoader();
  return null;
}

export function BottomPanel() {
  const tab = useEditor((state) => state.tab);
  const problems = useEditor((state) => state.check?.problems) ?? [];
  const [height, setHeight] = useState(() => Math.round(innerHeight * 0.32));
  const resize = (event: PointerEvent<HTMLElement>) => {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    else if (event.buttons && event.currentTarget.hasPointerCapture(event.pointerId)) {
      setHeight(
        Math.min(innerHeight - 2 * LEAST_HEIGHT, Math.max(LEAST_HEIGHT, innerHeight - event.clientY)),
      );
    }
  };
  const color = problems.some((problem) => problem.severity === "error") ? "red" : "yellow";
  const count = problems.length > 0 && (
    <Badge color={color} size="sm" px={5}>
      {problems.length}
    </Badge>
  );
  return (
    <Tabs
      value={tab ?? null}
      onChange={(next) => show({ tab: next as Tab })}
      keepMounted={false}
      className={classes.bottom}
      h={tab && height}
      data-tab={tab}
      data-panel
    >
      <Loaders />
      {tab && <div className={classes.resizer} onPointerDown={resize} onPointerMove={resize} />}
      <div className={classes.tabs}>
        <Tabs.List>
          <Tabs.Tab value="data">Data</Tabs.Tab>
          <Tabs.Tab value="run">Results</Tabs.Tab>
          <Tabs.Tab value="problems" rightSection={count}>
            Problems
          </Tabs.Tab>
          <Tabs.Tab value="tests">Tests</Tabs.Tab>
        </Tabs.List>
        <RunStatus />
        <IconButton
          label={COMMANDS.data.label}
          icon={tab ? IconChevronDown : IconChevronUp}
          size={24}
          onClick={COMMANDS.data.run}
        />
      </div>
      {Object.entries(CONTENTS).map(([name, Content]) => (
        <Tabs.Panel key={name} value={name} className={classes.tabPanel}>
          <Content />
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
