import { Radio, type RadioGroupProps, Stack, TextInput, type TextInputProps } from "@mantine/core";
import type { Role } from "../api/session";
import { capitalize } from "../ui/format";

export const ROLE_SUMMARIES: Record<Role, string> = {
  viewer: "Reads playbooks and runs",
  operator: "Also starts and cancels runs, and answers approvals",
  editor: "Also edits and publishes playbooks, and sets triggers",
  admin: "Also manages users and connections, and reads the audit trail",
};

export function RoleField(props: Omit<RadioGroupProps, "children">) {
  return (
    <Radio.Group label="Role" {...props}>
      <Stack gap="xs" mt={6}>
        {Object.entries(ROLE_SUMMARIES).map(([role, summary]) => (
          <Radio key={role} value={role} label={capitalize(role)} description={summary} />
        ))}
      </Stack>
    </Radio.Group>
  );
}

/** Required, without the asterisk that would mark every field of these forms. */
export function Field(props: TextInputProps) {
  return <TextInput required withAsterisk={false} autoCapitalize="none" spellCheck={false} {...props} />;
}

export function CurrentPasswordField(props: TextInputProps) {
  return <Field type="password" label="Current password" autoComplete="current-password" {...props} />;
}

export function NewPasswordField(props: TextInputProps) {
  const description = "At least 8 characters, and not a common one.";
  return <Field type="password" autoComplete="new-password" description={description} {...props} />;
}

export function CodeField(props: TextInputProps) {
  return <Field label="Code" autoComplete="one-time-code" inputMode="numeric" {...props} />;
}
