import { IconAlertTriangle, IconCalendarTime, IconWebhook } from "@tabler/icons-react";
import type { TriggerKind } from "../api/generated";
import { reread } from "../api/queryClient";

export const KINDS = {
  webhook: { title: "Webhook", icon: IconWebhook, about: "Another system calls an address" },
  schedule: { title: "Schedule", icon: IconCalendarTime, about: "At set times, or every so often" },
  failure: { title: "On failure", icon: IconAlertTriangle, about: "A run of another playbook fails" },
} as const satisfies Record<TriggerKind, unknown>;

export const ALL_KINDS = Object.keys(KINDS) as TriggerKind[];

export const refreshTriggers = () => reread("triggers", "list");
