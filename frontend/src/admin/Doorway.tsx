import { Center, Group, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Heading } from "../ui/Heading";
import { usePageTitle } from "../ui/Page";

interface Props {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}

/** The frame of the pages that need no sign-in. */
export function Doorway({ title, description, children }: Props) {
  usePageTitle(title);
  return (
    <Center component="main" mih="100dvh" p="md" pb="12vh" bg="var(--app-sunken)">
      <Stack w={380} maw="100%" gap="lg">
        <Group justify="center" gap="xs">
          <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={28} height={28} />
          <Text size="xl" fw={600}>
            Anabranch
          </Text>
        </Group>
        <Paper withBorder p="xl" radius="md">
          <Stack>
            <Heading title={title} description={description} />
            {children}
          </Stack>
        </Paper>
      </Stack>
    </Center>
  );
}
