import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { previewSetting } from "../../api/generated";
import { asText, parseJson, stringifyJson } from "../../api/json";
import { plural } from "../../ui/format";
import { onlySelected, useEditor } from "../store";
import { useTaskData } from "../trying/taskData";
import classes from "./forms.module.css";

const SHOWN_CHARACTERS = 400;

/** What a setting comes to on the data that the selected task would see. */
export function Preview({ value, widget }: { value: unknown; widget?: string }) {
  const { input, stamp, clipped, uncalled } = useTaskData();
  const editable = useEditor((state) => state.editable);
  // A loop's test reads the Join's own entry, which exists only in a run.
  const isLoopTest = useEditor((state) => widget === "condition" && onlySelected(state)?.type === "join");
  const [text] = useDebouncedValue(stringifyJson(value), 150);
  const { data } = useQuery({
    queryKey: ["preview", stamp, widget, text],
    queryFn: ({ signal }) => previewSetting({ text: parseJson(text), widget, data: input }, { signal }),
    enabled: editable && !!input,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  // Until an outside task has answered, nothing can be said of its fields.
  if (!data || !input || (uncalled && (data.error || data.value === null))) return null;
  if (data.error) {
    return isLoopTest ? null : (
      <p className={classes.message} data-severity="warning">
        On this data: {data.error}
      </p>
    );
  }
  const shown = asText(data.value) || '""';
  const size =
    Array.isArray(data.value) && !data.clipped && !clipped ? `${plural(data.value.length, "item")}: ` : "";
  return (
    <output className={classes.preview} aria-label="Preview">
      {size + shown.slice(0, SHOWN_CHARACTERS)}
    </output>
  );
}
