import { Text, TextInput, Tooltip } from "@mantine/core";
import { IconSearch, IconTrash } from "@tabler/icons-react";
import { useState } from "react";
import { deleteSavedTask } from "../../api/generated";
import { stringifyJson } from "../../api/json";
import { TaskIcon } from "../../graph/TaskIcon";
import { change } from "../../ui/change";
import { confirm } from "../../ui/confirm";
import { IconButton } from "../../ui/IconButton";
import { add } from "../actions";
import { TEMPLATE_MEDIA_TYPE } from "../canvas/drops";
import classes from "../editor.module.css";
import { type Entry, SAVED, search, useEntries } from "./entries";

async function forget({ id, title }: Entry): Promise<void> {
  const message = "It leaves everyone's palette. Playbooks that use it keep their copies.";
  if (await confirm({ title: `Delete “${title}”?`, message, action: "Delete", danger: true }))
    await change("saved-tasks", deleteSavedTask(id));
}

function Item({ entry }: { entry: Entry }) {
  return (
    <li className={classes.paletteRow}>
      <Tooltip
        label={entry.summary}
        disabled={!entry.summary}
        position="right"
        multiline
        maw={240}
        openDelay={500}
      >
        <button
          type="button"
          className={classes.paletteItem}
          data-hint={entry.keywords[0]}
          draggable
          onDragStart={(event) =>
            event.dataTransfer.setData(TEMPLATE_MEDIA_TYPE, stringifyJson(entry.template))
          }
          onClick={() => add(entry.template)}
        >
          <TaskIcon type={entry} size={22} />
          <span>{entry.title}</span>
        </button>
      </Tooltip>
      {entry.category === SAVED && (
        <IconButton
          label={`Delete ${entry.title}`}
          icon={IconTrash}
          size={24}
          onClick={() => forget(entry)}
        />
      )}
    </li>
  );
}

export function Palette() {
  const [query, setQuery] = useState("");
  const found = search(useEntries(), query);
  const groups = Map.groupBy(found, (entry) => (query ? "Best matches first" : entry.category));
  return (
    <aside className={classes.palette} aria-label="Palette" data-panel>
      <TextInput
        type="search"
        size="xs"
        aria-label="Search tasks"
        placeholder="Search tasks"
        leftSection={<IconSearch size={14} />}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        m={8}
        mb={0}
        onKeyDown={(event) => event.key === "Enter" && found[0] && add(found[0].template)}
      />
      <div className={classes.scroll}>
        {[...groups].map(([category, entries]) => (
          <section key={category}>
            <h2 className={classes.paletteHeading}>{category}</h2>
            <ul className={classes.plainList}>
              {entries.map((entry) => (
                <Item key={entry.id} entry={entry} />
              ))}
            </ul>
          </section>
        ))}
        {!found.length && (
          <Text size="xs" c="dimmed" p="sm">
            Nothing matches. To call a service, use HTTP. For your own logic, use Python.
          </Text>
        )}
      </div>
    </aside>
  );
}
