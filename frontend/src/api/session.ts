import { queryOptions, useQuery } from "@tanstack/react-query";
import type { Session } from "./generated";
import { getSession } from "./generated";

const ROLES = ["viewer", "operator", "editor", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () => getSession(),
  staleTime: Number.POSITIVE_INFINITY,
});

export function useSession(): Session | undefined {
  return useQuery(sessionQuery).data;
}

/** Whether the user has this role or a higher one. It only hides controls: the server decides. */
export function useCan(role: Role): boolean {
  const user = useSession()?.user;
  return !!user && ROLES.indexOf(user.role) >= ROLES.indexOf(role);
}
