import { Button, Group, Pill, Select, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { getPlaybook, listPlaybooks } from "../api/generated";
import { toLocalInput } from "../ui/format";
import { SearchInput } from "../ui/SearchInput";
import { useUrlState } from "../ui/useUrlState";
import { shortId, TRIGGERS } from "./labels";
import { PERIODS } from "./periods";
import { RUN_STATUSES } from "./statuses";

export const FILTERS = [
  "q",
  "playbook",
  "status",
  "trigger",
  "period",
  "since",
  "until",
  "parent",
  "rerunOf",
];
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));

const CUSTOM = "custom";
const select = { size: "xs", w: 136, clearable: true, clearButtonProps: { "aria-label": "Clear" } } as const;

function PlaybookSelect({
  value,
  onChange,
}: {
  value: string | undefined;
  onChange(id: string | null): void;
}) {
  const [typed, setTyped] = useState("");
  const chosen = useQuery({
    queryKey: ["playbooks", value, "name"],
    queryFn: value ? () => getPlaybook(value) : skipToken,
  }).data;
  const [q] = useDebouncedValue(typed === chosen?.name ? "" : typed, 200);
  const found = useQuery({
    queryKey: ["playbooks", "choices", q],
    queryFn: () => listPlaybooks({ q: q || undefined }),
    placeholderData: keepPreviousData,
  });
  const names = new Map(
    [...(chosen ? [chosen] : []), ...(found.data?.results ?? [])].map(({ id, name }) => [id, name]),
  );
  return (
    <Select
      {...select}
      w={190}
      aria-label="Playbook"
      placeholder="Any playbook"
      searchable
      nothingFoundMessage="No playbook has that name"
      onSearchChange={setTyped}
      data={[...names].map(([id, name]) => ({ value: id, label: name }))}
      value={value ?? null}
      onChange={onChange}
    />
  );
}

/** The URL has an exact time, and the field shows it in the browser's time zone. */
function TimeInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string | undefined;
  onChange(iso: string | null): void;
}) {
  return (
    <TextInput
      size="xs"
      type="datetime-local"
      aria-label={label}
      title={label}
      defaultValue={toLocalInput(value)}
      onChange={({ currentTarget }) => onChange(new Date(currentTarget.value).toJSON())}
    />
  );
}

export function RunFilters() {
  const [url, setUrl] = useUrlState();
  const period = url.since || url.until ? CUSTOM : url.period;
  return (
    <Group gap="xs">
      <SearchInput
        label="Find text in the input"
        value={url.q ?? ""}
        onChange={(q) => setUrl({ q })}
        flex="1 1 200px"
        maw={320}
      />
      <PlaybookSelect value={url.playbook} onChange={(playbook) => setUrl({ playbook })} />
      <Select
        {...select}
        aria-label="Status"
        placeholder="Any status"
        data={RUN_STATUSES}
        value={url.status ?? null}
        onChange={(status) => setUrl({ status })}
      />
      <Select
        {...select}
        aria-label="Trigger"
        placeholder="Any trigger"
        data={Object.entries(TRIGGERS).map(([value, label]) => ({ value, label }))}
        value={url.trigger ?? null}
        onChange={(trigger) => setUrl({ trigger })}
      />
      <Select
        {...select}
        aria-label="Time"
        placeholder="Any time"
        data={[...PERIODS, { value: CUSTOM, label: "Between…" }]}
        value={period ?? null}
        onChange={(next) => setUrl({ period: next, since: null, until: null })}
      />
      {period === CUSTOM && (
        <Group gap="xs">
          <TimeInput
            label="Started after"
            value={url.since}
            onChange={(since) => setUrl({ since, period })}
          />
          and
          <TimeInput
            label="Started before"
            value={url.until}
            onChange={(until) => setUrl({ until, period })}
          />
        </Group>
      )}
      {url.parent && <Pill>Called by {shortId(url.parent)}</Pill>}
      {url.rerunOf && <Pill>Reruns of {shortId(url.rerunOf)}</Pill>}
      {FILTERS.some((name) => url[name]) && (
        <Button variant="subtle" onClick={() => setUrl(NO_FILTERS)}>
          Clear
        </Button>
      )}
    </Group>
  );
}
