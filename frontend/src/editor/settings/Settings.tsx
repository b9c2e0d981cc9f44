import { Button, Divider, TagsInput, Textarea } from "@mantine/core";
import { useEffect, useRef } from "react";
import { plural } from "../../ui/format";
import { COMMANDS } from "../commands";
import classes from "../editor.module.css";
import { Field } from "../forms/Field";
import { Frame } from "../forms/Frame";
import { onlySelected, selectedTasks, show, useEditor } from "../store";
import { InputsForm, setOnDocument } from "./InputsForm";
import { LaneChoice } from "./LaneChoice";
import { TaskSettings } from "./TaskSettings";

function PlaybookSettings() {
  const { description, tags, maxConcurrentRuns } = useEditor((state) => state.document);
  const editable = useEditor((state) => state.editable);
  return (
    <fieldset disabled={!editable} className={classes.fieldset}>
      <h2 className={classes.settingsHead}>Playbook</h2>
      <div className={classes.form}>
        <InputsForm />
        <Divider />
        <Frame path="description" label="Description">
          <Textarea
            size="xs"
            autosize
            minRows={2}
            aria-label="Description"
            value={description ?? ""}
            onChange={(event) => setOnDocument({ description: event.target.value || undefined })}
          />
        </Frame>
        <Frame path="tags" label="Tags">
          <TagsInput
            size="xs"
            aria-label="Tags"
            placeholder="Type, then Enter"
            value={tags ?? []}
            onChange={(next) => setOnDocument({ tags: next })}
          />
        </Frame>
        <Field
          schema={{ type: "integer", "x-widget": "literal" }}
          value={maxConcurrentRuns}
          onChange={(value) => setOnDocument({ maxConcurrentRuns: value })}
          path="maxConcurrentRuns"
          label="Most runs at once"
          help="Further runs queue until one ends. Leave it empty for no limit."
        />
      </div>
    </fieldset>
  );
}

function SeveralTasks({ count }: { count: number }) {
  const { wrap, duplicate, toggle, remove } = COMMANDS;
  return (
    <>
      <h2 className={classes.settingsHead}>{plural(count, "task")} selected</h2>
      <div className={classes.form}>
        {[wrap, duplicate, toggle, remove].map(({ label, icon: Glyph, run }) => (
          <Button
            key={label}
            variant="default"
            justify="start"
            leftSection={<Glyph size={15} />}
            onClick={() => run()}
          >
            {label}
          </Button>
        ))}
        <LaneChoice />
      </div>
    </>
  );
}

/** The control of a setting, or failing that of the nearest setting that holds it. */
function findControl(panel: HTMLElement, field: string): HTMLElement | null {
  const frame = panel.querySelector(`[data-field="${CSS.escape(field)}"]`);
  const control = frame?.querySelector<HTMLElement>(
    ".cm-content, input:not([type=hidden], [data-uncommitted], .mantine-SegmentedControl-input), textarea",
  );
  if (control) return control;
  return field.includes(".") ? findControl(panel, field.replace(/\.[^.]*$/, "")) : null;
}

export function Settings() {
  const task = useEditor(onlySelected);
  const count = useEditor((state) => selectedTasks(state).length);
  // A rename keeps the index, and so the form with its focus.
  const index = useEditor((state) => (task ? state.document.tasks.indexOf(task) : -1));
  const focus = useEditor((state) => state.focus);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!focus || focus.field.startsWith("note:")) return;
    const frame = requestAnimationFrame(() => {
      const control =
        panel.current && (findControl(panel.current, focus.field) ?? findControl(panel.current, "name"));
      control?.focus();
      control?.scrollIntoView({ block: "center" });
      if (focus.field === "name" && control instanceof HTMLInputElement) control.select();
      show({ focus: undefined });
    });
    return () => cancelAnimationFrame(frame);
  }, [focus]);

  return (
    <aside ref={panel} className={classes.settings} aria-label="Settings" data-panel>
      {task ? (
        <TaskSettings key={index} task={task} />
      ) : count ? (
        <SeveralTasks count={count} />
      ) : (
        <PlaybookSettings />
      )}
    </aside>
  );
}
