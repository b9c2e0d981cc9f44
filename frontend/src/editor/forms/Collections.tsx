import { TextInput } from "@mantine/core";
import { IconArrowUp, IconX } from "@tabler/icons-react";
import { useState } from "react";
import { isObject, objectOf, stringifyJson } from "../../api/json";
import type { Schema } from "../../graph/taskTypes";
import { IconButton } from "../../ui/IconButton";
import { freeName } from "../edits/tasks";
import { Control, type ControlProps, Fields } from "./Field";
import classes from "./forms.module.css";
import { portNames } from "./schema";
import { AddButton } from "./TextButtons";

function newItem(schema: Schema, ports: Set<string>): unknown {
  if (schema["x-widget"] === "port") return freeName(`case ${ports.size + 1}`, ports);
  if (!schema.properties) return "";
  const named = Object.entries(schema.properties).filter(([, part]) => part["x-widget"] === "port");
  return Object.fromEntries(named.map(([key, part]) => [key, newItem(part, ports)]));
}

export function ListControl({ schema, value, onChange, path, label }: ControlProps) {
  const given = value ?? schema.default;
  const items: unknown[] = Array.isArray(given) ? given : [];
  const itemSchema = schema.items ?? {};
  return (
    <>
      {items.map((item, index) => {
        const name = `${label} ${index + 1}`;
        const part = { schema: itemSchema, value: item, path: `${path}.${index}` };
        const set = (next: unknown) => onChange(items.with(index, next ?? ""));
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: an item has no identity but its place
          <div key={index} className={classes.row} data-card={itemSchema.properties && ""}>
            <div className={classes.stack}>
              {itemSchema.properties ? (
                <Fields {...part} onChange={set} />
              ) : (
                <Control {...part} label={name} onChange={set} />
              )}
            </div>
            <div className={classes.rowTools}>
              <IconButton
                label={`Remove ${name}`}
                icon={IconX}
                size={22}
                onClick={() => onChange(items.toSpliced(index, 1))}
              />
              {itemSchema.properties && index > 0 && (
                <IconButton
                  label={`Move ${name} up`}
                  icon={IconArrowUp}
                  size={22}
                  onClick={() => onChange(items.toSpliced(index - 1, 2, item, items[index - 1]))}
                />
              )}
            </div>
          </div>
        );
      })}
      <AddButton
        label={`Add to ${label}`}
        disabled={items.length >= (schema.maxItems ?? Number.POSITIVE_INFINITY)}
        onClick={() => onChange([...items, newItem(itemSchema, new Set(portNames(items, schema)))])}
      />
    </>
  );
}

type Row = [name: string, value: unknown];

const asObject = (rows: Row[]) => {
  const named = rows.filter(([name]) => name);
  return named.length ? objectOf(named) : undefined;
};

/** Names and values, such as headers. */
export function MapControl({ schema, value, onChange, path, label }: ControlProps) {
  // Rows that have no name yet, or another's, cannot be in the value, so they are kept here.
  const [typed, setTyped] = useState<Row[]>([]);
  const stored = isObject(value) ? Object.entries(value) : [];
  const rows = stringifyJson(asObject(typed)) === stringifyJson(asObject(stored)) ? typed : stored;
  const change = (next: Row[]) => {
    setTyped(next);
    if (stringifyJson(asObject(next)) !== stringifyJson(value)) onChange(asObject(next));
  };
  const valueSchema = isObject(schema.additionalProperties) ? schema.additionalProperties : {};
  return (
    <>
      {rows.map(([name, item], index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the name changes as it is typed
        <div key={index} className={classes.row}>
          <TextInput
            size="xs"
            w="36%"
            aria-label={`${label}: name ${index + 1}`}
            placeholder="Name"
            error={!!name && rows.findLastIndex(([other]) => other === name) > index && "Used twice"}
            value={name}
            onChange={(event) => change(rows.with(index, [event.target.value, item]))}
          />
          <div className={classes.stack}>
            <Control
              schema={valueSchema}
              value={item === "" ? undefined : item}
              path={`${path}.${name}`}
              label={`${label}: value ${index + 1}`}
              onChange={(next) => change(rows.with(index, [name, next === undefined ? "" : next]))}
            />
          </div>
          <div className={classes.rowTools}>
            <IconButton
              label={`Remove ${name || "this row"}`}
              icon={IconX}
              size={22}
              onClick={() => change(rows.toSpliced(index, 1))}
            />
          </div>
        </div>
      ))}
      <AddButton label={`Add to ${label}`} onClick={() => change([...rows, ["", ""]])} />
    </>
  );
}
