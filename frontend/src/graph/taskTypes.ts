import { queryOptions, useQuery } from "@tanstack/react-query";
import { listTaskTypes, type TaskType as Sent } from "../api/generated";

/** The part of JSON Schema that pydantic writes. */
export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  maxItems?: number;
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  "x-widget"?: string;
}

export type TaskType = Omit<Sent, "schema"> & { schema: Schema };

export type TaskTypes = ReadonlyMap<string, TaskType>;

export const taskTypesQuery = queryOptions({
  queryKey: ["task-types"],
  queryFn: async (): Promise<TaskTypes> => {
    const { results } = await listTaskTypes();
    return new Map(results.map((type) => [type.name, type]));
  },
  staleTime: Number.POSITIVE_INFINITY,
});

export const useTaskTypes = (): TaskTypes | undefined => useQuery(taskTypesQuery).data;
