import { reread } from "../api/queryClient";
import { notifyError } from "./notify";

/** Waits for a change, says why if it is refused, and reads the list again. */
export async function change(resource: string, request: Promise<unknown>): Promise<void> {
  await request.catch(notifyError);
  await reread(resource);
}
