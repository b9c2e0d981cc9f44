import { useMemo } from "react";
import { isObject } from "../../api/json";
import classes from "./json.module.css";
import { type Path, startDrag } from "./paths";
import { type Entry, entriesOf, holds } from "./rows";
import { Value } from "./Value";
import { ROW_HEIGHT, useRows, type ViewProps } from "./view";

const MAX_COLUMNS = 50;

/** The keys of the rows, or none if the rows are not all objects. */
function columnsOf(entries: Entry[]): string[] {
  const keys = new Set<string>();
  for (const [, row] of entries) {
    if (!isObject(row)) return [];
    for (const key of Object.keys(row)) keys.add(key);
  }
  return [...keys];
}

export function JsonTable({ value, label, needle, root, onSelect }: ViewProps) {
  const entries = useMemo(() => entriesOf(value), [value]);
  const allColumns = useMemo(() => columnsOf(entries), [entries]);
  const columns = allColumns.slice(0, MAX_COLUMNS);
  const rows = useMemo(
    () => (needle ? entries.filter((row) => holds(row, needle)) : entries),
    [entries, needle],
  );
  const { scroller, virtualizer, items } = useRows(rows.length);
  const below = virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0);

  const cell = (path: Path, content: unknown) => (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree offers the same from the keyboard
    <td
      key={path.at(-1)}
      draggable
      onDragStart={(event) => startDrag(event, [...root, ...path])}
      onClick={() => onSelect?.(path)}
    >
      {content !== undefined && <Value value={content} />}
    </td>
  );

  if (!rows.length) return <div className={classes.note}>Nothing matches.</div>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls from the keyboard
    <section ref={scroller} className={classes.scroller} tabIndex={0} aria-label={label}>
      <table className={classes.table} style={{ minWidth: 64 + columns.length * 140 }}>
        <thead>
          <tr>
            <th style={{ width: Array.isArray(value) ? 64 : 140 }}>
              {Array.isArray(value) ? "index" : "key"}
            </th>
            {columns.length ? columns.map((column) => <th key={column}>{column}</th>) : <th>value</th>}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: items[0]?.start }} />
          {items.map(({ index }) => {
            const [key, row] = rows[index] as Entry;
            const fields = new Map(entriesOf(columns.length ? row : undefined));
            return (
              <tr key={key} style={{ height: ROW_HEIGHT }}>
                <th scope="row">{key}</th>
                {columns.length
                  ? columns.map((name) => cell([key, name], fields.get(name)))
                  : cell([key], row)}
              </tr>
            );
          })}
          <tr style={{ height: below }} />
        </tbody>
      </table>
      {allColumns.length > MAX_COLUMNS && (
        <div className={classes.note}>The first {MAX_COLUMNS} columns are shown. The tree has them all.</div>
      )}
    </section>
  );
}
