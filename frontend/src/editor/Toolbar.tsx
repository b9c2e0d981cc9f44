import { Badge, Button, Divider, Menu } from "@mantine/core";
import {
  IconBolt,
  IconDownload,
  IconHistory,
  IconList,
  IconPlayerPlay,
  IconUpload,
} from "@tabler/icons-react";
import { Link } from "react-router";
import { useStore } from "zustand";
import type { Playbook } from "../api/generated";
import { useCan } from "../api/session";
import { ActionMenu } from "../ui/ActionMenu";
import { usePageTitle } from "../ui/Page";
import { CommandButton, CommandItems } from "./CommandControls";
import { COMMANDS } from "./commands";
import { SaveStatus } from "./draft/SaveStatus";
import { saver } from "./draft/session";
import classes from "./editor.module.css";
import { exportFile, importFile } from "./files";
import { CommitInput } from "./forms/CommitInput";
import { edit, show, useEditor } from "./store";

function publication({ archived, publishedVersion, hasChanges }: Playbook) {
  if (archived) return "Archived";
  if (!publishedVersion) return "Not published";
  return hasChanges
    ? `Changed since version ${publishedVersion}`
    : `Version ${publishedVersion} is published`;
}

function MoreMenu() {
  const { id, editable } = useEditor.getState();
  return (
    <ActionMenu label="More">
      <Menu.Item component={Link} to={`/runs?playbook=${id}`} leftSection={<IconList size={15} />}>
        Runs of this playbook
      </Menu.Item>
      <Menu.Divider />
      <Menu.Item leftSection={<IconDownload size={15} />} onClick={() => exportFile(false)}>
        Export
      </Menu.Item>
      <Menu.Item leftSection={<IconDownload size={15} />} onClick={() => exportFile(true)}>
        Export with pins and tests
      </Menu.Item>
      <Menu.Item leftSection={<IconUpload size={15} />} disabled={!editable} onClick={importFile}>
        Import a file over the draft…
      </Menu.Item>
      <Menu.Divider />
      <CommandItems commands={[COMMANDS.shortcuts]} />
    </ActionMenu>
  );
}

export function Toolbar() {
  const name = useEditor((state) => state.document.name ?? "");
  const editable = useEditor((state) => state.editable);
  const canUndo = useStore(useEditor.temporal, (history) => history.pastStates.length > 0);
  const canRedo = useStore(useEditor.temporal, (history) => history.futureStates.length > 0);
  const published = saver().useState((state) => publication(state.playbook));
  const mayRun = useCan("operator");
  usePageTitle(name);
  const quiet = { variant: "subtle", color: "gray", px: 8 };
  return (
    <div className={classes.toolbar}>
      <h1 className={classes.hidden}>{name || "Playbook"}</h1>
      {editable && <CommandButton command={COMMANDS.palette} />}
      <CommitInput
        aria-label="Playbook name"
        classNames={{ input: classes.title, root: classes.name }}
        maxLength={200}
        readOnly={!editable}
        value={name}
        onCommit={(next) => edit((document) => ({ ...document, name: next }))}
      />
      <Badge color="gray" flex="none" fz="xs" px={6}>
        {published}
      </Badge>
      {editable ? <SaveStatus /> : <span className={classes.saveStatus}>Read only</span>}
      {editable && <CommandButton command={COMMANDS.undo} disabled={!canUndo} />}
      {editable && <CommandButton command={COMMANDS.redo} disabled={!canRedo} />}
      <Divider orientation="vertical" m={6} my={12} />
      <Button {...quiet} leftSection={<IconBolt size={15} />} onClick={() => show({ dialog: "triggers" })}>
        Triggers
      </Button>
      <Button {...quiet} leftSection={<IconHistory size={15} />} onClick={() => show({ dialog: "versions" })}>
        Versions
      </Button>
      <MoreMenu />
      {mayRun && (
        <Button
          variant="default"
          ml={4}
          leftSection={<IconPlayerPlay size={14} />}
          onClick={COMMANDS.run.run}
        >
          Run
        </Button>
      )}
      {editable && (
        <Button mx={4} onClick={() => show({ dialog: "publish" })}>
          Publish
        </Button>
      )}
      <CommandButton command={COMMANDS.settings} />
    </div>
  );
}
