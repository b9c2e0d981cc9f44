import { keepPreviousData, type QueryKey, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Paged, request } from "./request";

export type PagedList<T> = ReturnType<typeof usePaged<T>>;

/** One page at a time of a `{results, next}` list. It returns to the first page when `url` changes. */
export function usePaged<T>(key: QueryKey, url: string, options: { refetchInterval?: number } = {}) {
  const [trail, setTrail] = useState({ url, later: [] as string[] });
  if (trail.url !== url) setTrail({ url, later: [] });
  const later = trail.url === url ? trail.later : [];
  const current = later.at(-1) ?? url;
  const query = useQuery({
    queryKey: [...key, current],
    queryFn: ({ signal }) => request<Paged<T>>(current, { signal }),
    placeholderData: keepPreviousData,
    ...options,
  });
  const next = query.data?.next && !query.isPlaceholderData ? new URL(query.data.next, location.href) : null;
  return {
    query,
    rows: query.data?.results ?? [],
    page: later.length + 1,
    // Only the path is used: behind a proxy, the server may not know the origin that the browser sees.
    next: next ? () => setTrail({ url, later: [...later, next.pathname + next.search] }) : undefined,
    previous: later.length ? () => setTrail({ url, later: later.slice(0, -1) }) : undefined,
  };
}
