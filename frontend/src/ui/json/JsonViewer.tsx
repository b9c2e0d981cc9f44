import { ActionIcon, Anchor, Group, SegmentedControl, Tooltip } from "@mantine/core";
import { IconDownload, IconRoute } from "@tabler/icons-react";
import { useMemo, useState } from "react";
import { asText, stringifyJson } from "../../api/json";
import { CopyIcon } from "../CopyIcon";
import { downloadJson } from "../download";
import { SearchInput } from "../SearchInput";
import { JsonTable } from "./JsonTable";
import { JsonTree } from "./JsonTree";
import classes from "./json.module.css";
import { jsonPath, type Path } from "./paths";
import { entriesOf, isContainer } from "./rows";

interface Props {
  value: unknown;
  /** Names the value for screen readers, and its downloaded file. */
  label: string;
  /** Where `value` lies in the playbook data: the start of every path that is copied or dragged. */
  root?: Path;

  /** Where the whole value is, if `value` is only a part of it. */
  downloadUrl?: string;
  /** By default it fills its parent, which must then have a height. */
  height?: number | string;
}

const SHOWN_CHARACTERS = 20_000;

const valueAt = (value: unknown, path: Path) =>
  path.reduce((inner, step) => (inner as Record<string, unknown> | undefined)?.[step], value);

/** The table shows the nearest list at or round the selection, or else the whole value. */
function listAround(value: unknown, path: Path): Path {
  return !path.length || Array.isArray(valueAt(value, path)) ? path : listAround(value, path.slice(0, -1));
}

function Text({ value, label, className }: { value: unknown; label: string; className?: string }) {
  const text = asText(value, 2);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls from the keyboard
    <section className={`${classes.text} ${className}`} tabIndex={0} aria-label={label}>
      {text.slice(0, SHOWN_CHARACTERS) || '""'}
      {text.length > SHOWN_CHARACTERS && "… (copy or download it for the rest)"}
    </section>
  );
}

export function JsonViewer({ value, label, root = [], downloadUrl, height = "100%" }: Props) {
  const [search, setSearch] = useState("");
  const [selected, setSelected] = useState<Path>([]);
  const [table, setTable] = useState<Path | null>(null);
  const hasRows = useMemo(() => entriesOf(value).length > 0, [value]);
  const selectedValue = valueAt(value, selected);
  const path = jsonPath([...root, ...selected]);
  const view = { label, needle: search.toLowerCase() };
  const download = downloadUrl
    ? ({ component: "a", href: downloadUrl, download: true } as object)
    : { onClick: () => downloadJson(label, stringifyJson(value, 2)) };

  return (
    <div className={classes.viewer} style={{ height }}>
      {downloadUrl && (
        <div className={classes.clipped}>
          This value is large, so only a part is shown.{" "}
          <Anchor href={downloadUrl} download inherit underline="always">
            Download all of it
          </Anchor>
        </div>
      )}
      {hasRows && (
        <Group gap={6} p={6} wrap="nowrap">
          <SearchInput label="Search keys and values" value={search} onChange={setSearch} flex={1} />
          <SegmentedControl
            size="xs"
            aria-label="View"
            data={["Tree", "Table"]}
            value={table ? "Table" : "Tree"}
            onChange={(mode) => setTable(mode === "Table" ? listAround(value, selected) : null)}
          />
        </Group>
      )}
      {!hasRows && <Text value={value} label={label} className={classes.scroller} />}
      {hasRows && !table && (
        <JsonTree key={search} {...view} value={value} root={root} onSelect={setSelected} />
      )}
      {hasRows && table && (
        <JsonTable
          {...view}
          value={valueAt(value, table)}
          root={[...root, ...table]}
          onSelect={(inner) => setSelected([...table, ...inner])}
        />
      )}
      {hasRows && !isContainer(selectedValue) && asText(selectedValue).length > 32 && (
        <Text value={selectedValue} label="Selected value" className={classes.selected} />
      )}
      <div className={classes.footer}>
        <span title={path}>{path}</span>
        <CopyIcon label="Copy path" icon={IconRoute} text={path} />
        <CopyIcon label="Copy value" text={() => asText(selectedValue, 2)} />
        <Tooltip label="Download">
          <ActionIcon size={24} aria-label={`Download ${label}`} {...download}>
            <IconDownload size={14} />
          </ActionIcon>
        </Tooltip>
      </div>
    </div>
  );
}
