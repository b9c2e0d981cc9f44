import { Button, Group } from "@mantine/core";
import { IconPencil, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ConnectionTest, deleteConnection, testConnection } from "../api/generated";
import { change } from "../ui/change";
import { confirm } from "../ui/confirm";
import { IconButton } from "../ui/IconButton";
import { notifyError } from "../ui/notify";
import type { Connection } from "./kinds";

interface Props {
  connection: Connection;
  onEdit(): void;
  onTested(result: ConnectionTest): void;
}

export function ConnectionControls({ connection: { id, name }, onEdit, onTested }: Props) {
  const test = useMutation({
    mutationFn: () => testConnection(id),
    onSuccess: onTested,
    onError: notifyError,
  });
  const remove = async () => {
    const message = "Its secret is erased, and every task that uses it will fail.";
    if (await confirm({ title: `Delete ${name}?`, message, action: "Delete", danger: true }))
      await change("connections", deleteConnection(id));
  };
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <Button
        variant="default"
        mr={4}
        aria-label={`Test ${name}`}
        loading={test.isPending}
        onClick={() => test.mutate()}
      >
        Test
      </Button>
      <IconButton label={`Edit ${name}`} tooltip="Edit" icon={IconPencil} onClick={onEdit} />
      <IconButton label={`Delete ${name}`} tooltip="Delete" icon={IconTrash} onClick={remove} />
    </Group>
  );
}
