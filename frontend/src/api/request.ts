import { parseJson } from "./json";
import { untilSignedIn } from "./signedOut";

export interface FieldError {
  field?: string | null;
  message: string;
  task?: string | null;
}

export interface Paged<T> {
  results: T[];
  next?: string | null;
}

interface ErrorBody {
  detail?: string;
  errors?: FieldError[];
}

/** A refusal from the server or, with status 0, no answer from it. */
export class ApiError extends Error {
  readonly status: number;
  readonly errors: FieldError[];

  constructor(status: number, body: ErrorBody) {
    super(body.detail ?? `The server answered with status ${status}.`);
    this.status = status;
    this.errors = body.errors ?? [];
  }

  /** Messages by field, as a form's `setErrors` takes them. */
  get fields(): Record<string, string> {
    return Object.fromEntries(this.errors.map((error) => [error.field ?? "", error.message]));
  }
}

async function send(url: string, init: RequestInit): Promise<Response> {
  const headers = new Headers(init.headers);
  if (typeof init.body === "string" && !headers.has("Content-Type"))
    headers.set("Content-Type", "application/json");
  headers.set("Accept", "application/json");
  headers.set("X-CSRFToken", document.cookie.match(/csrftoken=([^;]+)/)?.[1] ?? "");
  try {
    return await fetch(url, { ...init, headers });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new ApiError(0, { detail: "The server cannot be reached." });
  }
}

/** Every call of the generated client goes through here. */
export async function request<T>(url: string, init: RequestInit = {}): Promise<T> {
  let response = await send(url, init);
  while (response.status === 401 && !url.startsWith("/api/session/")) {
    await untilSignedIn();
    response = await send(url, init);
  }
  const text = await response.text();
  const body = text && response.headers.get("Content-Type")?.includes("json") ? parseJson(text) : undefined;
  if (!response.ok) throw new ApiError(response.status, body ?? {});
  return body as T;
}

type Params = Record<string, string | number | boolean | null | undefined>;

export function withParams(url: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length ? `${url}?${query}` : url;
}
