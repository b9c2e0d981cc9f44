import { skipToken, useQuery } from "@tanstack/react-query";
import { getRun, type Run } from "../api/generated";
import { queryClient } from "../api/queryClient";
import { refresh } from "../api/refresh";
import { useSocket } from "../api/useSocket";
import { isLive } from "./statuses";

export const runKey = (runId: string | undefined) => ["run", runId];

/** The start of the key of each query that is read again as the run moves. */
export const liveKey = (runId: string) => ["run parts", runId];

/** A run as it was last heard of. A `useLiveRun` elsewhere on the page keeps it up to date. */
export const useRun = (runId: string | undefined) =>
  useQuery({ queryKey: runKey(runId), queryFn: runId ? () => getRun(runId) : skipToken });

/** A run, kept up to date until it ends. Each caller opens a socket. */
export function useLiveRun(runId: string | undefined) {
  const query = useRun(runId);
  const run = query.data;
  const connected = useSocket<Run>(run && isLive(run.status) ? `/ws/runs/${run.id}/` : null, {
    async onMessage(latest) {
      // An answer that is still on its way may be older than this message.
      await queryClient.cancelQueries({ queryKey: runKey(latest.id) });
      queryClient.setQueryData(runKey(latest.id), latest);
      await refresh(liveKey(latest.id));
    },
    onOpen: () =>
      queryClient.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" }),
    async onCut() {
      await query.refetch({ cancelRefetch: false });
      if (run) await refresh(liveKey(run.id));
    },
  });
  return { run, connected, error: query.error };
}
