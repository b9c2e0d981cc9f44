import { QueryClient } from "@tanstack/react-query";
import { ApiError } from "./request";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // Structural sharing copies objects, which loses large integers and the order of keys.
      structuralSharing: false,
      // The server may be on this machine, where the browser's idea of being offline means nothing.
      networkMode: "always",
      retry: (failures, error) =>
        failures < 2 && error instanceof ApiError && (error.status === 0 || error.status >= 500),
    },
    mutations: { networkMode: "always" },
  },
});

/** Reads again each query whose key starts with these parts. */
export const reread = (...queryKey: unknown[]): Promise<void> => queryClient.invalidateQueries({ queryKey });
