import { getExportPlaybookUrl } from "../api/generated";
import { positioned } from "../graph/positions";
import { download } from "../ui/download";
import { notify, notifyError } from "../ui/notify";
import { saver } from "./draft/session";
import { readDocument } from "./draft/shape";
import { editLater, editor } from "./store";

/** With `data`, the file has the pins and saved tests too. */
export async function exportFile(data: boolean): Promise<void> {
  try {
    await saver().flush();
    download(getExportPlaybookUrl(editor().id, { data }));
  } catch (error) {
    notifyError(error);
  }
}

export function importFile(): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".json,application/json",
  });
  input.addEventListener("change", async () => {
    const text = (await input.files?.[0]?.text()) ?? "";
    if (!(await editLater(async () => positioned(readDocument(text), editor().types)))) return;
    requestAnimationFrame(() => editor().view?.open());
    notify("The file replaced the draft. Undo brings the old draft back.");
  });
  input.click();
}
