/** An ISO 8601 time, or milliseconds since 1970. */
export type Moment = string | number;

const SECOND = 1000;
const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const numbers = new Intl.NumberFormat("en");
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});

export const toMs = (moment: Moment): number => new Date(moment).getTime();
export const formatCount = (count: number): string => numbers.format(count);
export const formatTime = (moment: Moment): string => full.format(toMs(moment));

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${count === 1 ? noun : `${noun}s`}`;
}

/** The time of day, with the date unless that is today. */
export function formatClock(moment: Moment): string {
  const date = new Date(moment);
  return (date.toDateString() === new Date().toDateString() ? clock : calendar).format(date);
}

export function formatRelative(moment: Moment, now: number): string {
  const ahead = toMs(moment) - now;
  const gap = Math.abs(ahead);
  if (gap < MINUTE) return ahead > 5 * SECOND ? "in under a minute" : "just now";
  if (gap < HOUR) return relative.format(Math.trunc(ahead / MINUTE), "minute");
  if (gap < DAY) return relative.format(Math.trunc(ahead / HOUR), "hour");
  return gap < 7 * DAY ? relative.format(Math.trunc(ahead / DAY), "day") : formatClock(moment);
}

export function formatDuration(ms: number): string {
  const two = (large: number, largeName: string, small: number, smallName: string) =>
    `${Math.floor(ms / large)} ${largeName} ${Math.floor((ms % large) / small)} ${smallName}`;
  if (ms < SECOND) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < MINUTE) return `${(ms / SECOND).toFixed(1)} s`;
  if (ms < HOUR) return two(MINUTE, "min", SECOND, "s");
  return ms < DAY ? two(HOUR, "h", MINUTE, "min") : two(DAY, "d", HOUR, "h");
}

export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** An ISO time as the value of a `datetime-local` input, which has no zone. */
export function toLocalInput(iso: string | null | undefined): string {
  const date = new Date(iso ?? Number.NaN);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toJSON()?.slice(0, 16) ?? "";
}
