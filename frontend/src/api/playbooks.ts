/** Reads of playbooks that several pages share. */
import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import type { PlaybookDocument } from "../graph/document";
import { getVersion, listPlaybooks } from "./generated";

/** A published version's document, which was checked and never changes. */
export const versionQuery = (playbook: string, number: number | null | undefined) =>
  queryOptions({
    queryKey: ["version", playbook, number],
    queryFn: number
      ? async () => (await getVersion(playbook, number)).document as PlaybookDocument
      : skipToken,
    staleTime: "static",
  });

/** Playbooks, as the `data` of a Select. */
export function usePlaybookOptions(): { value: string; label: string }[] {
  const { data } = useQuery({
    queryKey: ["playbooks", "options"],
    queryFn: () => listPlaybooks({ limit: 1000 }),
  });
  return (data?.results ?? []).map(({ id, name }) => ({ value: id, label: name }));
}
