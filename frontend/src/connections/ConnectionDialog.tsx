import { Button, Divider, Group, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { createConnection, updateConnection } from "../api/generated";
import { reread } from "../api/queryClient";
import { ApiError } from "../api/request";
import { FormDialog } from "../ui/FormDialog";
import { CertificateFields } from "./CertificateFields";
import { type Connection, PRESETS } from "./kinds";
import { SignInFields } from "./SignInFields";
import { UseFields } from "./UseFields";
import { toRequest, toValues } from "./values";

export function ConnectionDialog({ saved, onClose }: { saved?: Connection; onClose(): void }) {
  const form = useForm({ initialValues: toValues(saved ?? {}) });
  const save = useMutation({
    mutationFn: () => {
      const request = toRequest(form.values);
      return saved ? updateConnection(saved.id, request) : createConnection(request);
    },
    onSuccess: () => {
      void reread("connections");
      onClose();
    },
    onError: (error) => error instanceof ApiError && form.setErrors(error.fields),
  });
  const isBesideField = save.error instanceof ApiError && save.error.errors.some((error) => error.field);
  const isRenamed = saved && form.values.name !== saved.name;
  return (
    <FormDialog
      title={saved ? `Edit ${saved.name}` : "Add a connection"}
      action={saved ? "Save" : "Add"}
      mutation={{ ...save, error: isBesideField ? null : save.error }}
      size={660}
      yOffset={12}
      closeOnClickOutside={false}
      onClose={onClose}
    >
      {!saved && (
        <Group gap={6}>
          <Text size="sm" c="dimmed" mr={4}>
            Start from
          </Text>
          {PRESETS.map((preset) => (
            <Button
              key={preset.name}
              variant="default"
              size="compact-sm"
              onClick={() => form.setValues(toValues(preset))}
            >
              {preset.name}
            </Button>
          ))}
        </Group>
      )}
      <SimpleGrid cols={2} spacing="sm">
        <TextInput
          label="Name"
          placeholder="Tasks choose it by this name"
          description={isRenamed && `Tasks that use ${saved.name} will fail until they are changed.`}
          inputWrapperOrder={["label", "input", "description", "error"]}
          required
          data-autofocus
          {...form.getInputProps("name")}
        />
        <TextInput label="What it is for" {...form.getInputProps("description")} />
      </SimpleGrid>
      <SignInFields form={form} saved={saved} />
      <Divider mt={4} />
      <UseFields form={form} />
      <CertificateFields form={form} saved={saved} />
    </FormDialog>
  );
}
