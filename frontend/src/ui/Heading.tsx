import { Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

export interface HeadingProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

/** Of a page, or with `order` 2 of a part of one. */
export function Heading({ title, description, actions, order = 1 }: HeadingProps & { order?: 1 | 2 }) {
  return (
    <Group justify="space-between" align={order === 1 ? "flex-start" : "center"} wrap="nowrap" gap="xl">
      <div>
        <Title order={order}>{title}</Title>
        {description && (
          <Text size="sm" c="dimmed" mt={2}>
            {description}
          </Text>
        )}
      </div>
      {actions && (
        <Group gap="xs" flex="none">
          {actions}
        </Group>
      )}
    </Group>
  );
}
