import { Button, Group, Menu, Modal, NativeSelect, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconUserPlus } from "@tabler/icons-react";
import { useState } from "react";
import {
  createPasswordLink,
  getListUsersUrl,
  type InvitationLink,
  removeUserTotp,
  type User,
  updateUser,
} from "../api/generated";
import { reread } from "../api/queryClient";
import { type Role, useSession } from "../api/session";
import { usePaged } from "../api/usePaged";
import { ActionMenu } from "../ui/ActionMenu";
import { change } from "../ui/change";
import { confirm } from "../ui/confirm";
import { type Column, PagedTable } from "../ui/DataTable";
import { capitalize } from "../ui/format";
import { StatusBadge } from "../ui/StatusBadge";
import { Time } from "../ui/Time";
import { ROLE_SUMMARIES } from "./fields";
import { Invitations, InviteForm } from "./Invitations";
import { Section } from "./Section";
import { LinkShownOnce } from "./ShownOnce";

const ROLE_OPTIONS = Object.keys(ROLE_SUMMARIES).map((role) => ({ value: role, label: capitalize(role) }));

function RolePicker({ user }: { user: User }) {
  const isSelf = useSession()?.user?.id === user.id;
  async function choose(role: Role) {
    const message = "You will no longer manage users, so only another admin can undo this.";
    if (isSelf && !(await confirm({ title: "Give up being an admin?", message, action: "Change my role" })))
      return;
    await change("users", updateUser(user.id, { role }));
    if (isSelf) await reread("session");
  }
  return (
    <NativeSelect
      size="xs"
      w={130}
      aria-label={`Role of ${user.username}`}
      data={user.role ? ROLE_OPTIONS : [{ value: "", label: "Grant a role…" }, ...ROLE_OPTIONS]}
      value={user.role ?? ""}
      onChange={({ currentTarget }) => choose(currentTarget.value as Role)}
    />
  );
}

function Standing({ user }: { user: User }) {
  if (!user.isActive) return <StatusBadge status="cancelled">disabled</StatusBadge>;
  if (!user.role) return <StatusBadge status="waiting">awaits a role</StatusBadge>;
  return <StatusBadge status="done">active</StatusBadge>;
}

function signsInWith(user: User): string {
  if (user.hasPassword) return user.hasSecondFactor ? "Password and code" : "Password";
  if (!user.fromProvider) return "Tokens only";
  return user.roleFromGroups && user.role ? "Provider, role from groups" : "Provider";
}

function UserActions({ user }: { user: User }) {
  const [link, setLink] = useState<InvitationLink>();
  const { id, username, isActive } = user;
  const closeLink = () => setLink(undefined);

  async function disable() {
    const message = "They are signed out at once, and their tokens stop working. You can enable them again.";
    if (await confirm({ title: `Disable ${username}?`, message, action: "Disable", danger: true })) {
      await change("users", updateUser(id, { isActive: false }));
    }
  }
  async function removeTotp() {
    const message = "Their password alone will then sign them in.";
    if (
      await confirm({
        title: `Remove the second factor of ${username}?`,
        message,
        action: "Remove",
        danger: true,
      })
    ) {
      await change("users", removeUserTotp(id));
    }
  }

  return (
    <>
      <ActionMenu label={`Actions for ${username}`}>
        {isActive && user.hasPassword && (
          <Menu.Item onClick={() => change("invitations", createPasswordLink(id).then(setLink))}>
            Make a password link
          </Menu.Item>
        )}
        {user.hasSecondFactor && <Menu.Item onClick={removeTotp}>Remove second factor</Menu.Item>}
        {isActive ? (
          <Menu.Item color="red" onClick={disable}>
            Disable
          </Menu.Item>
        ) : (
          <Menu.Item onClick={() => change("users", updateUser(id, { isActive: true }))}>Enable</Menu.Item>
        )}
      </ActionMenu>
      {link && (
        <Modal opened onClose={closeLink} title={`A new password for ${username}`}>
          <LinkShownOnce link={link} onDone={closeLink} />
        </Modal>
      )}
    </>
  );
}

const COLUMNS: Column<User>[] = [
  {
    title: "User",
    cell: ({ username, email }) => (
      <Group gap="xs">
        <Text inherit fw={500}>
          {username}
        </Text>
        {email !== username && (
          <Text inherit c="dimmed">
            {email}
          </Text>
        )}
      </Group>
    ),
  },
  { title: "Role", cell: (user) => <RolePicker user={user} /> },
  { title: "State", cell: (user) => <Standing user={user} /> },
  { title: "Signs in with", cell: signsInWith },
  { title: "Last sign-in", cell: ({ lastLogin }) => <Time value={lastLogin} /> },
  { title: "Actions", header: null, align: "right", cell: (user) => <UserActions user={user} /> },
];

export function UsersTab() {
  const list = usePaged<User>(["users"], getListUsersUrl());
  const [inviting, dialog] = useDisclosure();
  return (
    <Stack gap="xl">
      <Section
        title="Users"
        description="Each role can do all that the ones before it can: viewer, operator, editor, admin."
        actions={
          <Button leftSection={<IconUserPlus size={14} />} onClick={dialog.open}>
            Invite
          </Button>
        }
      >
        <PagedTable label="Users" list={list} columns={COLUMNS} rowKey={({ id }) => id} />
      </Section>
      <Invitations />
      <Modal opened={inviting} onClose={dialog.close} title="Invite someone" closeOnClickOutside={false}>
        <InviteForm onDone={dialog.close} />
      </Modal>
    </Stack>
  );
}
