import { Checkbox, MultiSelect, Select, Textarea, TextInput } from "@mantine/core";
import { asText, type JsonObject, objectOf } from "../api/json";
import { type InputField, own } from "../graph/document";

interface Props {
  fields: InputField[];
  /** Typed values stay text: the server converts and checks them. */
  values: JsonObject;
  errors?: Record<string, string | undefined>;

  onChange(values: JsonObject): void;
}

const HINTS: Record<string, string> = {
  array: "A JSON list",
  object: "A JSON object",
  table: "CSV, or a JSON list",
};

/** What a form holds before anyone touches it. */
export function initialValues(fields: InputField[]): JsonObject {
  return objectOf(
    fields.map((field) => [field.name, field.default ?? (field.type === "boolean" ? false : null)]),
  );
}

/** The controls for a playbook's `inputs`, or an approval's `fields`. */
export function DeclaredFields({ fields, values, errors, onChange }: Props) {
  return fields.map((field) => (
    <Control
      key={field.name}
      field={field}
      value={own(values, field.name)}
      error={own(errors, field.name)}
      onChange={(value) => onChange(objectOf([...Object.entries(values), [field.name, value]]))}
    />
  ));
}

interface ControlProps {
  field: InputField;
  value: unknown;
  error?: string;

  onChange(value: unknown): void;
}

function Control({ field, value, error, onChange }: ControlProps) {
  const { type = "string", options } = field;
  const named = { error, label: field.label || field.name, description: field.description };
  if (type === "boolean") {
    return (
      <Checkbox
        {...named}
        checked={value === true}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  }
  const common = { ...named, withAsterisk: field.required };
  if (Array.isArray(options) && options.length) {
    const byText = new Map(options.map((option) => [asText(option), option]));
    const data = [...byText.keys()];
    return type === "array" ? (
      <MultiSelect
        {...common}
        data={data}
        value={Array.isArray(value) ? value.map((item) => asText(item)) : []}
        onChange={(texts) => onChange(texts.map((text) => byText.get(text)))}
      />
    ) : (
      <Select
        {...common}
        data={data}
        value={value == null ? null : asText(value)}
        onChange={(text) => onChange(text === null ? null : byText.get(text))}
      />
    );
  }
  const typed = {
    ...common,
    value: asText(value ?? ""),
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  if (type === "date") return <TextInput {...typed} type="date" />;
  if (type === "number" || type === "integer") return <TextInput {...typed} inputMode="decimal" />;
  return (
    <Textarea {...typed} autosize minRows={type in HINTS ? 3 : 1} maxRows={12} placeholder={HINTS[type]} />
  );
}
