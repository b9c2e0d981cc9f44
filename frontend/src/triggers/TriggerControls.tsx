import { Group, Menu, Switch } from "@mantine/core";
import { IconPencil, IconPlayerPlay, IconRefresh, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { deleteTrigger, rotateTrigger, runTrigger, type Trigger, updateTrigger } from "../api/generated";
import { useCan } from "../api/session";
import { ActionMenu } from "../ui/ActionMenu";
import { confirm } from "../ui/confirm";
import { notify, notifyError } from "../ui/notify";
import { refreshTriggers } from "./kinds";
import { TriggerDialog } from "./TriggerDialog";

export function TriggerControls({ trigger, label }: { trigger: Trigger; label: string }) {
  const { id, kind, enabled } = trigger;
  const mayEdit = useCan("editor");
  const mayRun = useCan("operator") && kind === "schedule";
  const [editing, setEditing] = useState(false);
  const { mutate: act } = useMutation({
    mutationFn: (call: () => Promise<unknown>) => call(),
    onError: notifyError,
    onSettled: refreshTriggers,
  });
  const runNow = () => runTrigger(id).then(() => notify(`Started ${trigger.playbookName}.`));
  const rotate = async () => {
    const message = "The present address stops working at once. Whatever calls it will need the new one.";
    if (await confirm({ title: "Make a new address?", message, action: "Make a new address", danger: true }))
      await rotateTrigger(id);
  };
  const remove = async () => {
    const message = "It will start nothing more. The runs that it started are kept.";
    if (await confirm({ title: "Delete this trigger?", message, action: "Delete", danger: true }))
      await deleteTrigger(id);
  };
  return (
    <Group gap="xs" wrap="nowrap">
      <Switch
        size="sm"
        aria-label={`${label} is on`}
        checked={enabled}
        disabled={!mayEdit}
        onChange={() => act(() => updateTrigger(id, { enabled: !enabled }))}
      />
      <ActionMenu label={`Actions for ${label}`} disabled={!mayEdit && !mayRun}>
        {mayRun && (
          <Menu.Item leftSection={<IconPlayerPlay size={14} />} onClick={() => act(runNow)}>
            Run now
          </Menu.Item>
        )}
        {mayEdit && (
          <>
            <Menu.Item leftSection={<IconPencil size={14} />} onClick={() => setEditing(true)}>
              Edit
            </Menu.Item>
            {kind === "webhook" && (
              <Menu.Item leftSection={<IconRefresh size={14} />} onClick={() => act(rotate)}>
                Make a new address
              </Menu.Item>
            )}
            <Menu.Item color="red" leftSection={<IconTrash size={14} />} onClick={() => act(remove)}>
              Delete
            </Menu.Item>
          </>
        )}
      </ActionMenu>
      {editing && (
        <TriggerDialog
          kind={kind}
          playbookId={trigger.playbook}
          trigger={trigger}
          onClose={() => setEditing(false)}
        />
      )}
    </Group>
  );
}
