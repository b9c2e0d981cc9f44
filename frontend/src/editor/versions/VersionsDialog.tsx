import { Button, Group, Modal, Text, UnstyledButton } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { listVersions, restoreVersion } from "../../api/generated";
import { versionQuery } from "../../api/playbooks";
import { EmptyState } from "../../ui/EmptyState";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { Loading } from "../../ui/Loading";
import { notify, notifyError } from "../../ui/notify";
import { Time } from "../../ui/Time";
import { changeOnServer } from "../draft/session";
import { OneOf } from "../forms/Choices";
import { editor, useEditor } from "../store";
import { Comparison } from "./Comparison";
import classes from "./versions.module.css";

const DRAFT = 0;

function useDocumentOf(number: number | undefined) {
  const { id, document } = useEditor();
  const { data } = useQuery(versionQuery(id, number));
  return number === DRAFT ? document : data;
}

export function VersionsDialog({ onClose }: { onClose(): void }) {
  const { id, editable } = editor();
  const list = useQuery({
    queryKey: ["playbooks", id, "versions"],
    queryFn: () => listVersions(id, { limit: 500 }),
    gcTime: 0,
  });
  const versions = list.data?.results ?? [];
  const [picked, setPicked] = useState<number>();
  const [other, setOther] = useState(DRAFT);
  const chosen = picked ?? versions[0]?.number;
  const [before, after] = [useDocumentOf(chosen), useDocumentOf(other)];
  const restore = useMutation({
    mutationFn: (number: number) => changeOnServer((revision) => restoreVersion(id, number, { revision })),
    onSuccess(_, number) {
      notify(`The draft is now version ${number}. Publish it to make runs use it, or undo.`);
      onClose();
    },
    onError: notifyError,
  });
  return (
    <Modal
      opened
      onClose={onClose}
      title="Versions"
      size={versions.length ? "100%" : "md"}
      xOffset={24}
      yOffset={24}
    >
      <ErrorAlert error={list.error} />
      {list.isPending && <Loading />}
      {list.data && !chosen && (
        <EmptyState title="Nothing is published yet">
          Each time you publish, a version is kept here.
        </EmptyState>
      )}
      {chosen && (
        <>
          <Group gap="xs" mb="xs">
            <Text size="sm">What changed from version {chosen} to</Text>
            <OneOf
              label="Compare with"
              options={[
                [String(DRAFT), "the draft"],
                ...versions.map(({ number }): [string, string] => [String(number), `version ${number}`]),
              ]}
              value={other}
              onChange={(number) => setOther(Number(number))}
            />
            {editable && (
              <Button
                ml="auto"
                variant="default"
                loading={restore.isPending}
                onClick={() => restore.mutate(chosen)}
              >
                Restore version {chosen} as the draft
              </Button>
            )}
          </Group>
          <div className={classes.columns}>
            <section className={classes.column} aria-label="Published versions" style={{ width: 200 }}>
              {versions.map(({ number, note, publishedBy, createdAt }) => (
                <UnstyledButton
                  key={number}
                  className={classes.item}
                  aria-pressed={number === chosen}
                  onClick={() => setPicked(number)}
                >
                  <b>Version {number}</b>
                  <Text span display="block" size="xs">
                    {note}
                  </Text>
                  <Text span display="block" size="xs" c="dimmed">
                    {publishedBy}, <Time value={createdAt} />
                  </Text>
                </UnstyledButton>
              ))}
            </section>
            {before && after ? (
              <Comparison key={`${chosen} ${other}`} before={before} after={after} />
            ) : (
              <Loading />
            )}
          </div>
        </>
      )}
    </Modal>
  );
}
