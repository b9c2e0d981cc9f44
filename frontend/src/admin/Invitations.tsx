import { Button } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import {
  createInvitation,
  getListInvitationsUrl,
  type Invitation,
  type InvitationLink,
  type InviteRequest,
  withdrawInvitation,
} from "../api/generated";
import { reread } from "../api/queryClient";
import { usePaged } from "../api/usePaged";
import { change } from "../ui/change";
import { type Column, PagedTable } from "../ui/DataTable";
import { Time } from "../ui/Time";
import { Field, RoleField } from "./fields";
import { Section } from "./Section";
import { ServerForm } from "./ServerForm";
import { LinkShownOnce } from "./ShownOnce";

const COLUMNS: Column<Invitation>[] = [
  { title: "For", cell: ({ name }) => name },
  {
    title: "Lets them",
    cell: ({ kind, role }) => (kind === "password" ? "Set a new password" : `Join as ${role}`),
  },
  { title: "Expires", cell: ({ expiresAt }) => <Time value={expiresAt} /> },
  {
    title: "Actions",
    header: null,
    align: "right",
    cell: ({ id }) => (
      <Button
        variant="subtle"
        color="red"
        size="compact-xs"
        onClick={() => change("invitations", withdrawInvitation(id))}
      >
        Withdraw
      </Button>
    ),
  },
];

export function Invitations() {
  const list = usePaged<Invitation>(["invitations"], getListInvitationsUrl());
  if (!list.rows.length && !list.previous && !list.query.error) return null;
  return (
    <Section title="Open links" description="Invitations and password links that have not been used.">
      <PagedTable label="Open links" list={list} columns={COLUMNS} rowKey={({ id }) => id} />
    </Section>
  );
}

export function InviteForm({ onDone }: { onDone(): void }) {
  const [link, setLink] = useState<InvitationLink>();
  const form = useForm<InviteRequest>({ initialValues: { name: "", role: "viewer" } });
  async function send(values: InviteRequest) {
    setLink(await createInvitation(values));
    await reread("invitations");
  }
  if (link) return <LinkShownOnce link={link} onDone={onDone} />;
  return (
    <ServerForm form={form} send={send} action="Make the link" onCancel={onDone}>
      <Field
        label="Username"
        description="They can change it as they join."
        data-autofocus
        {...form.getInputProps("name")}
      />
      <RoleField {...form.getInputProps("role")} />
    </ServerForm>
  );
}
