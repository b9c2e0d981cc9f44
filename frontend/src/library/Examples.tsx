import { Button, Card, Chip, Group, SimpleGrid, Text, Title } from "@mantine/core";
import { IconPlayerPlay, IconPlug } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { createPlaybook, type Example, listExamples, publishPlaybook, startRun } from "../api/generated";
import { useCan } from "../api/session";
import { notifyError } from "../ui/notify";
import { Pending } from "../ui/Pending";

/** Adds an example to the library, and returns the page to go to. */
async function add({ document }: Example, then: "open" | "run"): Promise<string> {
  const { id } = await createPlaybook({ document });
  if (then === "open") return `/playbooks/${id}`;
  await publishPlaybook(id, {});
  const run = await startRun(id, { input: document.sampleInput ?? {} });
  return `/runs/${run.id}`;
}

function ExampleCard({ example }: { example: Example }) {
  const navigate = useNavigate();
  const canEdit = useCan("editor");
  const use = useMutation({
    mutationFn: (then: "open" | "run") => add(example, then),
    onSuccess: (page) => navigate(page),
    onError: notifyError,
  });
  const button = (then: "open" | "run") => ({
    loading: use.isPending && use.variables === then,
    onClick: () => use.mutate(then),
  });
  return (
    <Card
      component="article"
      withBorder
      padding="sm"
      bg="transparent"
      aria-label={example.name}
      style={{ borderColor: "var(--app-border)" }}
    >
      <Title order={2} size="md">
        {example.name}
      </Title>
      <Text size="sm" c="dimmed" mt={4} mb="sm" lineClamp={4} title={example.description}>
        {example.description}
      </Text>
      <Group gap={6} mt="auto" wrap="nowrap">
        {canEdit && (
          <Button variant="default" flex="none" {...button("open")}>
            Open a copy
          </Button>
        )}
        {canEdit && !example.connections.length && (
          <Button variant="light" leftSection={<IconPlayerPlay size={14} />} {...button("run")}>
            Run it
          </Button>
        )}
        {example.connections.length > 0 && (
          <Group gap={4} c="dimmed" wrap="nowrap" ml={4}>
            <IconPlug size={14} />
            <Text size="xs" lineClamp={2}>
              Needs {example.connections.join(", ")}
            </Text>
          </Group>
        )}
      </Group>
    </Card>
  );
}

export function Examples() {
  const [tag, setTag] = useState("");
  const query = useQuery({
    queryKey: ["examples"],
    queryFn: () => listExamples(),
    staleTime: "static",
  });
  const data = query.data;
  if (!data) return <Pending query={query} />;
  const byTag = Map.groupBy(
    data.results.flatMap(({ tags }) => tags),
    (name) => name,
  );
  const shared = [...byTag].filter(([, uses]) => uses.length > 1).map(([name]) => name);
  return (
    <>
      <Chip.Group value={tag} onChange={(next) => setTag(next as string)}>
        <Group gap={6} role="radiogroup" aria-label="Topic">
          {["", ...shared].map((name) => (
            <Chip key={name} value={name} size="xs" radius="sm" variant="light">
              {name || "All"}
            </Chip>
          ))}
        </Group>
      </Chip.Group>
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="sm">
        {data.results
          .filter(({ tags }) => !tag || tags.includes(tag))
          .map((example) => (
            <ExampleCard key={example.id} example={example} />
          ))}
      </SimpleGrid>
    </>
  );
}
