import { Textarea, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { createSavedTask } from "../../api/generated";
import { reread } from "../../api/queryClient";
import { FormDialog } from "../../ui/FormDialog";
import { Refused } from "../edits/tasks";
import { editor, onlySelected, show } from "../store";

export function SaveTaskDialog({ onClose }: { onClose(): void }) {
  const task = onlySelected(editor());
  const [name, setName] = useState(task?.name ?? "");
  const [comments, setComments] = useState(task?.notes ?? "");
  const save = useMutation({
    async mutationFn() {
      if (task?.type === "start" || task?.type === "join")
        throw new Refused("This task means nothing alone.");
      await createSavedTask({
        name: name.trim(),
        comments,
        task: { ...task, position: undefined, inside: undefined },
      });
      await reread("saved-tasks");
      show({ palette: true });
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Save to the palette"
      action="Save"
      disabled={!name.trim()}
      mutation={save}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus value={name} onChange={(event) => setName(event.target.value)} />
      <Textarea
        label="Comments"
        description="Shown in everyone's palette, and searched there."
        rows={3}
        value={comments}
        onChange={(event) => setComments(event.target.value)}
      />
    </FormDialog>
  );
}
