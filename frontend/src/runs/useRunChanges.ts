import type { QueryKey } from "@tanstack/react-query";
import { refresh } from "../api/refresh";
import { useSocket } from "../api/useSocket";

/** Reads these queries again whenever any run changes. Returns false while the socket is cut. */
export function useRunChanges(key: QueryKey): boolean {
  const onChange = () => void refresh(key);
  return useSocket("/ws/runs/", { onMessage: onChange, onOpen: onChange, onCut: onChange });
}
