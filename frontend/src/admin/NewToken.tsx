import { NativeSelect, Select } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { createToken } from "../api/generated";
import { usePlaybookOptions } from "../api/playbooks";
import { reread } from "../api/queryClient";
import { useCan } from "../api/session";
import { DAY } from "../ui/format";
import { Field } from "./fields";
import { ServerForm } from "./ServerForm";
import { ShownOnce } from "./ShownOnce";

const LIFETIMES = [
  { value: "7", label: "In 7 days" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

export function NewToken({ onDone }: { onDone(): void }) {
  const [secret, setSecret] = useState<string>();
  const form = useForm({ initialValues: { name: "", days: "90", playbook: null as string | null } });
  const canRun = useCan("operator");
  const playbooks = usePlaybookOptions();

  async function send({ name, days, playbook }: typeof form.values) {
    const expiresAt = days ? new Date(Date.now() + Number(days) * DAY).toISOString() : null;
    setSecret((await createToken({ name, expiresAt, playbook })).token);
    await reread("tokens");
  }

  if (secret) {
    return (
      <ShownOnce label="token" secret={secret} onDone={onDone}>
        Copy the token now: it is not shown again.
      </ShownOnce>
    );
  }
  return (
    <ServerForm form={form} send={send} action="Create token" onCancel={onDone}>
      <Field label="Name" placeholder="What will use it" data-autofocus {...form.getInputProps("name")} />
      <NativeSelect label="Expires" data={LIFETIMES} {...form.getInputProps("days")} />
      {canRun && (
        <Select
          label="Limit to one playbook"
          description="It can then start that playbook and read the result, and nothing else."
          placeholder="No limit"
          searchable
          clearable
          clearButtonProps={{ "aria-label": "Remove the limit" }}
          nothingFoundMessage="No such playbook"
          data={playbooks}
          {...form.getInputProps("playbook")}
        />
      )}
    </ServerForm>
  );
}
