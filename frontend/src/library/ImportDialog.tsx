import { Button, FileButton, Group, List, Modal, Stack, Text, Textarea } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { importPlaybook } from "../api/generated";
import { type JsonObject, parseJson } from "../api/json";
import { reread } from "../api/queryClient";
import { FormDialog } from "../ui/FormDialog";

function readDocument(text: string): JsonObject {
  try {
    return parseJson(text);
  } catch (error) {
    throw new Error(`This is no playbook, because it is not JSON. ${(error as Error).message}`);
  }
}

export function ImportDialog({ onClose }: { onClose(): void }) {
  const navigate = useNavigate();
  const [text, setText] = useState("");
  const add = useMutation({
    mutationFn: async () => importPlaybook({ document: readDocument(text) }),
    onSuccess({ id, missingConnections }) {
      void reread("playbooks");
      if (!missingConnections.length) void navigate(`/playbooks/${id}`);
    },
  });

  if (add.data?.missingConnections.length) {
    return (
      <Modal opened title={`Imported “${add.data.name}”`} onClose={onClose}>
        <Stack gap="sm">
          <Text size="sm">
            It uses connections that this server lacks. Its calls fail until an admin adds them under these
            names:
          </Text>
          <List size="sm" fw={500}>
            {add.data.missingConnections.map((name) => (
              <List.Item key={name}>{name}</List.Item>
            ))}
          </List>
          <Group justify="flex-end" gap="xs">
            <Button component={Link} to="/connections" variant="default">
              Go to connections
            </Button>
            <Button component={Link} to={`/playbooks/${add.data.id}`}>
              Open the playbook
            </Button>
          </Group>
        </Stack>
      </Modal>
    );
  }
  return (
    <FormDialog
      title="Import a playbook"
      size="lg"
      action="Import"
      disabled={!text.trim()}
      mutation={add}
      onClose={onClose}
    >
      <FileButton
        accept=".json,application/json"
        inputProps={{ "aria-label": "Playbook file" }}
        onChange={(file) => file?.text().then(setText)}
      >
        {(props) => (
          <Button variant="default" w="fit-content" leftSection={<IconUpload size={14} />} {...props}>
            Choose a file
          </Button>
        )}
      </FileButton>
      <Textarea
        label="Or paste its JSON"
        rows={10}
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 12 } }}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
