/** The playbook data that the selected task would see: from the last run, or else worked out from the sample input. */

import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { create } from "zustand";
import { getSample, rehearseDocument } from "../../api/generated";
import { isObject, type JsonObject, objectOf, stringifyJson } from "../../api/json";
import { linksOf, own } from "../../graph/document";
import { isLive } from "../../runs/statuses";
import { essence } from "../draft/session";
import { upstreamOf } from "../edits/suggest";
import { namesOf } from "../edits/tasks";
import { editor, onlySelected, useEditor } from "../store";
import { useWatchedRun } from "./watching";

interface TaskData {
  /** What arrives at the task. */
  input?: JsonObject;
  /** Its own entry in the last run that reached it. */
  output?: JsonObject;
  source?: "run" | "sample";
  /** An outside task before it whose answer is not known yet. */
  uncalled?: string;
  clipped?: boolean;
  /** Changes whenever `input` does. */
  stamp?: number;
  loading?: boolean;
}

export const useTaskData = create<TaskData>(() => ({}));

const DATA_SOURCE = "DataSource";

/** The nearest task first, and without what says only that a task ran. */
export function worthShowing(data: JsonObject = {}): JsonObject {
  const entries = Object.entries(data).flatMap(([name, entry]): [string, unknown][] => {
    if (name === DATA_SOURCE || !isObject(entry)) return [[name, entry]];
    const { status: _status, instanceNo: _number, ...rest } = entry;
    return Object.keys(rest).length ? [[name, rest]] : [];
  });
  return objectOf(entries.toReversed());
}

async function load(signal: AbortSignal): Promise<TaskData> {
  const { id, document, editable } = editor();
  const task = onlySelected(editor());
  const sources = linksOf(document).flatMap((link) => (link.to === task?.name ? link.from : []));
  const sample = (name?: string) => getSample(id, { task: name }, { signal });
  // A Join carries on with its Split's path, which lacks the tasks that it gathers from.
  const isJoin = task?.type === "join";
  const [mine, inside] = await Promise.all([sample(task?.name), isJoin ? sample(sources[0]) : undefined]);
  const entry = own(mine.playbookData, task?.name ?? "");
  const found = {
    output: isObject(entry) ? entry : undefined,
    clipped: mine.clipped,
    stamp: performance.now(),
  };

  const known = objectOf(
    Object.entries((inside ?? mine).playbookData).filter(([name]) => name !== task?.name),
  );
  const names = namesOf(document).add(DATA_SOURCE);
  const isCurrent =
    Object.keys(known).every((name) => names.has(name)) && sources.some((name) => own(known, name));
  if (entry && isCurrent && !isJoin) return { ...found, input: known, source: "run" };

  const input = document.sampleInput ?? known[DATA_SOURCE];
  let data: JsonObject = input == null ? {} : { [DATA_SOURCE]: input };
  if (task && sources.length && editable) {
    const body = { document: essence(document), task: task.name, input: input ?? {}, known };
    data = (await rehearseDocument(body, { signal })).playbookData;
  }
  if (input == null && Object.keys(worthShowing(data)).length < 2) return found;
  const uncalled = upstreamOf(document, task?.name ?? "").findLast(
    ({ name, type }) => editor().types.get(type)?.isOutside && !own(known, name) && !own(document.pins, name),
  );
  // What fails for want of that answer would not fail in a run.
  const entries = Object.entries(data).filter(
    ([name, one]) => !uncalled || name === DATA_SOURCE || !(isObject(one) && one.error),
  );
  return { ...found, input: objectOf(entries), source: "sample", uncalled: uncalled?.name };
}

/** Keeps `useTaskData` up to date. */
export function useTaskDataLoader(): void {
  const id = useEditor((state) => state.id);
  const document = useEditor((state) => state.document);
  const name = useEditor((state) => onlySelected(state)?.name);
  const run = useWatchedRun();
  const causes = useMemo(() => {
    const upstream = upstreamOf(document, name ?? "").map((task) => [task.name, task.config, task.disabled]);
    return stringifyJson([name, upstream, document.sampleInput, document.pins]);
  }, [document, name]);
  const [settled] = useDebouncedValue(causes, 200, { leading: true });
  const { data, isPending } = useQuery({
    queryKey: ["task data", id, settled, run?.id, run && isLive(run.status)],
    queryFn: ({ signal }) => load(signal),
    gcTime: 0,
  });
  const loading = isPending || settled !== causes;
  useEffect(() => useTaskData.setState(loading ? { loading } : (data ?? {}), true), [data, loading]);
}
