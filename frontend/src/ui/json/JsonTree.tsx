import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { type KeyboardEvent, useId, useMemo, useState } from "react";
import classes from "./json.module.css";
import { type Path, startDrag } from "./paths";
import { flatten, pathOf, type Row } from "./rows";
import { Value } from "./Value";
import { useRows, type ViewProps } from "./view";

interface Props extends ViewProps {
  /** Given the whole path of a key that is clicked. */
  onPick?(path: Path): void;
}

export function JsonTree({ value, label, needle, root, onSelect, onPick }: Props) {
  const treeId = useId();

  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [activeId, setActiveId] = useState<string>();
  const rows = useMemo(() => flatten(value, toggled, needle), [value, toggled, needle]);
  const active = useMemo(() => rows.findIndex((row) => row.id === activeId), [rows, activeId]);
  const { scroller, virtualizer, items } = useRows(rows.length);

  const toggle = (row: Row) => row.open !== undefined && setToggled(new Map(toggled).set(row.id, !row.open));
  const pick = (row: Row) => (onPick ? onPick([...root, ...pathOf(row)]) : toggle(row));
  const select = (index: number) => {
    const row = rows[index];
    if (!row) return;
    setActiveId(row.id);
    onSelect?.(pathOf(row));
    virtualizer.scrollToIndex(index);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[active];
    const action = {
      ArrowDown: () => select(active + 1),
      ArrowUp: () => select(active - 1),
      Home: () => select(0),
      End: () => select(rows.length - 1),
      ArrowRight: () => (row?.open === false ? toggle(row) : select(active + 1)),
      ArrowLeft: () => (row?.open ? toggle(row) : row?.parent && select(rows.indexOf(row.parent))),
      Enter: () => row && pick(row),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  if (!rows.length) return <div className={classes.note}>Nothing matches.</div>;
  return (
    <div
      ref={scroller}
      className={classes.scroller}
      role="tree"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={items.some((item) => item.index === active) ? treeId + activeId : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize(), position: "relative" }}>
        {items.map(({ index, start }) => {
          const row = rows[index] as Row;
          const Chevron = row.open ? IconChevronDown : IconChevronRight;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree has the focus and the keys
            <div
              key={row.id}
              id={treeId + row.id}
              role="treeitem"
              aria-level={row.depth + 1}
              aria-expanded={row.open}
              aria-selected={index === active}
              className={classes.row}
              style={{ top: start, paddingLeft: 4 + row.depth * 14 }}
              draggable
              onDragStart={(event) => startDrag(event, [...root, ...pathOf(row)])}
              onClick={({ target }) => {
                select(index);
                const isOnKey = (target as Element).closest("[data-key]");
                if (isOnKey || row.open === undefined) pick(row);
                else toggle(row);
              }}
            >
              <Chevron size={14} visibility={row.open === undefined ? "hidden" : undefined} />
              <span className={classes.key} data-key data-pickable={!!onPick || undefined}>
                {row.key}
              </span>
              {!row.open && <Value value={row.value} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
