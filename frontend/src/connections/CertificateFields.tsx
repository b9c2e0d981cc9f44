import { Textarea } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { Folded } from "../ui/Folded";
import type { Connection } from "./kinds";
import type { Values } from "./values";

const CERTIFICATE = "-----BEGIN CERTIFICATE-----";
const PEM = { rows: 3, spellCheck: false, styles: { input: { fontFamily: "monospace", fontSize: 11 } } };

export function CertificateFields({ form, saved }: { form: UseFormReturnType<Values>; saved?: Connection }) {
  const hasKey = !!saved?.clientCertificate && saved.missingSecret !== "client key";

  return (
    <Folded
      label="Certificates"
      inUse={!!(saved?.caCertificate || saved?.clientCertificate)}
      hasError={["caCertificate", "clientCertificate", "clientKey"].some((name) => form.errors[name])}
    >
      <Textarea
        label="Private certificate authority"
        description="For a service whose certificate your own organisation issued."
        placeholder={CERTIFICATE}
        {...PEM}
        {...form.getInputProps("caCertificate")}
      />
      <Textarea
        label="Client certificate"
        description="For a service that asks who is calling (mutual TLS)."
        placeholder={CERTIFICATE}
        {...PEM}
        {...form.getInputProps("clientCertificate")}
      />
      <Textarea
        label="Client key"
        placeholder={hasKey ? "Saved. Paste another to replace it" : "-----BEGIN PRIVATE KEY-----"}
        autoComplete="off"
        {...PEM}
        {...form.getInputProps("clientKey")}
      />
    </Folded>
  );
}
