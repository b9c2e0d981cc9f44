import { Code, Group, Image, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { offerTotp, turnOffTotp, turnOnTotp } from "../api/generated";
import { Pending } from "../ui/Pending";
import { CodeField, CurrentPasswordField } from "./fields";
import { ServerForm } from "./ServerForm";
import { ShownOnce } from "./ShownOnce";

export function TurnOnTotp({ onDone }: { onDone(): void }) {
  // Each answer is a new secret, so it must not be fetched again while the user is in their app.
  const query = useQuery({
    queryKey: ["totp"],
    queryFn: () => offerTotp(),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const offer = query.data;
  const [recoveryCodes, setRecoveryCodes] = useState<string[]>();
  const form = useForm({ initialValues: { code: "", currentPassword: "" } });

  if (recoveryCodes) {
    return (
      <ShownOnce label="recovery codes" secret={recoveryCodes.join("\n")} onDone={onDone}>
        It is on. Keep these recovery codes somewhere safe: each signs you in once if you lose your app, and
        they are not shown again.
      </ShownOnce>
    );
  }
  if (!offer) return <Pending query={query} />;
  const send = async (values: typeof form.values) =>
    setRecoveryCodes((await turnOnTotp({ secret: offer.secret, ...values })).recoveryCodes);
  return (
    <ServerForm form={form} send={send} action="Verify" onCancel={onDone}>
      <Group wrap="nowrap">
        <Image
          src={offer.qrCode}
          alt="A QR code of the key"
          w={168}
          h={168}
          flex="none"
          bg="white"
          radius="sm"
        />
        <Stack gap="xs">
          <Text size="sm">Scan this with an authenticator app, or type in the key.</Text>
          <Code style={{ userSelect: "all" }}>{offer.secret.replace(/.{4}(?!$)/g, "$& ")}</Code>
        </Stack>
      </Group>
      <CodeField
        description="The six digits that the app now shows."
        autoFocus
        {...form.getInputProps("code")}
      />
      <CurrentPasswordField {...form.getInputProps("currentPassword")} />
    </ServerForm>
  );
}

export function TurnOffTotp({ onDone }: { onDone(): void }) {
  const form = useForm({ initialValues: { currentPassword: "" } });
  return (
    <ServerForm
      form={form}
      send={(values) => turnOffTotp(values).then(onDone)}
      action="Confirm"
      onCancel={onDone}
    >
      <CurrentPasswordField data-autofocus {...form.getInputProps("currentPassword")} />
    </ServerForm>
  );
}
