/** Between the plain choices in a schedule's form, and the `cron` or `every` that is stored. */

export const UNITS = { seconds: 1, minutes: 60, hours: 3600, days: 86400 } as const;
export type Unit = keyof typeof UNITS;

export interface Weekly {
  /** "08:30" */
  time: string;
  /** "0" is Sunday. */
  days: string[];
}

export function largestUnit(seconds: number): Unit {
  return (Object.keys(UNITS) as Unit[]).findLast((unit) => seconds % UNITS[unit] === 0) ?? "seconds";
}

export function toCron({ time, days }: Weekly): string {
  const [hour, minute] = time.split(":").map(Number);
  return `${minute} ${hour} * * ${days.length === 7 ? "*" : days.toSorted().join(",")}`;
}

/** Null for an expression that says more than a time on some days of the week. */
export function toWeekly(cron: string): Weekly | null {
  const [, minute, hour, days] = cron.match(/^(\d\d?) (\d\d?) \* \* (\*|1-5|[0-6](?:,[0-6])*)$/) ?? [];
  if (!minute || !hour || !days) return null;
  const listed = { "*": "0,1,2,3,4,5,6", "1-5": "1,2,3,4,5" }[days] ?? days;
  return {
    time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`,
    days: [...new Set(listed.split(","))],
  };
}
