import { Button, Divider, Modal, Paper, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { changePassword, getAccount } from "../api/generated";
import { notify } from "../ui/notify";
import { Pending } from "../ui/Pending";
import { CurrentPasswordField, NewPasswordField } from "./fields";
import { Section } from "./Section";
import { ServerForm } from "./ServerForm";
import { TurnOffTotp, TurnOnTotp } from "./Totp";

export function AccountTab() {
  const query = useQuery({ queryKey: ["account"], queryFn: () => getAccount() });
  const user = query.data;
  const [dialog, setDialog] = useState<"password" | "totpOn" | "totpOff">();
  const close = () => {
    setDialog(undefined);
    query.refetch();
  };
  const opens = (name: typeof dialog, label: string) => (
    <Button variant="default" onClick={() => setDialog(name)}>
      {label}
    </Button>
  );

  if (!user) return <Pending query={query} />;
  return (
    <Paper withBorder p="lg" maw={720}>
      <Stack>
        <Section title={user.username} description={`Your role is ${user.role}.`} />
        <Divider />
        {user.hasPassword ? (
          <>
            <Section
              title="Password"
              description="Changing it signs you out of your other browsers."
              actions={opens("password", "Change password")}
            />
            <Divider />
            <Section
              title={`Two-step sign-in is ${user.hasSecondFactor ? "on" : "off"}`}
              description="With it, signing in also takes a code from an authenticator app."
              actions={user.hasSecondFactor ? opens("totpOff", "Turn off") : opens("totpOn", "Turn on")}
            />
          </>
        ) : (
          <Section
            title="Single sign-on"
            description="Your provider keeps your password and second factor."
          />
        )}
      </Stack>
      <Modal opened={dialog === "password"} onClose={close} title="Change your password">
        <PasswordForm onDone={close} />
      </Modal>
      <Modal
        opened={dialog === "totpOn"}
        onClose={close}
        title="Turn on two-step sign-in"
        closeOnClickOutside={false}
      >
        <TurnOnTotp onDone={close} />
      </Modal>
      <Modal opened={dialog === "totpOff"} onClose={close} title="Turn off two-step sign-in">
        <TurnOffTotp onDone={close} />
      </Modal>
    </Paper>
  );
}

function PasswordForm({ onDone }: { onDone(): void }) {
  const form = useForm({ initialValues: { currentPassword: "", password: "" } });
  async function send(values: typeof form.values) {
    await changePassword(values);
    notify("Your password is changed.");
    onDone();
  }
  return (
    <ServerForm form={form} send={send} action="Save" onCancel={onDone}>
      <CurrentPasswordField data-autofocus {...form.getInputProps("currentPassword")} />
      <NewPasswordField label="New password" {...form.getInputProps("password")} />
    </ServerForm>
  );
}
