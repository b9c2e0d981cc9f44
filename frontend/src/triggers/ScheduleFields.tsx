import { Group, Paper, Select, Text, Textarea, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { previewSchedule, type TriggerMissed, type TriggerOverlap } from "../api/generated";
import { ErrorAlert } from "../ui/ErrorAlert";
import { Folded } from "../ui/Folded";
import { toLocalInput } from "../ui/format";
import { TimingFields } from "./TimingFields";
import type { FieldsProps, Settings } from "./TriggerDialog";

const MISSED: { value: TriggerMissed; label: string }[] = [
  { value: "once", label: "Run once to catch up" },
  { value: "all", label: "Run for each, up to 100" },
  { value: "skip", label: "Skip them" },
];
const OVERLAP: { value: TriggerOverlap; label: string }[] = [
  { value: "skip", label: "Skip this time" },
  { value: "allow", label: "Start another" },
];

export function ScheduleFields({
  settings,
  change,
  input,
  onInput,
}: FieldsProps & { input: string; onInput(text: string): void }) {
  const moment = (key: "startsAt" | "expiresAt") => ({
    type: "datetime-local",
    description: "In this browser’s time",
    defaultValue: toLocalInput(settings[key]),
    onChange: (event: { currentTarget: HTMLInputElement }) =>
      change({ [key]: new Date(event.currentTarget.value).toJSON() }),
  });

  return (
    <>
      <TimingFields settings={settings} change={change} />
      <Preview settings={settings} />
      <Folded
        label="Start, expiry, input and missed times"
        inUse={!!(settings.startsAt || settings.expiresAt || input)}
      >
        <Group grow>
          <TextInput label="Starts" {...moment("startsAt")} />
          <TextInput label="Expires" {...moment("expiresAt")} />
        </Group>
        <Group grow>
          <Select
            label="Times missed while stopped"
            allowDeselect={false}
            data={MISSED}
            value={settings.missed ?? "once"}
            onChange={(missed) => missed && change({ missed })}
          />
          <Select
            label="If the last run has not ended"
            allowDeselect={false}
            data={OVERLAP}
            value={settings.overlap ?? "skip"}
            onChange={(overlap) => overlap && change({ overlap })}
          />
        </Group>
        <Textarea
          label="Input"
          description="JSON for each run. Left empty, a run gets its due time as scheduledFor."
          autosize
          minRows={2}
          maxRows={8}
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
          value={input}
          onChange={(event) => onInput(event.currentTarget.value)}
        />
      </Folded>
    </>
  );
}

function Preview({ settings: { cron, timeZone, every, startsAt, expiresAt } }: { settings: Settings }) {
  const [timing] = useDebouncedValue(JSON.stringify({ cron, timeZone, every, startsAt, expiresAt }), 250);
  const { data, error } = useQuery({
    queryKey: ["triggers", "preview", timing],
    queryFn: () => previewSchedule(JSON.parse(timing)),
    placeholderData: keepPreviousData,
  });
  if (error) return <ErrorAlert error={error} />;
  const format = new Intl.DateTimeFormat(undefined, {
    ...({ weekday: "short", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" } as const),
    second: every && every % 60 ? "2-digit" : undefined,
    hourCycle: "h23",
    timeZone: every ? undefined : timeZone,
    timeZoneName: "short",
  });
  return (
    <Paper p="xs" mih={92} bg="var(--app-sunken)" role="status">
      <Text size="sm" fw={500}>
        {data?.summary}
      </Text>
      {data?.nextTimes.slice(0, 3).map((time) => (
        <Text key={time} size="xs" c="dimmed">
          {format.format(new Date(time))}
        </Text>
      ))}
      {data?.nextTimes.length === 0 && <Text size="xs">No time is due before it expires.</Text>}
    </Paper>
  );
}
