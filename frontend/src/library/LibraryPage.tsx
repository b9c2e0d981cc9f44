import { Button, Group, Select, Tabs } from "@mantine/core";
import { IconArchive, IconFileImport, IconPlus, IconSearchOff, IconSitemap } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { createPlaybook, listTags, type PlaybookSummary } from "../api/generated";
import { withParams } from "../api/request";
import { useCan } from "../api/session";
import { usePaged } from "../api/usePaged";
import { useRunChanges } from "../runs/useRunChanges";
import { EmptyState } from "../ui/EmptyState";
import { Heading } from "../ui/Heading";
import { notifyError } from "../ui/notify";
import { Page } from "../ui/Page";
import { SearchInput } from "../ui/SearchInput";
import { useUrlState } from "../ui/useUrlState";
import { Examples } from "./Examples";
import { ImportDialog } from "./ImportDialog";
import { LIBRARY_KEY, PlaybookTable } from "./PlaybookTable";

const BLANK = { format: 1, name: "Untitled playbook", tasks: [{ name: "Start", type: "start" }], links: [] };

function Playbooks({ archived }: { archived: boolean }) {
  const [{ q = "", tag }, setUrl] = useUrlState();
  const canEdit = useCan("editor");
  const list = usePaged<PlaybookSummary>(
    LIBRARY_KEY,
    withParams("/api/playbooks/", { q, tag, archived, order: "updated", limit: 50 }),
  );
  const tags = useQuery({ queryKey: ["playbooks", "tags"], queryFn: () => listTags() }).data?.results ?? [];
  useRunChanges(LIBRARY_KEY);

  const isFiltered = !!(q || tag);
  if (
    !archived &&
    !isFiltered &&
    list.query.isSuccess &&
    !list.query.isPlaceholderData &&
    !list.rows.length &&
    canEdit
  ) {
    return (
      <>
        <Heading
          order={2}
          title="Start from an example"
          description="There are no playbooks yet. Run one of these to see how it works, or draw your own with New playbook."
        />
        <Examples />
      </>
    );
  }
  const empty = isFiltered ? (
    <EmptyState
      icon={IconSearchOff}
      title="No playbook matches"
      action={
        <Button variant="default" onClick={() => setUrl({ q: null, tag: null })}>
          Clear the filters
        </Button>
      }
    />
  ) : archived ? (
    <EmptyState icon={IconArchive} title="Nothing is archived">
      Archive a playbook from its menu to put it away. It keeps its versions and runs.
    </EmptyState>
  ) : (
    <EmptyState icon={IconSitemap} title="No playbooks yet">
      Ask an editor to add one.
    </EmptyState>
  );
  return (
    <>
      <Group gap="xs">
        <SearchInput label="Search playbooks" value={q} onChange={(next) => setUrl({ q: next })} w={320} />
        <Select
          size="xs"
          aria-label="Tag"
          placeholder="Any tag"
          searchable
          clearable
          clearButtonProps={{ "aria-label": "Clear" }}
          nothingFoundMessage="No such tag"
          data={tags.map(({ name }) => name)}
          value={tag ?? null}
          onChange={(next) => setUrl({ tag: next })}
        />
      </Group>
      <PlaybookTable list={list} empty={empty} onTag={(next) => setUrl({ tag: next })} />
    </>
  );
}

export function LibraryPage() {
  const navigate = useNavigate();
  const [{ view }, setUrl] = useUrlState();
  const [importing, setImporting] = useState(false);
  const canEdit = useCan("editor");
  const create = useMutation({
    mutationFn: () => createPlaybook({ document: BLANK }),
    onSuccess: ({ id }) => navigate(`/playbooks/${id}`),
    onError: notifyError,
  });
  const tab = view === "examples" || view === "archived" ? view : "active";
  return (
    <Page
      title="Playbooks"
      actions={
        canEdit && (
          <>
            <Button
              variant="default"
              leftSection={<IconFileImport size={14} />}
              onClick={() => setImporting(true)}
            >
              Import
            </Button>
            <Button
              leftSection={<IconPlus size={14} />}
              loading={create.isPending}
              onClick={() => create.mutate()}
            >
              New playbook
            </Button>
          </>
        )
      }
    >
      <Tabs
        value={tab}
        onChange={(next) => setUrl({ view: next === "active" ? null : next, q: null, tag: null })}
        mt={-8}
      >
        <Tabs.List>
          <Tabs.Tab value="active">Library</Tabs.Tab>
          <Tabs.Tab value="examples">Examples</Tabs.Tab>
          <Tabs.Tab value="archived">Archived</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md" display="grid" style={{ gap: 12, gridTemplateColumns: "100%" }}>
          {tab === "examples" ? <Examples /> : <Playbooks key={tab} archived={tab === "archived"} />}
        </Tabs.Panel>
      </Tabs>
      {importing && <ImportDialog onClose={() => setImporting(false)} />}
    </Page>
  );
}
