import { Stack } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Heading, type HeadingProps } from "./Heading";

export function usePageTitle(title: string): void {
  useDocumentTitle(`${title} · Anabranch`);
}

/** The frame of every page that is not a canvas. */
export function Page({ children, ...heading }: HeadingProps & { children?: ReactNode }) {
  usePageTitle(heading.title);
  return (
    <Stack px="xl" py="lg" maw={1400} mx="auto">
      <Heading {...heading} />
      {children}
    </Stack>
  );
}
