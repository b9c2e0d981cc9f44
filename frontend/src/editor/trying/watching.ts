/** Starting a run from the editor, and following it on the canvas. */

import { type StartRunRequest, startRun } from "../../api/generated";
import { versionQuery } from "../../api/playbooks";
import { queryClient } from "../../api/queryClient";
import { linksOf } from "../../graph/document";
import type { TaskType } from "../../graph/taskTypes";
import { useRun } from "../../runs/useLiveRun";
import { saver } from "../draft/session";
import { editor, show, useEditor } from "../store";

export const useWatchedRun = () => useRun(useEditor((state) => state.run?.id)).data;

export async function startAndWatch(request: StartRunRequest): Promise<void> {
  const { id, document } = editor();
  if (request.draft || request.task) await saver().flush();
  // Most runs end within the wait, and then need no socket.
  const run = await startRun(id, request, { wait: 0.2 });
  const ran = run.version ? await queryClient.ensureQueryData(versionQuery(id, run.version)) : document;
  if (editor().id === id) show({ run: { id: run.id, links: request.task ? [] : linksOf(ran) }, tab: "run" });
}

/** Whether a task of this type can be run with no other. */
export const runsAlone = (type?: TaskType): boolean =>
  !!type && !type.isJoin && type.name !== "start" && type.name !== "split";
