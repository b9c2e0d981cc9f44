import { queryOptions, useQuery } from "@tanstack/react-query";
import { getDocumentSchema } from "../../api/generated";
import { simplify } from "../forms/schema";

const documentSchemaQuery = queryOptions({
  queryKey: ["document-schema"],
  queryFn: async () => simplify(await getDocumentSchema(), undefined, "literal"),
  staleTime: Number.POSITIVE_INFINITY,
});

/** The schema of a playbook file, which holds the forms for retries and declared inputs. */
export const useDocumentSchema = () => useQuery(documentSchemaQuery).data;
