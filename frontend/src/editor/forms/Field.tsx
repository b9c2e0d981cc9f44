/** A form made from a JSON Schema. */

import { Checkbox } from "@mantine/core";
import { IconBraces } from "@tabler/icons-react";
import { useState } from "react";
import { isObject } from "../../api/json";
import type { Schema } from "../../graph/taskTypes";
import { IconButton } from "../../ui/IconButton";
import { patched } from "../edits/tasks";
import { asOptions, ConnectionChoice, OneOf, PlaybookChoice, TaskChoice } from "./Choices";
import { ListControl, MapControl } from "./Collections";
import { CommitInput } from "./CommitInput";
import { Frame } from "./Frame";
import classes from "./forms.module.css";
import { labelOf, takesTemplates } from "./schema";
import { MoreButton } from "./TextButtons";
import { TextControl } from "./TextControl";
import { holdsTemplate } from "./text";

export interface ControlProps {
  /** As `simplify` gives it. */
  schema: Schema;
  /** `undefined` leaves the setting out, so that its default holds. */
  value: unknown;
  onChange(value: unknown): void;
  path: string;
  label: string;
  required?: boolean;
  /** The least height of a box for text. */
  lines?: number;
  onPaste?(text: string): boolean;
}

function EnumChoice({ schema, value, ...props }: ControlProps) {
  return <OneOf {...props} value={value ?? schema.default} options={asOptions(schema.enum ?? [])} />;
}

function Tick({ schema, value, onChange, label }: ControlProps) {
  const checked = Boolean(value ?? schema.default);
  return (
    <Checkbox
      size="xs"
      label={label}
      checked={checked}
      onChange={() => onChange(!checked === schema.default ? undefined : !checked)}
    />
  );
}

function PortName({ value, onChange, label }: ControlProps) {
  return <CommitInput aria-label={label} value={String(value ?? "")} onCommit={onChange} />;
}

/** Settings that are left out altogether until they are switched on. */
function Section({ label, required, ...props }: ControlProps) {
  const on = required || props.value != null;
  return (
    <>
      {!required && (
        <Checkbox size="xs" label={label} checked={on} onChange={() => props.onChange(on ? undefined : {})} />
      )}
      {on && (
        <div className={classes.section}>
          <Fields {...props} />
        </div>
      )}
    </>
  );
}

const BY_WIDGET = {
  task: TaskChoice,
  connection: ConnectionChoice,
  playbook: PlaybookChoice,
  port: PortName,
};

function controlFor(schema: Schema) {
  if (schema.type === "array")
    return schema.items?.type || schema.items?.properties ? ListControl : TextControl;
  if (schema.type === "object") return schema.properties ? Section : MapControl;
  if (schema.type === "boolean") return Tick;
  if (schema.enum) return EnumChoice;
  return BY_WIDGET[schema["x-widget"] as keyof typeof BY_WIDGET] ?? TextControl;
}

export function Control(props: ControlProps) {
  const Chosen = controlFor(props.schema);
  return <Chosen {...props} />;
}

function fits({ type }: Schema, value: unknown): boolean {
  if (value == null) return true;
  if (type === "array") return Array.isArray(value);
  return type === "object" ? isObject(value) : typeof value === (type ?? "string") && !holdsTemplate(value);
}

/** A labelled setting. Unless it is never rendered, its control can give way to an expression. */
export function Field(props: ControlProps & { help?: string }) {
  const { schema, value, onChange, path, label, help = schema.description } = props;
  const [asked, setAsked] = useState(false);
  const Chosen = controlFor(schema);
  const asText = Chosen !== TextControl && (asked || !fits(schema, value));
  const switches =
    Chosen !== TextControl &&
    (asText || (takesTemplates(schema) && Chosen !== Section && schema.items?.["x-widget"] !== "port"));
  const toggle = switches && (
    <IconButton
      label={asText ? `Use the form for ${label}` : `Use an expression for ${label}`}
      icon={IconBraces}
      size={20}
      variant={asText ? "light" : "subtle"}
      color={asText ? "accent" : "gray"}
      className={classes.toggle}
      onClick={() => {
        if (!fits(schema, value)) onChange(undefined);
        setAsked(!asText);
      }}
    />
  );
  const bare = !asText && (Chosen === Tick || (Chosen === Section && !props.required));
  const nested = !asText && (Chosen === Section || !!schema.items?.properties);
  return (
    <Frame {...{ path, label, help, bare, nested }} action={toggle}>
      {asText ? <TextControl {...props} schema={{ default: schema.default }} /> : <Chosen {...props} />}
      {bare && toggle}
    </Frame>
  );
}

const FIRST_SHOWN = 4;

interface FieldsProps extends Omit<ControlProps, "label" | "required"> {
  /** Which settings, and in what order. By default all. */
  only?: string[];
}

/** An object's settings. Of a long form, those that are not in use are folded away. */
export function Fields({ schema, value, onChange, path, only, onPaste }: FieldsProps) {
  const object = isObject(value) ? value : {};
  const properties = schema.properties ?? {};
  const unknown = only ? [] : Object.keys(object).filter((key) => !Object.hasOwn(properties, key));
  const keys = only ?? [...Object.keys(properties), ...unknown];
  const [unfolded, setUnfolded] = useState(keys.length <= FIRST_SHOWN + 1);
  // A setting that is emptied must not vanish while it has the focus.
  const [used] = useState(new Set<string>());
  for (const key of Object.keys(object)) used.add(key);
  const shown = keys.filter(
    (key, index) => unfolded || index < FIRST_SHOWN || used.has(key) || schema.required?.includes(key),
  );
  const folded = keys.filter((key) => !shown.includes(key)).map((key) => labelOf(key, properties[key] ?? {}));
  return (
    <>
      {shown.map((key) => {
        const part = unknown.includes(key)
          ? { title: key, description: "Empty the box to remove this setting." }
          : (properties[key] ?? {});
        return (
          <Field
            key={key}
            schema={part}
            value={object[key]}
            onChange={(next) => onChange(patched(object, { [key]: next }))}
            path={path ? `${path}.${key}` : key}
            label={labelOf(key, part)}
            required={schema.required?.includes(key)}
            onPaste={part["x-widget"] === "url" ? onPaste : undefined}
          />
        );
      })}
      {folded.length > 0 && <MoreButton names={folded} onClick={() => setUnfolded(true)} />}
    </>
  );
}
