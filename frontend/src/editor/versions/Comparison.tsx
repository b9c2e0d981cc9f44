import { Badge, Text, UnstyledButton } from "@mantine/core";
import { useMemo, useState } from "react";
import { asText } from "../../api/json";
import { Canvas } from "../../graph/Canvas";
import type { PlaybookDocument } from "../../graph/document";
import { plural } from "../../ui/format";
import { compare } from "./differences";
import classes from "./versions.module.css";

const COLORS = { added: "green", removed: "red", changed: "yellow" };
const short = (value: unknown) => asText(value).slice(0, 600);

export function Comparison({ before, after }: { before: PlaybookDocument; after: PlaybookDocument }) {
  const { document, changes, differences } = useMemo(() => compare(before, after), [before, after]);
  const [selected, setSelected] = useState<string | null>(null);
  const links = changes.size - differences.filter((difference) => difference.task).length;
  return (
    <>
      <div className={classes.canvas}>
        <Canvas document={document} changes={changes} selected={selected} onSelect={setSelected} />
      </div>
      <section className={classes.column} aria-label="Differences">
        {!changes.size && !differences.length && (
          <Text size="sm" c="dimmed" p="xs">
            They are the same.
          </Text>
        )}
        {differences.map(({ task, change, settings }) => (
          <UnstyledButton
            key={task ?? ""}
            className={classes.item}
            aria-pressed={selected === task}
            onClick={() => setSelected(task ?? null)}
          >
            <Badge color={COLORS[change]} mr={6}>
              {change}
            </Badge>
            <b>{task ?? "Playbook"}</b>
            {settings.map((setting) => (
              <span key={setting.path} className={classes.setting}>
                {setting.path}
                {setting.before != null && <del>- {short(setting.before)}</del>}
                {setting.after != null && <ins>+ {short(setting.after)}</ins>}
              </span>
            ))}
          </UnstyledButton>
        ))}
        {links > 0 && (
          <Text size="sm" c="dimmed" p="xs">
            {plural(links, "link")} added or removed.
          </Text>
        )}
      </section>
    </>
  );
}
