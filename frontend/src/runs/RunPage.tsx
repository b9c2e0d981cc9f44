import { Button, Splitter, Tabs } from "@mantine/core";
import { usePrefetchQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { Link, useParams } from "react-router";
import type { InstanceDetail, Run } from "../api/generated";
import { getFirstFailure, getRunDocument } from "../api/generated";
import { Canvas } from "../graph/Canvas";
import type { PlaybookDocument } from "../graph/document";
import { taskTypesQuery } from "../graph/taskTypes";
import { ErrorAlert } from "../ui/ErrorAlert";
import { Loading } from "../ui/Loading";
import { Page, usePageTitle } from "../ui/Page";
import { useUrlState } from "../ui/useUrlState";
import { Board } from "./Board";
import type { Choose } from "./inspector/InstanceLink";
import { useInstance } from "./inspector/useInstance";
import { RunHeader } from "./RunHeader";
import { RunSummary } from "./RunSummary";
import classes from "./run.module.css";
import { hasFailures } from "./statuses";
import { TaskPanel } from "./TaskPanel";
import { Timeline } from "./Timeline";
import { useLiveRun } from "./useLiveRun";

export function RunPage() {
  const id = useParams().id as string;
  const { run, connected, error } = useLiveRun(id);
  usePrefetchQuery(taskTypesQuery);
  const document = useQuery({
    queryKey: ["run document", id],
    queryFn: () => getRunDocument(id) as Promise<PlaybookDocument>,
    staleTime: "static",
  });
  if (run && document.data)
    return <LoadedRun key={id} run={run} document={document.data} connected={connected} />;
  if (!error && !document.error) return <Loading />;
  return (
    <Page
      title="This run cannot be shown"
      actions={
        <Button component={Link} to="/runs">
          Go to runs
        </Button>
      }
    >
      <ErrorAlert error={error ?? document.error} />
    </Page>
  );
}

function useOpenOnFailure(run: Run, isFree: boolean, choose: Choose): void {
  const { data: failure } = useQuery({
    queryKey: ["run failure", run.id],
    queryFn: async () => (await getFirstFailure(run.id)).instance,
    enabled: run.status === "failed" && hasFailures(run),
    staleTime: "static",
  });
  const open = useEffectEvent((task: string, id: number) => isFree && choose(task, id));
  useEffect(() => {
    if (failure) open(failure.task, failure.id);
  }, [failure]);
}

function LoadedRun({
  run,
  document,
  connected,
}: {
  run: Run;
  document: PlaybookDocument;
  connected: boolean;
}) {
  usePageTitle(`Run of ${run.playbookName}`);
  const [url, setUrl] = useUrlState();
  const [shown, setShown] = useState<InstanceDetail>();
  const instance = url.instance ? Number(url.instance) : undefined;
  // A link may give an instance alone.
  const linked = useInstance(run.id, url.task ? undefined : instance).data;
  const task = document.tasks.find(({ name }) => name === (url.task ?? linked?.task));
  const splits = useMemo(() => document.tasks.filter(({ type }) => type === "split"), [document]);
  const path = useMemo(() => shown?.path.map((step) => step.task), [shown]);

  const choose: Choose = (name, id, status) =>
    setUrl({ task: name, instance: id, ...(status || name !== task?.name ? { status } : {}) });
  const close = () => setUrl({ task: null, instance: null, status: null });
  useOpenOnFailure(run, !task && instance === undefined, choose);

  return (
    <div className={classes.page}>
      <RunHeader {...{ run, document, connected }} task={task?.name} />
      <Splitter
        className={classes.panes}
        lineSize={1}
        withHandle={false}
        handleColor="var(--app-border)"
        getHandleProps={() => ({ "aria-label": "Width of the panel" })}
      >
        <Splitter.Pane defaultSize={46} min={20}>
          <Tabs
            value={url.view === "timeline" || (url.view === "board" && splits.length) ? url.view : "canvas"}
            onChange={(view) => setUrl({ view: view === "canvas" ? null : view })}
            keepMounted={false}
            classNames={{ root: classes.column, panel: classes.fill, list: classes.bar }}
          >
            <Tabs.List>
              <Tabs.Tab value="canvas">Canvas</Tabs.Tab>
              <Tabs.Tab value="timeline">Timeline</Tabs.Tab>
              {splits.length > 0 && <Tabs.Tab value="board">Board</Tabs.Tab>}
            </Tabs.List>
            <Tabs.Panel value="canvas">
              <Canvas
                document={document}
                counts={run.counts}
                linkCounts={run.links}
                selected={task?.name}
                onSelect={(name) => (name === null ? close() : name !== task?.name && choose(name, null))}
                highlightedTasks={path}
                highlightedLinks={shown?.links}
              />
            </Tabs.Panel>
            <Tabs.Panel value="timeline">
              <Timeline run={run} selected={task?.name} onChoose={choose} />
            </Tabs.Panel>
            {splits.length > 0 && (
              <Tabs.Panel value="board">
                <Board run={run} document={document} splits={splits} onChoose={choose} />
              </Tabs.Panel>
            )}
          </Tabs>
        </Splitter.Pane>
        <Splitter.Pane defaultSize={54} min={35}>
          {task ? (
            <TaskPanel
              run={run}
              spec={task}
              instance={instance}
              status={url.status ?? null}
              onStatus={(status) => setUrl({ status })}
              onChoose={choose}
              onShown={setShown}
              onClose={close}
            />
          ) : (
            <RunSummary run={run} document={document} onChoose={choose} />
          )}
        </Splitter.Pane>
      </Splitter>
    </div>
  );
}
