import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Heading, type HeadingProps } from "../ui/Heading";

export function Section({ children, ...heading }: HeadingProps & { children?: ReactNode }) {
  return (
    <Stack component="section" gap="sm">
      <Heading order={2} {...heading} />
      {children}
    </Stack>
  );
}
