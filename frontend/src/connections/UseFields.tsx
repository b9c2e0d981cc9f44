import { Checkbox, MultiSelect, NativeSelect, NumberInput, SimpleGrid, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { usePlaybookOptions } from "../api/playbooks";
import { PERIODS, periodName } from "./kinds";
import type { Values } from "./values";

/** How fast a connection may be used, by which playbooks, and how it is tested. */
export function UseFields({ form }: { form: UseFormReturnType<Values> }) {
  const { rateLimit, isKept, auth } = form.values;
  const playbooks = usePlaybookOptions();
  const periods = [...new Set([...PERIODS.keys(), Number(rateLimit.seconds)])];
  return (
    <>
      <SimpleGrid cols={2} spacing="sm">
        <SimpleGrid cols={2} spacing="xs">
          <NumberInput
            label="Rate limit"
            placeholder="None"
            min={1}
            allowDecimal={false}
            allowNegative={false}
            hideControls
            {...form.getInputProps("rateLimit.requests")}
          />
          <NativeSelect
            label={auth.kind === "smtp" ? "Emails per" : "Requests per"}
            data={periods.map((seconds) => ({ value: String(seconds), label: periodName(seconds) }))}
            {...form.getInputProps("rateLimit.seconds")}
          />
        </SimpleGrid>
        {auth.kind !== "smtp" && auth.kind !== "url" && (
          <TextInput
            label="Path to test"
            placeholder="/account"
            spellCheck={false}
            {...form.getInputProps("testPath")}
          />
        )}
      </SimpleGrid>
      <Checkbox
        label="Only some playbooks may use it"
        mt={4}
        {...form.getInputProps("isKept", { type: "checkbox" })}
      />
      {isKept && (
        <MultiSelect
          aria-label="Playbooks that may use it"
          placeholder="Choose playbooks"
          nothingFoundMessage="No playbook has that name"
          data={playbooks}
          searchable
          {...form.getInputProps("playbooks")}
        />
      )}
    </>
  );
}
