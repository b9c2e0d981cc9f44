import { Button, Code, Modal, Switch, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconKey, IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { getListTokensUrl, revokeToken, type Token } from "../api/generated";
import { useCan } from "../api/session";
import { usePaged } from "../api/usePaged";
import { change } from "../ui/change";
import { confirm } from "../ui/confirm";
import { type Column, PagedTable } from "../ui/DataTable";
import { EmptyState } from "../ui/EmptyState";
import { StatusBadge } from "../ui/StatusBadge";
import { Time } from "../ui/Time";
import { NewToken } from "./NewToken";
import { Section } from "./Section";

async function revoke({ id, name, hint }: Token) {
  const message = "Whatever uses it stops working at once. This cannot be undone.";
  if (await confirm({ title: `Revoke ${name || hint}?`, message, action: "Revoke", danger: true })) {
    await change("tokens", revokeToken(id));
  }
}

function Expiry({ at }: { at: string | null }) {
  if (!at) return "Never";
  return Date.parse(at) < Date.now() ? (
    <StatusBadge status="cancelled">expired</StatusBadge>
  ) : (
    <Time value={at} />
  );
}

const COLUMNS: Column<Token>[] = [
  {
    title: "Name",
    cell: ({ name }) => (
      <Text inherit fw={500}>
        {name || "–"}
      </Text>
    ),
  },
  { title: "Token", cell: ({ hint }) => <Code>{hint}…</Code> },
  {
    title: "Can",
    cell: ({ playbook, playbookName, user }) =>
      playbook ? `Only start ${playbookName}, as ${user}` : `Act as ${user}`,
  },
  { title: "Created", cell: ({ createdAt }) => <Time value={createdAt} /> },
  { title: "Last used", cell: ({ lastUsedAt }) => <Time value={lastUsedAt} /> },
  { title: "Expires", cell: ({ expiresAt }) => <Expiry at={expiresAt} /> },
  {
    title: "Actions",
    header: null,
    align: "right",
    cell: (token) => (
      <Button variant="subtle" color="red" size="compact-xs" onClick={() => revoke(token)}>
        Revoke
      </Button>
    ),
  },
];

export function TokensTab() {
  const [everyone, setEveryone] = useState(false);
  const [creating, dialog] = useDisclosure();
  const list = usePaged<Token>(["tokens"], getListTokensUrl({ everyone }));
  const isAdmin = useCan("admin");
  return (
    <Section
      title="API tokens"
      description="A token lets a script do what you can do on these pages, or only start one playbook."
      actions={
        <>
          {isAdmin && (
            <Switch size="xs" label="Everyone's" checked={everyone} onChange={() => setEveryone(!everyone)} />
          )}
          <Button leftSection={<IconPlus size={14} />} onClick={dialog.open}>
            New token
          </Button>
        </>
      }
    >
      <PagedTable
        label="Tokens"
        list={list}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={IconKey} title="No tokens yet">
            Make one with New token, and send it as <Code>Authorization: Bearer TOKEN</Code>.
          </EmptyState>
        }
      />
      <Modal opened={creating} onClose={dialog.close} title="New token" closeOnClickOutside={false}>
        <NewToken onDone={dialog.close} />
      </Modal>
    </Section>
  );
}
