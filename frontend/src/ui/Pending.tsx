import type { AlertProps } from "@mantine/core";
import { ErrorAlert } from "./ErrorAlert";
import { Loading } from "./Loading";

/** In place of what a query has not given yet: that it is loading, or why it failed. */
export function Pending({
  query,
  m,
}: {
  query: { error: unknown; refetch(): unknown };
  m?: AlertProps["m"];
}) {
  return query.error ? <ErrorAlert error={query.error} onRetry={query.refetch} m={m} /> : <Loading />;
}
