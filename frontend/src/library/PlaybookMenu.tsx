import { Menu } from "@mantine/core";
import {
  IconActivity,
  IconArchive,
  IconArchiveOff,
  IconCopy,
  IconDownload,
  IconTrash,
} from "@tabler/icons-react";
import { Link } from "react-router";
import {
  archivePlaybook,
  deletePlaybook,
  duplicatePlaybook,
  getExportPlaybookUrl,
  type PlaybookSummary,
  restorePlaybook,
} from "../api/generated";
import { reread } from "../api/queryClient";
import { useCan } from "../api/session";
import { ActionMenu } from "../ui/ActionMenu";
import { confirm } from "../ui/confirm";
import { notify, notifyError } from "../ui/notify";

export function PlaybookMenu({ playbook: { id, name, archived, triggers } }: { playbook: PlaybookSummary }) {
  const canEdit = useCan("editor");
  const canDelete = useCan("admin");

  const change = (call: (id: string) => Promise<unknown>, done: string) =>
    call(id).then(() => {
      notify(`${done} “${name}”.`);
      return reread("playbooks");
    }, notifyError);
  const archive = async () => {
    const message = "Its triggers start no runs until it is restored.";
    if (!triggers.length || (await confirm({ title: `Archive “${name}”?`, message, action: "Archive" })))
      await change(archivePlaybook, "Archived");
  };
  const remove = async () => {
    const message = "Its versions, triggers and runs go with it. This cannot be undone.";
    if (await confirm({ title: `Delete “${name}”?`, message, action: "Delete", danger: true }))
      await change(deletePlaybook, "Deleted");
  };

  return (
    <ActionMenu label={`Actions for ${name}`}>
      <Menu.Item component={Link} to={`/runs?playbook=${id}`} leftSection={<IconActivity size={16} />}>
        Show its runs
      </Menu.Item>
      <Menu.Item
        component="a"
        href={getExportPlaybookUrl(id)}
        download
        leftSection={<IconDownload size={16} />}
      >
        Export
      </Menu.Item>
      {canEdit && (
        <Menu.Item
          leftSection={<IconCopy size={16} />}
          onClick={() => change(duplicatePlaybook, "Made a copy of")}
        >
          Duplicate
        </Menu.Item>
      )}
      {canEdit && !archived && (
        <Menu.Item leftSection={<IconArchive size={16} />} onClick={archive}>
          Archive
        </Menu.Item>
      )}
      {canEdit && archived && (
        <Menu.Item
          leftSection={<IconArchiveOff size={16} />}
          onClick={() => change(restorePlaybook, "Restored")}
        >
          Restore
        </Menu.Item>
      )}
      {canDelete && archived && (
        <Menu.Item color="red" leftSection={<IconTrash size={16} />} onClick={remove}>
          Delete
        </Menu.Item>
      )}
    </ActionMenu>
  );
}
